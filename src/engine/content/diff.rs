//! Unified diffs that are past the budget.
//!
//! Context goes first, then the changes to generated files, and other changed lines last. The name of a
//! file outlasts all its lines.

use bstr::ByteSlice;

use super::by_line::{Shape, Verdict, write_row};
use super::line::{is_history, starts_with_any};
use super::rows::{Mark, Priority, Rank, Rows};
use super::sample::Sample;
use super::select::{Gap, Item, Selection};
use crate::engine::Options;
use crate::engine::page::{Budget, Marker, Page};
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

pub(crate) fn looks_like(sample: &Sample) -> bool {
    let belongs = |line: &[u8]| {
        matches!(line[0], b' ' | b'+' | b'-' | b'@' | b'\\')
            || starts_with_any(line, &["diff ", "index ", "Index: ", "====="])
            || starts_with_any(line, &NOTES)
            || is_commit_header(line)
    };
    let first = sample.iter().next().unwrap_or_default();
    let opens = starts_with_any(first, &["diff ", "--- ", "Index: ", "Only in ", "@@ -"]);
    let is_change = |line: &[u8]| starts_with_any(line, &["@@ -", "@@@ -", "+++ ", "diff --git "]);
    (opens || is_commit_header(first))
        && sample.iter().any(is_change)
        && sample.mostly(if opens { 85 } else { 60 }, belongs)
}

/// A diff gets a third more than other content, since every changed line counts.
pub(super) fn ceiling_tokens(options: &Options) -> usize {
    options.content_tokens.saturating_add(options.content_tokens / 3)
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

#[derive(Default)]
pub(super) struct Diff {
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

impl Diff {
    /// Files take turns, so that a large one cannot use up the page.
    fn change_priority(&self) -> Priority {
        const LINES_PER_TURN: u64 = 16;
        Priority::nth(
            if self.is_generated { Rank::Filler } else { Rank::Main },
            self.changed_in_file / LINES_PER_TURN,
        )
    }

    #[inline]
    fn hunk_line(&mut self, line: &[u8]) -> Option<Mark<bool>> {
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
        Some(Mark::new(priority, [added, removed], self.is_generated))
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
    /// Whether the row is in a generated file.
    type Detail = bool;
    const STRATEGY: &'static str = "diff";
    const KEEPS_RETURNS: bool = true;

    #[inline]
    fn read(&mut self, line: &[u8], _: &mut Rows<bool>) -> Verdict<bool> {
        if self.left != [0; 2]
            && let Some(mark) = self.hunk_line(line)
        {
            return Verdict::Row(mark);
        }
        if line.is_empty() {
            return Verdict::Layout;
        }
        if !line.starts_with(b"\\") {
            self.left = [0; 2];
        }
        self.header_line(line).map_or(Verdict::Stray, |priority| {
            Verdict::Row(Mark::new(priority, [false; 2], self.is_generated))
        })
    }

    fn tail(_: u64) -> Option<Priority> {
        None
    }

    fn page(&mut self, rows: &mut Rows<bool>, limits: Budget, options: &Options) -> Page {
        const CLIPPED_LINE_BYTES: usize = 500;
        let budget = limits.or_ceiling(ceiling_tokens(options));
        let selection = Selection::of(rows);
        [Rank::Spare, Rank::Filler, Rank::Main]
            .into_iter()
            .find_map(|rank| selection.all(rank, budget, |items| write(items, usize::MAX, options)))
            .unwrap_or_else(|| {
                selection
                    .best_page(budget, Budget::default(), |items| write(items, CLIPPED_LINE_BYTES, options))
            })
    }
}

fn write(items: &[Item<bool>], line_bytes: usize, options: &Options) -> Page {
    let mut page = Page::default();
    let (mut in_generated, mut follows_name) = (false, false);
    for item in items {
        match item {
            Item::Row(row) => {
                write_row(&mut page, row, line_bytes, options);
                (in_generated, follows_name) = (row.mark.detail, row.mark.priority.0 == Rank::Heading);
            }
            Item::Gap(Gap { omission, counts: [0, 0], .. }) => page.mark(Marker::gap(*omission)),
            Item::Gap(Gap { omission, counts: [added, removed], .. }) => {
                // A file none of whose lines show becomes one line of statistics.
                if follows_name {
                    page.text.pop();
                    page.text.push(b' ');
                }
                let kind = if in_generated { "generated, " } else { "" };
                page.mark(Marker::gap(*omission).saying(format_args!("{kind}+{added} -{removed} lines")));
            }
        }
    }
    page
}
