//! Output under construction: input text, the markers between it, and the limits on both.

mod budget;
pub(crate) mod clip;
mod marker;
pub(crate) mod overlong;

pub(crate) use self::budget::{Budget, count_lines};
pub use self::marker::is_marker;
pub(crate) use self::marker::{LAST_MARKER_START, Marker, Omission, Omitted, is_last_marker};
use super::Patterns;
use super::terminal::{Line, Styles};
use super::text::lines::Origin;

/// Whole lines of output, and whether anything was left out of them.
#[derive(Clone, Default)]
pub(crate) struct Page {
    pub text: Vec<u8>,
    pub omitted: Omitted,
    /// What saved the most, as the statistics name it.
    pub strategy: &'static str,
    pub styles: Styles,
    /// Only under `--explain`.
    pub reasons: Vec<Reason>,
}

/// Why a line of a log, with the copies that follow it, stays or goes.
#[derive(Clone)]
pub(crate) struct Reason {
    pub line: u64,
    pub copies: u64,
    pub stays: bool,
    pub kind: String,
    pub why: String,
}

impl Page {
    pub(crate) fn line(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.text.push(b'\n');
    }

    /// Adds a line with its colours.
    #[inline]
    pub(crate) fn styled_line(&mut self, line: Line) {
        self.styles.copy(self.text.len(), line.styles, 0..line.text.len());
        self.line(line.text);
    }

    /// Adds a line, shortened if it is much longer than `target_bytes`.
    pub(crate) fn clipped_line(&mut self, text: &[u8], target_bytes: usize, origin: Origin, keep: &Patterns) {
        self.omitted.add(clip::clip(text, target_bytes, origin, keep, &mut self.text));
        self.text.push(b'\n');
    }

    /// Adds a marker, and ends the line.
    pub(crate) fn mark(&mut self, marker: Marker) {
        marker.write(&mut self.text);
        self.text.push(b'\n');
        self.omitted.add(marker.omitted);
    }

    /// Adds a marker to the end of the last line.
    pub(crate) fn mark_after(&mut self, marker: Marker) {
        if let Some(newline) = self.text.last_mut() {
            *newline = b' ';
        }
        self.mark(marker);
    }

    /// Empties the page, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.styles.clear();
        self.reasons.clear();
        self.omitted = Omitted::default();
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.styles.copy(self.text.len(), &other.styles, 0..other.text.len());
        self.reasons.extend_from_slice(&other.reasons);
        self.text.extend_from_slice(&other.text);
        self.omitted.add(other.omitted);
    }
}
