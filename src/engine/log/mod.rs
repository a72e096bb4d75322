//! Logs: keeps the evidence and says where the rest is.
//!
//! The `intake` gathers lines in a bounded `pool`, which is thinned when it fills. At the end its rows are
//! grouped into `record`s, `fold` names those that say nothing, `keep` those that stay by rule, and `rank`
//! estimates the rest. `select` picks the rows that are worth their tokens, and `write` prints them.

mod estimate;
mod fold;
mod intake;
mod keep;
mod offer;
mod pool;
mod rank;
mod record;
mod select;
mod settle;
mod since;
mod thin;
#[cfg(feature = "train")]
pub mod training;
mod write;

use self::intake::Intake;
use self::record::{Log, Moment};
pub use self::since::BaselineRun;
use super::Options;
use super::page::{Budget, Page};
use super::reader::Reader;
use super::signal::{Kind, classify};
use super::terminal::{Line, Screen};
use super::text::lines::Position;

pub(crate) struct LogReader<'o>(Intake<'o>);

impl<'o> LogReader<'o> {
    /// `sample` is the start of what will be pushed, and stands at `start` in the original.
    pub(crate) fn new(sample: &[u8], start: Position, options: &'o Options) -> Self {
        Self::sized(usize::MAX, sample, start, options)
    }

    /// For an input of about `input_bytes`. Small tables are quicker to set up.
    pub(crate) fn sized(input_bytes: usize, sample: &[u8], start: Position, options: &'o Options) -> Self {
        Self(Intake::new(input_bytes, sample, start, options))
    }

    /// Notes that the first `lines` lines have been printed already.
    pub(crate) fn after_printing(mut self, lines: u64) -> Self {
        self.0.pool.printed_lines = lines;
        self
    }
}

impl Reader for LogReader<'_> {
    fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
    }

    fn finish(&mut self, limits: Budget, failed: bool) -> Page {
        self.0.finish();
        let log = Log::new(&self.0.pool, if failed { Moment::FailedEnd } else { Moment::End });
        select::summarize(&log, limits, self.0.options)
    }

    fn holds_evidence(&mut self) -> bool {
        self.0.pause();
        let pool = &self.0.pool;
        pool.rows.iter().any(|row| !pool.is_printed(row) && row.kind().is_error() && row.seen.earlier == 0)
    }

    fn stall(&mut self, limits: Budget) -> Option<Page> {
        let unfinished = self.0.stall();
        let pool = &mut self.0.pool;
        let mut page = select::summarize(&Log::new(pool, Moment::Stall), Budget::UNLIMITED, self.0.options);
        page.append(&unfinished);
        // Evidence that the limits leave no room for now must wait for the end.
        if !limits.holds(&page.text) {
            return None;
        }
        pool.printed_lines = pool.printed_lines.max(pool.last_line);
        Some(page)
    }
}

/// The kind of each line of a short `text`.
pub(crate) fn kinds(text: &[u8]) -> Vec<Kind> {
    let mut kinds = Vec::new();
    let mut screen = Screen::new(&[], Position::START);
    let mut each = |line: Line| kinds.push(classify(line.text).kind);
    screen.push(text, &mut each);
    screen.finish(&mut each);
    kinds
}
