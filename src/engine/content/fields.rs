//! Finds the odd lines of text that repeats its form: YAML, XML, a plan, `du`, records of `key: value`.
//!
//! A line is a key and some cells. It is odd if its key is rare where keys repeat, or if a cell stands out
//! from that key's others. Where each key is new but the values repeat, all count as one key's. Memory is bounded by `MAX_KEYS` and `MAX_COLUMNS`.

use std::collections::HashSet;

use super::columns::{self, Columns, MAX_RARE_ROWS, RARITY, REPRESENTATIVE};
use super::rows::{Priority, Rank, Row};
use crate::engine::signal::wording::Role;
use crate::engine::signal::words::{ByHash, Prehashed, mix_span, shape};

const MAX_KEYS: usize = 4_096;
/// Once half of them are taken, a key must prove common to get any.
const MAX_COLUMNS: usize = 1_024;
const MAX_CELLS: usize = 8;
const MAX_KEY_BYTES: usize = 64;
const DEPTHS: usize = 64;

/// A line taken apart.
struct Field<'l> {
    depth: usize,
    key: &'l [u8],
    rest: &'l [u8],
    /// The rest is the key's value, as opposed to more words.
    is_assigned: bool,
}

impl<'l> Field<'l> {
    #[inline]
    fn of(line: &'l [u8]) -> Self {
        let body = line.trim_ascii_start();
        let text = body.trim_ascii_end();
        // The sign of a list item or of a change belongs to the key.
        let signs = text.iter().take(4).take_while(|byte| b"-+~/ ".contains(byte)).count();
        let ends_word = |byte: &u8| matches!(byte, b' ' | b'\t' | b':' | b'=' | b'>' | b',');
        let end =
            signs + text[signs..].iter().take(MAX_KEY_BYTES).take_while(|byte| !ends_word(byte)).count();
        let (key, rest, is_assigned) = match text[end..].trim_ascii_start() {
            _ if text.get(signs).is_some_and(u8::is_ascii_digit) => (&[][..], text, false),
            [b':' | b'=' | b'|' | b'>', value @ ..] => (&text[..end], value.trim_ascii_start(), true),
            words => (&text[..end], words, false),
        };
        // A number in a sum is padded, not nested.
        let depth = if key.is_empty() { 0 } else { (line.len() - body.len()).min(DEPTHS - 1) };
        Self { depth, key, rest, is_assigned }
    }

    #[inline]
    fn hash(&self) -> u64 {
        mix_span(self.depth as u64 + 1, self.key, 0, self.key.len())
    }

    /// Whether it is running text, in which a rare word is nothing odd unless many lines start alike.
    fn is_sentence(&self) -> bool {
        const MIN_SPACES: usize = 4;
        !self.is_assigned
            && self.key.last().is_some_and(u8::is_ascii_alphabetic)
            && !self.key.starts_with(b"<")
            && memchr::memchr_iter(b' ', self.rest).nth(MIN_SPACES - 1).is_some()
    }

    #[inline]
    fn for_each_cell(&self, mut each: impl FnMut(usize, &[u8])) {
        if self.is_assigned {
            // An element's value ends at its closing tag.
            let end = self.key.starts_with(b"<").then(|| memchr::memchr(b'<', self.rest)).flatten();
            return each(0, &self.rest[..end.unwrap_or(self.rest.len())]);
        }
        let words = self.rest.split(|byte| matches!(byte, b' ' | b'\t' | b'"' | b',' | b'='));
        words
            .filter(|word| !word.is_empty())
            .take(MAX_CELLS)
            .enumerate()
            .for_each(|(at, word)| each(at, word));
    }
}

/// The role of the key that `line` assigns a value to.
pub(super) fn role(line: &[u8]) -> Role {
    let field = Field::of(line);
    if field.is_assigned && !field.rest.is_empty() { columns::role_of(field.key) } else { Role::Plain }
}

/// Whether `line` has the form `key: value`.
pub(super) fn assigns(line: &[u8]) -> bool {
    Field::of(line).is_assigned
}

struct Key {
    count: u32,
    depth: usize,
    role: Role,
    columns: [Option<u16>; MAX_CELLS],
}

/// What a line is, as far as the lines before it tell.
pub(super) struct Reading {
    /// Its priority, if it reports an error.
    pub error: Option<Priority>,
    pub may_be_odd: bool,
    pub is_name: bool,
}

#[derive(Default)]
pub(super) struct Fields {
    /// The keys are names, as of hosts or files, and only their values are compared.
    are_keys_names: bool,
    keys: ByHash<Key>,
    columns: Columns,
}

