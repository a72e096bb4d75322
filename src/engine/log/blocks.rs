//! Finds the reports in a log, and which of them repeat an earlier one under another name or place.
//!
//! A report runs from a banner, or from an error outside any, to the next. Two are alike when their
//! alarms and frames are, and two diagnostics when their messages are.

use bstr::ByteSlice;

use super::kin::{Kin, Numbering};
use super::outline::Place;
use super::pool::{Pool, Role};
use crate::engine::signal::words::mix;
use crate::engine::signal::{Kind, layout};

/// Reports that differ in their values are worth seeing whole a few times.
const WHOLE_VARIANTS: u32 = 3;
const MAX_DETAILS: usize = 8;

/// A row's part in a report that repeats an earlier one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Repeat {
    /// How many reports like this one have gone before. 0 for a row in no such report.
    pub earlier: u32,
    pub part: Part,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    None,
    Name,
    /// A name that the tool lists again in its summary.
    ListedName,
    /// It tells this report from the others: a value, or the place in the source.
    Detail,
    Body,
}

pub(super) fn repeats(pool: &Pool, kin: &[Kin], places: &[Place]) -> Vec<Repeat> {
    let rows = &pool.rows;
    let mut repeats = vec![Repeat::default(); rows.len()];
    let mut signatures = Numbering::with_capacity(0);
    let mut counts: Vec<u32> = Vec::new();
    let mut count = |signature: u64| {
        let number = signatures.number(signature);
        counts.resize(counts.len().max(number + 1), 0);
        counts[number] += 1;
        counts[number] - 1
    };
    // One look-up stands for all: a tool lists every name or none.
    let mut names_are_listed = None;
    let mut head = 0;
    while head < rows.len() {
        let end = report_end(pool, kin, places, head);
        let is_diagnostic = end > head + 1 && layout::is_pointer(pool.text(&rows[head + 1]));
        let marks =
            (head + 1..end).filter(|&index| rows[index].kind.is_alarm() || rows[index].kind == Kind::Frame);
        let marks: Vec<usize> = if is_diagnostic { vec![head] } else { marks.collect() };
        if marks.iter().any(|&index| rows[index].kind.is_alarm()) {
            let signature = |seed: u64, group: fn(&Kin) -> u32| {
                marks.iter().fold(seed, |hash, &index| mix(hash, group(&kin[index]).into()))
            };
            let (same, alike) =
                (count(signature(1 << 40, |kin| kin.text)), count(signature(1 << 41, |kin| kin.family)));
            let earlier = same.max((alike + 1).saturating_sub(WHOLE_VARIANTS));
            if earlier > 0 {
                let is_listed = rows[head].kind == Kind::Heading
                    && *names_are_listed.get_or_insert_with(|| is_listed_later(pool, head));
                repeats[head..end].fill(Repeat { earlier, part: Part::Body });
                repeats[head].part = if is_listed { Part::ListedName } else { Part::Name };
                let is_value = |&index: &usize| {
                    kin[index].is_first_of_text
                        && matches!(rows[index].kind, Kind::Plain | Kind::Doubt | Kind::Error)
                };
                let values =
                    (head + 1..end).filter(is_value).take(if is_diagnostic { 0 } else { MAX_DETAILS });
                values
                    .chain(is_diagnostic.then_some(head + 1))
                    .for_each(|index| repeats[index].part = Part::Detail);
            }
        }
        head = end;
    }
    repeats
}

/// Whether a later error line names what the banner in row `head` does.
fn is_listed_later(pool: &Pool, head: usize) -> bool {
    const COMPARED_BYTES: usize = 16;
    let name = pool.text(&pool.rows[head]).trim_with(|c| " _=-*#".contains(c));
    let name = &name[name.len().saturating_sub(COMPARED_BYTES)..];
    pool.rows[head..].iter().any(|row| row.kind == Kind::Error && pool.text(row).contains_str(name))
}

/// The row after the report that starts at `head`; just the next row if none does.
fn report_end(pool: &Pool, kin: &[Kin], places: &[Place], head: usize) -> usize {
    let rows = &pool.rows;
    let has_banner = rows[head].kind == Kind::Heading;
    if rows[head].role.is_grouped() || !(has_banner || matches!(rows[head].kind, Kind::Error | Kind::Warning))
    {
        return head + 1;
    }
    let ends_report = |&index: &usize| match rows[index].kind {
        _ if rows[index].hole.lines > 0 || rows[index].role == Role::GroupTitle => true,
        Kind::Heading | Kind::Step | Kind::StepFailed | Kind::StepPassed | Kind::Verdict | Kind::Failure => {
            true
        }
        Kind::Pass | Kind::Progress | Kind::Noise => true,
        _ if has_banner || places[index].indent > places[head].indent => false,
        Kind::Error | Kind::Warning => {
            rows[index - 1].kind == Kind::Blank || kin[index].family == kin[head].family || index > head + 2
        }
        Kind::Blank => false,
        _ => rows[index - 1].kind == Kind::Blank,
    };
    (head + 1..rows.len()).find(ends_report).unwrap_or(rows.len())
}
