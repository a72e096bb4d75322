//! Cuts a held text into sections, and joins again what only quotes or interrupts another kind.

use std::ops::Range;

use super::edges;
use super::numbered::Numbered;
use super::recognise::identify;
use super::runs::{self, MIN_LINES, Run};
use super::vote::{self, Vote};
use crate::engine::Format;
use crate::engine::content::sample::Sample;
use crate::engine::signal::{Kind, classify};
use crate::engine::terminal::timestamp_bytes;
use crate::engine::text::lines::Position;

/// Input that changes its kind more often is read as one.
const MAX_SECTIONS: usize = 48;
/// Content may be interrupted by this many lines of another kind.
const MAX_INTERRUPTION_LINES: usize = 80;

/// A stretch of the input that is of one kind.
#[derive(Clone, Copy)]
pub(crate) struct Section<'t> {
    pub format: Format,
    pub text: &'t [u8],
    pub start: Position,
}

struct Part {
    lines: Range<usize>,
    /// `None` for a title, or other lines too few to tell.
    format: Option<Format>,
    /// It follows a banner with a file's name, so it was asked for.
    is_named: bool,
}

fn is_written(format: Format) -> bool {
    matches!(format, Format::Code | Format::Text)
}

/// The sections of `text`, which stands at `start` and as a whole looks like `whole`. There is at least one.
pub(crate) fn split(text: &[u8], start: Position, whole: Format) -> Vec<Section<'_>> {
    let sections = Numbered::of(text)
        .filter(|text| whole != Format::Html && !(whole == Format::Log && is_job(text)))
        .map(|text| {
            let mut splitter = Splitter { text: &text, whole, parts: Vec::new(), follows_banner: false };
            splitter.cut();
            let section = |part: &Part| Section {
                format: part.format.unwrap_or(Format::Text),
                text: text.bytes(part.lines.clone()),
                start: Position {
                    line: start.line + part.lines.start as u64,
                    byte: start.byte + text.offset(part.lines.start) as u64,
                },
            };
            let mut known = splitter.parts.iter().filter_map(|part| part.format);
            let is_mixed = known.clone().count() > 1 || known.next().is_some_and(|format| format != whole);
            splitter.parts.iter().filter(|_| is_mixed).map(section).collect::<Vec<_>>()
        });
    sections
        .filter(|sections| (2..=MAX_SECTIONS).contains(&sections.len()))
        .unwrap_or_else(|| vec![Section { format: whole, text, start }])
}

/// Whether `text` is the log of a CI job or a traced script, all of whose output is read for one verdict.
fn is_job(text: &Numbered) -> bool {
    const JUDGED_LINES: usize = 4;
    let mut ends = (0..text.len()).take(JUDGED_LINES).chain((0..text.len()).rev().take(JUDGED_LINES));
    let is_traced = text.len() > 0 && text.line(0).starts_with(b"+ ");
    let is_stamped = text.len() > 1 && timestamp_bytes(text.bytes(1..2)) > 0;
    is_traced
        || is_stamped
        || ends.any(|number| {
            matches!(classify(&text.line(number)).kind, Kind::Noise | Kind::StepPassed | Kind::StepFailed)
        })
}

struct Splitter<'t> {
    text: &'t Numbered<'t>,
    whole: Format,
    parts: Vec<Part>,
    follows_banner: bool,
}

