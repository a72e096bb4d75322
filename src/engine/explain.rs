//! `--explain`: prints each line of the input with whether it stays, and why.

use std::collections::HashSet;
use std::io::Write;

use bstr::ByteSlice;

use super::page::{Marker, Reason};
use super::terminal::{Line, Screen};
use super::text::lines::Position;

/// Past either, only the summary's last marker follows.
const MAX_BYTES: usize = 2 * 1024 * 1024;
const MAX_LINES: u64 = 30_000;

#[derive(Default)]
pub(crate) struct Explanation {
    input: Vec<u8>,
    is_cut: bool,
}

impl Explanation {
    pub(crate) fn push(&mut self, text: &[u8]) {
        let room = MAX_BYTES - self.input.len();
        self.input.extend_from_slice(&text[..text.len().min(room)]);
        self.is_cut |= text.len() > room;
    }

    /// `summary` is what would have been printed, and `kind` what the input was read as. Only a log gives
    /// `reasons`, in the order of its lines.
    pub(crate) fn write(
        &self,
        summary: &[u8],
        kind: &str,
        is_whole: bool,
        reasons: &[Reason],
        out: &mut Vec<u8>,
    ) {
        let printed: HashSet<&[u8]> = summary.lines().map(<[u8]>::trim_ascii).collect();
        let (mut reasons, mut mid_line) = (reasons.iter().peekable(), false);
        let mut each = |line: Line| {
            let number = line.origin.line;
            if number > MAX_LINES {
                return;
            }
            while reasons.next_if(|reason| reason.line + reason.copies < number).is_some() {}
            let (stays, kind, why) = match reasons.peek().filter(|reason| reason.line <= number) {
                _ if is_whole => (true, kind, "whole: shrinking would not pay"),
                Some(reason) if reason.line < number => {
                    (false, &reason.kind[..], "fold: a copy of the line above")
                }
                Some(reason) => (reason.stays, &reason.kind[..], &reason.why[..]),
                None if line.text.trim_ascii().is_empty() => (false, "blank", ""),
                None if kind == "log" => (false, "", "thinned out, or only a prefix"),
                None if printed.contains(line.text.trim_ascii()) => (true, kind, "content: printed as it is"),
                None => (false, kind, "content: left out, or in another form"),
            };
            if !std::mem::replace(&mut mid_line, !line.ends) {
                let _ = write!(out, "{} {number:>6} {kind:13} {why:42} | ", if stays { '+' } else { '-' });
            }
            out.extend_from_slice(line.text);
            out.extend(line.ends.then_some(b'\n'));
        };
        let mut screen = Screen::new(&self.input, Position::START);
        screen.push(&self.input, &mut each);
        screen.finish(&mut each);
        if self.is_cut || screen.line() > MAX_LINES + 1 {
            Marker::note(format_args!(
                "only the first {MAX_LINES} lines or {} MB are explained",
                MAX_BYTES >> 20
            ))
            .write(out);
            out.push(b'\n');
        }
    }
}
