//! Follows the header and the hunks of one file in a diff.

use bstr::ByteSlice;

use crate::engine::content::line::{is_history, starts_with_any};
use crate::engine::content::rows::{Priority, Rank};
use crate::engine::signal::wording;

/// Lines of a file's header that say more than its name does.
pub(super) const NOTES: [&str; 10] = [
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

pub(super) fn is_commit_header(line: &[u8]) -> bool {
    is_history(line)
        || starts_with_any(line, &["Author", "Date:", "Merge:", "Commit", "From ", "From:", "Subject:"])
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

/// Where the reading of one file stands.
#[derive(Default)]
pub(super) struct File {
    /// Lines that the hunk still has on each side, which tell a removed `-- x` from a header.
    pub left: [u64; 2],
    /// Columns of `+` and `-`: two in the diff of a merge, none outside a file.
    sign_columns: usize,
    /// A `diff` line has named the file, so `---` and `+++` add nothing.
    is_named: bool,
    awaits_subject: bool,
    pub is_generated: bool,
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
    pub(super) fn hunk_line(&mut self, line: &[u8]) -> Option<(Priority, [bool; 2])> {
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

    pub(super) fn header_line(&mut self, line: &[u8]) -> Option<Priority> {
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
