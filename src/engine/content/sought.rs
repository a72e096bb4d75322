//! Raises the rows that answer the reader's focus.

use std::ops::Range;

use super::rows::{Priority, Rank, Row};
use crate::engine::Focus;

/// A longer unit is judged in parts, so that one match cannot use up the page.
const MAX_UNIT_ROWS: usize = 80;
/// The best units outrank all but errors, until they have this many rows.
const SOUGHT_ROWS: usize = 12;
/// A term that nearly every unit has says nothing.
const LEAST_SCORE: f32 = 0.05;

/// Cuts `rows` into units, each of which starts at a row for which `starts` holds.
fn units<T>(rows: &[Row<T>], starts: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut units: Vec<Range<usize>> = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        match units.last_mut() {
            Some(unit)
                if unit.len() < MAX_UNIT_ROWS && rows[at - 1].index + 1 == row.index && !starts(at) =>
            {
                unit.end += 1
            }
            _ => units.push(at..at + 1),
        }
    }
    units
}

/// The units that score at least `least_share` of the best, each with the priority that it earns.
///
/// A unit also matches by its `heading`, as a method does by the name of its class.
pub(super) fn matches<T>(
    rows: &[Row<T>],
    focus: &Focus,
    least_share: f32,
    starts: impl Fn(usize) -> bool,
    heading: impl Fn(&Range<usize>) -> Option<usize>,
) -> Vec<(Range<usize>, Priority)> {
    if focus.is_empty() {
        return Vec::new();
    }
    let units = units(rows, starts);
    let text = |unit: &Range<usize>| {
        bstr::join("\n", heading(unit).into_iter().chain(unit.clone()).map(|at| &rows[at].text))
    };
    let scores = focus.scores(units.iter().map(text));
    let least = (scores.iter().copied().fold(0.0, f32::max) * least_share).max(LEAST_SCORE);
    let mut found: Vec<_> = units.into_iter().zip(scores).filter(|(_, score)| *score >= least).collect();
    found.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut rows_before = 0;
    let earned = |(unit, _): (Range<usize>, f32)| {
        let rank = if rows_before < SOUGHT_ROWS { Rank::Sought } else { Rank::Related };
        rows_before += unit.len();
        (unit, Priority::nth(rank, rows_before as u64))
    };
    found.into_iter().map(earned).collect()
}

/// Raises each row that matches well on its own.
pub(super) fn raise_rows<T>(rows: &mut [Row<T>], focus: &Focus) {
    for (unit, priority) in matches(rows, focus, 0.4, |_| true, |_| None) {
        rows[unit.start].mark.priority.raise(priority);
    }
}
