//! Names the rows that are known to say nothing, or nothing new. A row that only resembles them is not named.

use bstr::ByteSlice;

use super::pool::Wish;
use super::record::{FLOOD_RECORDS, Log, Moment, Outcome, Record, Severity};
use crate::engine::Options;
use crate::engine::baseline::{Baseline, steady_hash};
use crate::engine::signal::{DETAILS, Kind, layout};

/// Why a row may go. The earlier in this list, the sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fold {
    Dropped,
    /// The run that `--since` names printed it too.
    Unchanged,
    /// The runner says that another step failed.
    OtherStep,
    Progress,
    Passed,
    LibraryFrame,
    Aside,
    /// It is worded like progress or a pass, in output that nothing else marks as a tool's run.
    Presumed,
    /// All that stands under it is a repeat.
    Heading,
    /// It is part of an alarm like an earlier one.
    Repeat,
    /// It is one of many like lines.
    Flood,
}

/// Fewer lines of a kind than this are not a habit of the tool.
const MIN_ROUTINE_ROWS: usize = 3;
/// Library frames that stay at the top of a trace, where it was thrown.
const THROWING_FRAMES: usize = 2;
/// A longer record may have a flood inside it.
const LONG_RECORD_ROWS: usize = 30;

pub(super) fn of(log: &Log, options: &Options) -> Vec<Option<Fold>> {
    let mut folds = routine(log);
    fold_frames(log, &mut folds);
    fold_announcements(log, &mut folds);
    fold_details(log, &mut folds);
    fold_suites(log, &mut folds);
    fold_partial_verdicts(log, &mut folds);
    log.records.iter().for_each(|record| fold_repeat(log, record, &mut folds));
    fold_headings(log, &mut folds);
    if log.outcome == Outcome::FailedJob {
        fold_other_steps(log, &mut folds);
    }
    if !options.since.is_empty() {
        fold_unchanged(log, &options.since, &mut folds);
    }
    for (fold, row) in folds.iter_mut().zip(log.rows.iter()).filter(|(_, row)| row.wish != Wish::None) {
        *fold = (row.wish == Wish::Drop).then_some(Fold::Dropped);
    }
    folds
}

fn routine(log: &Log) -> Vec<Option<Fold>> {
    let is_habit = |kind| log.count(kind) >= MIN_ROUTINE_ROWS || !log.pool.holes.is_empty();
    let (has_progress, has_asides) = (is_habit(Kind::Progress), is_habit(Kind::Aside));
    let is_run = !matches!(log.outcome, Outcome::Unknown | Outcome::Troubled)
        || log.moment == Moment::Stall
        || log.count(Kind::Verdict) + log.count(Kind::Failure) > 0
        || log.records.iter().any(|record| {
            record.severity != Severity::None && layout::location(log.body(record.head())).is_some()
        });
    let fold = |index: usize| match log.kind(index) {
        Kind::Noise => Some(Fold::Progress),
        Kind::Progress if layout::is_progress(log.body(index).trim_ascii_start(), true) => {
            Some(Fold::Progress)
        }
        Kind::Progress | Kind::Pass | Kind::Aside if !is_run => Some(Fold::Presumed),
        Kind::Progress if has_progress => Some(Fold::Progress),
        Kind::Pass => Some(Fold::Passed),
        Kind::Aside if has_asides => Some(Fold::Aside),
        _ => None,
    };
    (0..log.rows.len()).map(fold).collect()
}

/// A run of library frames says where a trace was thrown, which is at one of its ends, and no more.
fn fold_frames(log: &Log, folds: &mut [Option<Fold>]) {
    let mut start = 0;
    for run in log.rows.chunk_by(|a, b| (a.kind() == Kind::LibraryFrame) == (b.kind() == Kind::LibraryFrame))
    {
        let end = start + run.len();
        if run[0].kind() == Kind::LibraryFrame {
            let is_top = start > 0 && log.kind(start - 1).is_alarm() && !log.body(start - 1).ends_with(b":");
            let is_bottom =
                log.rows.get(end).is_some_and(|row| row.kind() == Kind::Error && !row.follows_blank);
            let last =
                end - usize::from(is_bottom && run.last().is_some_and(|row| row.indent > run[0].indent));
            let first = start + if is_top { THROWING_FRAMES } else { 0 };
            folds[first.min(last)..last].fill(Some(Fold::LibraryFrame));
        }
        start = end;
    }
}

/// A line that ends in a test's name says nothing once that test's result follows.
fn fold_announcements(log: &Log, folds: &mut [Option<Fold>]) {
    const MIN_NAME_BYTES: usize = 6;
    for index in 1..folds.len() {
        let is_result = folds[index] == Some(Fold::Passed)
            || log.record(index).head() == index && log.kind(index) == Kind::Error;
        let is_habit = log.group(index - 1).lines >= FLOOD_RECORDS || log.alike[index - 1].earlier > 0;
        let (line, result) = (log.body(index - 1), log.body(index));
        let name = || line.rsplit_str(" ").next().filter(|name| name.len() >= MIN_NAME_BYTES);
        if is_result
            && is_habit
            && line.len() < result.len()
            && folds[index - 1].is_none()
            && !log.kind(index - 1).is_error()
            && name().is_some_and(|name| result.fields().any(|word| word == name))
            && (folds[index].is_some() || index >= 2 && folds[index - 2].is_some())
        {
            folds[index - 1] = Some(Fold::Progress);
        }
    }
}

