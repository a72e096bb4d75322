//! A web page, as Markdown without its scripts, styles and navigation.
//!
//! `scan` finds tags and text, `furniture` hides what is not the page's own, and `markdown` makes lines.
//! These are then prose like any other: complete under the ceiling, and an outline past it.

mod furniture;
mod grid;
mod markdown;
mod scan;

use self::furniture::Furniture;
use self::markdown::Markdown;
use self::scan::{Scanner, Token};
use super::by_line::Shape;
use super::outline::{Outline, Place};
use super::rows::{MAX_HELD_BYTES, Rows, Span};
use crate::engine::page::{Budget, Marker, Page};
use crate::engine::reader::Reader;
use crate::engine::text::lines::{Lines, Piece, Position};
use crate::engine::{Format, Options};

pub(super) struct HtmlReader<'o> {
    lines: Lines,
    intake: Intake<'o>,
}

struct Intake<'o> {
    scanner: Scanner,
    furniture: Furniture,
    markdown: Markdown,
    prose: Prose<'o>,
    read: Span,
}

struct Prose<'o> {
    options: &'o Options,
    outline: Outline,
    rows: Rows<Place>,
}

impl Prose<'_> {
    fn add(&mut self, line: &[u8], span: Span) {
        let mut mark = self.outline.mark(line, &mut self.rows);
        mark.priority = mark.priority.by_rules(line, self.options);
        self.rows.add(line, span, mark);
    }
}

impl<'o> HtmlReader<'o> {
    pub(super) fn new(start: Position, options: &'o Options) -> Self {
        let prose = Prose {
            options,
            outline: Outline::new(Format::Text, &[]),
            rows: Rows::new(Outline::TAIL_ROWS, MAX_HELD_BYTES),
        };
        let intake = Intake {
            scanner: Scanner::default(),
            furniture: Furniture::default(),
            markdown: Markdown::default(),
            prose,
            read: Span { start, end: start },
        };
        Self { lines: Lines::starting_at(start), intake }
    }
}

impl Intake<'_> {
    #[inline]
    fn take(&mut self, piece: Piece) {
        let emit = &mut |line: &[u8], span| self.prose.add(line, span);
        self.scanner.read(piece.text, piece.ends_line, |token, at| match token {
            Token::Text(text) if !self.furniture.is_open() => {
                self.markdown.text(text, piece.start.advanced(at), emit)
            }
            Token::Text(text) if self.furniture.reports_error(text) => {
                self.markdown.end_line(emit);
                self.markdown.text(text, piece.start.advanced(at), emit);
                self.markdown.end_line(emit);
            }
            Token::Tag(tag) if !self.furniture.hides(tag) => {
                self.markdown.tag(tag, piece.start.advanced(at), emit)
            }
            _ => {}
        });
        self.read.end = piece.start.advanced(piece.text.len());
    }
}

impl Reader for HtmlReader<'_> {
    fn push(&mut self, bytes: &[u8]) {
        self.lines.push(bytes, |piece| self.intake.take(piece));
    }

    fn finish(&mut self, limits: Budget, _failed: bool) -> Page {
        self.lines.finish(|piece| self.intake.take(piece));
        let Intake { markdown, prose, read, .. } = &mut self.intake;
        markdown.end_line(&mut |line, span| prose.add(line, span));
        prose.rows.close(Outline::tail);

        let mut page = Page { strategy: "html", ..Page::default() };
        page.mark(
            Marker::gap(read.omission(false))
                .saying("HTML as Markdown, without scripts, styles, navigation and hidden text")
                .worth(0.0),
        );
        let text =
            prose.outline.page(&mut prose.rows, limits.minus(Budget::used_by(&page.text)), prose.options);
        page.append(&text);
        page
    }
}
