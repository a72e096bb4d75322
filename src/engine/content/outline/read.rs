//! Gives each line its place, and the priority that it has on its own.

use super::place::{Part, Place};
use super::rank::{HEAD_LINES, entry, near_end};
use super::{Outline, landmark};
use crate::engine::content::fields;
use crate::engine::content::line::{first_word, is_file_banner, is_history};
use crate::engine::content::rows::{Mark, Priority, Rank, Rows};
use crate::engine::signal::layout::leading_columns;
use crate::engine::signal::wording::Role;
use crate::engine::signal::words::shape;
use crate::engine::signal::{classify, for_each_alarm};

const MAX_ERRORS: u64 = 30;

/// Depths of what stands above all indentation and all headings.
const FILE_DEPTH: usize = 0;
const RECORD_DEPTH: usize = 1;
const PARAGRAPH_DEPTH: usize = 2;
const TEXT_DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct State {
    in_fence: bool,
    /// The row and indent of the last line of code, or of the line of prose just above.
    previous: Option<(u64, usize)>,
    /// The line that names an entry is still to come: a commit's subject, or a TOML table's first key.
    awaits_name: bool,
    /// The first key that named a record. Where a record has both an id and a name, only one starts it.
    name_key: Option<u64>,
    follows_blank: bool,
    follows_separator: bool,
    errors: u64,
}

impl Outline {
    #[inline]
    pub(in crate::engine::content) fn mark(&mut self, line: &[u8], rows: &mut Rows<Place>) -> Mark<Place> {
        let (line, index) = (self.without_gutter(line), rows.count);
        let mut mark = Mark::new(Priority::nth(Rank::Filler, index), [false; 2], Place::default());
        let level = if is_file_banner(line) {
            self.state = State { errors: self.state.errors, ..State::default() };
            mark.detail = self.nesting.open(index, FILE_DEPTH, false);
            mark.priority = Priority(Rank::Heading, 0);
            Some(0)
        } else if self.is_prose {
            self.read_prose(line, &mut mark.detail, rows)
        } else {
            self.read_code(line, &mut mark, rows)
        };
        if let Some(level) = level {
            mark.detail.part = Part::Entry;
            mark.priority.raise(entry(level, index));
        } else if self.is_error(line) {
            mark.priority = Priority(Rank::Error, 0);
        }
        if index < HEAD_LINES {
            mark.priority.raise(near_end(index));
        }
        mark
    }

    /// Returns the level of `line` in the outline of source.
    #[inline]
    fn read_code(&mut self, line: &[u8], mark: &mut Mark<Place>, rows: &mut Rows<Place>) -> Option<usize> {
        let (text, index) = (line.trim_ascii(), rows.count);
        let follows_blank = std::mem::replace(&mut self.state.follows_blank, text.is_empty());
        if text.is_empty() {
            return None;
        }
        let indent = leading_columns(line);
        let is_records = self.fields.is_some();
        let (depth, starts_record) = match landmark::item_column(text) {
            _ if indent == 0 && landmark::is_separator(text) => (RECORD_DEPTH, true),
            _ if indent == 0 && is_records && self.opens_record(text, follows_blank || index == 0) => {
                (PARAGRAPH_DEPTH, !text.ends_with(b":"))
            }
            Some(column) => (TEXT_DEPTH + 2 * (indent + column) + 1, true),
            None => (TEXT_DEPTH + 2 * indent, false),
        };
        mark.detail = if landmark::is_aside(text) {
            self.nesting.leaf(index, depth)
        } else {
            self.nesting.open(index, depth, starts_record && is_records)
        };
        if let Some(reading) = self.fields.as_mut().map(|fields| fields.count(line, index)) {
            mark.is_pinned = reading.may_be_odd;
            mark.priority = reading.error.unwrap_or(mark.priority);
            if let Some((level, is_pinned)) =
                reading.is_name.then(|| self.nesting.name(depth, rows)).flatten()
            {
                (mark.detail.part, mark.is_pinned) = (Part::Name, mark.is_pinned || is_pinned);
                mark.priority.raise(entry(level, index));
            }
        }
        if text == b"{" {
            return None;
        }
        // The entries of a TOML array all start alike, and are named by their first key.
        if std::mem::replace(&mut self.state.awaits_name, matches!(line, [b'[', b'[', .., b']'])) {
            return Some(0);
        }
        if let Some((opener, outer)) =
            self.state.previous.replace((index, indent)).filter(|(_, outer)| *outer < indent)
        {
            self.note_block(opener, outer, rows);
        }
        // An inner declaration without a body is a field or a local, unless it takes arguments.
        ((indent == 0 || text.ends_with(b")") || text.ends_with(b"{")) && landmark::is_declaration(text))
            .then_some(indent)
    }

