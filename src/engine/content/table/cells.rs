//! Finds how a table separates its cells, and splits a row accordingly.

use std::cmp::Reverse;

use bstr::ByteSlice;

use crate::engine::content::sample::Sample;
use crate::engine::signal::layout::location;
use crate::engine::signal::{Kind, classify};
use crate::engine::text::lanes::{self, BLOCK_BYTES};

/// Lines that may stand above the header, such as a title.
const MAX_TITLE_LINES: usize = 4;
/// What stands between the cells of a drawn table. Its last byte serves as the separator.
const BOX_BAR: &[u8] = "│".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dialect {
    /// A space stands for columns aligned with any number of them.
    pub separator: u8,
    pub columns: usize,
    /// How many lines that are not blank stand above the header.
    pub title_lines: usize,
}

impl Dialect {
    pub(super) fn of(sample: &Sample) -> Option<Self> {
        // With decimal commas, two separators fit the rows. The true one fits the header too.
        [b'\t', b';', b',', b'|', BOX_BAR[2]]
            .into_iter()
            .filter_map(|separator| Self::delimited(sample, separator))
            .min_by_key(|dialect| (dialect.title_lines, Reverse(dialect.columns)))
            .or_else(|| (0..=MAX_TITLE_LINES).find_map(|title_lines| Self::aligned(sample, title_lines)))
    }

    fn delimited(sample: &Sample, separator: u8) -> Option<Self> {
        let middle = sample.lines.get(sample.lines.len() / 2..)?.iter().take(3);
        let count =
            |line: &[u8]| Self { separator, columns: usize::MAX, title_lines: 0 }.split(line, |_, _| {}).0;
        let mut counts: Vec<usize> =
            middle.filter(|line| line.contains(&separator)).map(|line| count(line)).collect();
        counts.sort_unstable();
        let columns = *counts.get(counts.len() / 2).filter(|&&columns| columns > 1)?;
        let is_row = |line: &[u8]| {
            let is_code =
                matches!(line, [.., b'{'] | [b' ' | b'\t', .., b',' | b';'] | [.., b')', b',' | b';']);
            count(line) == columns
                && !is_code
                && !line.contains_str(" # ")
                && !line.contains_str(" // ")
                && (columns > 2
                    || !(line.ends_with(&[separator])
                        || line.trim_start_with(|letter| letter == ' ').starts_with(&[separator])))
        };
        let is_header =
            |line: &[u8]| is_row(line) && !line.ends_with(&[separator; 2]) && location(line).is_none();
        let title_lines = sample.iter().take(MAX_TITLE_LINES + 1).position(is_header)?;
        let is_sentence = |line: &[u8]| {
            separator == b',' && line.contains_str(", ") && line.split_str(" ").count() > 2 * columns
        };
        (!is_sentence(&sample.lines[title_lines]) && sample.mostly(80, is_row)).then_some(Self {
            separator,
            columns,
            title_lines,
        })
    }

    /// Aligned columns have a header of capitalised names, whose gaps run down through the rows.
    fn aligned(sample: &Sample, title_lines: usize) -> Option<Self> {
        let header =
            sample.iter().nth(title_lines).filter(|header| header.trim_ascii().contains_str("  "))?;
        let is_name =
            |name: &[u8]| !name[0].is_ascii_digit() && !name.contains(&b':') && !name.contains(&b'=');
        let names = header.fields().count();
        let capitals = header.fields().filter(|name| name.iter().any(u8::is_ascii_uppercase)).count();
        if names < 2 + title_lines.min(1)
            || capitals * 3 < names * 2
            || header.fields().filter(|name| !is_name(name)).count() > 0
        {
            return None;
        }
        let edges = (1..header.len()).filter(|&at| (header[at] == b' ') != (header[at - 1] == b' '));
        let runs_down = |&at: &usize| {
            let (gap, text) = if header[at] == b' ' { (at, at - 1) } else { (at - 1, at) };
            sample.mostly(80, |line| {
                line.get(gap) == Some(&b' ') && line.get(text).is_some_and(|&byte| byte != b' ')
            })
        };
        (edges.filter(runs_down).count() * 3 >= names).then_some(Self {
            separator: b' ',
            columns: names,
            title_lines,
        })
    }

    pub(super) fn has_quotes(self) -> bool {
        matches!(self.separator, b',' | b';')
    }

    /// Whether `line`, which splits into `cells`, is a program's message that happens to look like a row.
    #[inline]
    pub(super) fn is_message(self, line: &[u8], cells: usize) -> bool {
        let is_unaligned =
            || self.separator == b' ' && self.columns > 2 && !line.trim_ascii_start().contains_str("  ");
        is_unaligned() || (cells < self.columns && classify(line).kind != Kind::Plain)
    }

    /// Calls `each` with the number and text of every cell; the last takes any surplus.
    ///
    /// Returns the number of cells, with a delimited row's surplus, and whether a quoted one goes on in the next line.
    #[inline]
    pub(super) fn split<'a>(self, row: &'a [u8], mut each: impl FnMut(usize, &'a [u8])) -> (usize, bool) {
        let (mut cells, mut start, mut is_quoted) = (0, 0, false);
        let mut surplus = 0;
        let is_aligned = self.separator == b' ';
        let has_quotes = self.has_quotes();
        for block in (0..row.len()).step_by(BLOCK_BYTES) {
            let [separators, quotes] = lanes::masks(row, block, |lane| {
                [lanes::equal(lane, self.separator), lanes::equal(lane, b'"')]
            });
            for at in lanes::positions(separators | if has_quotes { quotes } else { 0 }).map(|at| block + at)
            {
                if row[at] == b'"' {
                    is_quoted = !is_quoted
                        && row[start..at].trim_ascii_start().first().is_none_or(|&first| first == b'"');
                } else if is_aligned && at == start {
                    start += 1;
                } else if self.separator == BOX_BAR[2] {
                    if row[start..=at].ends_with(BOX_BAR) && cells + 1 < self.columns {
                        each(cells, &row[start..at + 1 - BOX_BAR.len()]);
                        (cells, start) = (cells + 1, at + 1);
                    }
                } else if !is_quoted && cells + 1 < self.columns {
                    each(cells, &row[start..at]);
                    (cells, start) = (cells + 1, at + 1);
                } else {
                    surplus += usize::from(!is_quoted && !is_aligned);
                }
            }
        }
        each(cells, &row[start..]);
        (cells + 1 + surplus, is_quoted)
    }
}
