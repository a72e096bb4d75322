//! Records like an earlier one.

use super::reason::Fold;
use crate::engine::log::record::{FLOOD_RECORDS, Log, Record, Severity};
use crate::engine::signal::{Kind, layout};

/// A longer record may have a flood inside it.
const LONG_RECORD_ROWS: usize = 30;

pub(super) fn fold(log: &Log, folds: &mut [Option<Fold>]) {
    log.records.iter().for_each(|record| fold_repeat(log, record, folds));
    fold_headings(log, folds);
}

fn fold_repeat(log: &Log, record: &Record, folds: &mut [Option<Fold>]) {
    let told = record.told_in.map_or(record, |other| &log.records[other]);
    let fold = match told.severity {
        Severity::None => Fold::Flood,
        _ if told.is_same && told.is_named() && log.is_flood(told) => Fold::Same,
        _ => Fold::Repeat,
    };
    let is_copy = record.severity != Severity::None
        && record.rows.clone().all(|index| !log.alike[index].is_first_of_text);
    let is_repeat = |record: &Record| !record.is_distinct && log.is_flood(record);
    // A tool's last lines are a handy list of its distinct failures.
    let repeats = match record.told_in.map(|other| &log.records[other]) {
        Some(other) => other.head() > record.head() || is_repeat(other),
        None => is_repeat(record) || (is_copy && !record.is_distinct),
    };
    for index in record.rows.clone() {
        let (alike, row) = (log.alike[index], &log.rows[index]);
        // What merely follows a repeat may be news.
        let is_part = index == record.head()
            || alike.earlier > 0
            || row.indent > log.rows[record.head()].indent
            || record.is_named()
            || log.places.get(index + 1).is_some_and(|next| next.is_paired)
            || layout::is_snippet(log.body(index).trim_ascii_start());
        let is_flood = fold == Fold::Flood
            && record.rows.len() > LONG_RECORD_ROWS
            && u64::from(alike.earlier) >= FLOOD_RECORDS;
        let is_verdict = matches!(row.kind(), Kind::StepFailed | Kind::Step);
        let stands_out = is_verdict || (alike.is_odd && !record.is_named());
        if folds[index].is_none() && !stands_out {
            folds[index] = if repeats && is_part { Some(fold) } else { is_flood.then_some(Fold::Flood) };
        }
    }
}

/// The name of a file says nothing new once all its diagnostics are repeats, which a marker lists by file.
/// Nor does the rule over a repeat.
fn fold_headings(log: &Log, folds: &mut [Option<Fold>]) {
    let mut has_only_repeats = vec![None; folds.len()];
    for index in (0..folds.len()).rev() {
        let is_rule = || !log.body(index).iter().any(u8::is_ascii_alphanumeric);
        match folds.get(index + 1).copied().flatten() {
            _ if log.record(index).severity != Severity::None => {}
            Some(fold @ (Fold::Same | Fold::Repeat)) if is_rule() => folds[index] = Some(fold),
            _ if has_only_repeats[index] == Some(true) => folds[index] = Some(Fold::Heading),
            _ => {}
        }
        if let Some(parent) = log.places[index].parent {
            let is_listed = folds[index] == Some(Fold::Repeat) && layout::location(log.body(index)).is_some();
            *has_only_repeats[parent as usize].get_or_insert(true) &= is_listed;
        }
    }
}
