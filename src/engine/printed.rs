//! Keeps account of what has gone out, so that limits hold over all the parts of an output.

use super::ending::{LastMarker, Tally};
use super::page::{Budget, Omitted, Page, Reason};

pub(crate) struct Printed {
    pub tally: Tally,
    /// What is left of the hard limits.
    pub room: Budget,
    pub omitted: Omitted,
    pub reasons: Vec<Reason>,
}

impl Printed {
    pub(crate) fn print(&mut self, text: &[u8], out: &mut Vec<u8>) {
        self.count(text);
        out.extend_from_slice(text);
    }

    fn count(&mut self, text: &[u8]) {
        if self.room != Budget::UNLIMITED {
            self.room = self.room.minus(Budget::used_by(text));
        }
        self.tally.push(text);
    }

    /// The room for a last page. Under a tight limit, the last marker is cut down to its id.
    pub(crate) fn room_before(&self, last_marker: Budget) -> Budget {
        const LINE_BREAK: Budget = Budget { lines: 0, tokens: 3 };
        let last_marker = if self.room.tokens / 4 >= last_marker.tokens {
            last_marker
        } else {
            LastMarker::brief_reserve()
        };
        self.room.minus(last_marker).minus(if self.tally.mid_line { LINE_BREAK } else { Budget::default() })
    }

    /// Prints `page` from the start of a line.
    pub(crate) fn print_page(&mut self, page: &Page, out: &mut Vec<u8>) {
        if self.tally.mid_line {
            self.print(b"\n", out);
        }
        self.print_part(page, out);
    }

    /// Prints `page`, which may go on with an unfinished line.
    pub(crate) fn print_part(&mut self, page: &Page, out: &mut Vec<u8>) {
        self.omitted.add(page.omitted);
        self.reasons.extend_from_slice(&page.reasons);
        self.count(&page.text);
        page.styles.paint(&page.text, out);
    }
}
