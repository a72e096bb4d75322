//! Finds runs of lines that have one fixed form: a diff, JSON, hits, paths, rows or numbered lines.
//!
//! Diffs and JSON announce themselves. For the others only one line in `MIN_LINES` is tried, so that a log
//! costs little.

use std::ops::Range;

use bstr::ByteSlice;
use serde::de::IgnoredAny;

use super::numbered::Numbered;
use super::recognise::identify;
use super::vote::Vote;
use crate::engine::Format;
use crate::engine::content::line::{ESCAPE, after_gutter, is_file_banner, is_history};
use crate::engine::content::{diff, list, search};
use crate::engine::signal::{Kind, classify};

/// A shorter run is not worth a section.
pub(super) const MIN_LINES: usize = 8;
const MAX_RUNS: usize = 64;

pub(super) enum Run {
    /// One line that names the file below it.
    Banner,
    Content(Format),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Hit,
    NumberedLine,
    Entry,
    /// With so many of this separator.
    Delimited(u8, usize),
    Aligned,
}

impl Form {
    fn of(line: &[u8]) -> Option<Self> {
        let count = |separator: u8| memchr::memchr_iter(separator, line).count();
        let delimited = || {
            let separators = [(b'\t', 1), (b'|', 2), (b';', 2), (b',', 2)];
            separators
                .into_iter()
                .map(|(byte, least)| (byte, least, count(byte)))
                .find(|found| found.2 >= found.1)
        };
        match () {
            () if line.is_empty() => None,
            () => [Self::NumberedLine, Self::Hit, Self::Entry]
                .into_iter()
                .chain(delimited().map(|(byte, _, count)| Self::Delimited(byte, count)))
                .chain([Self::Aligned])
                .find(|form| form.fits(line)),
        }
    }

    fn fits(self, line: &[u8]) -> bool {
        match self {
            Self::Hit => {
                search::is_hit(line) && !matches!(classify(line).kind, Kind::Frame | Kind::LibraryFrame)
            }
            Self::NumberedLine => after_gutter(line).is_some(),
            Self::Entry => list::is_entry(line),
            // A quoted cell may hold more.
            Self::Delimited(byte, count) => {
                (count..=count * 2).contains(&memchr::memchr_iter(byte, line).count())
            }
            Self::Aligned => line.trim_ascii_start().contains_str("  ") || line.starts_with("│".as_bytes()),
        }
    }

    /// Whether `line` may stand among lines of this form, as a heading or a rule.
    fn allows(self, line: &[u8]) -> bool {
        match self {
            _ if is_file_banner(line) => false,
            Self::Hit => line.is_empty() || line == b"--" || list::is_entry(line),
            Self::Entry => line.is_empty() || list::is_heading(line),
            Self::NumberedLine => false,
            Self::Delimited(..) | Self::Aligned => {
                !line.is_empty() && !line.iter().any(u8::is_ascii_alphanumeric)
            }
        }
    }
}

/// The runs of `text`, in order. `whole` is what it looks like as a whole.
///
/// A text with more than `MAX_RUNS` has them as its own parts, and so gives none.
pub(super) fn find(text: &Numbered, whole: Format) -> Vec<(Range<usize>, Run)> {
    let mut runs = Vec::new();
    // The end of the last run, and the lines before which no diff or JSON can start.
    let (mut at, mut floor, mut tried) = (0, 0, 0);
    while at < text.len() {
        if runs.len() > MAX_RUNS {
            return Vec::new();
        }
        let may_announce =
            matches!(text.bytes(at..at + 1), [b'{' | b'[' | b'd' | b'c' | b'-' | b'=' | b'>' | ESCAPE, ..]);
        if may_announce && is_banner(text, at) {
            runs.push((at..at + 1, Run::Banner));
            (at, floor) = (at + 1, at + 1);
            continue;
        }
        let announced = (may_announce && at >= tried)
            .then(|| json(text, at, &mut tried).or_else(|| changes(text, at, &mut tried)));
        let found = match announced.flatten() {
            Some(end) => Some((at..end, false)),
            // The rows of a broken document are no table.
            None if at % MIN_LINES == 0 && whole != Format::Json => alike(text, floor, at),
            None => None,
        };
        let Some((lines, is_numbered)) = found else {
            at += 1;
            continue;
        };
        (at, floor) = (lines.end, lines.end);
        let is_content = |format: &Format| match format {
            Format::Log => false,
            Format::Code => is_numbered,
            // Settings and comments whose values line up are no table.
            Format::Table => !matches!(
                Vote::of(&text.line(lines.start.midpoint(lines.end))),
                Vote::Setting | Vote::Comment
            ),
            _ => true,
        };
        if let Some(format) = identify(text.bytes(lines.clone()), true).filter(is_content) {
            runs.push((lines, Run::Content(format)));
        }
    }
    runs
}

