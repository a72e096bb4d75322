//! The reader for every kind whose rows are its lines.
//!
//! It removes colour, shortens overlong lines and applies the user's rules, so that a `Shape` only has to
//! rank lines and write them.

use bstr::ByteSlice;

use super::line::{ESCAPE, strip_colour};
use super::rows::{MAX_HELD_BYTES, Mark, Priority, Rank, Row, Rows, Span};
use super::strays::Strays;
use crate::engine::Options;
use crate::engine::focus::Sightings;
use crate::engine::page::overlong::{MAX_LINE_BYTES, Overlong};
use crate::engine::page::{Budget, Marker, Omission, Page};
use crate::engine::reader::Reader;
use crate::engine::text::lines::Origin;
use crate::engine::text::lines::{Lines, Piece, Position};

pub(super) enum Verdict<T> {
    Row(Mark<T>),
    /// Layout that says nothing, such as a blank line.
    Layout,
    Stray,
}

pub(super) trait Shape {
    /// What the shape remembers about a row. The default stands for a stray.
    type Detail: Default;
    const STRATEGY: &'static str;
    /// How many of the last rows are held for `tail`: a power of two.
    const TAIL_ROWS: usize = 2;
    /// Whether a CR at the end of a line is part of the content.
    const KEEPS_RETURNS: bool = false;

    /// What is left of a line that is too long to hold.
    const OVERLONG_BYTES: usize = 600;
    /// How many rows are held from a rare match of the focus on.
    const ROWS_PER_MATCH: usize = 1;

    /// Judges the line that follows `rows`.
    fn read(&mut self, line: &[u8], rows: &mut Rows<Self::Detail>) -> Verdict<Self::Detail>;

    /// Holds on to the rows that the line just read cannot be shown without. Says whether they are still there.
    fn pin_headings(&mut self, _rows: &mut Rows<Self::Detail>) -> bool {
        true
    }

    /// The least priority of a row that is `from_end` rows before the last.
    fn tail(from_end: u64) -> Option<Priority> {
        Some(Priority::nth(Rank::Edge, from_end + 1))
    }

    fn page(&mut self, rows: &mut Rows<Self::Detail>, limits: Budget, options: &Options) -> Page;
}

/// Adds a row's text as a line, shortened if it is much longer than `target_bytes`.
pub(super) fn write_row<T>(page: &mut Page, row: &Row<T>, target_bytes: usize, options: &Options) {
    write_part(page, row, &row.text, target_bytes, options);
}

/// The same for `text`, which is a part of the row. No line is shortened twice, or its counts would be wrong.
pub(super) fn write_part<T>(
    page: &mut Page,
    row: &Row<T>,
    text: &[u8],
    target_bytes: usize,
    options: &Options,
) {
    let Span { start, end } = row.span;
    if end.byte - start.byte > MAX_LINE_BYTES as u64 && text.contains_str("[… ") {
        page.line(text);
    } else {
        page.clipped_line(text, target_bytes, Origin { line: start.line, byte: None }, &options.keep);
    }
}

pub(super) struct ByLine<'o, S: Shape> {
    lines: Lines,
    intake: Intake<'o, S>,
}

struct Intake<'o, S: Shape> {
    options: &'o Options,
    shape: S,
    rows: Rows<S::Detail>,
    strays: Strays<'o>,
    overlong: Overlong,
    /// Where the current line started, until its last piece.
    line_start: Option<Position>,
    /// The first part that was cut from an overlong line.
    cut: Option<Omission>,
    /// Spares a search in each line of input that has no colour.
    has_escapes: bool,
    plain: Vec<u8>,
    sightings: Sightings,
    rows_to_pin: usize,
}

impl<'o, S: Shape + 'o> ByLine<'o, S> {
    pub(super) fn boxed(shape: S, start: Position, options: &'o Options) -> Box<dyn Reader + 'o> {
        let intake = Intake {
            options,
            shape,
            rows: Rows::new(S::TAIL_ROWS, MAX_HELD_BYTES),
            strays: Strays::default(),
            overlong: Overlong::clipped_to(S::OVERLONG_BYTES.min(Budget::limits(options).tokens / 2)),
            line_start: None,
            cut: None,
            has_escapes: false,
            plain: Vec::new(),
            sightings: Sightings::default(),
            rows_to_pin: 0,
        };
        Box::new(Self { lines: Lines::starting_at(start), intake })
    }
}

impl<S: Shape> Intake<'_, S> {
    #[inline]
    fn take(&mut self, piece: Piece) {
        if self.strays.forwards(piece) {
            return;
        }
        let (mut start, end, mut text) = (piece.start, piece.start.advanced(piece.text.len()), piece.text);
        if !piece.ends_line || text.len() > MAX_LINE_BYTES || self.line_start.is_some() {
            start = *self.line_start.get_or_insert(piece.start);
            let Some((line, cut)) = self.overlong.join(piece.into(), &self.options.keep) else { return };
            (text, self.cut, self.line_start) = (line.text, self.cut.or(cut), None);
        }
        if self.has_escapes && text.contains(&ESCAPE) {
            self.plain.clear();
            strip_colour(text, &mut self.plain);
            text = &self.plain;
        }
        let bare = text.strip_suffix(b"\r").unwrap_or(text);
        let mut mark = match self.shape.read(bare, &mut self.rows) {
            Verdict::Layout => return,
            Verdict::Row(mark) => {
                self.strays.end_run();
                mark
            }
            Verdict::Stray => Mark {
                priority: self.strays.rank(bare, end.after_newline(), self.options),
                ..Mark::default()
            },
        };
        mark.priority = mark.priority.by_rules(bare, self.options);
        if self.sightings.is_early(bare, &self.options.focus) {
            self.rows_to_pin = S::ROWS_PER_MATCH;
        }
        mark.is_pinned |= self.rows_to_pin > 0;
        self.rows_to_pin = self.rows_to_pin.saturating_sub(1);
        if mark.is_pinned || mark.priority.0 <= Rank::Error {
            mark.is_pinned &= self.shape.pin_headings(&mut self.rows);
        }
        self.rows.add(if S::KEEPS_RETURNS { text } else { bare }, Span { start, end }, mark);
    }
}

impl<S: Shape> Reader for ByLine<'_, S> {
    fn push(&mut self, bytes: &[u8]) {
        self.intake.has_escapes |= memchr::memchr(ESCAPE, bytes).is_some();
        self.lines.push(bytes, |piece| self.intake.take(piece));
    }

    fn finish(&mut self, limits: Budget, failed: bool) -> Page {
        self.lines.finish(|piece| self.intake.take(piece));
        let Intake { options, shape, rows, strays, cut, .. } = &mut self.intake;
        rows.close(S::tail);
        let mut page = strays.finish(limits, failed, |limits| shape.page(rows, limits, options));
        page.omitted.add(*cut);
        if page.text.is_empty() {
            page.mark(Marker::note("blank lines"));
        }
        Page { strategy: S::STRATEGY, ..page }
    }
}
