//! The shape of a line: a hash that is the same for lines alike but for numbers and hashes.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use crate::engine::text::blocks::Block;
use crate::engine::text::lanes::{self, BLOCK_BYTES};

/// Only the start of a long line decides its shape.
pub(crate) const SHAPE_BYTES: usize = 1024;

/// A table whose keys are hashes already. It has no random seed, so its order is the same on every run.
pub(crate) type ByHash<T> = HashMap<u64, T, Prehashed>;
pub(crate) type Prehashed = BuildHasherDefault<Unhashed>;

#[derive(Default)]
pub(crate) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = mix_span(self.0, bytes, 0, bytes.len());
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    folded_product(hash ^ value, 0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn step(hash: u64, low: u64, high: u64) -> u64 {
    folded_product(hash ^ low ^ 0x2545_f491_4f6c_dd1d, high ^ 0x9e37_79b9_7f4a_7c15)
}

/// Folds `line[start..end]` into `hash`.
#[inline(always)]
pub(crate) fn mix_span(mut hash: u64, line: &[u8], mut start: usize, end: usize) -> u64 {
    // Sixteen bytes a step, so that most spans need no loop.
    while end - start > 16 {
        hash = step(hash, word_at(line, start), word_at(line, start + 8));
        start += 16;
    }
    let first_bytes = |count: usize| !u64::MAX.unbounded_shl(8 * count as u32);
    let (middle, length) = ((start + 8).min(end), end - start);
    step(hash, word_at(line, start) & first_bytes(length), word_at(line, middle) & first_bytes(end - middle))
}

/// Up to eight bytes from `start` on, padded with zeros.
#[inline(always)]
pub(super) fn word_at(line: &[u8], start: usize) -> u64 {
    let from = start.min(line.len().saturating_sub(8));
    match line[from..].first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes).unbounded_shr(8 * (start - from) as u32),
        None => line[start..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Hashes `line` without its numbers, hex ids, their units, and the padding and punctuation before them.
pub(crate) fn shape(line: &[u8]) -> u64 {
    let mut shape = 0;
    shapes(line, std::iter::once((0..line.len(), &mut shape)));
    shape
}

/// Sets the shape of each of some `lines` of `text`, which is quicker than one by one.
pub(crate) fn shapes<'a>(text: &[u8], lines: impl Iterator<Item = (Range<usize>, &'a mut u64)>) {
    #[repr(align(64))]
    struct Bare([u8; SHAPE_BYTES + BLOCK_BYTES]);
    let mut bare = Bare([0; _]);
    dispatch!(Level::new(), simd => for (line, shape) in lines {
        *shape = hash_without_numbers(simd, &text[line.start..], line.len().min(SHAPE_BYTES), &mut bare.0);
    })
}

/// Hashes the first `length` bytes of `text`, after putting them in `bare` with a zero for each number.
#[inline(always)]
fn hash_without_numbers<S: Simd>(simd: S, text: &[u8], length: usize, bare: &mut [u8]) -> u64 {
    let mut bare_bytes = 0;
    let mut in_number = 0;
    let mut next = block_masks(simd, text, length);
    for start in (0..length).step_by(BLOCK_BYTES) {
        let ([digits, letters, hex, joints], rest) = (next, length - start);
        // The next block matters too, or a number's shape would depend on where it falls.
        next = if rest > BLOCK_BYTES {
            block_masks(simd, &text[start + BLOCK_BYTES..], rest - BLOCK_BYTES)
        } else {
            [0; 4]
        };
        let both = |low: u64, index: usize| u128::from(low) | u128::from(next[index]) << 64;
        let before_digits = spread_left(spread_left(both(digits, 0), both(hex, 2)), both(joints, 3)) as u64;
        let words = digits | letters;
        let seeds = digits | in_number & words;
        let numbers = (words.wrapping_add(seeds) ^ words | seeds) & words | before_digits;

        let kept = !(numbers & (numbers << 1 | in_number)) & lanes::low_bits(rest);
        bare[bare_bytes..][..BLOCK_BYTES]
            .copy_from_slice(&Block::of(simd, &text[start..]).squeeze(kept, numbers));
        bare_bytes += kept.count_ones() as usize;
        in_number = numbers >> 63;
    }
    // Whole blocks, since a branch on each line's length would rarely be predicted.
    if length > BLOCK_BYTES {
        bare[bare_bytes..][..BLOCK_BYTES].fill(0);
    }
    let blocks = bare[..bare_bytes.next_multiple_of(BLOCK_BYTES)].as_chunks::<BLOCK_BYTES>().0;
    let hash = blocks.iter().fold(0, |hash, block| {
        (0..BLOCK_BYTES)
            .step_by(16)
            .fold(hash, |hash, at| step(hash, word_at(block, at), word_at(block, at + 8)))
    });
    mix(hash, bare_bytes as u64 + 1)
}

