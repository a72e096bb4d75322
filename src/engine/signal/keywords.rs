//! Finds the words of `rules::WORDS` in a line.
//!
//! Only the starts of words are looked up, in a table made at compile time, so start-up builds nothing.

use super::rules::{Signal, WORDS};
use super::words::word_at;
use crate::engine::text::lanes::{self, BLOCK_BYTES};

const SLOT_BITS: u32 = 11;
const NO_RULE: u8 = u8::MAX;
const ENDINGS: [&[u8]; 9] = [b"", b"s", b"ed", b"ing", b"ings", b"ure", b"ures", b"ped", b"ful"];

/// A word of the rules, with its ending, at `start..end`.
#[derive(Clone, Copy)]
pub(super) struct Keyword {
    pub signal: Signal,
    pub start: usize,
    pub end: usize,
}

const fn slot(first: u8, second: u8, third: u8) -> usize {
    let folded = u32::from_le_bytes([first, second, third, 0]) | 0x20_2020;
    (folded.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize
}

/// The first rule for each slot, and for each rule the next one that shares its slot.
static CHAINS: ([u8; 1 << SLOT_BITS], [u8; WORDS.len()]) = {
    assert!(WORDS.len() < NO_RULE as usize);
    let (mut first, mut next) = ([NO_RULE; 1 << SLOT_BITS], [NO_RULE; WORDS.len()]);
    let mut index = WORDS.len();
    while index > 0 {
        index -= 1;
        let text = WORDS[index].text.as_bytes();
        let slot = slot(text[0], text[1], text[2]);
        next[index] = first[slot];
        first[slot] = index as u8;
    }
    (first, next)
};

/// The first bytes of each rule with their case folded, and a mask of them. Most words differ there.
static STEMS: [(u64, u64); WORDS.len()] = {
    let (mut stems, mut index) = ([(0, 0); WORDS.len()], 0);
    while index < WORDS.len() {
        let (text, mut at) = (WORDS[index].text.as_bytes(), 0);
        while at < text.len() && at < 8 {
            stems[index].0 |= (text[at] as u64 | 0x20) << (8 * at);
            stems[index].1 |= 0xff << (8 * at);
            at += 1;
        }
        index += 1;
    }
    stems
};

/// Calls `each` for every keyword in `line`, in order. `KeyError` is two words.
#[inline]
pub(super) fn for_each(line: &[u8], mut each: impl FnMut(Keyword)) {
    let mut letter_before = 0;
    for block in (0..line.len()).step_by(BLOCK_BYTES) {
        let [lower, upper] = lanes::masks(line, block, |lane| {
            [lanes::between(lane, b'a', b'z'), lanes::between(lane, b'A', b'Z')]
        });
        let letters = lower | upper;
        let starts = letters & !(letters << 1 | letter_before) | upper & (lower >> 1 | 1 << 63);
        letter_before = letters >> 63;
        for start in lanes::positions(starts).map(|position| block + position) {
            let Some(&[first, second, third]) = line[start..].first_chunk() else { return };
            let rule = CHAINS.0[slot(first, second, third)];
            if rule != NO_RULE
                && let Some(keyword) = match_chain(line, start, rule)
            {
                each(keyword);
            }
        }
    }
}

fn match_chain(line: &[u8], start: usize, mut index: u8) -> Option<Keyword> {
    let folded = word_at(line, start) | 0x2020_2020_2020_2020;
    while let Some(rule) = WORDS.get(usize::from(index)) {
        let (text, stem_end) = (rule.text.as_bytes(), start + rule.text.len());
        let (stem, mask) = STEMS[usize::from(index)];
        if folded & mask == stem
            && line.get(start..stem_end).is_some_and(|word| word.eq_ignore_ascii_case(text))
        {
            let is_word = text[text.len() - 1].is_ascii_alphabetic() && rule.meaning != Signal::Library;
            let shouted = line[stem_end - 1].is_ascii_uppercase();
            let continues =
                |byte: &&u8| is_word && (byte.is_ascii_lowercase() || shouted && byte.is_ascii_uppercase());
            let end = stem_end + line[stem_end..].iter().take_while(continues).count();
            if ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(&line[stem_end..end])) {
                return Some(Keyword { signal: rule.meaning, start, end });
            }
        }
        index = CHAINS.1[usize::from(index)];
    }
    None
}
