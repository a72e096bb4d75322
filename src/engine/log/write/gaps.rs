//! Finds the gaps between the chosen rows, and says truly what each held.
//!
//! Where several gaps in a row hold only what is known to say nothing, one marker covers them all.

use super::choice::Choice;
use crate::engine::log::fold::Fold;
use crate::engine::log::pool::Hole;
use crate::engine::log::record::{Log, Moment, Outcome};
use crate::engine::page::{Marker, Omission};

/// How a marker names each fold, in the order of the bits of `Gap::folds`.
const FOLDS: [(Fold, &str); 8] = [
    (Fold::Dropped, "dropped"),
    (Fold::Unchanged, "as in the earlier run"),
    (Fold::OtherStep, "other steps"),
    (Fold::Progress, "progress"),
    (Fold::Passed, "passed or skipped"),
    (Fold::LibraryFrame, "library frames"),
    (Fold::Aside, "commands and notes"),
    (Fold::Repeat, "more like the lines shown"),
];

pub(super) enum Item {
    Row(usize),
    /// It has no marker where an earlier one covers it.
    Gap(Option<Marker>),
}

#[derive(Clone, Copy, Default)]
struct Gap {
    first: u64,
    last: u64,
    /// The lines that no fold explains.
    unknown: Hole,
    folds: u8,
}

fn bit(fold: Fold) -> u8 {
    FOLDS.iter().position(|(named, _)| *named == fold).map_or(0, |place| 1 << place)
}

impl Gap {
    fn is_empty(&self) -> bool {
        self.unknown.lines == 0 && self.folds == 0
    }

    fn add(&mut self, hole: &Hole) {
        self.folds |= if hole.passes > 0 { bit(Fold::Passed) } else { 0 };
        self.folds |= if hole.progress > 0 { bit(Fold::Progress) } else { 0 };
        self.unknown.add(&Hole {
            lines: hole.lines - hole.passes - hole.progress,
            passes: 0,
            progress: 0,
            ..*hole
        });
    }

    fn join(mut self, other: &Self) -> Self {
        self.unknown.add(&other.unknown);
        Self { last: other.last, folds: self.folds | other.folds, ..self }
    }

    /// What the reader has not seen comes before all else. `shown` lines of the range follow the marker.
    fn marker(&self, shown: usize, log: &Log) -> Marker {
        let (omission, Hole { lines, errors, warnings, wished, .. }) =
            (Omission::Lines { first: self.first, last: self.last }, self.unknown);
        let marker = match shown {
            0 => Marker::gap(omission),
            _ => Marker::note(format_args!("{omission}, except the {shown} below")).standing_for(omission),
        };
        let worth = (errors + wished).min(20) as f32
            + (warnings.min(20) * 10 + lines.min(200)) as f32 / 1_000.0
            + (self.last - self.first).min(999) as f32 / 1e6;
        let counted = |count: u64, one: &str, many: &str| {
            format!("{count} more {}", if count == 1 { one } else { many })
        };
        let words = match (wished, errors, warnings) {
            (1.., _, _) => counted(wished, "line that --keep matches", "lines that --keep matches"),
            (_, 1.., _) => counted(errors, "error line", "error lines"),
            (_, _, 1..) if log.outcome != Outcome::FailedJob => counted(warnings, "warning", "warnings"),
            _ if lines > 0 || self.folds == 0 => return marker.worth(worth),
            _ => {
                let held = FOLDS.iter().filter(|(fold, _)| self.folds & bit(*fold) != 0);
                held.map(|(_, words)| *words).collect::<Vec<_>>().join(", ")
            }
        };
        marker.saying(words).worth(worth)
    }
}

