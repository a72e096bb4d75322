//! Source, configuration and prose that are past the budget: the head, the tail and an outline.
//!
//! Each entry of the outline is one line, which ends with the range of what stands under it. Outer entries
//! outrank inner ones, and those of one level are picked evenly from the whole input.

mod landmark;

use super::by_line::{Shape, Verdict, write_row};
use super::line::{after_gutter, is_history};
use super::rows::{Mark, Priority, Rank, Row, Rows};
use super::select::{Item, Room, Selection};
use crate::engine::page::{Budget, Marker, Omission, Page};
use crate::engine::signal::layout::leading_columns;
use crate::engine::signal::{classify, for_each_alarm};
use crate::engine::{Format, Options};

const HEAD_LINES: u64 = 16;
/// Lines at each end that outrank the outline.
const EDGE_LINES: u64 = 3;
/// The places within a rank that one level of the outline takes.
const LEVEL_PLACES: u64 = 1 << 16;
/// Blocks without a declaration's form are an outline only for a file that has few that do.
const FEW_DECLARATIONS: u64 = 12;
const MAX_ERRORS: u64 = 30;
const ENTRY_BYTES: usize = 160;
const LINE_BYTES: usize = 1_200;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    Body,
    Entry,
    /// Has lines indented under it, as a key of YAML or an element of XML does.
    Block,
}

pub(super) struct Outline {
    is_prose: bool,
    has_gutter: bool,
    in_fence: bool,
    /// The row and indent of the last line of code, or of the line of prose just above.
    previous: Option<(u64, usize)>,
    /// The line that names an entry is still to come: a commit's subject, or a TOML table's first key.
    awaits_name: bool,
    errors: u64,
}

/// The priority of row `index` as an entry of `level`.
fn entry(rank: Rank, level: usize, index: u64) -> Priority {
    let scattered = index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
    Priority::nth(rank, level as u64 * LEVEL_PLACES + scattered)
}

/// The priority of a line that is `distance` lines from either end.
fn near_end(distance: u64) -> Priority {
    let rank = if distance < EDGE_LINES { Rank::Edge } else { Rank::Main };
    Priority::nth(rank, distance * LEVEL_PLACES / HEAD_LINES)
}

impl Outline {
    pub(super) fn new(format: Format, has_gutter: bool) -> Self {
        let is_prose = format != Format::Code;
        Self { is_prose, has_gutter, in_fence: false, previous: None, awaits_name: false, errors: 0 }
    }

    fn without_gutter<'l>(&self, line: &'l [u8]) -> &'l [u8] {
        if self.has_gutter { after_gutter(line).unwrap_or(line) } else { line }
    }

    /// The level of `line` in the outline of source. It may also show that the line before opened a block.
    #[inline]
    fn code_level(&mut self, line: &[u8], rows: &mut Rows<Part>) -> Option<usize> {
        let text = line.trim_ascii();
        if matches!(text, [] | [b'{']) {
            return None;
        }
        // The entries of a TOML array all start alike, and are named by their first key.
        if std::mem::replace(&mut self.awaits_name, matches!(line, [b'[', b'[', .., b']'])) {
            return Some(0);
        }
        let depth = leading_columns(line);
        if let Some((index, outer)) = self.previous.replace((rows.count, depth))
            && outer < depth
            && let Some(row) = rows.get_mut(index)
        {
            let opener = self.without_gutter(&row.text).trim_ascii();
            if row.mark.detail == Part::Body && !landmark::is_nameless(opener) {
                let is_named = landmark::names_block(opener, outer) || landmark::is_declaration(opener);
                row.mark.detail = if is_named { Part::Entry } else { Part::Block };
                row.mark.priority.raise(entry(Rank::Main, if is_named { outer } else { outer + 8 }, index));
            }
        }
        // An inner declaration without a body is a field or a local, unless it takes arguments.
        ((depth == 0 || text.ends_with(b")") || text.ends_with(b"{")) && landmark::is_declaration(text))
            .then_some(depth)
    }

    #[inline]
    fn prose_level(&mut self, line: &[u8], rows: &mut Rows<Part>) -> Option<usize> {
        let above = std::mem::replace(&mut self.previous, (!line.is_empty()).then_some((rows.count, 0)));
        self.in_fence ^= line.starts_with(b"```");
        if self.in_fence {
            return None;
        }
        if let Some(level) = landmark::underline_level(line)
            && let Some(row) = above.and_then(|(index, _)| rows.get_mut(index))
        {
            row.mark.detail = Part::Entry;
            row.mark.priority.raise(entry(Rank::Main, level, row.index));
        }
        if is_history(line) || (self.awaits_name && line.starts_with(b"    ")) {
            self.awaits_name = is_history(line);
            // The latest commits come first, and matter most.
            return Some(rows.count.min(u64::from(u16::MAX)) as usize);
        }
        landmark::heading_level(line)
    }

    /// Whether `line` is what a program printed as it failed, after or among the text.
    #[inline]
    fn is_error(&mut self, line: &[u8]) -> bool {
        const LABEL_BYTES: usize = 64;
        if self.errors < MAX_ERRORS && landmark::is_failure_element(line) {
            self.errors += 1;
            return true;
        }
        if self.errors == MAX_ERRORS
            || self.in_fence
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
        self.errors += u64::from(is_error);
        is_error
    }

    #[inline]
    pub(super) fn mark(&mut self, line: &[u8], rows: &mut Rows<Part>) -> Mark<Part> {
        let (line, index) = (self.without_gutter(line), rows.count);
        let level = if self.is_prose { self.prose_level(line, rows) } else { self.code_level(line, rows) };
        let mut priority = match level {
            Some(level) => entry(Rank::Main, level, index),
            None if self.is_error(line) => Priority(Rank::Error, 0),
            None => Priority::nth(Rank::Filler, index),
        };
        if index < HEAD_LINES {
            priority.raise(near_end(index));
        }
        Mark::new(priority, [false; 2], if level.is_some() { Part::Entry } else { Part::Body })
    }
}

