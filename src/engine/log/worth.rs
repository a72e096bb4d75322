//! What each row is worth to the reader, roughly as the chance that they need it.
//!
//! Worth comes from a row's own alarm, from an alarm near it, from leading up to the verdict, and from
//! being rare. It falls for each better row that says the same.

use super::kin::Kin;
use super::outline::Place;
use super::pool::{Pool, Role, Row};
use crate::engine::signal::{Kind, layout};

/// Worth that no budget outweighs, short of a hard limit.
pub(super) const ESSENTIAL: f32 = 100.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    /// The producer is silent, but not done.
    Stall,
    End {
        failed: bool,
    },
}

/// What sort of log it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Story {
    Failed,
    Passed,
    /// It has neither errors nor a verdict.
    Unclear,
    /// A server's timestamped messages, which lead up to nothing.
    Service,
}

pub(super) struct Appraisal<'a> {
    pub pool: &'a Pool,
    pub kin: &'a [Kin],
    pub places: &'a [Place],
    /// How many lines of the input each family has.
    pub family_lines: Vec<u32>,
    pub story: Story,
    pub moment: Moment,
}

impl<'a> Appraisal<'a> {
    pub(super) fn new(pool: &'a Pool, kin: &'a [Kin], places: &'a [Place], moment: Moment) -> Self {
        let mut family_lines = vec![0_u32; kin.len()];
        let mut shapes = 0;
        for (row, kin) in pool.rows.iter().zip(kin) {
            if kin.shape == shapes {
                shapes += 1;
                let lines = &mut family_lines[kin.family as usize];
                *lines = lines.saturating_add(pool.census.total(row.shape).max(1));
            }
        }
        Self { pool, kin, places, family_lines, story: story(pool, moment), moment }
    }

    pub(super) fn worths(&self) -> Vec<f32> {
        let rows = &self.pool.rows;
        let relevance = self.relevance();
        let alarms = self.alarms(&relevance);
        let context = self.context(&alarms);
        let lead_up = self.lead_up();
        let rarity = self.rarity();
        let mut worths: Vec<f32> = (0..rows.len())
            .map(|index| {
                let near = context[index] + lead_up[index] + rarity[index] * relevance[index];
                alarms[index] + near * substance(&rows[index])
            })
            .collect();
        self.discount_repeats(&mut worths);
        self.raise_ends(&mut worths);
        for (index, row) in rows.iter().enumerate().rev() {
            match row.role {
                Role::Kept => worths[index] = ESSENTIAL,
                Role::Dropped => worths[index] = f32::NEG_INFINITY,
                Role::GroupPlaces => {
                    worths[index] = row.text_bytes as f32 * if row.kind.is_error() { 0.006 } else { 0.002 }
                }
                Role::GroupMessage => {
                    worths[index] =
                        worths[index].max(if row.kind.is_error() { 1.5 } else { 0.5 } * relevance[index])
                }
                Role::GroupTitle | Role::Line => {}
            }
        }
        worths
    }

    /// How much each row's place in the run counts: most in the step that failed, least in the clean-up.
    fn relevance(&self) -> Vec<f32> {
        let rows = &self.pool.rows;
        if self.story == Story::Service || self.moment == Moment::Stall {
            return vec![1.0; rows.len()];
        }
        let has_failed_step = rows.iter().any(|row| row.kind == Kind::StepFailed);
        let (mut step, mut nearness) = (if has_failed_step { 0.15 } else { 1.0 }, 1.0);
        let mut relevance = vec![0.0; rows.len()];
        for (index, row) in rows.iter().enumerate().rev() {
            match row.kind {
                Kind::StepFailed => (step, nearness) = (1.0, 1.0),
                Kind::StepPassed => step = 0.15,
                Kind::Failure => nearness = f32::max(nearness, 0.6),
                _ => {}
            }
            relevance[index] = step * (0.5 + (1.0 - 0.5) * nearness);
            if row.kind == Kind::Step {
                step = f32::max(step * 0.5, step.min(0.15));
            }
            nearness *= if row.kind.is_routine() { 1.0 } else { 1.0 - 0.005 };
        }
        relevance
    }

