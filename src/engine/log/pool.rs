//! The lines of a log that may still be printed: at most `MAX_ROWS`, in about `MAX_TEXT_BYTES`.

use std::ops::Range;

use crate::engine::Options;
use crate::engine::page::Omission;
use crate::engine::prefix::{Prefix, Split};
use crate::engine::signal::Kind;
use crate::engine::signal::census::Sighting;
use crate::engine::signal::likeness::Likeness;
use crate::engine::signal::words::shapes;
use crate::engine::terminal::{Line, Styles};
use crate::engine::text::lines::Origin;

const MAX_ROWS: usize = 12 * 1024;
const MAX_TEXT_BYTES: usize = 1024 * 1024;
/// Past this, rows lose their colours.
const MAX_STYLE_BYTES: usize = 1024 * 1024;
const BATCH_ROWS: usize = 32;

/// What the user's own rules say of a row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Wish {
    #[default]
    None,
    Keep,
    Drop,
}

/// A line that is not blank.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub line: u64,
    /// One more than the offset of the text in the original, or 0 if it is no exact copy.
    pub byte: u64,
    pub seen: Sighting,
    pub text_start: u32,
    /// How many exact copies follow it.
    pub copies: u32,
    pub text_bytes: u16,
    pub split: Split,
    /// How many lines of its family came before, as far as fits.
    pub earlier_in_family: u16,
    pub indent: u8,
    pub wish: Wish,
    pub is_red: bool,
    pub follows_blank: bool,
    /// Rows were thinned out just before it.
    pub follows_hole: bool,
    /// Its text is shortened already.
    pub is_cut: bool,
    /// One of its numbers stood out when it came.
    pub seemed_odd: bool,
    /// Its claim to stay when the pool is thinned.
    pub claim: u8,
}

impl Row {
    #[inline(always)]
    pub(super) fn kind(&self) -> Kind {
        self.seen.kind
    }

    pub(super) fn lines(&self) -> u64 {
        u64::from(self.copies) + 1
    }

    pub(super) fn last_line(&self) -> u64 {
        self.line + u64::from(self.copies)
    }

    pub(super) fn origin(&self) -> Origin {
        Origin { line: self.line, byte: self.byte.checked_sub(1) }
    }

    #[inline(always)]
    pub(super) fn text(&self) -> Range<usize> {
        self.text_start as usize..self.text_start as usize + usize::from(self.text_bytes)
    }

    /// Its text without the prefix.
    #[inline(always)]
    pub(super) fn body(&self) -> Range<usize> {
        self.text().start + usize::from(self.split.bytes)..self.text().end
    }
}

/// Counts of lines that were thinned out.
#[derive(Clone, Copy, Default)]
pub(super) struct Hole {
    pub lines: u64,
    pub errors: u64,
    pub warnings: u64,
    pub passes: u64,
    pub progress: u64,
    /// Lines that the user's `--keep` matches.
    pub wished: u64,
}

