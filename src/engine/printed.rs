//! Keeps account of what has gone out, so that limits hold over all the parts of an output.

use super::ending::Tally;
use super::page::{Budget, Omission, Page};

pub(crate) struct Printed {
    pub tally: Tally,
    /// What is left of the hard limits.
    pub room: Budget,
    pub omission: Option<Omission>,
}

impl Printed {
    pub(crate) fn print(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if self.room != Budget::UNLIMITED {
            self.room = self.room.minus(Budget::used_by(text));
        }
        self.tally.push(text);
        out.extend_from_slice(text);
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
        self.omission = self.omission.or(page.omission);
        self.print(&page.text, out);
    }
}
