//! Judges how the run went, which decides how much of its output is worth reading.

use crate::engine::log::pool::{Pool, Row};
use crate::engine::prefix;
use crate::engine::signal::{Kind, layout};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::log) enum Moment {
    /// The producer is silent, but not done.
    Stall,
    End,
    /// The producer exited with a non-zero status.
    FailedEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::log) enum Outcome {
    /// A CI runner says that a step failed.
    FailedJob,
    Failed,
    /// It has errors, but nothing shows that it failed.
    Troubled,
    /// A server's timestamped messages, which lead up to nothing.
    Service,
    Passed,
    /// It has neither errors nor a verdict, so all of it may be the answer.
    Unknown,
}

impl Outcome {
    pub(in crate::engine::log) fn is_failure(self) -> bool {
        matches!(self, Self::FailedJob | Self::Failed)
    }
}

/// How near the end a tool gives its verdict, and a program that dies its error.
const VERDICT_ROWS: usize = 60;
const LAST_ROWS: usize = 12;

pub(super) fn of(pool: &Pool, moment: Moment) -> Outcome {
    let has = |last: usize, kind: Kind| pool.rows.iter().rev().take(last).any(|row| row.kind() == kind);
    let last_error = pool.rows.iter().rposition(|row| row.kind().is_error());
    // A trace may run on for long after its error.
    let goes_on = |row: &&Row| row.indent == 0 && !matches!(row.kind(), Kind::Frame | Kind::LibraryFrame);
    let ends_in_error = last_error.is_some_and(|last| {
        let later = || pool.rows[last + 1..].iter();
        later().filter(goes_on).count() < LAST_ROWS
            && !later().any(|row| matches!(row.kind(), Kind::Verdict | Kind::Pass))
    });
    let is_entry = |row: &Row| row.split.is_stamped || layout::is_stamped(pool.body(row));
    // A collector may give the time instead, but it does so for a build's lines too.
    let is_collected = |row: &Row| {
        row.indent == 0
            && !row.follows_blank
            && prefix::seconds(&pool.text[row.text()][..row.split.bytes.into()]).is_some()
    };
    match last_error {
        _ if has(usize::MAX, Kind::StepFailed) => Outcome::FailedJob,
        _ if share(pool, is_entry) > 0.5 => Outcome::Service,
        _ if moment == Moment::FailedEnd || has(VERDICT_ROWS, Kind::Failure) || ends_in_error => {
            Outcome::Failed
        }
        _ if !has(LAST_ROWS, Kind::Verdict) && share(pool, is_collected) > 0.85 => Outcome::Service,
        Some(_) => Outcome::Troubled,
        None if has(LAST_ROWS, Kind::Verdict) => Outcome::Passed,
        None => Outcome::Unknown,
    }
}

/// About how many of the lines of a long log pass `test` and are not routine, from 0 to 1.
fn share(pool: &Pool, test: impl Fn(&Row) -> bool) -> f32 {
    const JUDGED_ROWS: usize = 64;
    const MIN_LINES: u64 = 100;
    let judged = || pool.rows.iter().enumerate().step_by(pool.rows.len() / JUDGED_ROWS + 1);
    // A row stands for the lines thinned out before it, which were mostly like their neighbours.
    let lines = |(index, _): (usize, &Row)| pool.holes.get(index).map_or(0, |hole| hole.lines) as f32 + 1.0;
    let passing =
        judged().filter(|(_, row)| pool.last_line >= MIN_LINES && !row.kind().is_routine() && test(row));
    passing.map(lines).sum::<f32>() / judged().map(lines).sum::<f32>().max(1.0)
}