impl Hole {
    #[inline]
    pub(super) fn of(row: &Row) -> Self {
        let when = |holds: bool| if holds && row.wish != Wish::Drop { row.lines() } else { 0 };
        Self {
            lines: row.lines(),
            errors: when(row.kind() == Kind::Error),
            warnings: when(row.kind() == Kind::Warning),
            passes: when(row.kind() == Kind::Pass),
            progress: when(matches!(row.kind(), Kind::Progress | Kind::Noise)),
            wished: when(row.wish == Wish::Keep),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self) {
        self.lines += other.lines;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.passes += other.passes;
        self.progress += other.progress;
        self.wished += other.wished;
    }
}

pub(super) struct Pool {
    pub rows: Vec<Row>,
    pub text: Vec<u8>,
    /// It rises only where `--keep` has thinning leave much.
    pub max_text_bytes: usize,
    pub styles: Styles,
    /// What was thinned out before each of the first rows.
    pub holes: Vec<Hole>,
    pub likeness: Likeness,
    pub prefix: Prefix,
    /// The rows before these have been counted, and given a family.
    pub counted_rows: usize,
    pub ready_rows: usize,
    /// A bit for each source whose last line was blank.
    blank_sources: u64,
    /// The first part that was cut from an overlong line.
    pub first_cut: Option<Omission>,
    /// Earlier pages cover the lines up to this one.
    pub printed_lines: u64,
    /// The last line that the next page covers.
    pub last_line: u64,
}

impl Pool {
    pub(super) fn new(input_bytes: usize, prefix: Prefix, printed_lines: u64) -> Self {
        Self {
            rows: Vec::with_capacity((input_bytes / 32).min(MAX_ROWS)),
            text: Vec::with_capacity(input_bytes.min(2 * MAX_TEXT_BYTES)),
            max_text_bytes: MAX_TEXT_BYTES,
            styles: Styles::default(),
            holes: Vec::new(),
            likeness: Likeness::for_input(input_bytes),
            prefix,
            counted_rows: 0,
            ready_rows: 0,
            blank_sources: 0,
            first_cut: None,
            printed_lines,
            last_line: 0,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, line: &Line, is_cut: bool, options: &Options) {
        let text = line.text.trim_ascii_end();
        let split = self.prefix.split(text);
        let (body, source_bit) = (&text[split.bytes.into()..], 1 << (split.source % 64));
        if body.is_empty() {
            self.blank_sources |= source_bit;
            return;
        }
        let wish = match (options.keep.matches(text), options.drop.matches(text)) {
            (true, _) => Wish::Keep,
            (_, true) => Wish::Drop,
            _ => Wish::None,
        };
        if let Some(last) = self.rows[self.counted_rows..].last_mut()
            && last.last_line() + 1 == line.origin.line
            && (last.split.source, last.wish) == (split.source, wish)
            && last.copies < u32::MAX - 1
            && self.text[last.text()][last.split.wrapper_bytes.into()..] == text[split.wrapper_bytes.into()..]
        {
            last.copies += 1;
            return;
        }
        if self.rows.len() - self.counted_rows == BATCH_ROWS {
            self.count();
        }
        self.rows.push(Row {
            line: line.origin.line,
            byte: line.origin.byte.map_or(0, |byte| byte + 1),
            text_start: self.text.len() as u32,
            text_bytes: text.len() as u16,
            split,
            wish,
            is_red: line.red,
            follows_blank: self.blank_sources & source_bit != 0,
            is_cut,
            ..Row::default()
        });
        self.blank_sources &= !source_bit;
        if options.colours && self.styles.bytes() < MAX_STYLE_BYTES {
            self.styles.copy(self.text.len(), line.styles, 0..text.len());
        }
        self.text.extend_from_slice(text);
    }

    /// Gives the newest rows the kind of their shape.
    pub(super) fn count(&mut self) {
        let (rows, census) = (&mut self.rows[self.counted_rows..], &mut self.likeness.census);
        shapes(&self.text, rows.iter_mut().map(|row| (row.body(), &mut row.seen.shape)));
        census.warm(rows.iter().map(|row| row.seen.shape));
        for row in rows {
            row.seen = census.count(&self.text[row.body()], row.seen.shape, row.copies + 1);
        }
        self.counted_rows = self.rows.len();
    }

    pub(super) fn find_families(&mut self) {
        let (rows, likeness) = (&mut self.rows[self.ready_rows..], &mut self.likeness);
        let is_new = |row: &&mut Row| row.seen.earlier == 0 && !row.kind().is_routine();
        let learnt = rows.iter_mut().filter(is_new).map(|row| (likeness.learn(&self.text[row.body()]), row));
        for (words, row) in learnt.collect::<Vec<_>>() {
            likeness.found(words, &mut row.seen);
        }
        likeness.forget_words();
        for batch in rows.chunks_mut(BATCH_ROWS) {
            likeness.warm(batch.iter().map(|row| row.seen.family));
            for row in batch.iter_mut().filter(|row| !row.kind().is_routine()) {
                let (earlier, is_odd) = likeness.enrol(&self.text[row.body()], &mut row.seen, row.copies + 1);
                (row.earlier_in_family, row.seemed_odd) = (earlier.min(u16::MAX.into()) as u16, is_odd);
            }
        }
        self.ready_rows = self.rows.len();
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.rows.len() >= MAX_ROWS || self.text.len() >= self.max_text_bytes
    }

    #[inline(always)]
    pub(super) fn body(&self, row: &Row) -> &[u8] {
        &self.text[row.body()]
    }

    pub(super) fn is_printed(&self, row: &Row) -> bool {
        row.line <= self.printed_lines
    }
}
