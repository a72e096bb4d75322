//! Replays carriage returns, erasing and cursor movement to the rows that a person would have seen.
//!
//! An error that is drawn over is kept as a row of its own. At most `MAX_ROWS` rows are held, each of about
//! a piece of a line at most, and fewer once they hold `MAX_HELD_BYTES`.

use std::collections::VecDeque;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::Line;
use super::escape::{self, Token};
use super::pen::Pen;
use super::row::{MAX_COLUMN, Row, characters, column_of, left_of, place_of};
use super::styles::Styles;
use crate::engine::signal::census::Census;
use crate::engine::signal::words::shape;
use crate::engine::signal::{Kind, classify};
use crate::engine::text::lines::{Origin, PIECE_BYTES, Piece};

const MAX_ROWS: usize = 64;
const MIN_WIDTH: usize = 60;
const MAX_HELD_BYTES: usize = 256 * 1024;
/// How many overdrawn errors are remembered, so that one redrawn in every frame is kept once.
const MAX_RESCUED: usize = 64;
const MAX_RESCUED_BYTES_PER_ROW: usize = 4 * 1024;

#[derive(Clone, Default)]
pub(super) struct Terminal {
    rows: VecDeque<Row>,
    spare: Vec<Row>,
    plain: Vec<u8>,
    plain_styles: Styles,
    /// The cursor's row. It may be one past the last, and the row is made when it is written to.
    row: usize,
    /// The cursor's place in its row.
    cursor: usize,
    pub red: bool,
    /// `None` unless colours are kept.
    pub pen: Option<Pen>,
    /// How many more lines to hold rows for, in case the cursor comes back up.
    hold_lines: usize,
    pub always_holds: bool,
    /// The furthest that the cursor has come back up.
    reach: usize,
    /// The terminal's width, once a frame padded to it has been drawn over.
    width: Option<usize>,
    /// The start of the cursor's row is given out already.
    continues: bool,
    recently_rescued: VecDeque<u64>,
    /// The kinds of the rows that were drawn over, since the frames of a bar have few shapes.
    overdrawn: Option<Census>,
    last_line: u64,
}

