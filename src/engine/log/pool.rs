//! The lines of a log that may still be printed: at most `MAX_ROWS`, in at most `MAX_TEXT_BYTES`.

use super::gap::Contents;
use crate::engine::Options;
use crate::engine::page::Omission;
use crate::engine::page::overlong::MAX_LINE_BYTES;
use crate::engine::signal::Kind;
use crate::engine::signal::census::Census;
use crate::engine::signal::words::shape;
use crate::engine::text::lines::Origin;
use crate::engine::text::screen::Line;

pub(super) const MAX_ROWS: usize = 16 * 1024;
pub(super) const MAX_TEXT_BYTES: usize = 2 * 1024 * 1024;

const BATCH_ROWS: usize = 32;

/// What sets a row apart from an ordinary line of the input.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Line,
    /// The user's `--keep` matches it.
    Kept,
    /// The user's `--drop` matches it.
    Dropped,
    /// The marker over regrouped diagnostics.
    GroupTitle,
    /// The first of the diagnostics that share a message.
    GroupMessage,
    /// More places of the message above.
    GroupPlaces,
}

impl Role {
    pub(super) fn is_grouped(self) -> bool {
        matches!(self, Self::GroupTitle | Self::GroupMessage | Self::GroupPlaces)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub line: u64,
    pub shape: u64,
    /// One more than the offset of the text in the original, or 0 if it is no exact copy.
    pub byte: u64,
    pub text_start: u32,
    pub text_bytes: u32,
    /// How many further lines the row stands for: exact copies that follow it, or its group's lines.
    pub more_lines: u32,
    /// Which line of its shape it is, counted from 1.
    pub nth: u32,
    /// What was thinned out just before it.
    pub hole: Contents,
    pub kind: Kind,
    pub status: u16,
    pub role: Role,
    pub red: bool,
    /// Its text is shortened already.
    pub is_cut: bool,
    /// Its claim to stay when the pool is thinned: by itself, and with its context.
    pub own_rank: u8,
    pub rank: u8,
}

impl Row {
    pub(super) fn last_line(&self) -> u64 {
        self.line + u64::from(self.more_lines)
    }

    pub(super) fn origin(&self) -> Origin {
        Origin { line: self.line, byte: self.byte.checked_sub(1) }
    }
}

pub(super) struct Pool {
    pub rows: Vec<Row>,
    pub text: Vec<u8>,
    pub census: Census,
    /// The rows before this one have been counted.
    pub counted_rows: usize,
    /// The first part that was cut from an overlong line.
    pub first_cut: Option<Omission>,
    /// Earlier pages cover the lines up to this one.
    pub printed_lines: u64,
    /// The last line that the next page covers.
    pub last_line: u64,
}

impl Pool {
    pub(super) fn new(input_bytes: usize, printed_lines: u64) -> Self {
        Self {
            rows: Vec::with_capacity((input_bytes / 32).min(MAX_ROWS)),
            text: Vec::with_capacity(input_bytes.min(MAX_TEXT_BYTES + MAX_LINE_BYTES)),
            census: Census::for_input(input_bytes),
            counted_rows: 0,
            first_cut: None,
            printed_lines,
            last_line: 0,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, line: Line, cut: Option<Omission>, options: &Options) {
        let text = line.text.trim_ascii_end();
        let shape = shape(text);
        if let Some(last) = self.rows.last_mut()
            && last.shape == shape
            && last.last_line() + 1 == line.origin.line
            && last.nth == 0
            && last.more_lines < u32::MAX
            && self.text[last.text_start as usize..] == *text
        {
            last.more_lines += 1;
            return;
        }
        let role = match (options.keep.matches(text), options.drop.matches(text)) {
            (true, _) => Role::Kept,
            (_, true) => Role::Dropped,
            _ => Role::Line,
        };
        if self.rows.len() - self.counted_rows == BATCH_ROWS {
            self.count();
        }
        if cut.is_some() {
            self.first_cut = self.first_cut.or(cut);
        }
        self.rows.push(Row {
            line: line.origin.line,
            shape,
            byte: line.origin.byte.map_or(0, |byte| byte + 1),
            text_start: self.text.len() as u32,
            text_bytes: text.len() as u32,
            more_lines: 0,
            nth: 0,
            hole: Contents::default(),
            kind: Kind::Plain,
            status: 0,
            role,
            red: line.red,
            is_cut: cut.is_some(),
            own_rank: 0,
            rank: 0,
        });
        self.text.extend_from_slice(text);
    }

    /// Gives the newest rows their kind and their number. Nothing may read or remove rows before this.
    pub(super) fn count(&mut self) {
        let rows = &mut self.rows[self.counted_rows..];
        self.census.warm(rows.iter().map(|row| row.shape));
        for row in rows {
            let text = &self.text[row.text_start as usize..][..row.text_bytes as usize];
            let seen = self.census.count_shaped(text, row.shape, row.more_lines.saturating_add(1));
            (row.kind, row.status, row.shape) = (seen.kind, seen.status, seen.shape);
            row.nth = seen.count.saturating_sub(row.more_lines).max(1);
        }
        self.counted_rows = self.rows.len();
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.rows.len() >= MAX_ROWS || self.text.len() >= MAX_TEXT_BYTES
    }

    #[inline]
    pub(super) fn text(&self, row: &Row) -> &[u8] {
        &self.text[row.text_start as usize..][..row.text_bytes as usize]
    }

    pub(super) fn first_unprinted(&self) -> usize {
        self.rows.partition_point(|row| row.line <= self.printed_lines)
    }
}
