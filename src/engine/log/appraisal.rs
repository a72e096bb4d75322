//! All that is known about the pool's rows before any is chosen, and what sort of log they make.

use super::blocks::{self, Repeat};
use super::kin::{self, Kin};
use super::outline::{self, Place};
use super::pool::{Pool, Row};
use crate::engine::signal::{Kind, layout};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    /// The producer is silent, but not done.
    Stall,
    End,
    /// The producer exited with a non-zero status.
    FailedEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Story {
    Failed,
    Passed,
    /// It has no errors, but nothing shows that it went well.
    Unclear,
    /// A server's timestamped messages, which lead up to nothing.
    Service,
}

pub(super) struct Appraisal<'a> {
    pub pool: &'a Pool,
    pub kin: Vec<Kin>,
    pub places: Vec<Place>,
    pub repeats: Vec<Repeat>,
    /// How many lines of the input each family has.
    family_lines: Vec<u32>,
    /// A bit for each kind that some row has.
    kinds: u32,
    pub story: Story,
    pub moment: Moment,
}

impl<'a> Appraisal<'a> {
    pub(super) fn new(pool: &'a Pool, moment: Moment) -> Self {
        let (kin, places) = (kin::of(pool), outline::of(pool));
        let mut family_lines = vec![0_u32; kin.len()];
        let mut kinds = 0;
        for (row, kin) in pool.rows.iter().zip(&kin) {
            kinds |= 1 << row.kind as u32;
            if kin.is_first_of_shape {
                let lines = &mut family_lines[kin.family as usize];
                *lines = lines.saturating_add(pool.census.total(row.shape).max(1));
            }
        }
        let repeats = blocks::repeats(pool, &kin, &places);
        let mut appraisal =
            Self { pool, kin, places, repeats, family_lines, kinds, story: Story::Unclear, moment };
        appraisal.story = appraisal.find_story();
        appraisal
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.kinds >> kind as u32 & 1 == 1
    }

    pub(super) fn has_errors(&self) -> bool {
        self.has(Kind::Error) || self.has(Kind::Failure) || self.has(Kind::StepFailed)
    }

    /// How many lines of the input are like row `index`.
    pub(super) fn family_lines(&self, index: usize) -> u32 {
        self.family_lines[self.kin[index].family as usize]
    }

    /// In a service's log, what belongs to a message has no timestamp of its own.
    pub(super) fn starts_entry(&self, row: &Row) -> bool {
        self.story == Story::Service && layout::is_stamped(self.pool.text(row))
    }

    fn find_story(&self) -> Story {
        const LAST_ROWS: usize = 8;
        let last_rows = || self.pool.rows.iter().rev().filter(|row| row.kind != Kind::Blank).take(LAST_ROWS);
        let ends_well = last_rows().find(|row| matches!(row.kind, Kind::Verdict | Kind::Doubt)).map_or_else(
            || self.has(Kind::Verdict) || last_rows().next().is_some_and(|row| row.kind.is_routine()),
            |row| row.kind == Kind::Verdict,
        );
        match self.moment {
            _ if self.is_service() => Story::Service,
            _ if self.has_errors() => Story::Failed,
            Moment::FailedEnd => Story::Failed,
            _ if ends_well => Story::Passed,
            _ => Story::Unclear,
        }
    }

    fn is_service(&self) -> bool {
        const JUDGED_ROWS: usize = 64;
        const MIN_LINES: u64 = 100;
        let rows = &self.pool.rows;
        let judged =
            || rows.iter().step_by(rows.len() / JUDGED_ROWS + 1).filter(|row| row.kind != Kind::Blank);
        // A row stands for the lines thinned out before it, which were mostly like their neighbours.
        let lines = |row: &Row| u64::from(row.hole.lines) + 1;
        let is_stamped = |row: &&Row| !row.kind.is_routine() && layout::is_stamped(self.pool.text(row));
        self.pool.last_line >= MIN_LINES
            && !self.has(Kind::StepFailed)
            && judged().filter(is_stamped).map(lines).sum::<u64>() * 2 > judged().map(lines).sum()
    }
}
