//! JSON documents and JSON Lines, of any size and on any number of lines.
//!
//! `scan` checks the input and fills a bounded `tree`, `fit` shares the budget out over it, and `write`
//! prints it, with a `header` over like objects. A line between values that is not JSON is a stray. A
//! document that breaks off keeps what it had, and all that follows is read as text.

mod events;
mod fit;
mod header;
mod scan;
mod tree;
mod walk;
mod write;

use bstr::ByteSlice;
use serde::de::IgnoredAny;

use self::scan::Scanner;
use self::tree::Tree;
use super::by_line::ByLine;
use super::line::{ESCAPE, strip_colour};
use super::outline::Outline;
use super::room::Room;
use super::rows::Span;
use super::sample::Sample;
use super::strays::Strays;
use crate::engine::page::overlong::Overlong;
use crate::engine::page::{Budget, Marker, Page};
use crate::engine::reader::Reader;
use crate::engine::text::lines::{Lines, Piece, Position};
use crate::engine::{Format, Options};

/// Broken input up to this size may still go out as it came.
const MAX_VERBATIM_BYTES: usize = 128 * 1024;

/// Whether `line` is an object on a line of its own, or the start of a long one.
fn is_record(line: &[u8]) -> bool {
    const LONG_BYTES: usize = 1000;
    matches!(line, [b'{', b'"', ..] | [b'{', b' ', b'"', ..])
        && (line.ends_with(b"}") || line.len() > LONG_BYTES)
}

pub(crate) fn looks_like(text: &[u8], sample: &Sample) -> bool {
    const CHECKED_BYTES: usize = 512;
    if sample.mostly(60, is_record) {
        return true;
    }
    // A fence or a comment may stand above the document.
    let has_preface = matches!(text, [b'`', b'`', b'`', ..] | [b'/', b'/', ..] | [b'#', b' ', ..]);
    let text = text.split_once_str("\n").filter(|_| has_preface).map_or(text, |(_, rest)| rest);
    let mut plain = Vec::new();
    let mut head = &text[..text.len().min(CHECKED_BYTES)];
    if head.contains(&ESCAPE) {
        strip_colour(head, &mut plain);
        head = &plain;
    }
    let is_valid_so_far = || {
        // A cut in the middle of a number or an escape would be an error of its own.
        let whole_tokens = &head[..head.rfind_byteset(b",:[{").map_or(0, |last| last + 1)];
        let standard = whole_tokens.replace("NaN", "0").replace("Infinity", "0");
        let mut values = serde_json::Deserializer::from_slice(&standard).into_iter::<IgnoredAny>();
        values.find_map(Result::err).is_none_or(|error| error.is_eof())
    };
    let is_layout = |line: &[u8]| {
        let text = line.trim_ascii_start();
        matches!(text, [b'"' | b'{' | b'}' | b']', ..] | [.., b',' | b'[' | b']'])
            || (text.len() < line.len() && !text.contains(&b' '))
    };
    // One long line of JSON outweighs a few short ones after it, but not a whole log.
    let is_mostly_one_line = || text.find_byte(b'\n').is_none_or(|end| end * 2 > text.len());
    matches!(head, [b'{' | b'[', ..])
        && is_valid_so_far()
        && (sample.mostly(60, is_layout) || is_mostly_one_line())
}

pub(super) fn open<'o>(sample: &[u8], start: Position, options: &'o Options) -> Box<dyn Reader + 'o> {
    let lines = Sample::of(sample);
    let is_stream = lines.iter().filter(|line| is_record(line)).count() > 1
        && !matches!(lines.iter().next(), Some([b'[' | b'{'] | [b'[', b'{', ..]));
    if is_stream && let Some(unwrapper) = events::Unwrapper::new(sample, start, options) {
        return Box::new(unwrapper);
    }
    let is_compiler = is_stream && events::is_compiler(sample);
    let intake = Intake {
        options,
        scanner: Scanner::new(Tree::new(is_compiler, start, options), is_stream, start),
        strays: Strays::default(),
        overlong: Overlong::default(),
        stray_start: None,
        end: start,
        is_stream,
        broken_at: None,
    };
    Box::new(JsonReader { lines: Lines::starting_at(start), intake, verbatim: Some(Vec::new()), is_compiler })
}

struct JsonReader<'o> {
    lines: Lines,
    intake: Intake<'o>,
    /// All the input, while it is short.
    verbatim: Option<Vec<u8>>,
    is_compiler: bool,
}

