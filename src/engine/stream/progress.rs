//! Folds runs of progress lines into one marker. It holds at most `MAX_HELD_BYTES` and two lines.

use bstr::ByteSlice;

use crate::engine::page::clip;
use crate::engine::page::{Marker, Omission, Page};
use crate::engine::signal::{Kind, classify, may_be_progress};
use crate::engine::terminal::Line;

/// A shorter run is cheaper than its marker.
const MIN_LINES: u64 = 3;
const MAX_HELD_BYTES: usize = 64;
const EXAMPLE_BYTES: usize = 80;

#[derive(Default)]
pub(super) struct Progress {
    lines: u64,
    first: u64,
    last: u64,
    /// The run's text, while it is too short to fold.
    held: Page,
    latest: Vec<u8>,
    is_folded: bool,
}

impl Progress {
    /// Takes `line` into the run if it is progress.
    #[inline]
    pub(super) fn holds(&mut self, line: Line) -> bool {
        if !may_be_progress(line.text) || classify(line.text).kind != Kind::Progress {
            return false;
        }
        if self.lines == 0 {
            self.first = line.origin.line;
        }
        (self.lines, self.last) = (self.lines + 1, line.origin.line);
        if !self.is_folded {
            self.held.styled_line(line);
            self.is_folded = self.lines >= MIN_LINES && self.held.text.len() > MAX_HELD_BYTES;
        }
        self.latest.clear();
        self.latest.extend_from_slice(clip::prefix(line.text.trim_ascii(), EXAMPLE_BYTES));
        true
    }

    #[inline]
    pub(super) fn flush(&mut self, page: &mut Page) {
        if self.is_folded {
            let omission = Omission::Lines { first: self.first, last: self.last };
            page.mark(Marker::gap(omission).saying(format_args!(
                "{} lines like \"{}\"",
                self.lines,
                self.latest.as_bstr()
            )));
        } else if self.lines > 0 {
            page.append(&self.held);
        }
        self.held.clear();
        (self.lines, self.is_folded) = (0, false);
    }
}
