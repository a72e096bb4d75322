//! How alarming each row is, by its own words and colour and by its place in the run.

use super::fade;
use crate::engine::log::appraisal::{Appraisal, Moment, Story};
use crate::engine::log::pool::{Role, Row};
use crate::engine::signal::Kind;

/// The relevance of what follows the last failed step, and of a step that passed.
const CLEAN_UP: f32 = 0.1;
const OTHER_STEP: f32 = 0.3;
/// What is left of relevance above each command. A step's own tools print commands too.
const ABOVE_COMMAND: f32 = 0.35;
/// Relevance falls to this share far above a verdict, by this much a row.
const FAR: f32 = 0.33;
const DISTANCE_LOSS: f32 = 0.012;
/// How near the end a tool's own summary of failure counts as.
const AT_FAILURE: f32 = 0.9;

const FAILURE: f32 = 0.8;
const STEP_FAILED: f32 = 0.5;
const DOUBT: f32 = 0.17;
const WARNING_ALONE: f32 = 0.7;
const WARNING_AMID_ERRORS: f32 = 0.15;
const FRAME: f32 = 0.15;
/// Red counts half as much in a log with this many red rows.
const RED: f32 = 0.7;
const MANY_RED_ROWS: f32 = 300.0;

/// The bonus of a step's first error, which is the likeliest cause of the rest.
const PRIMACY: f32 = 1.0;
const LATER_ERROR_FADE: f32 = 0.03;
const LATER_KIN_FADE: f32 = 0.35;
const COMMON_ERROR_FADE: f32 = 0.03;
const COMMON_DOUBT_FADE: f32 = 0.2;

/// How much each row's place in the run counts: most just before the verdict, least in the clean-up.
pub(super) fn relevance(log: &Appraisal) -> Vec<f32> {
    let rows = &log.pool.rows;
    let mut relevance = vec![1.0; rows.len()];
    if log.story == Story::Service || log.moment == Moment::Stall {
        return relevance;
    }
    let (mut step, mut nearness) = (if log.has(Kind::StepFailed) { CLEAN_UP } else { 1.0 }, 1.0_f32);
    for (relevance, row) in relevance.iter_mut().zip(rows).rev() {
        match row.kind {
            Kind::StepFailed => (step, nearness) = (1.0, 1.0),
            Kind::StepPassed => step = OTHER_STEP,
            Kind::Failure => nearness = nearness.max(AT_FAILURE),
            _ => {}
        }
        *relevance = step * (FAR + (1.0 - FAR) * nearness);
        if row.kind == Kind::Step {
            step = (step * ABOVE_COMMAND).max(step.min(OTHER_STEP));
        }
        if !row.kind.is_routine() && nearness > 0.001 {
            nearness *= 1.0 - DISTANCE_LOSS;
        }
    }
    relevance
}

/// Each row's own alarm, which fades with each earlier row like it.
pub(super) fn of(log: &Appraisal, relevance: &[f32]) -> Vec<f32> {
    let rows = &log.pool.rows;
    let red = RED / (1.0 + rows.iter().filter(|row| row.red).count() as f32 / MANY_RED_ROWS);
    // A step may fail over its warnings alone.
    let is_cause = |(row, &relevance): (&Row, &f32)| row.kind == Kind::Error && relevance > OTHER_STEP;
    let amid_errors = log.story != Story::Service && rows.iter().zip(relevance).any(is_cause);
    let mut earlier_kin = vec![0.0_f32; rows.len()];
    let mut errors_in_step = 0.0;
    let alarm = |(index, row): (usize, &Row)| {
        if row.kind == Kind::Step {
            errors_in_step = 0.0;
        }
        let is_red = row.red && !row.kind.is_routine() && row.kind != Kind::Blank;
        let mut alarm = by_kind(row.kind, amid_errors) + if is_red { red } else { 0.0 };
        if alarm == 0.0 || row.role == Role::Dropped {
            return 0.0;
        }
        if row.kind == Kind::Error {
            alarm *=
                (1.0 + PRIMACY / (1.0 + errors_in_step / 2.0)) * fade(1.0 + errors_in_step, LATER_ERROR_FADE);
            errors_in_step += 1.0;
        }
        let kin = &mut earlier_kin[log.kin[index].family as usize];
        *kin += relevance[index];
        let common_fade = if row.kind.is_error() { COMMON_ERROR_FADE } else { COMMON_DOUBT_FADE };
        alarm
            * relevance[index]
            * fade(kin.max(1.0), LATER_KIN_FADE)
            * fade(log.family_lines(index) as f32, common_fade)
    };
    rows.iter().enumerate().map(alarm).collect()
}

fn by_kind(kind: Kind, amid_errors: bool) -> f32 {
    match kind {
        Kind::Error => 1.0,
        Kind::Failure => FAILURE,
        Kind::StepFailed => STEP_FAILED,
        Kind::Doubt => DOUBT,
        Kind::Warning if amid_errors => WARNING_AMID_ERRORS,
        Kind::Warning => WARNING_ALONE,
        Kind::Frame => FRAME,
        _ => 0.0,
    }
}
