//! Writes the chosen rows in order, with a marker for every gap.

use std::io::Write;

use super::gap::{Contents, Gap};
use super::pool::{Role, Row};
use super::worth::Appraisal;
use crate::engine::Options;
use crate::engine::page::{Budget, Omission, Page};
use crate::engine::signal::Kind;
use crate::engine::text::clip;

/// Copies of a line are printed as they are up to this size.
const COPIED_BYTES: usize = 40;
/// This many gaps of nothing but repeats share one marker.
const MIN_SHARED_GAPS: usize = 3;

/// The length to which a row's line is shortened.
pub(super) fn line_bytes(row: &Row) -> usize {
    match row.kind {
        _ if row.is_cut || row.role.is_grouped() => usize::MAX,
        _ if row.role == Role::Kept => 2_000,
        Kind::Error => 600,
        Kind::Verdict | Kind::Aside | Kind::Progress => 160,
        _ => 300,
    }
}

enum Item {
    Row(usize),
    Gap(Gap),
}

pub(super) struct Layout<'a> {
    appraisal: &'a Appraisal<'a>,
    options: &'a Options,
    page: Page,
}

impl<'a> Layout<'a> {
    pub(super) fn new(appraisal: &'a Appraisal<'a>, options: &'a Options) -> Self {
        Self { appraisal, options, page: Page::default() }
    }

    pub(super) fn page(mut self, chosen: &[bool]) -> Page {
        let items = self.items(chosen);
        let mut shared_until = 0;
        let mut is_counted = vec![false; chosen.len()];
        for (position, item) in items.iter().enumerate() {
            match item {
                Item::Row(index) => self.write_row(*index, &mut is_counted),
                Item::Gap(_) if position < shared_until && self.is_shareable(&items, position) => {}
                Item::Gap(gap) => {
                    let shared =
                        (position >= shared_until).then(|| self.shared_gaps(&items, position)).flatten();
                    if let Some((end, last)) = shared {
                        shared_until = end;
                        let words = if self.is_between_entries(&items, position) {
                            "one line of each kind, with its count"
                        } else {
                            "only what differs from the above"
                        };
                        self.page.described_gap(Omission::Lines { first: gap.first, last }, words);
                    } else {
                        let omission = Omission::Lines { first: gap.first, last: gap.last };
                        self.page.omits(omission);
                        self.page.marker(format_args!("{omission}{gap}"));
                    }
                }
            }
        }
        self.page
    }

    /// One row without markers around it, cut to `limits`. The last marker's range stands for them.
    pub(super) fn bare_row(mut self, row: &Row, limits: Budget) -> Page {
        let pool = self.appraisal.pool;
        let text = pool.text(row).trim_ascii_start();
        let text = text.split(|&byte| byte == b'\n').next_back().unwrap_or(text);
        let mut bytes = text.len();
        while bytes > 0 {
            self.page.text.clear();
            self.page.text.extend_from_slice(clip::prefix(text, bytes));
            self.page.line(if bytes < text.len() { "[…]".as_bytes() } else { b"" });
            if limits.holds(&self.page.text) {
                break;
            }
            bytes = bytes * 7 / 8;
        }
        self.page.omits(Omission::Lines { first: 1, last: pool.last_line });
        self.page
    }

    fn items(&self, chosen: &[bool]) -> Vec<Item> {
        let Appraisal { pool, kin, .. } = self.appraisal;
        let first = pool.first_unprinted();
        let mut is_shown = vec![false; chosen.len()];
        (first..chosen.len())
            .filter(|&index| chosen[index])
            .for_each(|index| is_shown[kin[index].text as usize] = true);

        let mut items = Vec::new();
        let mut gap = Gap { first: pool.printed_lines + 1, ..Gap::default() };
        let mut blank = None;
        for (index, row) in pool.rows.iter().enumerate().skip(first) {
            gap.contents.add(row.hole);
            if row.kind == Kind::Blank {
                blank = Some(index).filter(|_| chosen[index]);
            } else if chosen[index] {
                if gap.contents.lines > 0 {
                    gap.last = gap.last.max(row.line - 1).max(gap.first);
                    items.push(Item::Gap(gap));
                } else if self.options.max_lines.is_none() && !items.is_empty() {
                    items.extend(blank.map(Item::Row));
                }
                items.push(Item::Row(index));
                (gap, blank) = (Gap { first: row.last_line() + 1, ..Gap::default() }, None);
            } else {
                let contents = Contents::of(row);
                gap.contents.add(contents);
                if contents.lines > 0 {
                    // Rows may share a line: an overdrawn error and the frame over it, or a regrouped run.
                    (gap.first, gap.last) = (gap.first.min(row.line), row.last_line());
                }
                gap.library_frames += u32::from(row.kind == Kind::LibraryFrame);
                if is_shown[kin[index].text as usize] {
                    gap.repeats = gap.repeats.saturating_add(contents.lines);
                    gap.repeated_errors = gap.repeated_errors.saturating_add(contents.errors);
                }
            }
        }
        if gap.contents.lines > 0 || items.is_empty() && gap.first <= pool.last_line {
            items.push(Item::Gap(Gap { last: gap.last.max(pool.last_line), ..gap }));
        }
        items
    }

    fn is_between_entries(&self, items: &[Item], position: usize) -> bool {
        matches!(items.get(position + 1), Some(Item::Row(index)) if self.appraisal.starts_entry(&self.appraisal.pool.rows[*index]))
    }

    fn is_shareable(&self, items: &[Item], position: usize) -> bool {
        matches!(&items[position], Item::Gap(gap) if gap.only_repeats() || self.is_between_entries(items, position))
    }

    /// If the gaps from `start` on can share a marker: the item after the last of them, and its last line.
    fn shared_gaps(&self, items: &[Item], start: usize) -> Option<(usize, u64)> {
        let is_service = self.is_between_entries(items, start);
        let gaps = (start..items.len()).filter(|&position| matches!(items[position], Item::Gap(_)));
        let gaps = gaps.take_while(|&position| is_service || self.is_shareable(items, position));
        let shared: Vec<usize> = gaps.filter(|&position| self.is_shareable(items, position)).collect();
        match &items[*shared.last().filter(|_| shared.len() >= MIN_SHARED_GAPS)?] {
            Item::Gap(gap) => Some((shared.last()? + 1, gap.last)),
            Item::Row(_) => None,
        }
    }

    fn write_row(&mut self, index: usize, is_counted: &mut [bool]) {
        let Appraisal { pool, kin, family_lines, .. } = self.appraisal;
        let row = &pool.rows[index];
        let text = pool.text(row);
        if row.is_cut || row.role == Role::GroupTitle {
            let whole = Omission::Lines { first: row.line, last: row.last_line() };
            self.page.omits(pool.first_cut.filter(|_| row.is_cut).unwrap_or(whole));
        }
        self.page.clipped_line(text, line_bytes(row), row.origin(), &self.options.keep);

        let family = kin[index].family as usize;
        if self.appraisal.starts_entry(row)
            && !std::mem::replace(&mut is_counted[family], true)
            && family_lines[family] > 1
        {
            self.page.text.pop();
            let _ = writeln!(self.page.text, " [×{}]", family_lines[family]);
        }
        if row.more_lines == 0 || row.role.is_grouped() || row.kind == Kind::Blank {
        } else if row.more_lines as usize * (text.len() + 1) <= COPIED_BYTES {
            (0..row.more_lines).for_each(|_| self.page.line(text));
        } else {
            self.page.repeat_gap(row.line + 1, row.last_line(), row.more_lines.into());
        }
    }
}
