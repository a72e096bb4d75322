//! Finds the best rows whose page fits a budget, and the gaps between them.

use std::fmt::{self, Display};

use super::rows::{Counts, Rank, Row, Rows, Span};
use crate::engine::Options;
use crate::engine::page::{Budget, Omission, Page};

/// A lone row this short costs less than the marker for it.
const CHEAPER_THAN_MARKER_BYTES: usize = 20;

/// What a page may use.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub budget: Budget,
    /// The user set the limit, so it is there to be filled.
    pub is_asked_for: bool,
}

impl Room {
    pub(super) fn new(limits: Budget, ceiling_tokens: usize, options: &Options) -> Self {
        Self { budget: limits.or_ceiling(ceiling_tokens), is_asked_for: options.has_limit() }
    }

    /// A part of the default ceiling, or all of the user's own limit.
    pub(super) fn part(self, parts: usize) -> Budget {
        if self.is_asked_for { self.budget } else { self.budget.divided_by(parts) }
    }
}

/// Rows that are left out.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub omission: Omission,
    pub rows: u64,
    pub counts: Counts,
}

pub(super) enum Item<'r, T> {
    Row(&'r Row<T>),
    Gap(Gap),
}

/// A number of things, such as `1 row` or `3 rows`.
pub(super) struct Several(pub u64, pub &'static str);

impl Display for Several {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.1.strip_suffix("ry") {
            _ if self.0 == 1 => write!(out, "1 {}", self.1),
            Some(stem) => write!(out, "{} {stem}ries", self.0),
            None => write!(out, "{} {}s", self.0, self.1),
        }
    }
}

pub(super) struct Selection<'r, T> {
    rows: &'r Rows<T>,
    /// Places in `rows.held`, the best first.
    order: Vec<usize>,
}

impl<'r, T: Default> Selection<'r, T> {
    pub(super) fn of(rows: &'r Rows<T>) -> Self {
        let priority = |at: usize| rows.held[at].mark.priority;
        let mut order: Vec<usize> =
            (0..rows.held.len()).filter(|&at| priority(at).0 != Rank::Dropped).collect();
        order.sort_by_key(|&at| priority(at));
        Self { rows, order }
    }

    /// How many rows have `rank` or a better one.
    pub(super) fn down_to(&self, rank: Rank) -> usize {
        self.order.partition_point(|&at| self.rows.held[at].mark.priority.0 <= rank)
    }

    /// The best `count` rows in their own order, with the gaps between them.
    pub(super) fn items(&self, count: usize) -> Vec<Item<'r, T>> {
        let mut chosen = self.order[..count].to_vec();
        chosen.sort_unstable();
        let mut items = Vec::with_capacity(count + 1);
        let mut previous: Option<usize> = None;
        for next in chosen.into_iter().map(Some).chain([None]) {
            let [before, after] = [previous, next].map(|at| at.map(|at| &self.rows.held[at]));
            if let Some(gap) = self.gap(before, after) {
                let lone = self.rows.held.get(previous.map_or(0, |at| at + 1)).filter(|row| {
                    gap.rows == 1
                        && row.index == before.map_or(0, |row| row.index + 1)
                        && row.text.len() + row.mark.detail_bytes <= CHEAPER_THAN_MARKER_BYTES
                        && row.mark.priority.0 != Rank::Dropped
                });
                items.push(lone.map_or(Item::Gap(gap), Item::Row));
            }
            items.extend(after.map(Item::Row));
            previous = next;
        }
        items
    }

    fn gap(&self, before: Option<&Row<T>>, after: Option<&Row<T>>) -> Option<Gap> {
        let all = self.rows;
        let rows = after.map_or(all.count, |row| row.index) - before.map_or(0, |row| row.index + 1);
        let span = Span {
            start: before.map_or(all.span.start, |row| row.between.end),
            end: after.map_or(all.span.end, |row| row.between.start),
        };
        let shares_line = (before.is_none() && after.is_none())
            || before.is_some_and(|row| row.span.end.line == span.start.line)
            || after.is_some_and(|row| row.span.start.line == span.end.line);
        let (from, to) =
            (before.map_or([0; 2], Row::counted_after), after.map_or(all.counted, |row| row.counted_before));
        (rows > 0).then(|| Gap {
            omission: span.omission(shares_line),
            rows,
            counts: [to[0] - from[0], to[1] - from[1]],
        })
    }

    /// The page of all rows down to `rank`, if it fits.
    pub(super) fn all(&self, rank: Rank, budget: Budget, write: impl Fn(&[Item<T>]) -> Page) -> Option<Page> {
        // No form of a row costs less than a token in this many bytes.
        const BYTES_PER_TOKEN: usize = 4096;
        let count = self.down_to(rank);
        let may_fit = (rank < Rank::Spare || self.rows.is_whole())
            && self.rows.held_bytes / BYTES_PER_TOKEN <= budget.tokens;
        (may_fit && count <= budget.tokens)
            .then(|| write(&self.items(count)))
            .filter(|page| budget.holds(&page.text))
    }

    /// How many rows to show: those that matter within `main`, then others while the page is within `filler`.
    pub(super) fn best(&self, main: Budget, filler: Budget, write: impl Fn(&[Item<T>]) -> Page) -> usize {
        let most = |mut fitting: usize, limit: usize, budget: Budget| {
            let fits = |count| budget.holds(&write(&self.items(count)).text);
            // Galloping keeps the pages that are tried near the size of the one that is printed.
            let (mut step, mut too_many) = (32, limit + 1);
            while fitting + 1 < too_many {
                let count =
                    if too_many > limit { limit.min(fitting + step) } else { fitting.midpoint(too_many) };
                if fits(count) { (fitting, step) = (count, step * 2) } else { too_many = count }
            }
            fitting
        };
        let important = self.down_to(Rank::Main);
        let count = most(0, important, main);
        if count < important { count } else { most(count, self.down_to(Rank::Filler), filler) }
    }

    pub(super) fn best_page(&self, main: Budget, filler: Budget, write: impl Fn(&[Item<T>]) -> Page) -> Page {
        write(&self.items(self.best(main, filler, &write)))
    }
}
