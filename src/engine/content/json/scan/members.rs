//! Ends values, and opens a container in the tree once it has outgrown being one row.

use super::{Expect, Scanner};
use crate::engine::content::line::ESCAPE;
use crate::engine::content::rows::Span;
use crate::engine::text::lines::Piece;

/// The longest value of an object's key that stays one row.
const MEMBER_BYTES: usize = 800;
/// The longest element of an array that stays one row.
const ELEMENT_BYTES: usize = 16 * 1024;
/// The longest record of a stream that stays one row.
const RECORD_BYTES: usize = 64 * 1024;

impl Scanner<'_> {
    #[inline(always)]
    pub(super) fn end_container(&mut self, piece: Piece, at: usize) -> Result<usize, usize> {
        // `[1] done` is a line of a log.
        let is_whole_line =
            || matches!(piece.text[at + 1..].trim_ascii_start(), [] | [b'{' | b'[' | ESCAPE, ..]);
        if self.frames.len() == 1 && self.starts_in(piece).is_some() && !is_whole_line() {
            return Err(at);
        }
        let Some(frame) = self.frames.pop() else { return Err(at) };
        if self.frames.len() < self.opened {
            self.opened -= 1;
            self.tree.close(piece.start.advanced(at + 1), true);
            self.reset(at + 1);
        } else {
            self.members.truncate(frame.first_member);
            self.member = frame.member;
            self.end_value(piece, at + 1);
        }
        if self.frames.is_empty() {
            (self.expect, self.is_stream) = (Expect::Value, true);
        }
        Ok(at + 1)
    }

    #[inline(always)]
    pub(super) fn end_value(&mut self, piece: Piece, end: usize) {
        let span = Span { start: self.member.position, end: piece.start.advanced(end) };
        let range = self.member.offset..self.offset(end);
        self.expect = Expect::CommaOrEnd;
        if self.frames.len() == self.opened {
            self.copy(piece.text, end);
            self.tree.add_value(&self.text[range], span);
            return self.reset(end);
        }
        let is_too_long = range.end > self.open_at;
        self.members.push((range, span));
        if is_too_long {
            self.copy(piece.text, end);
            while self.opened < self.frames.len() && self.text.len() > self.open_at {
                self.open_outermost();
            }
            if self.opened == self.frames.len() {
                self.reset(end);
            }
        }
    }

    /// Starts afresh at byte `at` of the piece, with all before it in the tree.
    #[inline(always)]
    fn reset(&mut self, at: usize) {
        self.text.clear();
        (self.copied, self.expect) = (at, Expect::CommaOrEnd);
    }

    pub(super) fn set_limit(&mut self) {
        let limit = match self.opened.checked_sub(1).map(|parent| self.frames[parent].is_object) {
            None if self.is_stream => RECORD_BYTES,
            None | Some(true) => MEMBER_BYTES,
            Some(false) => ELEMENT_BYTES,
        };
        self.open_at = self.frames.get(self.opened).map_or(usize::MAX, |frame| frame.member.offset + limit);
    }

    #[cold]
    pub(super) fn open_outermost(&mut self) {
        let frame = self.frames[self.opened];
        self.opened += 1;
        self.tree.open(
            &self.text[frame.member.offset..frame.bracket_offset],
            frame.is_object,
            frame.member.position,
        );
        let own = self.frames.get(self.opened).map_or(self.members.len(), |inner| inner.first_member);
        for (range, span) in self.members.drain(..own) {
            self.tree.add_value(&self.text[range], span);
        }
        self.frames[self.opened..].iter_mut().for_each(|inner| inner.first_member -= own);
        self.set_limit();
    }
}
