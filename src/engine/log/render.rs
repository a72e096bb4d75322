//! Writes the chosen rows in order, with a marker for every gap.
//!
//! Where gaps are many and all of one sort, the first one's marker covers them all.

use super::appraisal::Appraisal;
use super::gap::Gap;
use super::items::{self, Item};
use super::pool::{Role, Row};
use crate::engine::Options;
use crate::engine::page::clip;
use crate::engine::page::{Budget, Marker, Omission, Page};
use crate::engine::signal::Kind;

const WIDE_LINE_BYTES: usize = 3_000;
/// Copies of a line are printed as they are up to this size.
const COPIED_BYTES: usize = 40;

/// The length to which a row's line is shortened.
pub(super) fn line_bytes(row: &Row) -> usize {
    match row.kind {
        _ if row.is_cut || row.role.is_grouped() => usize::MAX,
        _ if row.role == Role::Kept => WIDE_LINE_BYTES,
        Kind::Error => 900,
        Kind::Verdict | Kind::Aside => 160,
        Kind::Progress => 260,
        _ => 600,
    }
}

/// A sort of gap that needs no marker of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shared {
    BetweenEntries,
    InRepeatedReports,
}

pub(super) struct Layout<'a> {
    log: &'a Appraisal<'a>,
    options: &'a Options,
    wide_rows: &'a [usize],
    counted_families: Vec<u32>,
    page: Page,
}

impl<'a> Layout<'a> {
    pub(super) fn new(log: &'a Appraisal<'a>, options: &'a Options) -> Self {
        Self { log, options, wide_rows: &[], counted_families: Vec::new(), page: Page::default() }
    }

    /// Lets `wide_rows`, which are in order, run far longer before they are shortened.
    pub(super) fn widening(self, wide_rows: &'a [usize]) -> Self {
        Self { wide_rows, ..self }
    }

    pub(super) fn page(mut self, chosen: &[usize]) -> Page {
        let items = items::of(self.log, chosen, self.options.max_lines.is_none());
        // The sort of gap that the last shared marker covers, and the last line that it does.
        let mut covered = None;
        for (position, item) in items.iter().enumerate() {
            match item {
                Item::Row(index) => self.write_row(*index),
                Item::Gap(gap) => {
                    let sort = self.sort_of(&items[position..]);
                    if !covered.is_some_and(|(shared, last)| sort == Some(shared) && gap.last <= last) {
                        covered = self.write_gap(gap, sort, &items[position..]).or(covered);
                    }
                }
            }
        }
        self.page
    }

    /// The sort of the gap that starts `items`.
    fn sort_of(&self, items: &[Item]) -> Option<Shared> {
        match items {
            [Item::Gap(_), Item::Row(next), ..] if self.log.starts_entry(&self.log.pool.rows[*next]) => {
                Some(Shared::BetweenEntries)
            }
            [Item::Gap(gap), ..] if gap.of_repeated_reports == gap.contents.lines => {
                Some(Shared::InRepeatedReports)
            }
            _ => None,
        }
    }

    fn write_gap(&mut self, gap: &Gap, sort: Option<Shared>, items: &[Item]) -> Option<(Shared, u64)> {
        let is_in_range = |&position: &usize| match items[position] {
            Item::Row(index) => {
                sort != Some(Shared::InRepeatedReports) || self.log.repeats[index].earlier > 0
            }
            Item::Gap(_) => true,
        };
        let later = (1..items.len()).take_while(is_in_range).filter_map(|position| match &items[position] {
            Item::Gap(later) => Some((self.sort_of(&items[position..]), later.last)),
            Item::Row(_) => None,
        });
        let alike = later.take_while(|(other, _)| {
            sort.is_some() && (*other == sort || sort == Some(Shared::BetweenEntries))
        });
        let shared = sort.zip(alike.filter(|(other, _)| *other == sort).last().map(|(_, last)| last));
        let omission = Omission::Lines { first: gap.first, last: shared.map_or(gap.last, |(_, last)| last) };
        self.page.omitted.add(omission);
        match shared {
            Some((Shared::BetweenEntries, _)) => {
                let errors = self.unseen_errors(items);
                self.page.mark(Marker::note(format_args!(
                    "{omission}: one line of each kind, with its count{errors}"
                )));
            }
            Some((Shared::InRepeatedReports, _)) => self.page.mark(Marker::note(format_args!(
                "{omission}: more like those above; only what differs follows"
            ))),
            None => self.page.mark(Marker::note(format_args!("{omission}{gap}"))),
        }
        shared
    }

    /// Says how many kinds of error the page has no room for, if any.
    fn unseen_errors(&self, items: &[Item]) -> String {
        let (rows, kin) = (&self.log.pool.rows, &self.log.kin);
        let mut is_known = vec![false; rows.len()];
        let shown =
            items.iter().filter_map(|item| if let Item::Row(index) = item { Some(*index) } else { None });
        shown.for_each(|index| is_known[kin[index].family as usize] = true);
        self.counted_families.iter().for_each(|&family| is_known[family as usize] = true);
        let is_unseen = |index: &usize| {
            rows[*index].kind == Kind::Error
                && !std::mem::replace(&mut is_known[kin[*index].family as usize], true)
        };
        match (self.log.pool.first_unprinted()..rows.len()).filter(is_unseen).count() {
            0 => String::new(),
            kinds => format!("; no room for {kinds} more kinds of error"),
        }
    }

    fn write_row(&mut self, index: usize) {
        let pool = self.log.pool;
        let (row, family) = (&pool.rows[index], self.log.kin[index].family);
        let text = pool.text(row);
        if row.is_cut || row.role == Role::GroupTitle {
            let whole = Omission::Lines { first: row.line, last: row.last_line() };
            self.page.omitted.add(pool.first_cut.filter(|_| row.is_cut).unwrap_or(whole));
        }
        let bytes =
            if self.wide_rows.binary_search(&index).is_ok() { WIDE_LINE_BYTES } else { line_bytes(row) };
        self.page.clipped_line(text, bytes, row.origin(), &self.options.keep);

        if !self.counted_families.contains(&family) && (row.kind == Kind::Error || self.log.starts_entry(row))
        {
            self.counted_families.push(family);
            if self.log.starts_entry(row) && self.log.family_lines(index) > 1 {
                self.page.mark_after(Marker::more_like_this(self.log.family_lines(index) as u64 - 1));
            }
        }
        let copies =
            if row.role.is_grouped() || row.kind == Kind::Blank { 0 } else { row.more_lines as usize };
        if copies * (text.len() + 1) <= COPIED_BYTES {
            (0..copies).for_each(|_| self.page.line(text));
        } else {
            self.page.mark(Marker::repeats(row.line + 1, row.last_line(), copies as u64));
        }
    }

    /// One row without markers around it, cut to `limits`. The last marker's range stands for them.
    pub(super) fn bare_row(mut self, row: &Row, limits: Budget) -> Page {
        let pool = self.log.pool;
        let lines = pool.text(row).split(|&byte| byte == b'\n');
        let text = lines.max_by_key(|line| line.len()).unwrap_or_default().trim_ascii_start();
        let mut bytes = text.len();
        while bytes > 0 && (self.page.text.is_empty() || !limits.holds(&self.page.text)) {
            self.page.text.clear();
            self.page.text.extend_from_slice(clip::prefix(text, bytes));
            self.page.line(if bytes < text.len() { "[…]".as_bytes() } else { b"" });
            bytes = bytes * 7 / 8;
        }
        self.page.omitted.add(Omission::Lines { first: 1, last: pool.last_line });
        self.page
    }
}
