//! A bounded number of lines from the head, middle and tail of an input, without their colour.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::line::{ESCAPE, after_gutter, strip_colour};
use crate::engine::signal::{Kind, classify};

const LINES_PER_WINDOW: usize = 8;
const BYTES_PER_WINDOW: usize = 4 * 1024;
const MIN_WINDOWS: usize = 5;
const MAX_WINDOWS: usize = 16;
/// Only the start of a longer line is judged.
pub(crate) const LINE_BYTES: usize = 1024;

pub(crate) struct Sample<'a> {
    /// In order, without blank lines and line ends. The first and last lines of the input are among them.
    pub lines: Vec<Cow<'a, [u8]>>,
    /// Whether a line moves the cursor, as only a program at a terminal does.
    pub redraws: bool,
}

impl<'a> Sample<'a> {
    pub(crate) fn of(text: &'a [u8]) -> Self {
        let windows = (text.len() / BYTES_PER_WINDOW).clamp(MIN_WINDOWS, MAX_WINDOWS);
        let mut sample = Self { lines: Vec::with_capacity((windows + 1) * LINES_PER_WINDOW), redraws: false };
        let last_lines = text.trim_ascii_end().rsplit_str("\n").take(LINES_PER_WINDOW);
        let tail_bytes: usize = last_lines.map(|line| line.len() + 1).sum();
        let tail = text.trim_ascii_end().len().saturating_sub(tail_bytes.saturating_sub(1));
        let mut at = 0;
        for window in 0..windows {
            let wanted = if window + 1 == windows { tail } else { tail / (windows - 1) * window };
            if wanted > at {
                at = text[..wanted].rfind_byte(b'\n').map_or(at, |newline| at.max(newline + 1));
            }
            let full = sample.lines.len() + LINES_PER_WINDOW * if window == 0 { 2 } else { 1 };
            for line in text[at..].lines_with_terminator().take(LINES_PER_WINDOW * 4) {
                at += line.len();
                // A tab at the end is the separator before an empty cell.
                sample.add(&line[..line.rfind_not_byteset(b" \r\n").map_or(0, |last| last + 1)]);
                if sample.lines.len() == full {
                    break;
                }
            }
        }
        sample
    }

    fn add(&mut self, line: &'a [u8]) {
        let mut line = Cow::Borrowed(&line[..line.len().min(LINE_BYTES)]);
        if memchr::memchr2(ESCAPE, b'\r', &line).is_some() {
            self.redraws |= line.contains(&b'\r')
                || ["\x1b[2K", "\x1b[0K", "\x1b[?25"].iter().any(|code| line.contains_str(code));
            let mut plain = Vec::with_capacity(line.len());
            strip_colour(&line, &mut plain);
            line = Cow::Owned(plain);
        }
        if !line.trim_ascii().is_empty() {
            self.lines.push(line);
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
        self.lines.iter().map(|line| &line[..])
    }

    /// Whether at least `percent` of the lines pass `test`. It stops as soon as they cannot.
    pub(crate) fn mostly(&self, percent: usize, mut test: impl FnMut(&[u8]) -> bool) -> bool {
        let misses_allowed = self.lines.len() * (100 - percent) / 100;
        !self.lines.is_empty() && self.iter().filter(|line| !test(line)).nth(misses_allowed).is_none()
    }

    /// Whether one of the last lines is a tool's summary of its run.
    pub(crate) fn ends_in_verdict(&self) -> bool {
        let is_verdict = |line: &[u8]| {
            line.contains(&b' ')
                && matches!(classify(line).kind, Kind::Verdict | Kind::Failure | Kind::StepFailed)
        };
        self.iter().rev().take(3).any(is_verdict)
    }

    /// Whether the lines are numbered, as by `cat -n`. The sizes that `du` prints do not count up.
    pub(crate) fn has_gutter(&self) -> bool {
        self.mostly(85, |line| after_gutter(line).is_some())
            && self.counts_up(|line| line.trim_ascii_start().split(|byte| !byte.is_ascii_digit()).next())
    }

    /// Whether the `number` of most lines is one more than that of the line before, blank lines aside.
    pub(crate) fn counts_up<'s>(&'s self, number: impl Fn(&'s [u8]) -> Option<&'s [u8]>) -> bool {
        let numbers: Vec<u64> =
            self.iter().filter_map(|line| number(line)?.to_str().ok()?.parse().ok()).collect();
        let steps = numbers.windows(2).filter(|pair| pair[1].checked_sub(pair[0]) == Some(1)).count();
        (steps + 1) * 2 > self.lines.len()
    }
}
