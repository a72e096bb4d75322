//! Unified diffs that are past the budget.
//!
//! Context goes first, then the changes to generated files, and other changed lines last. The name of a
//! file outlasts all its lines. Room that is left goes back to the context of the first hunks.

use bstr::ByteSlice;

use super::by_line::{Shape, Verdict, write_row};
use super::line::{is_history, starts_with_any};
use super::room::Room;
use super::rows::{Mark, Priority, Rank, Row, Rows};
use super::sample::Sample;
use super::select::{Item, Selection, Several};
use super::sought;
use crate::engine::Options;
use crate::engine::page::{Budget, Page};
use crate::engine::signal::wording;

/// Lines of a file's header that say more than its name does.
const NOTES: [&str; 10] = [
    "new file",
    "deleted file",
    "old mode",
    "new mode",
    "rename ",
    "copy ",
    "similarity ",
    "Binary files",
    "Only in ",
    "GIT binary",
];

fn is_commit_header(line: &[u8]) -> bool {
    is_history(line)
        || starts_with_any(line, &["Author", "Date:", "Merge:", "Commit", "From ", "From:", "Subject:"])
}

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

/// Whether the file that `header` ends with is written by a tool.
fn is_generated(header: &[u8]) -> bool {
    let path = header.split_str("\t").next().unwrap_or(header);
    wording::GENERATED_ENDINGS.iter().any(|ending| path.ends_with_str(ending))
        || wording::GENERATED_PARTS.iter().any(|part| path.contains_str(part))
}

/// The lengths of the old and the new side in `@@ -3,7 +3,8 @@`.
fn hunk_lengths(line: &[u8]) -> [u64; 2] {
    let mut ranges = line.fields().skip(1).map(|range| match range.split_once_str(",") {
        Some((_, length)) => length.to_str().ok().and_then(|length| length.parse().ok()).unwrap_or(0),
        None => 1,
    });
    [(); 2].map(|()| ranges.next().unwrap_or(0))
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

/// Where the reading of one file stands.
#[derive(Default)]
struct File {
    /// Lines that the hunk still has on each side, which tell a removed `-- x` from a header.
    left: [u64; 2],
    /// Columns of `+` and `-`: two in the diff of a merge, none outside a file.
    sign_columns: usize,
    /// A `diff` line has named the file, so `---` and `+++` add nothing.
    is_named: bool,
    awaits_subject: bool,
    is_generated: bool,
    changed_in_file: u64,
}

impl File {
    /// Files take turns, so that a large one cannot use up the page.
    fn change_priority(&self) -> Priority {
        const LINES_PER_TURN: u64 = 16;
        Priority::nth(
            if self.is_generated { Rank::Filler } else { Rank::Main },
            self.changed_in_file / LINES_PER_TURN,
        )
    }

    #[inline]
    fn hunk_line(&mut self, line: &[u8]) -> Option<(Priority, [bool; 2])> {
        let signs = &line[..line.len().min(self.sign_columns)];
        if !signs.iter().all(|sign| matches!(sign, b' ' | b'+' | b'-')) {
            return None;
        }
        let [added, removed] = [b'+', b'-'].map(|sign| signs.contains(&sign));
        self.left = [
            self.left[0].saturating_sub(u64::from(!added)),
            self.left[1].saturating_sub(u64::from(!removed)),
        ];
        let priority = if added || removed { self.change_priority() } else { Priority(Rank::Spare, 0) };
        self.changed_in_file += u64::from(added || removed);
        Some((priority, [added, removed]))
    }

    fn header_line(&mut self, line: &[u8]) -> Option<Priority> {
        let (heading, spare) = (Priority(Rank::Heading, 0), Priority(Rank::Spare, 0));
        Some(match line {
            [b'@', b'@', ..] => {
                self.sign_columns = line.iter().take_while(|&&byte| byte == b'@').count() - 1;
                self.left = if self.sign_columns == 1 { hunk_lengths(line) } else { [u64::MAX; 2] };
                self.is_named = false;
                self.change_priority()
            }
            [b'\\', ..] => self.change_priority(),
            _ if starts_with_any(line, &["diff ", "Index: "]) => {
                *self = Self { is_named: true, is_generated: is_generated(line), ..Self::default() };
                heading
            }
            _ if starts_with_any(line, &["--- ", "+++ "]) && !self.is_named => {
                *self = Self { is_generated: is_generated(line), ..Self::default() };
                heading
            }
            _ if starts_with_any(line, &["--- ", "+++ ", "index ", "====="]) => spare,
            _ if is_history(line) || line.starts_with(b"Only in ") => {
                *self = Self { awaits_subject: is_history(line), ..Self::default() };
                heading
            }
            [b' ', b' ', b' ', b' ', _, ..] if std::mem::take(&mut self.awaits_subject) => heading,
            _ if starts_with_any(line, &NOTES) || is_commit_header(line) => Priority(Rank::Main, 0),

            // A commit's message, or a hunk that is longer than its header says.
            [b' ' | b'+' | b'-', ..] => self.change_priority(),
            _ => return None,
        })
    }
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
            Selection::of(rows, limits).all(rank, budget, |items| self.write(items, usize::MAX, options))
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
        Selection::of(rows, limits).best_page(budget, budget, |items| self.write(items, line_bytes, options))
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

impl Diff {
    fn write(&self, items: &[Item<Detail>], line_bytes: usize, options: &Options) -> Page {
        let mut page = Page::default();
        let mut above = Detail::default();
        for (at, item) in items.iter().enumerate() {
            let gap = match item {
                Item::Row(row) => {
                    write_row(&mut page, row, line_bytes, options);
                    above = Some(row.mark.detail)
                        .filter(|own| own.part != Part::Stray)
                        .unwrap_or(Detail { part: Part::Stray, ..above });
                    continue;
                }
                Item::Gap(gap) => gap,
            };
            let below = items[at..].iter().find_map(|item| match item {
                Item::Row(row) if row.mark.detail.part != Part::Stray => Some(row.mark.detail),
                _ => None,
            });
            let unnamed = below.map_or(self.files, |below| below.files - u64::from(below.part == Part::File))
                - above.files;
            let [added, removed] = gap.counts;
            let changes = format!("+{added} -{removed} lines");
            let marker = match () {
                () if unnamed > 0 => {
                    gap.marker().saying(format_args!("{changes}, {}", Several(unnamed, "more file")))
                }
                () if gap.counts == [0; 2] => gap.marker().worth(0.0),
                () if above.is_generated => {
                    gap.marker().saying(format_args!("generated, {changes}")).worth(0.0)
                }
                () => gap.marker().saying(changes),
            };
            // A file none of whose lines show becomes one line of statistics.
            if above.part == Part::File && unnamed == 0 { page.mark_after(marker) } else { page.mark(marker) }
        }
        page
    }
}
