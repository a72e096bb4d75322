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
    let rest = &text[start..];
    // Fixed-size loads throughout: a branch on the length of each line would rarely be predicted.
    let mut padded = [0; BLOCK_BYTES];
    let (block, skipped) = match (rest.first_chunk(), text.last_chunk()) {
        (Some(block), _) => (block, 0),
        (None, Some(block)) => (block, BLOCK_BYTES - rest.len()),
        (None, None) => {
            padded[..rest.len()].copy_from_slice(rest);
            (&padded, 0)
        }
    };
    let mut masks = [0; N];
    for (index, lane) in block.as_chunks::<LANE_BYTES>().0.iter().enumerate() {
        for (mask, marked) in masks.iter_mut().zip(tests(u8x16::new(*lane))) {
            *mask |= u64::from(marked.to_bitmask()) << (index * LANE_BYTES);
        }
    }
    let inside = low_bits(rest.len());
    masks.map(|mask| mask.unbounded_shr(skipped as u32) & inside)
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

/// The position of the first byte of `text` that `test` marks.
#[inline(always)]
pub(crate) fn find(text: &[u8], test: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    (0..text.len()).step_by(BLOCK_BYTES).find_map(|start| {
        let [mask] = masks(text, start, |lane| [test(lane)]);
        positions(mask).next().map(|position| start + position)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_byte_at_every_position_and_length() {
        for length in 0..140 {
            let mut text = vec![b'x'; length];
            assert_eq!(find(&text, |lane| between(lane, 0, 0x1f)), None);
            for position in (0..length).rev() {
                text[position] = 7;
                assert_eq!(find(&text, |lane| between(lane, 0, 0x1f)), Some(position));
            }
        }
    }
}
