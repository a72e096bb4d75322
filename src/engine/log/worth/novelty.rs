//! Worth from being rare, and its loss from saying what a better row has said.

use std::cmp::Reverse;

use super::fade;
use crate::engine::log::appraisal::{Appraisal, Story};
use crate::engine::log::blocks::Part;
use crate::engine::log::kin::Kin;
use crate::engine::signal::Kind;

/// All rare rows of a log share this much worth, so the more there are, the less each stands out.
const RARITY_IN_FAILURE: f32 = 1.7;
const RARITY_IN_SUCCESS: f32 = 1.7;
const RARITY_IF_UNCLEAR: f32 = 6.0;
const RARITY_IN_SERVICE: f32 = 40.0;
const COMMON_FADE: f32 = 0.2;

/// All outliers share this much worth.
const OUTLIERS: f32 = 1.2;
const MAX_OUTLIER_LINES: u32 = 2;
const MIN_RUN_LINES: u32 = 30;

const MIN_BACKGROUND_LINES: u32 = 10;
/// A row with this much worth from context is near an alarm.
const NEAR_ALARM: f32 = 0.15;

const COPY: f32 = 0.3;
const SHAPE_FADE: f32 = 0.15;
const FAMILY_FADE: f32 = 0.06;
/// Past this many rows, more of one shape or family are a flood.
const FLOOD_OF_SHAPE: f32 = 12.0;
const FLOOD_OF_FAMILY: f32 = 50.0;

/// What is left of a row in a report that repeats an earlier one.
const REPEATED_NAME_FADE: f32 = 0.1;
const DETAIL_SHARE: f32 = 0.45;
const REPEATED_COPY: f32 = 0.012;
const REPEATED_DETAIL: f32 = 0.5;
const REPEATED_DETAIL_FADE: f32 = 0.7;

/// Rows worth less have no chance, and need no ranking.
const NEGLIGIBLE: f32 = 0.004;

/// Worth from being the first row of a family, the smaller the more.
pub(super) fn add_rarity(log: &Appraisal, relevance: &[f32], worths: &mut [f32]) {
    let is_first = |index: usize| {
        let (kin, kind) = (log.kin[index], log.pool.rows[index].kind);
        kin.is_first_of_shape && kin.family == kin.shape && !kind.is_routine() && kind != Kind::Blank
    };
    let rarity_of =
        |index| if is_first(index) { fade(log.family_lines(index) as f32, COMMON_FADE) } else { 0.0 };
    let rarity: Vec<f32> = (0..relevance.len()).map(rarity_of).collect();
    let (total, most) = match log.story {
        Story::Service => (RARITY_IN_SERVICE, 0.6),
        Story::Unclear => (RARITY_IF_UNCLEAR, 0.4),
        Story::Failed => (RARITY_IN_FAILURE, 0.3),
        Story::Passed => (RARITY_IN_SUCCESS, 0.3),
    };
    let each = (total / rarity.iter().sum::<f32>().max(1.0)).min(most);
    worths
        .iter_mut()
        .zip(rarity)
        .zip(relevance)
        .for_each(|((worth, rarity), relevance)| *worth += rarity * each * relevance);
}

/// Adds worth to a rare row that breaks a long run of one family, such as the odd row of a table.
pub(super) fn add_outliers(log: &Appraisal, relevance: &[f32], worths: &mut [f32]) {
    let rows = &log.pool.rows;
    let is_text = |index: usize| !rows[index].kind.is_routine() && rows[index].kind != Kind::Blank;
    let is_outlier = |&index: &usize| {
        log.family_lines(index) <= MAX_OUTLIER_LINES
            && log.kin[index - 1].family == log.kin[index + 1].family
            && log.family_lines(index - 1) >= MIN_RUN_LINES
            && is_text(index)
            && is_text(index - 1)
    };
    let outliers: Vec<usize> = (1..rows.len().saturating_sub(1)).filter(is_outlier).collect();
    let each = OUTLIERS / outliers.len().max(3) as f32;
    outliers.into_iter().for_each(|index| worths[index] += each * relevance[index]);
}

/// For each family, how far it belongs to alarms. One that mostly stands apart from them is the run's
/// background, and says nothing about the alarm that it happens to be near.
pub(super) fn foreground(log: &Appraisal, context: &[f32]) -> Vec<f32> {
    let mut shares = vec![0.0; context.len()];
    for (index, &context) in context.iter().enumerate() {
        let (row, lines) = (&log.pool.rows[index], log.family_lines(index));
        let is_exempt = lines < MIN_BACKGROUND_LINES
            || log.story != Story::Failed
            || !matches!(row.kind, Kind::Plain | Kind::Heading | Kind::Verdict);
        let share = &mut shares[log.kin[index].family as usize];
        *share = if is_exempt {
            1.0
        } else {
            f32::min(1.0, *share + (context / NEAR_ALARM).min(1.0) / lines as f32)
        };
    }
    shares.iter_mut().for_each(|share| *share *= *share);
    shares
}

/// Lowers each row by how many better rows have its text, its shape or its family.
pub(super) fn discount_repeats(log: &Appraisal, worths: &mut [f32]) {
    let rows = &log.pool.rows;
    // A service's first line of each kind is the one to show, and a report's first telling.
    let rank = |index: usize| if log.story == Story::Service { 0 } else { worths[index].to_bits() };
    let ranked = (0..rows.len()).filter(|&index| worths[index] > NEGLIGIBLE);
    let mut order: Vec<_> =
        ranked.map(|index| (log.repeats[index].earlier > 0, Reverse(rank(index)), index as u32)).collect();
    order.sort_unstable();

    let mut counts = vec![[0_u16; 3]; rows.len()];
    for index in order.into_iter().map(|(_, _, index)| index as usize) {
        let Kin { text, shape, family, .. } = log.kin[index];
        let [copies, shapes, kin] = [(text, 0), (shape, 1), (family, 2)].map(|(group, level)| {
            let count = &mut counts[group as usize][level];
            *count = count.saturating_add(1);
            f32::from(*count)
        });
        let flood = fade((shapes / FLOOD_OF_SHAPE).max(kin / FLOOD_OF_FAMILY).max(1.0), 4.0);
        let earlier = log.repeats[index].earlier as f32;
        worths[index] *= match log.repeats[index].part {
            _ if kin > 1.0 && log.starts_entry(&rows[index]) => {
                if rows[index].kind.is_alarm() && shapes == 1.0 { 0.5 * fade(kin, 2.0) } else { 0.0 }
            }
            Part::Name | Part::None if copies > 1.0 => COPY / copies * flood,
            Part::Name => fade(earlier, REPEATED_NAME_FADE) * fade((earlier / FLOOD_OF_FAMILY).max(1.0), 4.0),
            Part::ListedName => fade(earlier, 3.0),
            Part::Body | Part::Detail if copies > 1.0 => REPEATED_COPY,
            Part::Body | Part::Detail => REPEATED_DETAIL * fade(earlier, REPEATED_DETAIL_FADE) * flood,
            Part::None => fade(shapes, SHAPE_FADE) * fade(kin, FAMILY_FADE) * flood,
        };
    }
}

/// A repeated report is of little use without what sets it apart, so that is worth about as much as its name.
pub(super) fn raise_details(log: &Appraisal, worths: &mut [f32]) {
    let mut name = 0.0;
    for (worth, repeat) in worths.iter_mut().zip(&log.repeats) {
        match repeat.part {
            Part::Name | Part::ListedName => name = *worth,
            Part::Detail => *worth = worth.max(name * DETAIL_SHARE),
            Part::Body | Part::None => {}
        }
    }
}