fn names_two_files(text: &Numbered, at: usize) -> bool {
    text.line(at).starts_with(b"--- ") && at + 1 < text.len() && text.line(at + 1).starts_with(b"+++ ")
}

fn is_banner(text: &Numbered, at: usize) -> bool {
    is_file_banner(&text.line(at)) && !names_two_files(text, at)
}

/// The lines around `at` that share its form, and whether they are numbered.
fn alike(text: &Numbered, floor: usize, at: usize) -> Option<(Range<usize>, bool)> {
    const MAX_OTHERS_IN_A_ROW: usize = 4;
    let form = Form::of(&text.line(at))?;
    let reach = |numbers: &mut dyn Iterator<Item = usize>, keeps_others: bool| {
        let (mut reached, mut others) = (at, 0);
        for number in numbers {
            let line = text.line(number);
            others = if form.fits(&line) { 0 } else { others + 1 };
            if others > 0 && (others > MAX_OTHERS_IN_A_ROW || !form.allows(&line)) {
                break;
            }
            if others == 0 || keeps_others {
                reached = number;
            }
        }
        reached
    };
    let lines = reach(&mut (floor..at).rev(), true)..reach(&mut (at + 1..text.len()), false) + 1;
    (lines.len() >= MIN_LINES).then_some((lines, form == Form::NumberedLine))
}

/// The end of the diff or the history that starts at `at`.
fn changes(text: &Numbered, at: usize, tried: &mut usize) -> Option<usize> {
    let first = text.line(at);
    if !(first.starts_with(b"diff -") || is_history(&first) || names_two_files(text, at)) {
        return None;
    }
    let is_foreign = |&number: &usize| {
        let line = text.line(number);
        !line.is_empty() && (!diff::belongs(&line) || (line[0] == b'=' && is_file_banner(&line)))
    };
    *tried = (at + 1..text.len()).find(is_foreign).unwrap_or(text.len());
    (*tried - at >= MIN_LINES).then_some(*tried)
}

/// The end of the JSON values that start at `at` and fill their lines.
fn json(text: &Numbered, at: usize, tried: &mut usize) -> Option<usize> {
    const MIN_BYTES: usize = 600;
    let rest = text.bytes(at..text.len());
    let opens = |text: &[u8]| {
        matches!(text, [b'{' | b'[', after @ ..] if matches!(after.trim_ascii_start(), [b'"' | b'{' | b'[', ..]))
            || text.starts_with(b"[\n")
    };
    let mut length = 0;
    while opens(rest[length..].trim_ascii_start()) {
        let mut values = serde_json::Deserializer::from_slice(&rest[length..]).into_iter::<IgnoredAny>();
        match values.next()? {
            Ok(_) if matches!(rest[length + values.byte_offset()..], [] | [b'\r' | b'\n', ..]) => {
                length += values.byte_offset()
            }
            Ok(_) => break,
            Err(error) if error.is_eof() => length = rest.len(),
            Err(error) => {
                *tried = text.line_at(text.offset(at) + length) + error.line();
                break;
            }
        }
    }
    let end = text.line_at(text.offset(at) + length.checked_sub(1)?) + 1;
    (end - at >= MIN_LINES || length >= MIN_BYTES).then_some(end)
}
