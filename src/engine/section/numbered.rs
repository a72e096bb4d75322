//! A held text, by the numbers of its lines from 0.

use std::borrow::Cow;
use std::ops::Range;

use crate::engine::content::line::{ESCAPE, strip_colour};
use crate::engine::content::sample::LINE_BYTES;

/// A text of more lines is not split.
const MAX_LINES: usize = 100_000;

pub(super) struct Numbered<'t> {
    text: &'t [u8],
    /// Where each line starts, and where the last one ends.
    starts: Vec<usize>,
}

impl<'t> Numbered<'t> {
    pub(super) fn of(text: &'t [u8]) -> Option<Self> {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text).take(MAX_LINES).map(|newline| newline + 1));
        starts.extend((!text.ends_with(b"\n")).then_some(text.len()));
        (starts.len() <= MAX_LINES).then_some(Self { text, starts })
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn offset(&self, line: usize) -> usize {
        self.starts[line]
    }

    /// The line that holds byte `offset`.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    #[inline]
    pub(super) fn bytes(&self, lines: Range<usize>) -> &'t [u8] {
        &self.text[self.starts[lines.start]..self.starts[lines.end]]
    }

    /// The start of a line, without its colour and its end.
    pub(super) fn line(&self, number: usize) -> Cow<'t, [u8]> {
        let line = self.bytes(number..number + 1).trim_ascii_end();
        let line = &line[..line.len().min(LINE_BYTES)];
        if memchr::memchr(ESCAPE, line).is_none() {
            return Cow::Borrowed(line);
        }
        let mut plain = Vec::with_capacity(line.len());
        strip_colour(line, &mut plain);
        Cow::Owned(plain)
    }
}