    /// Each row's own alarm, which falls with each earlier row like it.
    fn alarms(&self, relevance: &[f32]) -> Vec<f32> {
        let rows = &self.pool.rows;
        let red_rows = rows.iter().filter(|row| row.red).count() as f32;
        let red = 0.5 / (1.0 + red_rows / 200.0);
        let has_errors = rows.iter().any(|row| row.kind.is_error());
        let mut family_rows = vec![0.0_f32; rows.len()];
        let alarm = |(index, row): (usize, &Row)| {
            let own = match row.kind {
                _ if row.role == Role::Dropped => return 0.0,
                Kind::Error => 1.0,
                Kind::Failure => 0.6,
                Kind::StepFailed => 0.5,
                Kind::Doubt => 0.25,
                Kind::Warning if has_errors && self.story != Story::Service => 0.1,
                Kind::Warning => 0.7,
                Kind::Heading if has_errors => 0.1,
                Kind::Frame => 0.15,
                _ => 0.0,
            };
            let own =
                own + if row.red && !row.kind.is_routine() && row.kind != Kind::Blank { red } else { 0.0 };
            if own == 0.0 {
                return 0.0;
            }
            let earlier = &mut family_rows[self.kin[index].family as usize];
            *earlier += relevance[index];
            let lines = self.family_lines[self.kin[index].family as usize] as f32;
            let commonness = if row.kind.is_error() { 0.05 } else { 0.3 };
            own * relevance[index] / earlier.max(1.0).powf(0.5) / lines.powf(commonness)
        };
        rows.iter().enumerate().map(alarm).collect()
    }

    /// Worth that spreads from alarms through their blocks, further down than up.
    fn context(&self, alarms: &[f32]) -> Vec<f32> {
        let rows = &self.pool.rows;
        let mut context = vec![0.0; rows.len()];
        let (mut carried, mut head_indent) = (0.0_f32, 0);
        for (index, row) in rows.iter().enumerate() {
            let is_inside = self.places[index].indent > head_indent;
            carried *= match row.kind {
                _ if row.hole.lines > 0 || row.role.is_grouped() || self.starts_entry(row) => 0.0,
                Kind::Step | Kind::StepPassed | Kind::StepFailed => 0.0,
                Kind::Blank => 1.0 - 0.1,
                Kind::Pass | Kind::Progress | Kind::Noise | Kind::Verdict => 0.3,
                Kind::Frame | Kind::LibraryFrame | Kind::Aside => 1.0 - 0.05,
                _ if is_inside => 1.0 - 0.05,
                _ => 1.0 - 0.2,
            };
            context[index] = carried;
            let own = alarms[index]
                * if row.kind == Kind::Error {
                    0.7
                } else if row.kind.is_error() {
                    0.2
                } else {
                    0.6
                };
            if own > carried && !row.role.is_grouped() {
                (carried, head_indent) = (
                    own,
                    if is_inside && carried > own / 2.0 { head_indent } else { self.places[index].indent },
                );
            }
        }
        carried = 0.0;
        for (index, row) in rows.iter().enumerate().rev() {
            carried *= match row.kind {
                Kind::Blank => 1.0 - 0.3,
                Kind::Pass | Kind::Progress | Kind::Noise | Kind::Verdict => 0.4,
                Kind::Frame | Kind::LibraryFrame => 1.0 - 0.05,
                _ => 1.0 - 0.25,
            };
            context[index] += carried;
            carried = carried.max(alarms[index] * 0.4);
            if row.hole.lines > 0 || row.role.is_grouped() || row.kind == Kind::Step || self.starts_entry(row)
            {
                carried = 0.0;
            }
        }
        context
    }

    /// In a service's log, what belongs to a message has no timestamp of its own.
    pub(super) fn starts_entry(&self, row: &Row) -> bool {
        self.story == Story::Service && layout::is_stamped(self.pool.text(row))
    }

    /// Worth from standing shortly before a failed step's verdict, or before the end.
    fn lead_up(&self) -> Vec<f32> {
        let rows = &self.pool.rows;
        let has_failed_step = rows.iter().any(|row| row.kind == Kind::StepFailed);
        let (mut carried, fading) = match self.story {
            _ if self.moment == Moment::Stall => return vec![0.0; rows.len()],
            Story::Failed if has_failed_step => (0.0, 0.05),
            Story::Failed => (0.4, 0.05),
            Story::Unclear => (0.4, 0.1),
            Story::Passed | Story::Service => (0.2, 0.4),
        };
        let mut lead_up = vec![0.0; rows.len()];
        for (index, row) in rows.iter().enumerate().rev() {
            lead_up[index] = carried;
            carried *= match row.kind {
                Kind::Blank | Kind::Noise => 1.0,
                Kind::Step => 0.4,
                Kind::StepPassed => 0.0,
                Kind::Pass | Kind::Progress => 1.0 - fading * 0.5,
                _ => 1.0 - fading,
            };
            if row.kind == Kind::StepFailed {
                carried = 0.5;
            }
        }
        lead_up
    }

