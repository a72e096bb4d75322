//! Output under construction: input text, the markers between it, and the limits on both.

use std::fmt::{self, Display};
use std::io::Write;

use super::text::clip::{self, Origin};
use super::text::tokens::{MAX_TOKEN_BYTES, estimate_tokens};
use super::{Options, Patterns};

const MARKER_START: &str = "[… ";
pub(crate) const LAST_MARKER_START: &str = "[headroom";

/// Whether `line` is one of the filter's markers, as opposed to text of the input.
pub fn is_marker(line: &[u8]) -> bool {
    (line.starts_with(MARKER_START.as_bytes()) || line.starts_with(LAST_MARKER_START.as_bytes()))
        && line.trim_ascii_end().ends_with(b"]")
}

/// A part of the original that was left out. Both ends count from 1 and are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Omission {
    Lines { first: u64, last: u64 },
    Bytes { first: u64, last: u64 },
}

/// Written as `headroom show` takes it.
impl Display for Omission {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Lines { first, last } if first == last => write!(out, "{first}"),
            Self::Lines { first, last } => write!(out, "{first}-{last}"),
            Self::Bytes { first, last } => write!(out, "--bytes {first}-{last}"),
        }
    }
}

/// An amount of output, as room or as use. `usize::MAX` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Budget {
    pub lines: usize,
    pub tokens: usize,
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self { lines: usize::MAX, tokens: usize::MAX };

    /// The user's hard limits.
    pub(crate) fn limits(options: &Options) -> Self {
        Self {
            lines: options.max_lines.unwrap_or(usize::MAX),
            tokens: options.max_tokens.unwrap_or(usize::MAX),
        }
    }

    /// What printing `text` uses.
    pub(crate) fn used_by(text: &[u8]) -> Self {
        Self { lines: count_lines(text), tokens: estimate_tokens(text) }
    }

    /// Adds the default ceiling, unless the user's own limit replaces it.
    pub(crate) fn or_ceiling(self, default_tokens: usize) -> Self {
        const TOKENS_PER_LINE_ASKED_FOR: usize = 20;
        let tokens = match self {
            Self { tokens: usize::MAX, lines: usize::MAX } => default_tokens,
            Self { tokens: usize::MAX, lines } => {
                default_tokens.max(lines.saturating_mul(TOKENS_PER_LINE_ASKED_FOR))
            }
            Self { tokens, .. } => tokens,
        };
        Self { tokens, ..self }
    }

    pub(crate) fn holds(self, text: &[u8]) -> bool {
        (self.lines == usize::MAX || count_lines(text) <= self.lines)
            && (self.tokens == usize::MAX
                || (text.len() / MAX_TOKEN_BYTES <= self.tokens && estimate_tokens(text) <= self.tokens))
    }

    pub(crate) fn minus(self, used: Self) -> Self {
        self.combine(used, usize::saturating_sub)
    }

    pub(crate) fn divided_by(self, parts: usize) -> Self {
        self.combine(Self { lines: parts, tokens: parts }, |room, parts| room / parts)
    }

    fn combine(self, other: Self, operation: fn(usize, usize) -> usize) -> Self {
        let limited = |room, other| if room == usize::MAX { room } else { operation(room, other) };
        Self { lines: limited(self.lines, other.lines), tokens: limited(self.tokens, other.tokens) }
    }
}

/// Lines as `sed -n` counts them.
pub(crate) fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count() + usize::from(text.last().is_some_and(|&last| last != b'\n'))
}

/// Whole lines of output, and whether anything was left out of them.
#[derive(Clone, Default)]
pub(crate) struct Page {
    pub text: Vec<u8>,
    /// The first thing left out: the last marker's example of what to read back.
    pub omission: Option<Omission>,
    /// What saved the most, as the statistics name it.
    pub strategy: &'static str,
}

impl Page {
    pub(crate) fn line(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.text.push(b'\n');
    }

    /// Adds a line, shortened if it is much longer than `target_bytes`.
    pub(crate) fn clipped_line(&mut self, text: &[u8], target_bytes: usize, origin: Origin, keep: &Patterns) {
        let omission = clip::clip(text, target_bytes, origin, keep, &mut self.text);
        self.omission = self.omission.or(omission);
        self.text.push(b'\n');
    }

    /// Marks an omission by its range alone: `[… 3-9]`.
    pub(crate) fn gap(&mut self, omission: Omission) {
        self.omits(omission);
        self.marker(omission);
    }

    /// Marks an omission and says what it held: `[… 3-9: 7 passing tests]`.
    pub(crate) fn described_gap(&mut self, omission: Omission, description: impl Display) {
        self.omits(omission);
        self.marker(format_args!("{omission}: {description}"));
    }

    /// Marks lines `first` to `last` as `times` copies of the line just printed.
    pub(crate) fn repeat_gap(&mut self, first: u64, last: u64, times: u64) {
        match times {
            1 => self.described_gap(Omission::Lines { first, last }, "the line above again"),
            _ => self.described_gap(
                Omission::Lines { first, last },
                format_args!("the line above, {times} more times"),
            ),
        }
    }

    /// Adds a line of our own. If it stands for something left out, also call `omits`.
    pub(crate) fn marker(&mut self, words: impl Display) {
        let _ = writeln!(self.text, "{MARKER_START}{words}]");
    }

    pub(crate) fn omits(&mut self, omission: Omission) {
        self.omission.get_or_insert(omission);
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.text.extend_from_slice(&other.text);
        self.omission = self.omission.or(other.omission);
    }
}
