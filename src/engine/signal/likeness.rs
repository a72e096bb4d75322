//! How a line compares with all before it: by its shape, by its family, and by its numbers.
//!
//! A summary and `--follow` ask the same questions of it. All its tables have a fixed size.

use std::ops::Range;

use super::census::{Census, Sighting};
use super::family::{Vocabulary, Word};
use super::values::Values;
use super::words::ByHash;

const MAX_FAMILIES: usize = 14 * 1024;
/// Numbers are watched in alarms, and in families that have one in this many of all lines.
const WATCHED_SHARE: u64 = 128;

/// How much of the input a family makes up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Family {
    pub lines: u32,
    pub shapes: u32,
}

pub(crate) struct Likeness {
    pub census: Census,
    pub values: Values,
    vocabulary: Vocabulary,
    /// The words of the lines that have been learnt since `forget_words`.
    words: Vec<Word>,
    families: ByHash<Family>,
    lines: u64,
}

impl Likeness {
    pub(crate) fn for_input(bytes: usize) -> Self {
        const BYTES_PER_LINE: usize = 64;
        Self {
            census: Census::for_input(bytes),
            values: Values::default(),
            vocabulary: Vocabulary::for_lines(bytes / BYTES_PER_LINE),
            words: Vec::new(),
            families: ByHash::default(),
            lines: 0,
        }
    }

    /// Reads the first line of a shape. The more lines are learnt before `found`, the surer their names are.
    pub(crate) fn learn(&mut self, line: &[u8]) -> Range<usize> {
        let start = self.words.len();
        self.vocabulary.learn(line, &mut self.words);
        start..self.words.len()
    }

    /// Gives the shape of a line that `learn` has read its family.
    pub(crate) fn found(&mut self, words: Range<usize>, seen: &mut Sighting) {
        seen.family = (self.vocabulary.family(&self.words[words], seen.kind, seen.status) as u32).max(1);
        self.census.set_family(seen.shape, seen.family);
    }

    pub(crate) fn forget_words(&mut self) {
        self.words.clear();
    }

    /// As `Census::warm`, before `enrol`.
    #[inline]
    pub(crate) fn warm(&self, families: impl Iterator<Item = u32>) {
        std::hint::black_box(families.fold(0, |all, family| all ^ self.family(family).lines));
    }

    /// Counts `copies` of `line` in its family. Returns how many came before, and whether it has an odd number.
    #[inline]
    pub(crate) fn enrol(&mut self, line: &[u8], seen: &mut Sighting, copies: u32) -> (u32, bool) {
        if seen.family == 0 {
            seen.family = self.census.family(seen.shape).unwrap_or(seen.shape as u32);
        }
        if self.families.len() == MAX_FAMILIES {
            self.forget_rarer_families();
        }
        let family = self.families.entry(key(seen.family)).or_default();
        let earlier = family.lines;
        family.lines = earlier.saturating_add(copies);
        family.shapes = family.shapes.saturating_add(u32::from(seen.earlier == 0));
        self.lines += u64::from(copies);
        let is_watched = seen.kind.is_alarm() || u64::from(earlier) * WATCHED_SHARE > self.lines;
        let is_odd = earlier > 1 && is_watched && self.values.add(line, seen.family, seen.kind.is_alarm());
        (earlier, is_odd)
    }

    #[cold]
    fn forget_rarer_families(&mut self) {
        // Removing in place would leave marks that make the table grow.
        let (mut families, mut least) =
            (Vec::from_iter(self.families.drain().filter(|(_, family)| family.lines > 1)), 2);
        while families.len() > MAX_FAMILIES / 2 {
            least *= 2;
            families.retain(|(_, family)| u64::from(family.lines) >= least);
        }
        self.families.extend(families);
    }

    #[inline]
    pub(crate) fn family(&self, family: u32) -> Family {
        self.families.get(&key(family)).copied().unwrap_or_default()
    }
}

/// A table needs both ends of a hash to vary.
fn key(family: u32) -> u64 {
    u64::from(family) << 32 | u64::from(family)
}