    /// Worth from being the first of a small family. The more such rows, the less each stands out.
    fn rarity(&self) -> Vec<f32> {
        let mut shapes = 0;
        let mut rarity: Vec<f32> = (self.pool.rows.iter().zip(self.kin))
            .map(|(row, kin)| {
                let is_first = kin.shape == shapes && kin.family == shapes;
                shapes += u32::from(kin.shape == shapes);
                let lines = self.family_lines[kin.family as usize] as f32;
                if is_first && !row.kind.is_routine() && row.kind != Kind::Blank {
                    lines.powf(-0.2)
                } else {
                    0.0
                }
            })
            .collect();
        let (total, most) = match self.story {
            Story::Service => (40.0, 0.6),
            Story::Unclear => (4.0, 0.4),
            Story::Failed => (3.0, 0.3),
            Story::Passed => (1.0, 0.3),
        };
        let each = (total / rarity.iter().sum::<f32>().max(1.0)).min(most);
        rarity.iter_mut().for_each(|rarity| *rarity *= each);
        rarity
    }

    /// Lowers each row by how many better rows have its text, its shape or its family.
    fn discount_repeats(&self, worths: &mut [f32]) {
        let rows = &self.pool.rows;
        let mut order: Vec<u32> =
            (0..rows.len() as u32).filter(|&index| worths[index as usize] > 0.01).collect();
        if self.story != Story::Service {
            order.sort_by(|&a, &b| worths[b as usize].total_cmp(&worths[a as usize]));
        }
        let mut better = vec![[0_u16; 3]; rows.len()];
        for index in order.into_iter().map(|index| index as usize) {
            let Kin { text, shape, family } = self.kin[index];
            let mut count = |group: u32, level: usize| {
                let count = &mut better[group as usize][level];
                *count = count.saturating_add(1);
                f32::from(*count)
            };
            let (texts, shapes, families) = (count(text, 0), count(shape, 1), count(family, 2));
            worths[index] *= if self.starts_entry(&rows[index]) {
                if families > 1.0 {
                    if rows[index].kind.is_alarm() && shapes == 1.0 { 0.5 / families } else { 0.0 }
                } else {
                    1.0
                }
            } else if texts > 1.0 {
                0.3 / texts
            } else {
                shapes.powf(-0.2) * families.powf(-0.1)
            };
        }
    }

    /// The first and last lines say what ran and where it stands.
    fn raise_ends(&self, worths: &mut [f32]) {
        let rows = &self.pool.rows;
        let visible =
            || (0..rows.len()).filter(|&index| !matches!(rows[index].kind, Kind::Blank | Kind::Noise));
        let mut raise = |index: usize, worth: f32| worths[index] = worths[index].max(worth);
        if self.moment == Moment::Stall {
            return visible().rev().zip([ESSENTIAL, 1.0]).for_each(|(index, worth)| raise(index, worth));
        }
        let failed_step = visible().rfind(|&index| rows[index].kind == Kind::StepFailed);
        if failed_step.is_none() {
            visible().take(1).for_each(|index| raise(index, 0.15));
        }
        visible().rev().take(1).for_each(|index| raise(index, if failed_step.is_some() { 0.1 } else { 0.8 }));
        let verdicts =
            visible().rev().filter(|&index| matches!(rows[index].kind, Kind::Verdict | Kind::Failure));
        let worth = if failed_step.is_some() { 0.2 } else { 1.0 };
        verdicts.zip(1..8).for_each(|(index, nth)| raise(index, worth / nth as f32));
        failed_step.into_iter().for_each(|index| raise(index, 1.0));
    }
}

/// How much of the worth that its surroundings give it a row can carry.
fn substance(row: &Row) -> f32 {
    match row.kind {
        Kind::Blank | Kind::Noise => 0.0,
        Kind::Pass => 0.05,
        Kind::Progress => 0.15,
        Kind::Aside => 0.15,
        Kind::LibraryFrame => 0.4,
        _ => 1.0,
    }
}

fn story(pool: &Pool, moment: Moment) -> Story {
    const JUDGED_ROWS: usize = 200;
    const MIN_SERVICE_LINES: u64 = 100;
    let has = |test: fn(Kind) -> bool| pool.rows.iter().any(|row| test(row.kind));
    let judged =
        || pool.rows.iter().step_by(pool.rows.len() / JUDGED_ROWS + 1).filter(|row| row.kind != Kind::Blank);
    let stamped = judged().filter(|row| !row.kind.is_routine() && layout::is_stamped(pool.text(row))).count();
    if stamped * 2 > judged().count()
        && pool.last_line >= MIN_SERVICE_LINES
        && !has(|kind| kind == Kind::StepFailed)
    {
        Story::Service
    } else if has(Kind::is_error) || moment == (Moment::End { failed: true }) {
        Story::Failed
    } else if has(|kind| matches!(kind, Kind::Verdict | Kind::Pass)) {
        Story::Passed
    } else {
        Story::Unclear
    }
}