impl Shape for Outline {
    type Detail = Part;
    const STRATEGY: &'static str = "outline";
    const TAIL_ROWS: usize = 8;

    #[inline]
    fn read(&mut self, line: &[u8], rows: &mut Rows<Part>) -> Verdict<Part> {
        Verdict::Row(self.mark(line, rows))
    }

    fn tail(from_end: u64) -> Option<Priority> {
        Some(near_end(from_end))
    }

    fn page(&mut self, rows: &mut Rows<Part>, limits: Budget, options: &Options) -> Page {
        let inner_entries = rows.held.iter().filter(|row| row.mark.detail == Part::Entry).count();
        if inner_entries as u64 > FEW_DECLARATIONS {
            let is_minor =
                |priority: Priority| priority.0 == Rank::Main && u64::from(priority.1) >= LEVEL_PLACES;
            for row in rows
                .held
                .iter_mut()
                .filter(|row| row.mark.detail == Part::Block && is_minor(row.mark.priority))
            {
                row.mark.priority = Priority::nth(Rank::Filler, row.index);
            }
        }
        let room = Room::new(limits, options.content_tokens, options);
        let selection = Selection::of(rows);
        selection.all(Rank::Spare, room.budget, |items| write(items, usize::MAX, options)).unwrap_or_else(
            || {
                let filler = room.part(if self.is_prose { 2 } else { 4 });
                selection.best_page(room.part(2), filler, |items| {
                    write(items, LINE_BYTES.min(room.budget.tokens / 2), options)
                })
            },
        )
    }
}

/// A long declaration up to its parameters, for when room is short.
fn name_of(row: &Row<Part>) -> Option<&[u8]> {
    const MIN_PARAMETER_BYTES: usize = 24;
    let text = &row.text[..];
    // Go has its receiver first, and Rust may have `pub(crate)`.
    let is_call = |at: usize| text[at] == b'(' && text[at - 1] != b' ' && !text[..at].ends_with(b"pub");
    let bracket = (1..text.len().min(ENTRY_BYTES)).find(|&at| is_call(at))?;
    let has_title = matches!(text.get(bracket + 1), Some(b'"' | b'\'' | b'`')) || text[0] == b'#';
    (text.len() - bracket > MIN_PARAMETER_BYTES && !has_title && row.mark.priority.0 == Rank::Main)
        .then(|| &text[..=bracket])
}

fn write(items: &[Item<Part>], line_bytes: usize, options: &Options) -> Page {
    let mut page = Page::default();
    // The line of an entry that was cut short, which the gap after it must cover.
    let mut cut_line = None;
    for (at, item) in items.iter().enumerate() {
        match item {
            Item::Row(row)
                if row.mark.detail != Part::Body && matches!(items.get(at + 1), Some(Item::Gap(_))) =>
            {
                match name_of(row).filter(|_| options.has_limit() && line_bytes != usize::MAX) {
                    Some(name) => {
                        page.line(name);
                        cut_line = Some(row.span.start.line);
                    }
                    None => write_row(&mut page, row, line_bytes.min(ENTRY_BYTES), options),
                }
                page.text.pop();
                page.text.push(b' ');
            }
            Item::Row(row) => write_row(&mut page, row, line_bytes, options),
            Item::Gap(gap) => {
                let omission = match (gap.omission, cut_line.take()) {
                    (Omission::Lines { last, .. }, Some(first)) => Omission::Lines { first, last },
                    (omission, _) => omission,
                };
                page.mark(Marker::gap(omission));
            }
        }
    }
    page
}
