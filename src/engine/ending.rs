//! The last marker, which has to wait until the caller has saved the original, and the run's figures.

use std::io::Write;

use bstr::ByteSlice;

use super::page::{Budget, LAST_MARKER_START, Omission, count_lines, is_last_marker};
use super::text::tokens::TokenMeter;

/// Whether the reader can get the original back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall<'a> {
    /// It is saved, and `headroom show` finds it under this id of 12 characters.
    Saved(&'a str),
    /// It is larger than the store.
    TooLarge,
    /// There is no store, or saving failed.
    Off,
}

/// The figures of one run. Tokens are estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// What the input was read as: a [`Format`](super::Format)'s name, `binary`, or `short` if under the threshold.
    pub kind: &'static str,
    /// What saved the most, or `pass-through`.
    pub strategy: &'static str,
    /// Whether the output differs from the input.
    pub changed: bool,
    /// Bytes read.
    pub bytes_in: u64,
    /// Bytes printed.
    pub bytes_out: u64,
    /// Lines read.
    pub lines_in: u64,
    /// Lines printed.
    pub lines_out: u64,
    /// Tokens read.
    pub tokens_in: u64,
    /// Tokens printed.
    pub tokens_out: u64,
}

/// Counts the bytes, lines and tokens of a stream.
#[derive(Default)]
pub(crate) struct Tally {
    pub meter: TokenMeter,
    newlines: u64,
    pub mid_line: bool,
}

impl Tally {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.meter.push(bytes);
        self.newlines += memchr::memchr_iter(b'\n', bytes).count() as u64;
        self.mid_line = bytes.last().map_or(self.mid_line, |&last| last != b'\n');
    }

    pub(crate) fn lines(&self) -> u64 {
        self.newlines + u64::from(self.mid_line)
    }
}

/// What the last marker has to say.
#[derive(Clone, Copy)]
pub(crate) struct LastMarker {
    pub omission: Option<Omission>,
    pub exit_status: Option<i32>,
    pub is_binary: bool,
    /// What is left of the hard limits.
    pub room: Budget,
}

impl LastMarker {
    pub(crate) const MAX_BYTES: usize = 140;

    /// The most that the marker of an input of `bytes_in` can use, whatever its id.
    pub(crate) fn reserve(bytes_in: u64, exit_status: Option<i32>) -> Budget {
        let omission = Some(Omission::Bytes { first: bytes_in, last: bytes_in });
        let marker = Self { omission, exit_status, is_binary: false, room: Budget::default() };
        let report = Report { lines_in: bytes_in, lines_out: 1000, ..Report::default() };
        Budget::used_by(&marker.full(Recall::Saved(COSTLIEST_ID), &report))
    }

    /// The most that the marker can use once it has dropped all but the id.
    pub(crate) fn brief_reserve() -> Budget {
        let brief = Budget::used_by(&brief(Recall::Saved(COSTLIEST_ID)));
        Budget { tokens: brief.tokens + 1, ..brief }
    }

    fn full(&self, recall: Recall, report: &Report) -> Vec<u8> {
        let mut text = format!("{LAST_MARKER_START}: ").into_bytes();
        if let Some(status) = self.exit_status.filter(|&status| status != 0) {
            let _ = write!(text, "exit status {status}; ");
        }
        let _ = match report.lines_in {
            _ if self.is_binary => write!(text, "{} bytes of binary data; ", report.bytes_in),
            1 => write!(text, "1 line → {}; ", report.lines_out),
            lines => write!(text, "{lines} lines → {}; ", report.lines_out),
        };
        let _ = match (self.omission, recall) {
            (None, _) => writeln!(text, "nothing left out]"),
            (_, Recall::Saved(id)) if self.is_binary => writeln!(text, "headroom show {id}]"),
            (Some(omission), Recall::Saved(id)) => {
                writeln!(text, "read any range with: headroom show {id} {}]", omission.argument())
            }
            (_, Recall::TooLarge) => writeln!(text, "the original is too large to store]"),
            (_, Recall::Off) => writeln!(text, "the original is not stored]"),
        };
        text
    }
}

const COSTLIEST_ID: &str = "1f1f1f1f1f1f";

fn brief(recall: Recall) -> Vec<u8> {
    match recall {
        Recall::Saved(id) => format!("{LAST_MARKER_START} show {id}]\n").into_bytes(),
        Recall::TooLarge | Recall::Off => format!("{LAST_MARKER_START}: cut]\n").into_bytes(),
    }
}

/// Whether `text` is a whole output of this filter: it ends in a last marker that counts the lines above it.
pub(crate) fn is_own_output(text: &[u8]) -> bool {
    let last_line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    is_last_marker(last_line)
        && last_line.contains_str(format!(" → {}; ", count_lines(text.trim_ascii_end()) - 1))
}

/// A run whose input has ended, and whose last marker is still to be printed.
#[must_use = "the output is incomplete until `close` is called"]
pub struct Ending {
    pub(crate) kind: &'static str,
    pub(crate) strategy: &'static str,
    pub(crate) changed: bool,
    pub(crate) input: Tally,
    pub(crate) output: Tally,
    pub(crate) last_marker: Option<LastMarker>,
}

impl Ending {
    /// Whether something was left out, so that the original is worth saving.
    pub fn needs_original(&self) -> bool {
        self.last_marker.is_some_and(|marker| marker.omission.is_some())
    }

    /// Appends the last marker, if there is one, to `out`.
    pub fn close(mut self, recall: Recall, out: &mut Vec<u8>) -> Report {
        if let Some(marker) = self.last_marker {
            let forms = [marker.full(recall, &self.report()), brief(recall), "...\n".into()];
            if let Some(text) = forms.iter().find(|text| marker.room.holds(text)) {
                self.output.push(text);
                out.extend_from_slice(text);
            }
        }
        self.report()
    }

    fn report(&self) -> Report {
        let output = if self.changed { &self.output } else { &self.input };
        Report {
            kind: self.kind,
            strategy: if self.changed { self.strategy } else { "pass-through" },
            changed: self.changed,
            bytes_in: self.input.meter.bytes(),
            bytes_out: output.meter.bytes(),
            lines_in: self.input.lines(),
            lines_out: output.lines(),
            tokens_in: self.input.meter.tokens(),
            tokens_out: output.meter.tokens(),
        }
    }
}
