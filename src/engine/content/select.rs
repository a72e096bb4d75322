//! Finds the best rows whose page fits a budget, and the gaps between them.

use std::fmt::{self, Display};

use super::rows::{Counts, Rank, Row, Rows, Span};
use crate::engine::page::{Budget, Marker, Omission, Page};
use crate::engine::text::tokens::line_tokens;

/// What a marker costs. A gap that hides no more is not made.
pub(super) const MARKER_TOKENS: usize = 11;

/// Rows that are left out.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub omission: Omission,
    pub rows: u64,
    pub counts: Counts,
    /// The rank of the best row that is left out, if that is in this gap.
    best: Option<Rank>,
}

impl Gap {
    pub(super) fn marker(self) -> Marker {
        match self.best {
            Some(rank) if rank <= Rank::Error => Marker::gap(self.omission).worth(1.0),
            Some(rank) if rank <= Rank::Related => Marker::gap(self.omission).worth(0.5),
            _ => Marker::gap(self.omission),
        }
    }

    pub(super) fn moved_to(self, omission: Omission, counts: Counts) -> Self {
        Self { omission, counts, ..self }
    }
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
    /// The most rows that are shown in place of a marker.
    max_bridge_rows: u64,
}

impl<'r, T: Default> Selection<'r, T> {
    pub(super) fn of(rows: &'r Rows<T>, budget: Budget) -> Self {
        let priority = |at: usize| rows.held[at].mark.priority;
        let mut order: Vec<usize> =
            (0..rows.held.len()).filter(|&at| priority(at).0 != Rank::Dropped).collect();
        order.sort_by_key(|&at| priority(at));
        Self { rows, order, max_bridge_rows: if budget.lines == usize::MAX { 8 } else { 1 } }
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
                let places = previous.map_or(0, |at| at + 1)..next.unwrap_or(self.rows.held.len());
                let best = self.order.get(count).filter(|at| places.contains(at));
                let best = best.map(|&at| self.rows.held[at].mark.priority.0);
                match &self.rows.held[places] {
                    hidden if self.is_bridge(hidden, gap) => items.extend(hidden.iter().map(Item::Row)),
                    _ => items.push(Item::Gap(Gap { best, ..gap })),
                }
            }
            items.extend(after.map(Item::Row));
            previous = next;
        }
        items
    }

    /// Whether `hidden` is all that is in `gap`, and costs no more than its marker.
    fn is_bridge(&self, hidden: &[Row<T>], gap: Gap) -> bool {
        let is_plain = |row: &Row<T>| {
            row.mark.priority.0 != Rank::Dropped && row.text.len() + row.mark.detail_bytes < 8 * MARKER_TOKENS
        };
        gap.rows <= self.max_bridge_rows
            && gap.rows == hidden.len() as u64
            && hidden.iter().all(is_plain)
            && hidden.iter().map(|row| line_tokens(&row.text)).sum::<usize>() <= MARKER_TOKENS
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
            best: None,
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
