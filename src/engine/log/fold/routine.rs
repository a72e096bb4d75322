//! What tools print while all goes as it should: progress, passes, and the frames of libraries.

use bstr::ByteSlice;

use super::reason::Fold;
use crate::engine::log::record::{FLOOD_RECORDS, Log, Moment, Outcome, Severity};
use crate::engine::signal::{DETAILS, Kind, layout};

/// Fewer lines of a kind than this are not a habit of the tool.
const MIN_ROUTINE_ROWS: usize = 3;
/// Library frames that stay at the top of a trace, where it was thrown.
const THROWING_FRAMES: usize = 2;

pub(super) fn of(log: &Log) -> Vec<Option<Fold>> {
    let mut folds = by_kind(log);
    fold_frames(log, &mut folds);
    fold_announcements(log, &mut folds);
    fold_details(log, &mut folds);
    fold_suites(log, &mut folds);
    fold_partial_verdicts(log, &mut folds);
    folds
}

fn by_kind(log: &Log) -> Vec<Option<Fold>> {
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
            let is_top = start == 0
                || (log.kind(start - 1) != Kind::Frame
                    && log.rows[start - 1].indent <= run[0].indent
                    && !log.body(start - 1).ends_with(b":"));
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
