//! Unified diffs that are past the budget.
//!
//! Context goes first, then the changes to generated files, and other changed lines last. The name of a
//! file outlasts all its lines. Room that is left goes back to the context of the first hunks.

mod file;
mod write;

use self::file::{File, NOTES, is_commit_header};
use super::by_line::{Shape, Verdict};
use super::line::{is_history, starts_with_any};
use super::room::Room;
use super::rows::{Mark, Priority, Rank, Row, Rows};
use super::sample::Sample;
use super::select::Selection;
use super::sought;
use crate::engine::Options;
use crate::engine::page::{Budget, Page};

/// Whether `line`, which is not empty, may be one of a diff or a history.
pub(crate) fn belongs(line: &[u8]) -> bool {
    matches!(line[0], b' ' | b'+' | b'-' | b'@' | b'\\')
        || starts_with_any(line, &["diff ", "index ", "Index: "])
        || line.iter().all(|&byte| byte == b'=')
        || starts_with_any(line, &NOTES)
        || is_commit_header(line)
}

pub(crate) fn looks_like(sample: &Sample) -> bool {
    let first = sample.iter().next().unwrap_or_default();
    let opens = starts_with_any(first, &["diff ", "--- ", "Index: ", "Only in ", "@@ -"]);
    let is_change = |line: &[u8]| starts_with_any(line, &["@@ -", "@@@ -", "+++ ", "diff --git "]);
    (opens || is_commit_header(first))
        && sample.iter().any(is_change)
        && sample.mostly(if opens { 85 } else { 60 }, belongs)
}

/// A diff gets a third more than other content, since every changed line counts.
pub(super) fn room(limits: Budget, options: &Options) -> Room {
    Room::with_ceiling(options.content_tokens.saturating_add(options.content_tokens / 3), limits, options)
}

/// The deeper part stands under the one before it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    Commit,
    File,
    Hunk,
    Line,
    #[default]
    Stray,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Detail {
    part: Part,
    is_generated: bool,
    /// How many files have been named up to this row.
    files: u64,
}

#[derive(Default)]
pub(super) struct Diff {
    files: u64,
    hunk_row: Option<u64>,
    file: File,
}

impl Shape for Diff {
    type Detail = Detail;
    const STRATEGY: &'static str = "diff";
    const TAIL_ROWS: usize = 64;
    const KEEPS_RETURNS: bool = true;
    const ROWS_PER_MATCH: usize = 8;

    #[inline]
    fn read(&mut self, line: &[u8], rows: &mut Rows<Detail>) -> Verdict<Detail> {
        let file = &mut self.file;
        let (priority, counts, part) = match (file.left != [0; 2]).then(|| file.hunk_line(line)).flatten() {
            Some((priority, counts)) => (priority, counts, Part::Line),
            None if line.is_empty() => return Verdict::Layout,
            None => {
                if !line.starts_with(b"\\") {
                    file.left = [0; 2];
                }
                let Some(priority) = file.header_line(line) else { return Verdict::Stray };
                let part = match line {
                    [b'@', ..] => Part::Hunk,
                    [b'c', ..] if is_history(line) => Part::Commit,
                    [b'd' | b'I' | b'O' | b'-', ..] if priority.0 == Rank::Heading => Part::File,
                    _ => Part::Line,
                };
                (priority, [false; 2], part)
            }
        };
        if part != Part::Line {
            self.hunk_row = Some(rows.count);
        }
        self.files += u64::from(part == Part::File);
        Verdict::Row(Mark::new(
            priority,
            counts,
            Detail { part, is_generated: file.is_generated, files: self.files },
        ))
    }

    fn pin_headings(&mut self, rows: &mut Rows<Detail>) -> bool {
        self.hunk_row.is_none_or(|index| rows.pin(index))
    }

    fn tail(_: u64) -> Option<Priority> {
        None
    }

    fn page(&mut self, rows: &mut Rows<Detail>, limits: Budget, options: &Options) -> Page {
        const CLIPPED_LINE_BYTES: usize = 500;
        let Room { budget, whole, .. } = room(limits, options);
        let all = |rows: &Rows<Detail>, rank, budget| {
            Selection::of(rows, limits)
                .all(rank, budget, |items| write::page(items, self.files, usize::MAX, options))
        };
        if let Some(page) = all(rows, Rank::Spare, whole) {
            return page;
        }
        let keeps_generated = all(rows, Rank::Filler, budget).is_some();
        let line_bytes =
            if all(rows, Rank::Main, budget).is_some() { usize::MAX } else { CLIPPED_LINE_BYTES };
        rank_context(&mut rows.held, keeps_generated);
        let starts = |at: usize| rows.held[at].mark.detail.part != Part::Line;
        for (hunk, priority) in sought::matches(&rows.held, &options.focus, 0.4, starts, |_| None) {
            for row in &mut rows.held[hunk] {
                let is_context = row.mark.counts == [false; 2] && row.mark.detail.part == Part::Line;
                row.mark.priority.raise(if is_context && priority.0 != Rank::Sought {
                    Priority(Rank::Filler, 1)
                } else {
                    priority
                });
            }
        }
        rows.raise_headings(|row| {
            Some(row.mark.detail.part).filter(|&part| part != Part::Stray).map(|part| part as usize)
        });
        Selection::of(rows, limits)
            .best_page(budget, budget, |items| write::page(items, self.files, line_bytes, options))
    }
}

/// Lets context fill the page, after the changes to generated files or instead of them.
fn rank_context(rows: &mut [Row<Detail>], keeps_generated: bool) {
    for row in rows.iter_mut().filter(|row| row.mark.detail.part != Part::Stray) {
        row.mark.priority = match (row.mark.priority.0, row.mark.detail.is_generated) {
            (Rank::Spare, false) => Priority::nth(Rank::Filler, row.index + 2),
            (Rank::Filler, true) => Priority(if keeps_generated { Rank::Filler } else { Rank::Spare }, 0),
            _ => continue,
        };
    }
}
