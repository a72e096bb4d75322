//! Lines that are not of the content's kind, such as a warning among search hits or a traceback after JSON.
//!
//! A few stay in place and outrank the content. A long run means that the input has become a log, and a
//! log reader takes all that follows.

use super::rows::{Priority, Rank};
use crate::engine::Options;
use crate::engine::log::LogReader;
use crate::engine::page::{Budget, Page};
use crate::engine::reader::Reader;
use crate::engine::signal::classify;
use crate::engine::text::lines::{Piece, Position};

/// The longest run that stays in place, and the number of strays that outrank the content.
const MAX_STRAYS: u64 = 80;
/// The first few follow the errors, since one may be an error that is not worded as such.
const FIRST_STRAYS: u64 = 3;

#[derive(Default)]
pub(super) struct Strays<'o> {
    total: u64,
    run: u64,
    rest: Option<Box<dyn Reader + 'o>>,
}

impl<'o> Strays<'o> {
    /// Ranks a stray line. `next` is where the line after it starts.
    #[cold]
    pub(super) fn rank(&mut self, line: &[u8], next: Position, options: &'o Options) -> Priority {
        (self.total, self.run) = (self.total + 1, self.run + 1);
        if self.run == MAX_STRAYS {
            self.hand_over(Box::new(LogReader::new(&[], next, options)));
        }
        match () {
            () if classify(line).kind.is_error() => Priority::nth(Rank::Error, self.total / MAX_STRAYS),
            () if self.total <= FIRST_STRAYS => Priority(Rank::Error, u32::MAX),
            () if self.total <= MAX_STRAYS => Priority::nth(Rank::Stray, self.total),
            () => Priority::nth(Rank::Filler, self.run),
        }
    }

    pub(super) fn end_run(&mut self) {
        self.run = 0;
    }

    pub(super) fn hand_over(&mut self, reader: Box<dyn Reader + 'o>) {
        self.rest = Some(reader);
    }

    /// Passes `piece` on, if another reader has taken over.
    #[inline]
    pub(super) fn forwards(&mut self, piece: Piece) -> bool {
        let Some(reader) = &mut self.rest else { return false };
        reader.push(piece.text);
        if piece.ends_line {
            reader.push(b"\n");
        }
        true
    }

    /// The page of the content, then that of whatever followed it. Each has half of the limits or more.
    pub(super) fn finish(
        &mut self,
        limits: Budget,
        failed: bool,
        content: impl FnOnce(Budget) -> Page,
    ) -> Page {
        let rest =
            self.rest.as_mut().map(|reader| reader.finish(limits.divided_by(2), failed)).unwrap_or_default();
        let mut page = content(limits.minus(Budget::used_by(&rest.text)));
        page.append(&rest);
        page
    }
}