impl Fields {
    /// A reader for `lines`, if the first of them use the same few keys or values over and over.
    pub(super) fn of<'l>(lines: impl Iterator<Item = &'l [u8]>) -> Option<Self> {
        const JUDGED_LINES: usize = 1_500;
        const LINES_PER_KEY: usize = 5;
        // A line without a value may be the name of its record.
        let fields: Vec<_> =
            lines.map(Field::of).take(JUDGED_LINES).filter(|field| !field.rest.is_empty()).collect();
        let repeat = |hash: fn(&Field) -> u64| {
            fields.iter().map(hash).collect::<HashSet<_, Prehashed>>().len() * LINES_PER_KEY < fields.len()
        };
        let are_keys_names = !repeat(|field| field.hash());
        (!are_keys_names || repeat(|field| if field.is_assigned { shape(field.rest) } else { field.hash() }))
            .then(|| Self { are_keys_names, ..Self::default() })
    }

    #[inline]
    fn field<'l>(&self, line: &'l [u8]) -> Field<'l> {
        let field = Field::of(line);
        if self.are_keys_names && field.is_assigned { Field { key: b"", ..field } } else { field }
    }

    /// Counts `line`, which is row `index` and is not blank.
    #[inline]
    pub(super) fn count(&mut self, line: &[u8], index: u64) -> Reading {
        let (field, columns) = (self.field(line), &mut self.columns);
        let (hash, mut is_new, mut is_proven, mut is_name) = (field.hash(), false, false, false);
        let new = || Key {
            count: 0,
            depth: field.depth,
            role: if field.is_assigned { columns::role_of(field.key) } else { Role::Plain },
            columns: [None; MAX_CELLS],
        };
        let key = if self.keys.len() < MAX_KEYS {
            Some(self.keys.entry(hash).or_insert_with(new))
        } else {
            self.keys.get_mut(&hash)
        };
        columns.start_row(index);
        if let Some(key) = key {
            key.count = key.count.saturating_add(1);
            (is_new, is_name) = (key.count <= 2, key.role == Role::Name);
            const PROVEN_COUNT: u32 = 32;
            is_proven = key.count > PROVEN_COUNT;
            let room = if is_new { MAX_COLUMNS / 2 } else { MAX_COLUMNS };
            field.for_each_cell(|at, cell| {
                if key.columns[at].is_none() && columns.len() < room {
                    key.columns[at] = Some(columns.add_unnamed(key.role) as u16);
                }
                if let Some(column) = key.columns[at] {
                    columns.count(column.into(), cell);
                }
            });
        }
        let (priority, is_error) = columns.end_row(index);
        let is_error = is_error && (is_proven || !field.is_sentence());
        Reading {
            error: is_error.then_some(priority),
            may_be_odd: is_new || priority.0 <= Rank::Rare,
            is_name,
        }
    }

    /// The places of the `most` oddest of `rows`, each with its priority. `line` gives what was counted.
    pub(super) fn oddest<'r, T>(
        &self,
        rows: &'r [Row<T>],
        most: usize,
        line: impl Fn(&'r Row<T>) -> Option<&'r [u8]>,
    ) -> Vec<(usize, Priority)> {
        let typical_count = self.typical_count();
        let rare_count = typical_count / RARITY;
        // Where many keys are rare, they are names.
        let mut lines_at = [[0_u64; 2]; DEPTHS];
        for key in self.keys.values() {
            lines_at[key.depth][usize::from(key.count <= rare_count)] += u64::from(key.count);
        }
        let rarity = |row: &'r Row<T>| {
            let field = self.field(line(row)?);
            let key = self
                .keys
                .get(&field.hash())
                .filter(|key| key.count > typical_count / 2 || !field.is_sentence())?;
            let rare_lines = lines_at[key.depth][1];
            let are_few = rare_lines <= most as u64 / 2 || rare_lines * 10 <= lines_at[key.depth][0];
            let mut least = (key.count <= rare_count && are_few).then_some(key.count);
            field.for_each_cell(|at, cell| {
                let own = key.columns[at]
                    .and_then(|column| self.columns.value_rarity(column.into(), cell, row.index));
                least = least.into_iter().chain(own.filter(|&own| own != REPRESENTATIVE)).min();
            });
            least
        };
        let mut odd: Vec<_> =
            rows.iter().enumerate().filter_map(|(at, row)| Some((rarity(row)?, at))).collect();
        odd.sort_unstable();
        odd.into_iter().take(most).map(|(rarity, at)| (at, Priority(Rank::Rare, rarity))).collect()
    }

    /// How often the key of the median line occurs.
    fn typical_count(&self) -> u32 {
        let mut counts: Vec<u32> = self.keys.values().map(|key| key.count).collect();
        counts.sort_unstable();
        let mut left = counts.iter().map(|&count| i64::from(count)).sum::<i64>() / 2;
        let reaches_half = |count: &u32| {
            left -= i64::from(*count);
            left < 0
        };
        counts.into_iter().find(reaches_half).unwrap_or(0)
    }
}

/// Raises the odd ones among `rows`, if what `line` gives of them repeats its form.
pub(super) fn raise_odd_rows<T>(rows: &mut [Row<T>], line: impl Fn(&Row<T>) -> Option<&[u8]>) {
    let Some(mut fields) = Fields::of(rows.iter().filter_map(&line)) else { return };
    for row in rows.iter_mut() {
        let error = line(row).and_then(|line| fields.count(line, row.index).error);
        if error.is_some_and(|priority| priority.0 == Rank::Error) {
            row.mark.priority.raise(Priority(Rank::Rare, 0));
        }
    }
    for (at, priority) in fields.oddest(rows, MAX_RARE_ROWS, &line) {
        rows[at].mark.priority.raise(priority);
    }
}