/// Some runners follow each test with a block of its details, such as its duration.
fn fold_details(log: &Log, folds: &mut [Option<Fold>]) {
    const MAX_ROWS: usize = 6;
    let is = |index: usize, text: &str| log.body(index).trim_ascii() == text.as_bytes();
    for start in (1..folds.len()).filter(|&start| log.kind(start - 1) == Kind::Pass && is(start, DETAILS[0]))
    {
        if let Some(end) = (start..folds.len()).take(MAX_ROWS).find(|&end| is(end, DETAILS[1])) {
            let fold = folds[start - 1];
            folds[start..=end].fill(fold);
        }
    }
}

/// The name of a suite says nothing once all that stands under it has passed.
fn fold_suites(log: &Log, folds: &mut [Option<Fold>]) {
    let mut has_other_child = vec![false; folds.len()];
    for index in (0..folds.len()).rev() {
        // Output of the tests themselves is not indented to match.
        let heads_pass = log.rows.get(index + 1).is_some_and(|next| {
            let step = next.indent.wrapping_sub(log.rows[index].indent);
            folds[index + 1] == Some(Fold::Passed) && (step == 1 || (step == 2 && log.rows[index].indent > 0))
        });
        if heads_pass && !has_other_child[index] && matches!(log.kind(index), Kind::Plain | Kind::Doubt) {
            folds[index] = Some(Fold::Passed);
        }
        if let Some(parent) = log.places[index].parent {
            has_other_child[parent as usize] |= folds[index] != Some(Fold::Passed);
        }
    }
}

/// The name of a file says nothing new once all its diagnostics are repeats, which a marker lists by file.
fn fold_headings(log: &Log, folds: &mut [Option<Fold>]) {
    let mut has_only_repeats = vec![None; folds.len()];
    for index in (0..folds.len()).rev() {
        if has_only_repeats[index] == Some(true) && log.record(index).severity == Severity::None {
            folds[index] = Some(Fold::Heading);
        }
        if let Some(parent) = log.places[index].parent {
            *has_only_repeats[parent as usize].get_or_insert(true) &=
                matches!(folds[index], Some(Fold::Repeat | Fold::Heading));
        }
    }
}

/// Of like verdicts, each after its own passing tests, the longest run's and the last stay.
fn fold_partial_verdicts(log: &Log, folds: &mut [Option<Fold>]) {
    let mut verdicts: Vec<(u32, usize, u64)> = Vec::new();
    let mut start = 0;
    for index in (0..folds.len()).filter(|&index| log.kind(index) == Kind::Verdict) {
        if index > 0 && folds[index - 1].is_some() {
            verdicts.push((log.alike[index].group, index, log.rows[index].line.saturating_sub(start)));
        }
        start = log.rows[index].line;
    }
    verdicts.sort_unstable();
    for like in verdicts.chunk_by(|a, b| a.0 == b.0).filter(|like| like.len() >= MIN_ROUTINE_ROWS) {
        let longest = like.iter().max_by_key(|verdict| verdict.2);
        for verdict in like[..like.len() - 1].iter().filter(|&verdict| Some(verdict) != longest) {
            folds[verdict.1] = Some(Fold::Passed).filter(|_| !log.alike[verdict.1].is_odd);
        }
    }
}

fn fold_repeat(log: &Log, record: &Record, folds: &mut [Option<Fold>]) {
    let fold = if record.severity == Severity::None { Fold::Flood } else { Fold::Repeat };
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

/// A failed step runs from its command to its verdict. Its own tools may print commands too.
fn fold_other_steps(log: &Log, folds: &mut [Option<Fold>]) {
    const COMPARED_BYTES: usize = 24;
    let mut verdict = None;
    for index in (0..folds.len()).rev() {
        let body = log.body(index);
        match log.kind(index) {
            Kind::StepFailed => verdict = Some(body),
            Kind::StepPassed => verdict = None,
            _ => {}
        }
        if verdict.is_none() && !matches!(folds[index], Some(Fold::Progress | Fold::Passed)) {
            folds[index] = Some(Fold::OtherStep);
        }
        let command = || {
            body.split_once_str(" ")
                .map_or(body, |(_, command)| &command[..command.len().min(COMPARED_BYTES)])
        };
        if log.kind(index) == Kind::Step {
            verdict =
                verdict.filter(|verdict| !layout::opens_group(body) && !verdict.contains_str(command()));
        }
    }
}

fn fold_unchanged(log: &Log, baseline: &Baseline, folds: &mut [Option<Fold>]) {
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