    /// Whether `text` is the first of a record's lines, where these are not indented: a title or a new name.
    #[inline]
    fn opens_record(&mut self, text: &[u8], starts_paragraph: bool) -> bool {
        let is_name = fields::role(text) == Role::Name && {
            let key = shape(first_word(text));
            *self.state.name_key.get_or_insert(key) == key
        };
        text[0].is_ascii_alphanumeric()
            && (starts_paragraph || !fields::assigns(text) || (is_name && !self.nesting.awaits_name()))
    }

    /// Notes that row `index` has lines indented under it.
    #[inline]
    fn note_block(&self, index: u64, indent: usize, rows: &mut Rows<Place>) {
        const BLOCK_LEVEL: usize = 8;
        let Some(row) = rows.get_mut(index).filter(|row| row.mark.detail.part == Part::Body) else { return };
        let opener = self.without_gutter(&row.text).trim_ascii();
        if !landmark::is_nameless(opener) {
            let is_named = landmark::names_block(opener, indent) || landmark::is_declaration(opener);
            row.mark.detail.part = if is_named { Part::Entry } else { Part::Block };
            // The names of records come before the blocks inside them.
            let level = indent + if is_named { usize::from(self.fields.is_some()) } else { BLOCK_LEVEL };
            row.mark.priority.raise(entry(level, index));
        }
    }

    /// Returns the level of `line` in the outline of prose.
    #[inline]
    fn read_prose(&mut self, line: &[u8], place: &mut Place, rows: &mut Rows<Place>) -> Option<usize> {
        let (state, index) = (&mut self.state, rows.count);
        let above = std::mem::replace(&mut state.previous, (!line.is_empty()).then_some((index, 0)));
        let follows_separator = std::mem::replace(&mut state.follows_separator, landmark::is_separator(line));
        state.in_fence ^= line.starts_with(b"```");
        // A post of a thread starts with its author.
        let is_post = (follows_separator || index == 0) && fields::role(line) == Role::Name;
        let (depth, level) = match landmark::heading_level(line) {
            _ if state.in_fence => (None, None),
            _ if is_post => (Some(RECORD_DEPTH), Some(1)),
            // The latest commits come first, and matter most.
            _ if is_history(line) || (state.awaits_name && line.starts_with(b"    ")) => {
                state.awaits_name = is_history(line);
                (state.awaits_name.then_some(RECORD_DEPTH), Some(index.min(u16::MAX.into()) as usize))
            }
            Some(level) => (Some(TEXT_DEPTH + level), Some(level)),
            None => {
                if let Some(level) = landmark::underline_level(line)
                    && let Some(row) = above.and_then(|(index, _)| rows.get_mut(index))
                    && row.mark.detail.part == Part::Body
                {
                    row.mark.detail = Place {
                        part: Part::Entry,
                        ..self.nesting.open(row.index, TEXT_DEPTH + level, false)
                    };
                    row.mark.priority.raise(entry(level, row.index));
                }
                (None, None)
            }
        };
        *place = match depth {
            Some(depth) => self.nesting.open(index, depth, false),
            None => self.nesting.leaf(index, usize::MAX),
        };
        level
    }

    /// Whether `line` is what a program printed as it failed, after or among the text.
    #[inline]
    fn is_error(&mut self, line: &[u8]) -> bool {
        const LABEL_BYTES: usize = 64;
        if self.state.errors < MAX_ERRORS && landmark::is_failure_element(line) {
            self.state.errors += 1;
            return true;
        }
        if self.state.errors == MAX_ERRORS
            || self.state.in_fence
            || !line.first().is_some_and(|&first| first.is_ascii_alphanumeric() || first == b'[')
        {
            return false;
        }
        let head = &line[..line.len().min(LABEL_BYTES)];
        let mut is_error = false;
        if memchr::memchr2(b':', b']', head).is_some() && !matches!(line, [.., b'{' | b';' | b',' | b'(']) {
            for_each_alarm(head, |_, is_grave| is_error |= is_grave);
        }
        is_error = is_error && !landmark::is_declaration(line) && classify(line).kind.is_error();
        self.state.errors += u64::from(is_error);
        is_error
    }
}
