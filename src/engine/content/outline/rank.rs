//! Decides what fills the page, once all lines are known.
//!
//! Errors and odd lines come first, then the outline up to half of the page, the bodies that match the
//! focus, the rest of the outline, and the text from its start.

use std::collections::HashMap;
use std::ops::Range;

use super::place::{self, Part, Place};
use super::{History, Outline, landmark};
use crate::engine::Focus;
use crate::engine::content::rows::{Priority, Rank, Row};
use crate::engine::content::select::MARKER_TOKENS;
use crate::engine::content::sought;
use crate::engine::page::Budget;
use crate::engine::text::tokens::line_tokens;

pub(super) const HEAD_LINES: u64 = 16;
/// Lines at each end that outrank the outline.
const EDGE_LINES: u64 = 3;
/// The places within a rank that one level of the outline takes.
const LEVEL_PLACES: u64 = 1 << 16;
/// Blocks without a declaration's form are an outline only for a file that has few that do.
const FEW_DECLARATIONS: usize = 12;
const MAX_ODD_LINES: usize = 60;
/// How far from an odd line the others of its block are shown.
const NEIGHBOURS: usize = 10;
const OPENING_LINES: usize = 4;

/// The priority of row `index` as an entry of `level`. Those of one level are picked evenly from the input.
pub(super) fn entry(level: usize, index: u64) -> Priority {
    let scattered = index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
    Priority::nth(Rank::Main, level as u64 * LEVEL_PLACES + scattered)
}

/// The priority of a line that is `distance` lines from either end.
pub(super) fn near_end(distance: u64) -> Priority {
    let rank = if distance < EDGE_LINES { Rank::Edge } else { Rank::Main };
    Priority::nth(rank, distance * LEVEL_PLACES / HEAD_LINES)
}

fn is_in_outline(row: &Row<Place>) -> bool {
    row.mark.detail.part != Part::Body && row.mark.priority.0 == Rank::Main && row.index >= HEAD_LINES
}

fn demote(row: &mut Row<Place>) {
    row.mark.priority = Priority::nth(Rank::Filler, row.index);
}

impl Outline {
    pub(super) fn rank(&self, rows: &mut [Row<Place>], budget: Budget, focus: &Focus) {
        self.prune_outline(rows);
        self.reserve_outline(rows, budget.divided_by(2));
        self.raise_odd_lines(rows);
        let is_entry = |at: usize| self.starts_body(rows, at);
        let heading = |body: &Range<usize>| place::heading(rows, body.start);
        for (body, priority) in sought::matches(rows, focus, 0.0, is_entry, heading) {
            rows[body].iter_mut().for_each(|row| row.mark.priority.raise(priority));
        }
        place::raise_headings(rows);
    }

    /// Takes the entries out that lead nowhere: minor blocks, and what every record has.
    fn prune_outline(&self, rows: &mut [Row<Place>]) {
        const MAX_ALIKE: usize = 2;
        let is_useless: Vec<bool> = if self.fields.is_some() {
            let mut counts = HashMap::new();
            let entries = rows.iter().filter(|row| row.mark.detail.part != Part::Body);
            entries.for_each(|row| *counts.entry(self.without_gutter(&row.text)).or_insert(0) += 1);
            rows.iter()
                .map(|row| is_in_outline(row) && counts[self.without_gutter(&row.text)] > MAX_ALIKE)
                .collect()
        } else {
            let entries = rows.iter().filter(|row| row.mark.detail.part == Part::Entry).count();
            rows.iter().map(|row| entries > FEW_DECLARATIONS && row.mark.detail.part == Part::Block).collect()
        };
        for (row, _) in
            rows.iter_mut().zip(is_useless).filter(|(row, is_useless)| *is_useless && is_in_outline(row))
        {
            demote(row);
        }
    }

    /// Puts as much of the outline as fits in `share` before the bodies.
    fn reserve_outline(&self, rows: &mut [Row<Place>], mut share: Budget) {
        let mut entries: Vec<_> = rows.iter_mut().filter(|row| row.mark.priority.0 == Rank::Main).collect();
        entries.sort_by_key(|row| row.mark.priority);
        for (place, row) in entries.into_iter().enumerate() {
            if share.lines > 0 && share.tokens > 0 {
                share = share.minus(Budget { lines: 1, tokens: line_tokens(&row.text) + MARKER_TOKENS });
                row.mark.priority = Priority::nth(Rank::Outline, place as u64);
            } else if self.history == Some(History::Commits) {
                demote(row);
            }
        }
    }

    fn raise_odd_lines(&self, rows: &mut [Row<Place>]) {
        let Some(fields) = &self.fields else { return };
        let odd = fields.oddest(rows, MAX_ODD_LINES, |row| {
            Some(self.without_gutter(&row.text)).filter(|line| line.iter().any(u8::is_ascii_alphanumeric))
        });
        let errors = (0..rows.len()).filter(|&at| rows[at].mark.priority.0 == Rank::Error);
        let errors: Vec<_> = errors.map(|at| (at, Priority(Rank::Rare, 0))).take(MAX_ODD_LINES).collect();
        let heading = |row: &Row<Place>| row.index - u64::from(row.mark.detail.heading);
        for (nth, (at, priority)) in errors.into_iter().chain(odd).enumerate() {
            rows[at].mark.priority.raise(priority);
            if nth < NEIGHBOURS && rows[at].mark.detail.heading > 0 {
                // The first lines of its record say what kind of thing that is.
                let headings =
                    std::iter::successors(Some(at), |&at| place::heading(rows, at).filter(|&up| up < at));
                if let Some(start) = headings.filter(|&at| rows[at].mark.detail.starts_record).last() {
                    let opening = rows[start..at].iter_mut().take(OPENING_LINES);
                    opening.for_each(|row| row.mark.priority.raise(Priority(Rank::Rare, u32::MAX)));
                }
                let (own, near) =
                    (heading(&rows[at]), at.saturating_sub(NEIGHBOURS)..rows.len().min(at + NEIGHBOURS));
                for row in rows[near].iter_mut().filter(|row| heading(row) == own) {
                    row.mark.priority.raise(Priority(Rank::Rare, u32::MAX));
                }
            }
        }
    }

    /// Whether a function, a section or a record starts at `at`, with the comments above it.
    fn starts_body(&self, rows: &[Row<Place>], at: usize) -> bool {
        const MAX_COMMENT_LINES: usize = 40;
        let introduces = |row: &Row<Place>| {
            !self.is_prose && landmark::introduces(self.without_gutter(&row.text).trim_ascii())
        };
        let is_start =
            |row: &Row<Place>| row.mark.detail.part == Part::Entry || row.mark.detail.starts_record;
        !introduces(&rows[at - 1])
            && rows[at..].iter().take(MAX_COMMENT_LINES).find(|row| !introduces(row)).is_some_and(is_start)
    }
}
