//! What each row is worth to the reader, roughly as the chance that they need it.
//!
//! Worth comes from a row's own `alarm`, from the `context` of an alarm or a verdict, and from `novelty`,
//! and falls for each better row that says the same. The weights were tuned on labelled logs.

mod alarm;
mod context;
mod novelty;

use super::appraisal::{Appraisal, Moment};
use super::pool::{Role, Row};
use crate::engine::signal::Kind;

/// Worth that no budget outweighs, short of a hard limit.
const ESSENTIAL: f32 = 100.0;

/// The share of its surroundings' worth that a row of each kind can carry.
const PASS_SUBSTANCE: f32 = 0.05;
const PROGRESS_SUBSTANCE: f32 = 0.25;
const ASIDE_SUBSTANCE: f32 = 0.15;
const LIBRARY_SUBSTANCE: f32 = 0.4;
const VERDICT_SUBSTANCE: f32 = 0.5;
/// How fast that share fades with the size of the row's family.
const COMMON_CONTEXT_FADE: f32 = 0.07;

/// A run of library frames or notes keeps this many rows where it starts a trace, and at its end.
const FRAMES_AT_TOP: usize = 6;
const FRAMES_AT_END: usize = 3;

const MESSAGE_BONUS: f32 = 0.1;
const ERROR_PLACES_PER_BYTE: f32 = 0.006;
const WARNING_PLACES_PER_BYTE: f32 = 0.002;

/// About `count` to the power of `-rate`. Unlike `powf` it is quick, and the same on every platform.
#[inline]
pub(super) fn fade(count: f32, rate: f32) -> f32 {
    // The bits of a float are a piecewise linear logarithm of it.
    let one = 1.0_f32.to_bits() as i32;
    f32::from_bits((one - ((count.to_bits() as i32 - one) as f32 * rate) as i32) as u32)
}

pub(super) fn of(log: &Appraisal) -> Vec<f32> {
    let rows = &log.pool.rows;
    let relevance = alarm::relevance(log);
    let alarms = alarm::of(log, &relevance);
    let mut worths = vec![0.0; rows.len()];
    context::add_below(log, &alarms, &mut worths);
    context::add_above(log, &alarms, &mut worths);
    let foreground = novelty::foreground(log, &worths);
    novelty::add_rarity(log, &relevance, &mut worths);
    novelty::add_outliers(log, &relevance, &mut worths);
    context::add_ends(log, &mut worths);
    for (index, worth) in worths.iter_mut().enumerate() {
        let commonness = fade(log.family_lines(index) as f32, COMMON_CONTEXT_FADE);
        *worth = alarms[index]
            + *worth * substance(&rows[index]) * commonness * foreground[log.kin[index].family as usize];
    }
    novelty::discount_repeats(log, &mut worths);
    novelty::raise_details(log, &mut worths);
    fold_frames(rows, &mut worths);
    raise_verdicts(log, &mut worths);
    apply_roles(log, &relevance, &mut worths);
    worths
}

fn apply_roles(log: &Appraisal, relevance: &[f32], worths: &mut [f32]) {
    let mut places_seen = Vec::new();
    for (index, row) in log.pool.rows.iter().enumerate() {
        worths[index] = match row.role {
            Role::Line | Role::GroupTitle => continue,
            Role::Kept => ESSENTIAL,
            Role::Dropped => f32::NEG_INFINITY,
            Role::GroupMessage => (worths[index] + MESSAGE_BONUS * relevance[index]) * 1.5,
            Role::GroupPlaces if places_seen.contains(&log.kin[index].text) => 0.0,
            Role::GroupPlaces => {
                places_seen.push(log.kin[index].text);
                row.text_bytes as f32
                    * if row.kind.is_error() { ERROR_PLACES_PER_BYTE } else { WARNING_PLACES_PER_BYTE }
            }
        };
    }
}

fn substance(row: &Row) -> f32 {
    match row.kind {
        Kind::Blank | Kind::Noise => 0.0,
        Kind::Pass => PASS_SUBSTANCE,
        Kind::Progress => PROGRESS_SUBSTANCE,
        Kind::Aside => ASIDE_SUBSTANCE,
        Kind::LibraryFrame => LIBRARY_SUBSTANCE,
        Kind::Verdict => VERDICT_SUBSTANCE,
        _ => 1.0,
    }
}

/// A run of library frames tells where a trace was thrown, which is at its top or its end, and no more.
fn fold_frames(rows: &[Row], worths: &mut [f32]) {
    let is_foldable = |row: &Row| matches!(row.kind, Kind::LibraryFrame | Kind::Aside);
    let mut start = 0;
    for run in rows.chunk_by(|a, b| is_foldable(a) == is_foldable(b)) {
        if is_foldable(&run[0]) {
            let follows_frame = start > 0 && rows[start - 1].kind == Kind::Frame;
            let middle = &mut worths[start..start + run.len().saturating_sub(FRAMES_AT_END)];
            middle
                .iter_mut()
                .skip(if follows_frame { 1 } else { FRAMES_AT_TOP })
                .for_each(|worth| *worth = 0.0);
        }
        start += run.len();
    }
}

/// What ran, and how it stands or ended, is wanted whatever else is.
fn raise_verdicts(log: &Appraisal, worths: &mut [f32]) {
    let rows = &log.pool.rows;
    let of_kind = |test: fn(Kind) -> bool| (0..rows.len()).rev().filter(move |&index| test(rows[index].kind));
    let latest = of_kind(|kind| !matches!(kind, Kind::Blank | Kind::Noise));
    let verdicts = of_kind(|kind| matches!(kind, Kind::Verdict | Kind::Failure));
    let mut raise = |indices: &mut dyn Iterator<Item = usize>, floors: &[f32]| {
        floors.iter().zip(indices).for_each(|(floor, index)| worths[index] = worths[index].max(*floor));
    };
    if log.moment == Moment::Stall {
        raise(&mut latest.clone(), &[ESSENTIAL]);
        raise(&mut latest.take(3).filter(|&index| !rows[index].kind.is_routine()), &[1.0, 1.0, 0.5]);
    } else if log.has(Kind::StepFailed) {
        raise(&mut of_kind(|kind| kind == Kind::StepFailed), &[5.0]);
        raise(&mut of_kind(|kind| kind == Kind::Title), &[0.6]);
        raise(&mut { verdicts }, &[0.2]);
    } else {
        raise(&mut latest.clone().rev(), &[0.15]);
        raise(&mut { latest }, &[0.8]);
        raise(&mut { verdicts }, &[if log.has(Kind::Failure) { 0.5 } else { 3.0 }, 0.5, 0.2, 0.1]);
        raise(&mut of_kind(|kind| kind == Kind::Failure), &[3.0]);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn fade_is_close_to_a_power() {
        for (count, rate) in [(1.0_f32, 0.3), (7.0, 0.15), (1e6, 0.5), (40.0, 2.0)] {
            assert!((super::fade(count, rate) / count.powf(-rate) - 1.0).abs() < 0.2, "{count} {rate}");
        }
    }
}
