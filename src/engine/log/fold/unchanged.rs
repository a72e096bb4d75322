//! What an earlier run printed too.

use super::reason::Fold;
use crate::engine::baseline::{Baseline, steady_hash};
use crate::engine::log::record::{Log, Record, Severity};
use crate::engine::signal::Kind;

pub(super) fn fold(log: &Log, baseline: &Baseline, folds: &mut [Option<Fold>]) {
    let is_old: Vec<bool> =
        (0..folds.len()).map(|index| baseline.has(steady_hash(log.body(index)))).collect();
    let is_new_alarm = |record: &Record| {
        // A mention of a failure may have moved, with its percentage and its neighbours.
        let record = record.told_in.map_or(record, |other| &log.records[other]);
        record.severity != Severity::None
            && record
                .rows
                .clone()
                .any(|index| !is_old[index] && (index == record.head() || log.kind(index).is_alarm()))
    };
    // The errors of a good run are harmless, unless this run has failed with no others.
    let has_new_error =
        log.records.iter().any(|record| record.severity == Severity::Error && is_new_alarm(record));
    let needs_errors = !baseline.has_failed() && log.outcome.is_failure() && !has_new_error;
    for record in log.records.iter().filter(|record| !is_new_alarm(record)) {
        if needs_errors && record.severity == Severity::Error {
            continue;
        }
        for index in record.rows.clone().filter(|&index| is_old[index] || record.severity != Severity::None) {
            if !matches!(log.kind(index), Kind::Failure | Kind::StepFailed) {
                folds[index] = Some(Fold::Unchanged);
            }
        }
    }
}
