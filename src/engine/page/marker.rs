//! The one notation for all that the filter says among the input's text.

use std::fmt::{self, Display};
use std::io::Write;

const START: &str = "[…";
pub(crate) const LAST_MARKER_START: &str = "[headroom";

/// Whether `line` is one of the filter's markers, as opposed to text of the input.
pub fn is_marker(line: &[u8]) -> bool {
    (line.starts_with(START.as_bytes()) && line.trim_ascii_end().ends_with(b"]")) || is_last_marker(line)
}

/// Whether `line` is the marker that ends an output.
pub(crate) fn is_last_marker(line: &[u8]) -> bool {
    line.starts_with(LAST_MARKER_START.as_bytes()) && line.trim_ascii_end().ends_with(b"]")
}

/// A part of the original that was left out. Both ends count from 1 and are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Omission {
    Lines { first: u64, last: u64 },
    Bytes { first: u64, last: u64 },
}

impl Omission {
    /// As `headroom show` takes it.
    pub(crate) fn argument(self) -> String {
        match self {
            Self::Lines { first, last } if first == last => first.to_string(),
            Self::Lines { first, last } => format!("{first}-{last}"),
            Self::Bytes { first, last } => format!("--bytes {first}-{last}"),
        }
    }

    /// The worth of a gap of which only the size is known: at most 0.2.
    fn worth(self) -> f32 {
        const BYTES_PER_LINE: u64 = 60;
        let lines = match self {
            Self::Lines { first, last } => last.saturating_sub(first) + 1,
            Self::Bytes { first, last } => last.saturating_sub(first) / BYTES_PER_LINE,
        };
        lines.min(200) as f32 / 1_000.0
    }
}

/// As a reader takes it: `line 3`, `lines 3-65` or `bytes 812-90417`.
impl Display for Omission {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Lines { first, last } if first == last => write!(out, "line {first}"),
            Self::Lines { first, last } => write!(out, "lines {first}-{last}"),
            Self::Bytes { first, last } => write!(out, "bytes {first}-{last}"),
        }
    }
}

/// Whether anything was left out, and the gap most worth reading. Of equals the first stays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Omitted(Option<(Omission, f32)>);

impl Omitted {
    pub(crate) fn add(&mut self, other: impl Into<Self>) {
        let other = other.into();
        if other.0.is_some_and(|(_, worth)| self.0.is_none_or(|(_, best)| worth > best)) {
            *self = other;
        }
    }

    pub(crate) fn best(self) -> Option<Omission> {
        self.0.map(|(omission, _)| omission)
    }
}

impl From<Omission> for Omitted {
    fn from(omission: Omission) -> Self {
        Self(Some((omission, omission.worth())))
    }
}

impl From<Option<Omission>> for Omitted {
    fn from(omission: Option<Omission>) -> Self {
        omission.map(Self::from).unwrap_or_default()
    }
}

/// Words of our own, in brackets.
#[derive(Clone, Default)]
pub(crate) struct Marker {
    words: Vec<u8>,
    pub(super) omitted: Omitted,
}

impl Marker {
    /// `[… lines 3-65]`
    pub(crate) fn gap(omission: Omission) -> Self {
        Self::note(omission).standing_for(omission)
    }

    /// `[… lines 3-65]`
    pub(crate) fn lines(first: u64, last: u64) -> Self {
        Self::gap(Omission::Lines { first, last })
    }

    /// `[… lines 3-9: the line above, 7 more times]`
    pub(crate) fn repeats(first: u64, last: u64, times: u64) -> Self {
        let gap = Self::lines(first, last).worth(0.0);
        match times {
            1 => gap.saying("the line above again"),
            _ => gap.saying(format_args!("the line above, {times} more times")),
        }
    }

    /// `[… 1498 more like this]`, after a line that stands for others.
    pub(crate) fn more_like_this(others: u64) -> Self {
        Self::note(format_args!("{others} more like this"))
    }

    /// `[…]`, for a gap that an earlier marker covers.
    pub(crate) fn ellipsis() -> Self {
        Self::default()
    }

    /// `[… words]`
    pub(crate) fn note(words: impl Display) -> Self {
        Self { words: words.to_string().into_bytes(), omitted: Omitted::default() }
    }

    /// Adds `: words`, such as what a gap held.
    pub(crate) fn saying(mut self, words: impl Display) -> Self {
        let _ = write!(self.words, ": {words}");
        self
    }

    /// Adds `: text` for text of the input, whose bytes must not pass through a lossy conversion.
    pub(crate) fn quoting(self, text: &[u8]) -> Self {
        let mut marker = self.saying("");
        marker.words.extend_from_slice(text);
        marker
    }

    /// Says what a note stands for, without printing the range.
    pub(crate) fn standing_for(self, omission: Omission) -> Self {
        Self { omitted: omission.into(), ..self }
    }

    /// Sets how many of the gap's lines the reader is expected to need: 0 for noise, 1 for an error.
    pub(crate) fn worth(self, worth: f32) -> Self {
        Self { omitted: Omitted(self.omitted.best().map(|omission| (omission, worth))), ..self }
    }

    /// Appends the marker alone, for text that is not on a page yet.
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let space = &b" "[..self.words.len().min(1)];
        out.extend([START.as_bytes(), space, &self.words, b"]"].into_iter().flatten());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::page::Page;

    #[test]
    fn the_gap_of_most_worth_is_suggested() {
        let mut page = Page::default();
        page.mark(Marker::lines(1, 900).saying("900 passing tests").worth(0.0));
        page.line(b"retry");
        page.mark_after(Marker::more_like_this(4));
        page.mark(Marker::lines(906, 906));
        page.mark(Marker::lines(910, 950));
        let text = "[… lines 1-900: 900 passing tests]\nretry [… 4 more like this]\n[… line 906]\n[… lines 910-950]\n";
        assert_eq!(page.text, text.as_bytes());
        assert_eq!(page.omitted.best(), Some(Omission::Lines { first: 910, last: 950 }));
    }
}
