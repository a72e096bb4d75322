//! Limits on output, in lines and tokens.

use crate::engine::Options;
use crate::engine::text::tokens::{MAX_TOKEN_BYTES, estimate_tokens};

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
