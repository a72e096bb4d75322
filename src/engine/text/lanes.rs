//! Tests many bytes of a line at once, giving one bit a byte.

use wide::u8x16;

/// The bytes that one mask describes.
pub(crate) const BLOCK_BYTES: usize = 64;
const LANE_BYTES: usize = 16;

/// Marks the bytes from `low` to `high`.
#[inline(always)]
pub(crate) fn between(lane: u8x16, low: u8, high: u8) -> u8x16 {
    let above_low = lane - u8x16::splat(low);
    above_low.min(u8x16::splat(high - low)).simd_eq(above_low)
}

#[inline(always)]
pub(crate) fn equal(lane: u8x16, byte: u8) -> u8x16 {
    lane.simd_eq(u8x16::splat(byte))
}

/// Makes capitals lower-case, and garbles what is no letter.
#[inline(always)]
pub(crate) fn fold_case(lane: u8x16) -> u8x16 {
    lane | u8x16::splat(0x20)
}

/// Applies `tests` to the block of `text` at `start`. Bit 0 is the first byte; bits past the end are 0.
#[inline(always)]
pub(crate) fn masks<const N: usize>(
    text: &[u8],
    start: usize,
    tests: impl Fn(u8x16) -> [u8x16; N],
) -> [u64; N] {
    let Some(last) = text.len().checked_sub(LANE_BYTES) else {
        let bits = text.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let marks = tests(u8x16::from(bits.to_le_bytes()));
        return marks.map(|marked| (u64::from(marked.to_bitmask()) & low_bits(text.len())) >> start);
    };
    // Lanes overlap at the end of the text: a branch on each line's length would rarely be predicted.
    let base = start.min(last);
    let mut masks = [0; N];
    for index in 0..BLOCK_BYTES / LANE_BYTES {
        let from = (base + index * LANE_BYTES).min(last);
        let lane = u8x16::from(text[from..].first_chunk().copied().unwrap_or([0; LANE_BYTES]));
        for (mask, marked) in masks.iter_mut().zip(tests(lane)) {
            *mask |= u64::from(marked.to_bitmask()) << (from - base);
        }
    }
    masks.map(|mask| mask >> (start - base))
}

/// A mask of the first `count` bytes of a block.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count.min(BLOCK_BYTES) as u32)
}

/// The positions of the set bits of `mask`, lowest first.
#[inline(always)]
pub(crate) fn positions(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        position
    })
}

/// The position of the first byte from `start` on that `test` marks. It is quickest where that is near.
#[inline(always)]
pub(crate) fn find(text: &[u8], mut start: usize, test: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let first = |start: usize, mask: u64| (mask != 0).then(|| start + mask.trailing_zeros() as usize);
    if let Some(&lane) = text.get(start..)?.first_chunk::<LANE_BYTES>() {
        if let found @ Some(_) = first(start, test(lane.into()).to_bitmask().into()) {
            return found;
        }
        start += LANE_BYTES;
    }
    while start < text.len() {
        if let found @ Some(_) = first(start, masks(text, start, |lane| [test(lane)])[0]) {
            return found;
        }
        start += BLOCK_BYTES;
    }
    None
}

/// Whether `text` holds `needle`. For a line, this is quicker than setting up a searcher.
#[inline]
pub(crate) fn contains(text: &[u8], needle: &str) -> bool {
    let needle = needle.as_bytes();
    (0..text.len()).step_by(BLOCK_BYTES).any(|start| {
        let [firsts, seconds] = masks(text, start, |lane| [equal(lane, needle[0]), equal(lane, needle[1])]);
        positions(firsts & (seconds >> 1 | 1 << 63))
            .any(|position| text[start + position..].starts_with(needle))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_byte_at_every_position_and_length() {
        for length in 0..140 {
            let mut text = vec![b'x'; length];
            assert_eq!(find(&text, 0, |lane| between(lane, 0, 0x1f)), None);
            for position in (0..length).rev() {
                text[position] = 7;
                assert_eq!(find(&text, 0, |lane| between(lane, 0, 0x1f)), Some(position));
            }
        }
    }
}