/// Of the first `length` bytes of `text`: digits, letters, hex letters, and what joins or pads numbers.
#[inline(always)]
fn block_masks<S: Simd>(simd: S, text: &[u8], length: usize) -> [u64; 4] {
    let (block, inside) = (Block::of(simd, text), lanes::low_bits(length));
    let joints = block.between(b',', b'.') | block.equal(b':') | block.equal(b' ');
    let folded = block.fold_case();
    [block.between(b'0', b'9'), folded.between(b'a', b'z'), folded.between(b'a', b'f'), joints]
        .map(|mask| mask & inside)
}

/// Extends `seeds` towards the start of the line, over up to seven bytes of `through`.
#[inline(always)]
fn spread_left(mut seeds: u128, mut through: u128) -> u128 {
    for step in [1, 2, 4] {
        seeds |= through & seeds >> step;
        through &= through >> step;
    }
    seeds
}

/// Calls `each` with a hash of every word of `line`, or with `None` for a number, an id or a path.
#[inline(always)]
pub(crate) fn for_each_word(line: &[u8], mut each: impl FnMut(Option<u64>)) {
    let line = &line[..line.len().min(SHAPE_BYTES)];
    let (mut start, mut in_word, mut has_digit) = (0, 0, false);
    for block in (0..=line.len()).step_by(BLOCK_BYTES) {
        let [digits, words] = lanes::masks(line, block, |lane| {
            let breaks = lanes::between(lane, 0, b' ') | lanes::equal(lane, b',') | lanes::equal(lane, b'"');
            [lanes::between(lane, b'/', b'9') | lanes::equal(lane, b'\\'), !breaks]
        });
        let digits_from = |start: usize| digits & !lanes::low_bits(start.saturating_sub(block));
        for edge in lanes::positions(words ^ (words << 1 | in_word)) {
            if words >> edge & 1 == 1 {
                (start, has_digit) = (block + edge, false);
            } else {
                has_digit |= digits_from(start) & lanes::low_bits(edge) != 0;
                each((!has_digit).then(|| mix_span(0, line, start, block + edge)));
            }
        }
        in_word = words >> 63;
        has_digit |= digits_from(start) != 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_hashes_do_not_change_the_shape_wherever_they_fall() {
        for padding in 0..140 {
            let line = |time, id, took| format!("{} at {time} job {id} took {took}!", "x".repeat(padding));
            let expected = shape(line("10:00:01.5", "9f3c", "  7ms").as_bytes());
            assert_eq!(
                shape(line("9:59:59.123456", "deadbe1f00", "1200s").as_bytes()),
                expected,
                "{padding}"
            );
        }
    }

    #[test]
    fn words_change_the_shape() {
        let lines = ["", "7", "job 7 done", "job 7 lost", "job 7", "7 job", "job", "job 7 done 8"];
        let shapes: std::collections::HashSet<u64> =
            lines.iter().map(|line| shape(line.as_bytes())).collect();
        assert_eq!(shapes.len(), lines.len());
    }

    #[test]
    fn words_are_found_across_blocks() {
        for padding in 0..140 {
            let mut words = Vec::new();
            for_each_word(format!("{}alpha v1x, alpha", " ".repeat(padding)).as_bytes(), |word| {
                words.push(word)
            });
            assert!(matches!(words[..], [Some(first), None, Some(last)] if first == last), "{padding}");
        }
    }
}
