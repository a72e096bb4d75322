//! Names the rows that are known to say nothing, or nothing new. A row that only resembles them is not named.

mod reason;
mod repeats;
mod routine;
mod steps;
mod unchanged;

pub(super) use self::reason::Fold;
use super::pool::Wish;
use super::record::{Log, Outcome};
use crate::engine::Options;

pub(super) fn of(log: &Log, options: &Options) -> Vec<Option<Fold>> {
    let mut folds = routine::of(log);
    repeats::fold(log, &mut folds);
    if log.outcome == Outcome::FailedJob {
        steps::fold(log, &mut folds);
    }
    if !options.since.is_empty() {
        unchanged::fold(log, &options.since, &mut folds);
    }
    for (fold, row) in folds.iter_mut().zip(log.rows.iter()).filter(|(_, row)| row.wish != Wish::None) {
        *fold = (row.wish == Wish::Drop).then_some(Fold::Dropped);
    }
    folds
}
