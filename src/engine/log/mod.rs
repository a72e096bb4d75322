//! Logs: keeps the evidence and says where the rest is.
//!
//! Lines gather in a bounded `pool`, which `retain` thins when it fills. At the end `recast` and `lint`
//! correct and regroup its rows, an `appraisal` finds their kin, headings and reports, `worth` values
//! them, `select` and `choice` pick the best runs that fit, and `render` writes those with their markers.

mod appraisal;
mod blocks;
mod choice;
mod gap;
mod items;
mod kin;
mod lint;
mod outline;
mod pool;
mod recast;
mod render;
mod retain;
mod select;
mod worth;

use self::appraisal::Moment;
use self::pool::Pool;
use self::retain::Thinner;
use super::Options;
use super::page::overlong::Overlong;
use super::page::{Budget, Page};
use super::reader::Reader;
use super::signal::{Kind, classify};
use super::text::lines::Position;
use super::text::screen::{Line, Screen};

pub(crate) struct LogReader<'o> {
    screen: Screen,
    intake: Intake<'o>,
}

struct Intake<'o> {
    options: &'o Options,
    overlong: Overlong,
    pool: Pool,
    thinner: Option<Thinner>,
}

impl Intake<'_> {
    #[inline]
    fn take(&mut self, line: Line) {
        if let Some((line, cut)) = self.overlong.join(line, &self.options.keep) {
            self.pool.add(line, cut, self.options);
            if self.pool.is_full() {
                self.thinner.get_or_insert_with(Thinner::new).thin(&mut self.pool);
            }
        }
    }
}

impl<'o> LogReader<'o> {
    /// `sample` is the start of what will be pushed, and stands at `start` in the original.
    pub(crate) fn new(sample: &[u8], start: Position, options: &'o Options) -> Self {
        Self::sized(usize::MAX, sample, start, options)
    }

    /// For an input of about `input_bytes`. Small tables are quicker to set up.
    pub(crate) fn sized(input_bytes: usize, sample: &[u8], start: Position, options: &'o Options) -> Self {
        let pool = Pool::new(input_bytes, start.line - 1);
        let intake = Intake { options, overlong: Overlong::default(), pool, thinner: None };
        Self { screen: Screen::new(sample, start), intake }
    }

    /// Notes that the first `lines` lines have been printed already.
    pub(crate) fn after_printing(mut self, lines: u64) -> Self {
        self.intake.pool.printed_lines = lines;
        self
    }
}

impl Reader for LogReader<'_> {
    fn push(&mut self, bytes: &[u8]) {
        self.screen.push(bytes, |line| self.intake.take(line));
    }

    fn finish(&mut self, limits: Budget, failed: bool) -> Page {
        self.screen.finish(|line| self.intake.take(line));
        let Intake { options, pool, .. } = &mut self.intake;
        pool.count();
        pool.last_line = self.screen.line() - 1;
        recast::recast(pool);
        lint::regroup(pool);
        select::summarize(pool, if failed { Moment::FailedEnd } else { Moment::End }, limits, options)
    }

    fn holds_evidence(&mut self) -> bool {
        self.screen.release_settled(|line| self.intake.take(line));
        let pool = &mut self.intake.pool;
        pool.count();
        pool.rows[pool.first_unprinted()..].iter().any(|row| row.kind.is_error() && row.nth == 1)
    }

    fn stall(&mut self, limits: Budget) -> Option<Page> {
        const UNFINISHED_BYTES: usize = 200;
        self.screen.release_all(|line| self.intake.take(line));
        let Intake { options, pool, .. } = &mut self.intake;
        let mut unfinished = Page::default();
        self.screen.peek(|line| {
            if !line.text.trim_ascii().is_empty() && !options.drops(line.text) {
                unfinished = Page::default();
                unfinished.clipped_line(line.text, UNFINISHED_BYTES, line.origin, &options.keep);
            }
        });
        pool.count();
        pool.last_line = pool.rows.last().map_or(0, |row| row.last_line());
        recast::recast(pool);
        let mut page = select::summarize(pool, Moment::Stall, Budget::UNLIMITED, options);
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
