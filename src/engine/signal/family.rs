//! Finds the family of a line: lines alike but for a name or a path.
//!
//! A word is taken for a name when it is far rarer than most words of its line, and its neighbours are
//! not: a different message brings several new words in a row. The word counts have a fixed size.

use super::Kind;
use super::words::{for_each_word, mix};

const MAX_SLOTS: usize = 64 * 1024;
const MAX_WORDS: usize = 32;
/// How many times rarer than the line's median word a name is.
const NAME_RARITY: u16 = 4;

#[derive(Clone, Copy, Default)]
struct Slot {
    tag: u16,
    count: u16,
}

pub(super) struct Vocabulary {
    slots: Vec<Slot>,
}

/// The hash of a word. Numbers and paths, which always vary, have 0.
pub(super) type Word = u32;

impl Vocabulary {
    pub(super) fn for_lines(lines: usize) -> Self {
        Self {
            slots: vec![Slot::default(); lines.saturating_mul(16).clamp(256, MAX_SLOTS).next_power_of_two()],
        }
    }

    /// Counts the words of `line`, which should be of a new shape, and appends them to `words`.
    #[inline]
    pub(super) fn learn(&mut self, line: &[u8], words: &mut Vec<Word>) {
        let start = words.len();
        for_each_word(line, |word| {
            let word = word.map_or(0, |hash| hash as Word | 1 << 31);
            if words.len() - start == MAX_WORDS {
                words[start + MAX_WORDS - 1] = mix(words[start + MAX_WORDS - 1].into(), word.into()) as Word;
            } else if word != 0 || words[start..].last() != Some(&0) {
                words.push(word);
            }
        });
        for &word in words[start..].iter().filter(|&&word| word != 0) {
            let index = self.index(word);
            let slot = &mut self.slots[index];
            // Rivals wear a count down, so frequent words outlast any flood of new ones.
            *slot = match slot.count {
                _ if slot.tag == tag(word) => Slot { count: slot.count.saturating_add(1), ..*slot },
                0 | 1 => Slot { tag: tag(word), count: 1 },
                count => Slot { count: count - 1, ..*slot },
            };
        }
    }

    fn index(&self, word: Word) -> usize {
        word as usize & (self.slots.len() - 1)
    }

    /// The family of a line whose words `learn` gave.
    pub(super) fn family(&self, words: &[Word], kind: Kind, status: u16) -> u64 {
        let mut counts = [u16::MAX; MAX_WORDS];
        let (mut known, mut most) = (0, 0);
        for (count, &word) in counts.iter_mut().zip(words).filter(|(_, word)| **word != 0) {
            let slot = self.slots[self.index(word)];
            *count = if slot.tag == tag(word) { slot.count.min(u16::MAX - 1) } else { 1 };
            (known, most) = (known + 1, most.max(*count));
        }
        let is_rare = |count: u16| {
            let usual = count.saturating_mul(NAME_RARITY);
            usual <= most
                && counts.iter().map(|&other| u16::from((other >= usual) & (other < u16::MAX))).sum::<u16>()
                    * 2
                    >= known
        };
        let rare =
            (0..words.len()).fold(0_u64, |rare, index| rare | u64::from(is_rare(counts[index])) << index);
        let names = rare & !(rare << 1) & !(rare >> 1);
        words
            .iter()
            .enumerate()
            .fold(0x5bd1_e995 << 24 | u64::from(status) << 8 | kind as u64, |hash, (index, &word)| {
                mix(hash, if names >> index & 1 == 1 { 0 } else { word.into() })
            })
    }
}

fn tag(word: Word) -> u16 {
    (word >> 16) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_share_a_family_and_messages_do_not() {
        let mut lines: Vec<String> =
            ('g'..='z').map(|name| format!("ERROR auth - user x{name} was denied")).collect();
        lines.extend(["ERROR auth - disk is full", "ERROR auth - key has expired"].map(String::from));
        let mut vocabulary = Vocabulary::for_lines(lines.len());
        let mut learn = |line: &String| {
            let mut words = Vec::new();
            vocabulary.learn(line.as_bytes(), &mut words);
            words
        };
        let words: Vec<_> = lines.iter().map(&mut learn).collect();
        let mut families: Vec<u64> =
            words.iter().map(|words| vocabulary.family(words, Kind::Error, 0)).collect();
        families.dedup();
        assert_eq!(families.len(), 3);
    }
}