impl Terminal {
    /// Whether a line without controls would come out at once, as it is.
    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.rows.is_empty()
            && self.cursor == 0
            && self.hold_lines == 0
            && !self.always_holds
            && !self.continues
    }

    /// Gives out a whole line without controls, while it is idle.
    #[inline(always)]
    pub(super) fn pass(&mut self, piece: Piece, each: &mut impl FnMut(Line)) {
        if let Some(pen) = self.pen {
            self.plain_styles.set_in_line(0, pen);
        }
        each(Line { red: self.red, styles: &self.plain_styles, ..piece.into() });
    }

    pub(super) fn replay(&mut self, piece: Piece, each: &mut impl FnMut(Line)) {
        let line = piece.start.line;
        if self.is_idle() && piece.ends_line && self.uncolour(piece, each) {
            return;
        }
        if self.rows.is_empty() {
            // A row that is never written to is numbered from here.
            self.last_line = line;
        }
        for token in escape::tokens(piece.text) {
            match token {
                Token::Text(text) => {
                    let is_exact = text.len() == piece.text.len();
                    self.write(text, Origin { line, byte: is_exact.then_some(piece.start.byte) });
                }
                Token::Pen { parameters, red } => {
                    self.red = red.unwrap_or(self.red);
                    self.pen.iter_mut().for_each(|pen| pen.change(parameters));
                }
                Token::Ignored => {}
                _ => self.control(token, each),
            }
        }
        if piece.ends_line {
            self.wrap(each);
            let row = self.current();
            row.origin.line = if row.text.is_empty() { line } else { row.origin.line };
            (self.row, self.cursor, self.continues) = (self.row + 1, 0, false);
            self.hold_lines = self.hold_lines.saturating_sub(1);
            let is_small = || self.rows.iter().map(|row| row.text.len()).sum::<usize>() < MAX_HELD_BYTES;
            let holds = (self.hold_lines > 0 || self.always_holds) && (piece.text.len() < 1024 || is_small());
            self.release(if holds { MAX_ROWS } else { 0 }, each);
        } else if self.current().text.len() > PIECE_BYTES / 2 {
            self.release(0, each);
            self.emit(false, each);
            self.rows.push_front(self.spare.pop().unwrap_or_default());
            (self.cursor, self.continues) = (0, true);
        }
    }

    /// Gives out a line whose only controls are colours, which needs no row. Returns whether it was one.
    fn uncolour(&mut self, piece: Piece, each: &mut impl FnMut(Line)) -> bool {
        let (mut pen, mut pen_is_red, mut red) = (self.pen, self.red, false);
        self.plain.clear();
        for token in escape::tokens(piece.text) {
            match token {
                Token::Text(text) => {
                    pen.into_iter().for_each(|pen| self.plain_styles.set_in_line(self.plain.len(), pen));
                    self.plain.extend_from_slice(text);
                    red |= pen_is_red && !text.trim_ascii().is_empty();
                }
                Token::Pen { parameters, red } => {
                    pen_is_red = red.unwrap_or(pen_is_red);
                    pen.iter_mut().for_each(|pen| pen.change(parameters));
                }
                Token::Ignored | Token::EraseRight => {}
                _ => return false,
            }
        }
        (self.pen, self.red) = (pen, pen_is_red);
        let styles = &self.plain_styles;
        let origin = Origin { line: piece.start.line, byte: None };
        let is_exact = self.plain.len() == piece.text.len();
        each(if is_exact {
            Line { red, styles, ..piece.into() }
        } else {
            Line { text: self.plain.trim_ascii_end(), origin, red, styles, ends: true }
        });
        true
    }

    fn control(&mut self, token: Token, each: &mut impl FnMut(Line)) {
        if self.continues || token == Token::NewScreen {
            // What has scrolled away cannot be drawn over.
            self.flush(each);
        }
        self.wrap(each);
        match token {
            Token::Column(column) => self.move_to(column),
            Token::Left(columns) => self.cursor = left_of(self.text(), self.cursor, columns),
            Token::Right(columns) => self.move_to(self.column() + columns),
            Token::Up { rows, to_start } | Token::Down { rows, to_start } => {
                let column = if to_start { 0 } else { self.column() };
                let is_up = matches!(token, Token::Up { .. });
                self.row = if is_up {
                    self.row.saturating_sub(rows)
                } else {
                    (self.row + rows).min(self.rows.len().max(self.row + 1)).min(MAX_ROWS)
                };
                self.reach = self.reach.max(self.rows.len().saturating_sub(self.row));
                self.hold_lines = MAX_ROWS;
                self.move_to(column);
            }
            Token::EraseRight => self.erase(self.row, self.cursor),
            Token::EraseLeft | Token::EraseRow => {
                let column = self.column();
                let rest = self
                    .rows
                    .get(self.row)
                    .filter(|_| token == Token::EraseLeft)
                    .map(|row| row.blanked_to(self.cursor));
                self.erase(self.row, 0);
                if let Some(rest) = rest {
                    self.current().text = rest;
                }
                (self.cursor, self.hold_lines) = (column, MAX_ROWS);
            }
            Token::EraseDown => {
                self.erase(self.row, self.cursor);
                (self.row + 1..self.rows.len()).for_each(|row| self.erase(row, 0));
            }
            Token::HideCursor => self.hold_lines = MAX_ROWS,
            _ => {}
        }
        let rescued = self.rows.get(self.row).into_iter().flat_map(|row| &row.rescued);
        if rescued.map(|(text, ..)| text.len()).sum::<usize>() > MAX_RESCUED_BYTES_PER_ROW {
            self.release(0, each);
            self.emit_rescued(each);
        }
    }

    /// Some bar libraries end a line by padding it to the terminal's width. This breaks it there.
    fn wrap(&mut self, each: &mut impl FnMut(Line)) {
        let Some(width) = self.width.filter(|_| self.row + 1 == self.rows.len()) else { return };
        let row = &self.rows[self.row];
        if row.origin.byte.is_some() || row.text.len() <= width || self.cursor != row.text.len() {
            return;
        }
        let (text, styles, origin, red) = (row.text.clone(), row.styles.clone(), row.origin, row.red);
        let refill = |row: &mut Row, part: Range<usize>| {
            row.text.clear();
            row.write(0, &text[part.clone()], origin, red, None);
            row.styles.clear();
            row.styles.copy(0, &styles, part);
        };
        let (mut start, mut end) = (0, place_of(&text, width));
        while end < text.len() {
            if text[..end].ends_with(b"  ") {
                refill(self.current(), start..end);
                (start, self.row) = (end, self.row + 1);
                self.release(MAX_ROWS, each);
            }
            end += place_of(&text[end..], width);
        }
        refill(self.current(), start..text.len());
        self.cursor = text.len() - start;
    }

    fn current(&mut self) -> &mut Row {
        while self.rows.len() <= self.row {
            self.rows.push_back(self.spare.pop().unwrap_or_default());
        }
        &mut self.rows[self.row]
    }

    /// The text of the cursor's row.
    fn text(&self) -> &[u8] {
        self.rows.get(self.row).map_or(&[], |row| &row.text)
    }

    fn column(&self) -> usize {
        column_of(self.text(), self.cursor)
    }

    fn move_to(&mut self, column: usize) {
        self.cursor = place_of(self.text(), column.min(MAX_COLUMN));
    }

    fn write(&mut self, text: &[u8], origin: Origin) {
        let overwrites = !self.current().text.is_empty() && self.cursor == 0;
        // What is left of a bar or an error behind a shorter text would only garble it.
        if overwrites && (self.rescue(self.row) || classify(text).kind.is_error()) {
            self.rows[self.row].erase_from(0);
        }
        self.rows[self.row].write(self.cursor, text, origin, self.red, self.pen);
        self.cursor += text.len();
    }

    fn erase(&mut self, index: usize, from: usize) {
        if self.rows.get(index).is_some_and(|row| row.text.len() > from) {
            self.rescue(index);
            self.rows[index].erase_from(from);
        }
    }

    /// Saves the row's text if it reports trouble. Returns whether the text needs its place no longer.
    fn rescue(&mut self, index: usize) -> bool {
        let row = &mut self.rows[index];
        // A long row that has barely changed is not read again for every small write.
        if row.text.len() > MAX_COLUMN && row.unjudged_bytes * 8 < row.text.len() {
            return false;
        }
        row.unjudged_bytes = 0;
        let text = row.text.trim_ascii_end();
        let kind =
            self.overdrawn.get_or_insert_with(|| Census::for_input(0)).count(text, shape(text), 1).kind;
        if kind == Kind::Progress && row.text.ends_with(b"  ") {
            self.width = Some(characters(&row.text)).filter(|width| (MIN_WIDTH..MAX_COLUMN).contains(width));
        }
        if !kind.is_error() && kind != Kind::Warning {
            return kind.is_routine();
        }
        if !self.recently_rescued.contains(&xxh3_64(text)) {
            self.recently_rescued.truncate(MAX_RESCUED - 1);
            self.recently_rescued.push_front(xxh3_64(text));
            row.rescued.push((text.to_vec(), row.styles.clone(), row.origin.line));
        }
        true
    }

    /// Gives out the rows above the cursor, but for the last `keep`.
    pub(super) fn release(&mut self, keep: usize, each: &mut impl FnMut(Line)) {
        while self.row > keep && !self.rows.is_empty() {
            self.emit(true, each);
            self.row -= 1;
        }
    }

    /// Gives out the rows that no redraw so far has reached.
    pub(super) fn release_settled(&mut self, each: &mut impl FnMut(Line)) {
        self.release(self.reach, each);
    }

    pub(super) fn flush(&mut self, each: &mut impl FnMut(Line)) {
        while !self.rows.is_empty() {
            self.emit(true, each);
        }
        (self.row, self.cursor, self.continues) = (0, 0, false);
    }

    fn emit_rescued(&mut self, each: &mut impl FnMut(Line)) {
        let Some(row) = self.rows.front_mut() else { return };
        for (text, styles, line) in
            row.rescued.drain(..).filter(|(text, ..)| text != row.text.trim_ascii_end())
        {
            self.last_line = self.last_line.max(line);
            each(Line {
                text: &text,
                origin: Origin { line: self.last_line, byte: None },
                red: false,
                styles: &styles,
                ends: true,
            });
        }
    }

    fn emit(&mut self, ends: bool, each: &mut impl FnMut(Line)) {
        self.emit_rescued(each);
        let Some(mut row) = self.rows.pop_front() else { return };
        // A redraw may leave an upper row newer than a lower one, but ranges need numbers in order.
        self.last_line = self.last_line.max(row.origin.line);
        let origin = Origin { line: self.last_line, ..row.origin };
        let text = if ends && origin.byte.is_none() { row.text.trim_ascii_end() } else { &row.text };
        each(Line { text, origin, red: row.red, styles: &row.styles, ends });
        row.styles.clear();
        row.text.clear();
        (row.red, row.origin) = (false, Origin::default());
        self.spare.push(row);
    }
}
