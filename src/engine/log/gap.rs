//! What a run of omitted lines held, so that its marker can say so.

use std::fmt::{self, Display};

use super::pool::{Role, Row};
use crate::engine::signal::Kind;

/// Counts of lines that are not blank.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Contents {
    pub lines: u32,
    pub errors: u32,
    pub warnings: u32,
    pub passes: u32,
    pub progress: u32,
}

impl Contents {
    #[inline]
    pub(super) fn of(row: &Row) -> Self {
        let lines = match row.role {
            Role::GroupTitle | Role::GroupPlaces => 0,
            Role::GroupMessage => 1,
            _ if row.kind == Kind::Blank => 0,
            _ => row.more_lines.saturating_add(1),
        };
        let when = |holds: bool| if holds && row.role != Role::Dropped { lines } else { 0 };
        Self {
            lines,
            errors: when(row.kind == Kind::Error),
            warnings: when(row.kind == Kind::Warning),
            passes: when(row.kind == Kind::Pass),
            progress: when(row.kind == Kind::Progress),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, other: Self) {
        self.lines = self.lines.saturating_add(other.lines);
        self.errors = self.errors.saturating_add(other.errors);
        self.warnings = self.warnings.saturating_add(other.warnings);
        self.passes = self.passes.saturating_add(other.passes);
        self.progress = self.progress.saturating_add(other.progress);
    }
}

/// Omitted lines between two printed ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub first: u64,
    pub last: u64,
    pub contents: Contents,
    pub library_frames: u32,
    /// Lines with the very text of a printed one.
    pub repeats: u32,
    pub repeated_errors: u32,
    pub repeated_warnings: u32,
    pub of_repeated_reports: u32,
}

impl Gap {
    fn is_mostly(&self, lines: u32) -> bool {
        lines >= 3 && u64::from(lines) * 4 >= u64::from(self.contents.lines) * 3
    }
}

/// What follows the range in a marker. Alarms that the reader has not seen come before all else.
impl Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let warnings = self.contents.warnings - self.repeated_warnings;
        match self.contents.errors - self.repeated_errors {
            1 => write!(out, ": 1 more error line"),
            errors @ 2.. => write!(out, ": {errors} more error lines"),
            0 if warnings > 0 => {
                write!(out, ": {warnings} more warning{}", if warnings == 1 { "" } else { "s" })
            }
            0 if self.is_mostly(self.contents.passes) => {
                write!(out, ": {} lines of passing tests", self.contents.passes)
            }
            0 if self.is_mostly(self.contents.progress) => write!(out, ": progress"),
            0 if self.library_frames >= 2 && self.library_frames * 5 >= self.contents.lines * 2 => {
                write!(out, ": library frames")
            }
            0 if self.repeats == self.contents.lines && self.repeats > 1 => {
                write!(out, ": {} repeated lines", self.repeats)
            }
            0 => Ok(()),
        }
    }
}