pub(super) fn items(log: &Log, choice: &Choice) -> Vec<Item> {
    let (rows, gaps) = measure(log, choice);
    // A record must show where it skips, and a gap with news in it must show where that is.
    let is_quiet = |(before_row, gap): &(usize, Gap)| {
        // Another source's lines may stand anywhere.
        let follows =
            |next: usize| *before_row > 0 && rows[before_row - 1] + 1 == next && !log.rows[next].follows_hole;
        let is_between =
            rows.get(*before_row).is_none_or(|&next| log.record(next).head() == next || follows(next));
        let is_known =
            gap.unknown.lines == 0 && gap.folds & (bit(Fold::LibraryFrame) | bit(Fold::Aside)) == 0;
        is_between && (is_known || log.outcome == Outcome::Service)
    };
    let may_share = |gap: &(usize, Gap)| gap.1.unknown.wished == 0 && (choice.is_tight || is_quiet(gap));
    // Reports on a stall add up, so each is as short as it can be.
    let min_shared = if log.moment == Moment::Stall || choice.is_tight { 2 } else { 3 };
    let (mut items, mut next_row) = (Vec::new(), 0);
    for run in gaps.chunk_by(|a, b| may_share(a) && may_share(b)) {
        for (nth, (before_row, gap)) in run.iter().enumerate() {
            items.extend(rows[next_row..*before_row].iter().map(|&index| Item::Row(index)));
            next_row = *before_row;
            items.push(Item::Gap(match nth {
                _ if run.len() < min_shared => Some(gap.marker(0, log)),
                0 => Some(
                    run[1..]
                        .iter()
                        .fold(*gap, |all, (_, gap)| all.join(gap))
                        .marker(run[run.len() - 1].0 - before_row, log),
                ),
                _ if *before_row == rows.len() || is_quiet(&run[nth]) => None,
                _ => Some(Marker::ellipsis()),
            }));
        }
    }
    items.extend(rows[next_row..].iter().map(|&index| Item::Row(index)));
    items
}

/// The rows to print, and each gap with the number of rows before it.
fn measure(log: &Log, choice: &Choice) -> (Vec<usize>, Vec<(usize, Gap)>) {
    let pool = log.pool;
    let (mut is_text_shown, mut is_class_shown) =
        (vec![false; log.rows.len()], vec![false; log.classes.len()]);
    for index in
        (0..log.rows.len()).filter(|&index| choice.is_shown[index] || pool.is_printed(&log.rows[index]))
    {
        is_text_shown[log.alike[index].text as usize] = true;
        is_class_shown[log.record(index).class] |= log.record(index).message == index;
    }
    let (mut rows, mut gaps) = (Vec::new(), Vec::new());
    let mut gap = Gap { first: pool.printed_lines + 1, ..Gap::default() };
    for (position, &index) in log.order.iter().enumerate() {
        let row = &log.rows[index];
        if pool.is_printed(row) {
            continue;
        }
        pool.holes.get(position).into_iter().for_each(|hole| gap.add(hole));
        if choice.is_shown[index] {
            gap.last = gap.last.max(row.line - 1).max(gap.first);
            gaps.extend((!gap.is_empty()).then_some((rows.len(), gap)));
            rows.push(index);
            gap = Gap { first: row.last_line() + 1, ..Gap::default() };
            continue;
        }
        // Rows may share a line: an overdrawn error and the frame over it.
        (gap.first, gap.last) = (gap.first.min(row.line), row.last_line());
        match choice.folds[index] {
            Some(Fold::Same | Fold::Repeat | Fold::Flood) if is_class_shown[log.record(index).class] => {
                gap.folds |= bit(Fold::Repeat)
            }
            Some(Fold::Same | Fold::Repeat) if log.record(index).told_in.is_some() => {
                gap.folds |= bit(Fold::Repeat)
            }
            Some(Fold::Heading) => gap.folds |= bit(Fold::Repeat),
            Some(fold) if fold < Fold::Same => gap.folds |= bit(fold),
            _ if is_text_shown[log.alike[index].text as usize] => gap.folds |= bit(Fold::Repeat),
            _ => gap.add(&Hole::of(row)),
        }
    }
    if !gap.is_empty() || (rows.is_empty() && gap.first <= pool.last_line) {
        gaps.push((rows.len(), Gap { last: gap.last.max(pool.last_line), ..gap }));
    }
    (rows, gaps)
}
