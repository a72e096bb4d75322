//! Worth that spreads from an alarm through its block, and from a verdict up through what led to it.
//!
//! Each pass carries a value along the rows and loses a share of it at every row, by that row's kind.

use crate::engine::log::appraisal::{Appraisal, Moment, Story};
use crate::engine::log::pool::Row;
use crate::engine::signal::Kind;

/// The share of an alarm that spreads down. A verdict's says little about what follows it.
const BELOW_ERROR: f32 = 0.7;
const BELOW_VERDICT: f32 = 0.2;
const BELOW_DOUBT: f32 = 0.6;
const DOWN_BLANK_LOSS: f32 = 0.1;
const DOWN_FRAME_LOSS: f32 = 0.08;
const DOWN_LIBRARY_LOSS: f32 = 0.01;
const DOWN_INDENTED_LOSS: f32 = 0.055;
const DOWN_LOSS: f32 = 0.2;
const ROUTINE_LOSS: f32 = 0.55;

const ABOVE_ALARM: f32 = 0.4;
const UP_FRAME_LOSS: f32 = 0.05;
const UP_SECTION_LOSS: f32 = 0.1;
const UP_LOSS: f32 = 0.3;
const UP_BANNER_LOSS: f32 = 0.7;

const BEFORE_STEP_FAILED: f32 = 0.65;
const BEFORE_FAILED_END: f32 = 0.2;
const LEAD_UP_LOSS: f32 = 0.05;
const LEAD_UP_COMMAND_LOSS: f32 = 0.6;

/// Below this a value is dropped, before it turns into a slow subnormal number.
const NEGLIGIBLE: f32 = 0.001;

fn after_loss(carried: f32, loss: f32) -> f32 {
    if carried > NEGLIGIBLE { carried * (1.0 - loss) } else { 0.0 }
}

/// Whether nothing above `row` belongs to its block.
fn starts_afresh(log: &Appraisal, row: &Row) -> bool {
    row.hole.lines > 0 || row.role.is_grouped() || row.kind == Kind::Step || log.starts_entry(row)
}

pub(super) fn add_below(log: &Appraisal, alarms: &[f32], worths: &mut [f32]) {
    let (mut carried, mut head_indent) = (0.0, 0);
    for (index, row) in log.pool.rows.iter().enumerate() {
        let indent = log.places[index].indent;
        if carried > 0.0 {
            let loss = match row.kind {
                _ if starts_afresh(log, row) => 1.0,
                Kind::StepPassed | Kind::StepFailed => 1.0,
                Kind::Blank => DOWN_BLANK_LOSS,
                Kind::Pass | Kind::Progress | Kind::Noise | Kind::Verdict => ROUTINE_LOSS,
                Kind::Frame => DOWN_FRAME_LOSS,
                Kind::LibraryFrame | Kind::Aside => DOWN_LIBRARY_LOSS,
                _ if indent > head_indent => DOWN_INDENTED_LOSS,
                _ => DOWN_LOSS,
            };
            carried = after_loss(carried, loss);
            worths[index] += carried;
        }
        let share = match row.kind {
            Kind::Error => BELOW_ERROR,
            Kind::Failure | Kind::StepFailed => BELOW_VERDICT,
            _ => BELOW_DOUBT,
        };
        let own = alarms[index] * share;
        if own > carried && !row.role.is_grouped() {
            let is_part_of_block = indent > head_indent && carried > own / 2.0;
            (carried, head_indent) = (own, if is_part_of_block { head_indent } else { indent });
        }
    }
}

pub(super) fn add_above(log: &Appraisal, alarms: &[f32], worths: &mut [f32]) {
    let mut carried = 0.0;
    for (index, row) in log.pool.rows.iter().enumerate().rev() {
        if carried == 0.0 && alarms[index] == 0.0 {
            continue;
        }
        let loss = match row.kind {
            Kind::Heading => 0.0,
            Kind::Pass | Kind::Progress | Kind::Noise | Kind::Verdict => ROUTINE_LOSS,
            Kind::Frame | Kind::LibraryFrame => UP_FRAME_LOSS,
            _ if log.places[index].banner.is_some() => UP_SECTION_LOSS,
            _ => UP_LOSS,
        };
        carried = after_loss(carried, loss);
        worths[index] += carried;
        carried = match carried.max(alarms[index] * ABOVE_ALARM) {
            _ if starts_afresh(log, row) => 0.0,
            carried if row.kind == Kind::Heading => after_loss(carried, UP_BANNER_LOSS),
            carried => carried,
        };
    }
}

/// Adds worth before each failed step's verdict, or else before the end, where a cause needs no error word.
pub(super) fn add_ends(log: &Appraisal, worths: &mut [f32]) {
    let rows = &log.pool.rows;
    let (mut carried, usual_loss) = match log.story {
        _ if log.moment == Moment::Stall => return,
        Story::Failed if log.has(Kind::StepFailed) => (0.0, LEAD_UP_LOSS),
        Story::Failed if log.has_errors() => (BEFORE_FAILED_END, LEAD_UP_LOSS),
        Story::Failed => (BEFORE_STEP_FAILED, LEAD_UP_LOSS),
        Story::Unclear => (0.4, 0.1),
        Story::Passed | Story::Service => (0.2, 0.4),
    };
    if log.story == Story::Unclear {
        worths.iter_mut().zip([0.3, 0.2, 0.15, 0.1, 0.1]).for_each(|(worth, head)| *worth += head);
    }
    for (worth, row) in worths.iter_mut().zip(rows).rev() {
        *worth += carried;
        carried = match row.kind {
            Kind::StepFailed => BEFORE_STEP_FAILED,
            Kind::StepPassed => 0.0,
            Kind::Blank | Kind::Noise => carried,
            Kind::Step => after_loss(carried, LEAD_UP_COMMAND_LOSS),
            Kind::Pass | Kind::Progress => after_loss(carried, usual_loss / 2.0),
            _ => after_loss(carried, usual_loss),
        };
    }
}
