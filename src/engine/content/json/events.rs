//! Streams whose records wrap a tool's ordinary output: `go test -json`, container logs and compilers.

use bstr::ByteSlice;
use memchr::memmem::Finder;

use super::walk::closing_quote;
use crate::engine::Options;
use crate::engine::content::line::{starts_with_any, strip_colour};
use crate::engine::log::LogReader;
use crate::engine::page::{Budget, Marker, Omission, Page};
use crate::engine::reader::Reader;
use crate::engine::text::lines::{Lines, Piece, Position};

/// Keys whose value is one line that a program printed, with its newline.
const LINE_KEYS: [&str; 2] = ["\"Output\":\"", "\"log\":\""];
const CHECKED_BYTES: usize = 8 * 1024;

fn string_after<'t>(record: &'t [u8], key: &Finder) -> Option<&'t [u8]> {
    let start = key.find(record)? + key.needle().len();
    record.get(start..closing_quote(record, start))
}

/// Appends a string's contents with its tabs and colour codes restored. Other escapes stay as they are spelled.
fn unwrap(mut string: &[u8], newline: &[u8], out: &mut Vec<u8>) {
    while let Some(at) = string.find_byte(b'\\') {
        out.extend_from_slice(&string[..at]);
        let (text, length): (&[u8], usize) = match &string[at + 1..] {
            [b'n'] | [b'r', b'\\', b'n', ..] => (b"", 2),
            [b'n', ..] => (newline, 2),
            [b't', ..] => (b"\t", 2),
            [b'u', b'0', b'0', b'1', b'b', ..] => (b"\x1b", 6),
            [] => (b"\\", 1),
            _ => (&string[at..at + 2], 2),
        };
        out.extend_from_slice(text);
        string = &string[at + length..];
    }
    out.extend_from_slice(string);
}

/// Whether `sample` is the stream of `cargo` or `rustc` with a JSON message format.
pub(super) fn is_compiler(sample: &[u8]) -> bool {
    let starts = ["{\"reason\":\"compiler-", "{\"$message_type\":"];
    sample[..sample.len().min(CHECKED_BYTES)].lines().any(|line| starts_with_any(line, &starts))
}

/// The diagnostic in a compiler's record, as a terminal would show it.
pub(super) fn rendered(record: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    unwrap(string_after(record, &Finder::new("\"rendered\":\""))?, b"\n", &mut text);
    let mut plain = Vec::new();
    for line in text.trim_ascii_end().lines() {
        strip_colour(line, &mut plain);
        plain.push(b'\n');
    }
    plain.pop().map(|_| plain)
}

/// Reads the lines inside the records as a log. Each record gives one line, so line numbers stay true.
pub(super) struct Unwrapper<'o> {
    lines: Lines,
    key: Finder<'static>,
    log: LogReader<'o>,
    unwrapped: Vec<u8>,
    last_line: u64,
}

impl<'o> Unwrapper<'o> {
    /// The reader for `sample`, if it is such a stream.
    pub(super) fn new(sample: &[u8], start: Position, options: &'o Options) -> Option<Self> {
        let head = &sample[..sample.len().min(CHECKED_BYTES)];
        let key = LINE_KEYS.into_iter().map(Finder::new).find(|key| {
            let wraps = |record: &&[u8]| string_after(record, key).is_some_and(|text| text.ends_with(b"\\n"));
            let is_only_wrapping =
                ["\"Action\":\"", "\"stream\":\"std"].iter().any(|field| head.contains_str(field));
            is_only_wrapping
                && head.lines().filter(|line| line.starts_with(b"{")).filter(wraps).count() * 8
                    >= head.lines().count()
        })?;
        let log = LogReader::new(sample, start, options);
        Some(Self {
            lines: Lines::starting_at(start),
            key,
            log,
            unwrapped: Vec::new(),
            last_line: start.line,
        })
    }
}

fn take(piece: Piece, key: &Finder, out: &mut Vec<u8>) {
    let record = piece.text.trim_ascii_end();
    if piece.ends_line && record.starts_with(b"{\"") && record.ends_with(b"}") {
        unwrap(string_after(record, key).unwrap_or_default(), b"\\n", out);
    } else {
        out.extend_from_slice(piece.text);
    }
    if piece.ends_line {
        out.push(b'\n');
    }
}

impl Reader for Unwrapper<'_> {
    fn push(&mut self, bytes: &[u8]) {
        self.unwrapped.clear();
        self.lines.push(bytes, |piece| {
            self.last_line = piece.start.line;
            take(piece, &self.key, &mut self.unwrapped);
        });
        self.log.push(&self.unwrapped);
    }

    fn finish(&mut self, limits: Budget, failed: bool) -> Page {
        self.push(if self.lines.unfinished().text.is_empty() { b"" } else { b"\n" });
        let key = self.key.needle().strip_suffix(b":\"").unwrap_or_default().as_bstr();
        let mut page = Page { strategy: "json-events", ..Page::default() };
        page.mark(
            Marker::gap(Omission::Lines { first: 1, last: self.last_line })
                .saying(format_args!("JSON records, shown by their {key}")),
        );
        let log = self.log.finish(limits.minus(Budget::used_by(&page.text)), failed);
        page.text.extend_from_slice(&log.text);
        // Bytes of the unwrapped lines are not those of the original.
        if matches!(log.omitted.best(), Some(Omission::Lines { .. })) {
            page.omitted = log.omitted;
        }
        page
    }
}