struct Intake<'o> {
    options: &'o Options,
    scanner: Scanner<'o>,
    strays: Strays<'o>,
    overlong: Overlong,
    /// Where a stray line started, until it ends.
    stray_start: Option<Position>,
    end: Position,
    is_stream: bool,
    /// The line in which a document broke off.
    broken_at: Option<u64>,
}

fn rest_of(piece: Piece, at: usize) -> Piece {
    Piece { text: &piece.text[at..], start: piece.start.advanced(at), ..piece }
}

impl Intake<'_> {
    #[inline]
    fn take(&mut self, piece: Piece) {
        if self.strays.forwards(piece) {
            return;
        }
        self.end = piece.start.advanced(piece.text.len());
        if self.stray_start.is_some() {
            return self.take_stray(piece);
        }
        match self.scanner.read(piece) {
            Err(at) => self.recover(piece, at),
            Ok(()) if self.is_stream && piece.ends_line && !self.scanner.is_between_values() => {
                self.recover(piece, piece.text.len())
            }
            Ok(()) if piece.text.len() > 1 => self.strays.end_run(),
            Ok(()) => {}
        }
    }

    /// Goes on after the input has stopped being JSON at byte `at` of `piece`.
    #[cold]
    fn recover(&mut self, piece: Piece, at: usize) {
        let from = if self.scanner.is_between_values() { Some(at) } else { self.scanner.starts_in(piece) };
        if let Some(from) = from {
            self.scanner.forget();
            let is_line_start = piece.text[..from].trim_ascii().is_empty() || piece.text[0] == ESCAPE;
            return self.take_stray(rest_of(piece, if is_line_start { 0 } else { from }));
        }
        let rest = rest_of(piece, at);
        self.scanner.break_off(rest.start);
        if self.is_stream {
            return self.take_stray(rest);
        }
        self.broken_at = Some(piece.start.line);
        self.strays.hand_over(ByLine::boxed(Outline::new(Format::Code, &[]), rest.start, self.options));
        self.strays.forwards(rest);
    }

    fn take_stray(&mut self, piece: Piece) {
        let start = *self.stray_start.get_or_insert(piece.start);
        let Some((line, cut)) = self.overlong.join(piece.into(), &self.options.keep) else { return };
        (self.stray_start, self.scanner.cut) = (None, self.scanner.cut.or(cut));
        let mut plain = Vec::new();
        strip_colour(line.text.trim_ascii_end(), &mut plain);
        if !plain.is_empty() {
            let priority = self.strays.rank(&plain, self.end.after_newline(), self.options);
            self.scanner.tree.add_text(&plain, Span { start, end: self.end }, priority);
        }
    }
}

impl Reader for JsonReader<'_> {
    fn push(&mut self, bytes: &[u8]) {
        match &mut self.verbatim {
            Some(text) if text.len() + bytes.len() <= MAX_VERBATIM_BYTES => text.extend_from_slice(bytes),
            verbatim => *verbatim = None,
        }
        self.lines.push(bytes, |piece| self.intake.take(piece));
    }

    fn finish(&mut self, limits: Budget, failed: bool) -> Page {
        self.lines.finish(|piece| self.intake.take(piece));
        let Intake { options, scanner, strays, end, broken_at, .. } = &mut self.intake;
        if !scanner.is_between_values() {
            scanner.break_off(*end);
            *broken_at = Some(end.line);
        }
        let is_data = broken_at.is_none() && scanner.tree.has_values();
        let fits = |text: &Vec<u8>| Room::new(limits, options).whole.holds(text) && options.drop.is_empty();
        let fitting = self.verbatim.take().filter(fits);
        let is_small = fitting.is_some();
        if let Some(mut text) = fitting.filter(|_| !is_data) {
            text.extend((!text.ends_with(b"\n")).then_some(b'\n'));
            return Page { text, strategy: "json", ..Page::default() };
        }
        let mut note = Page::default();
        if let Some(line) = broken_at {
            note.mark(Marker::note(format_args!("read as JSON up to line {line}")));
        }
        let mut page = strays.finish(limits, failed, |limits| {
            let room = Room::new(limits.minus(Budget::used_by(&note.text)), options);
            let top = scanner.tree.finish();
            // Rows that only repeat are not worth going past the ceiling for.
            let room = if !is_small && fit::repeats(top) { room.part(room.budget) } else { room };
            let mut page = fit::page(top, room, !self.is_compiler);
            page.append(&note);
            page
        });
        page.omitted.add(scanner.cut);
        Page { strategy: "json", ..page }
    }
}