impl Splitter<'_> {
    fn cut(&mut self) {
        let mut at = 0;
        for (lines, run) in runs::find(self.text, self.whole) {
            self.add_free(at..lines.start);
            at = lines.end;
            self.add(lines, if let Run::Content(format) = run { Some(format) } else { None });
            self.follows_banner = matches!(run, Run::Banner);
        }
        self.add_free(at..self.text.len());
    }

    /// What `lines` are. In a log, what is of no clear kind is more of it.
    fn format(&self, lines: Range<usize>) -> Option<Format> {
        if lines.len() == self.text.len() {
            return Some(self.whole);
        }
        if lines.len() < MIN_LINES && self.text.bytes(lines.clone()).len() < 1_000 {
            let mut votes = lines.map(|number| Vote::of(&self.text.line(number)));
            let is_log =
                votes.any(|vote| vote == Vote::Report || (vote == Vote::Log && self.whole == Format::Log));
            return is_log.then_some(Format::Log);
        }
        let unsure =
            if self.whole == Format::Log && !self.follows_banner { Format::Log } else { Format::Text };
        let text = self.text.bytes(lines);
        let is_logged = || Sample::of(text).iter().any(|line| Vote::of(line).is_logged());
        Some(identify(text, true).filter(|&format| format != Format::Log || is_logged()).unwrap_or(unsure))
    }

    /// Adds lines of no fixed form, whose ends may be of another kind than their middle.
    fn add_free(&mut self, lines: Range<usize>) {
        if lines.is_empty() {
            return;
        }
        let (text, format) = (self.text, self.format(lines.clone()));
        let identified = |lines: Range<usize>| identify(text.bytes(lines), true);
        let (head, tail) = match format {
            Some(Format::Log) => {
                let written = |lines: Range<usize>| {
                    Some((lines.len(), identified(lines).filter(|&own| own != Format::Log)?))
                };
                let head = written(lines.start..lines.start + edges::written(text, lines.clone()));
                let rest = (lines.start + head.map_or(0, |head| head.0)..lines.end).rev();
                let tail = written(lines.end - edges::written(text, rest.clone())..lines.end).or_else(|| {
                    let length = edges::after_verdict(text, rest);
                    Some((length, identified(lines.end - length..lines.end).unwrap_or(Format::Text)))
                });
                (head, tail)
            }
            Some(format) if is_written(format) && !self.follows_banner => {
                let is_file = vote::opens_a_file(&text.line(lines.start));
                let head = if is_file { 0 } else { edges::logged(text, lines.clone()) };
                let tail = edges::logged(text, (lines.start + head..lines.end).rev());
                (Some((head, Format::Log)), Some((tail, Format::Log)))
            }
            _ => (None, None),
        };
        let [(head, head_format), (tail, tail_format)] =
            [head, tail].map(|edge| edge.unwrap_or((0, Format::Log)));
        let middle = lines.start + head..lines.end - tail;
        if middle.is_empty() {
            return self.add(lines, format);
        }
        self.add(lines.start..middle.start, Some(head_format));
        self.add(middle.clone(), format);
        self.add(middle.end..lines.end, Some(tail_format));
    }

    fn add(&mut self, lines: Range<usize>, format: Option<Format>) {
        if lines.is_empty() {
            return;
        }
        let part = Part { lines, format, is_named: std::mem::take(&mut self.follows_banner) };
        let is_alike = |other: &Part| match (other.format, part.format) {
            (Some(one), Some(other)) => {
                one == other || (is_written(one) && is_written(other) && !part.is_named)
            }
            _ => false,
        };
        let recent = self.parts.len().saturating_sub(MAX_SECTIONS);
        let earlier = match self.parts.last() {
            Some(last) if last.format.is_none() && format.is_none() => Some(self.parts.len() - 1),
            _ => (recent..self.parts.len())
                .rfind(|&at| is_alike(&self.parts[at]))
                .filter(|&at| self.goes_on(at, &part)),
        };
        match earlier {
            Some(at) => {
                self.parts.truncate(at + 1);
                let first = &mut self.parts[at];
                if first.lines.len() < part.lines.len() {
                    first.format = part.format;
                }
                first.lines.end = part.lines.end;
            }
            None => self.parts.push(part),
        }
    }

    /// Whether `part` goes on with the part of its kind at `at`, so that all between them is theirs.
    fn goes_on(&self, at: usize, part: &Part) -> bool {
        let between = &self.parts[at + 1..];
        let lines = self.parts[at].lines.end..part.lines.start;
        let only_titles = between.iter().all(|other| other.format.is_none());
        match part.format {
            _ if between.iter().any(|other| other.is_named && other.format.is_some()) => false,
            // What a failing run quotes is part of its report, however large.
            Some(Format::Log) => {
                let is_most = self.text.bytes(lines).len() * 2 > self.text.bytes(0..self.text.len()).len();
                !is_most || self.reports_failure(part)
            }
            // Another table has another header, and another document is read from its own start.
            Some(Format::Table) => self.whole == Format::Table && !part.is_named && !self.has_header(part),
            Some(Format::Json) if self.whole != Format::Json || part.is_named => false,
            Some(format) if self.whole == Format::Log || (format != self.whole && !is_written(format)) => {
                only_titles
            }
            _ => lines.len() <= MAX_INTERRUPTION_LINES,
        }
    }

    fn has_header(&self, table: &Part) -> bool {
        !self.text.line(table.lines.start).iter().any(u8::is_ascii_digit)
    }

    fn reports_failure(&self, log: &Part) -> bool {
        const JUDGED_LINES: usize = 40;
        let ends = log.lines.clone().take(JUDGED_LINES).chain(log.lines.clone().rev().take(JUDGED_LINES));
        ends.into_iter().any(|number| {
            matches!(classify(&self.text.line(number)).kind, Kind::Error | Kind::Failure | Kind::StepFailed)
        })
    }
}
