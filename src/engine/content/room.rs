//! How much a page of content may use. Its size approaches the ceiling, and does not fall off it.

use std::collections::HashSet;

use super::rows::Rows;
use crate::engine::Options;
use crate::engine::page::Budget;

#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// For a page that leaves something out.
    pub budget: Budget,
    /// For a page that has everything. A cut just past the ceiling would save too little for its risk.
    pub whole: Budget,
    /// The user set the limit, so it is there to be filled.
    is_asked_for: bool,
}

impl Room {
    pub(crate) fn new(limits: Budget, options: &Options) -> Self {
        Self::with_ceiling(options.content_tokens, limits, options)
    }

    pub(super) fn with_ceiling(tokens: usize, limits: Budget, options: &Options) -> Self {
        Self {
            budget: limits.or_ceiling(tokens),
            whole: limits.or_ceiling(tokens.saturating_add(tokens / 2)),
            is_asked_for: options.has_limit(),
        }
    }

    /// The room for a part of the page.
    pub(super) fn part(self, budget: Budget) -> Self {
        Self { budget, whole: budget, ..self }
    }

    /// Up to where ordinary rows fill the page. Rows that only repeat get less, the more of them there are.
    pub(super) fn for_filler<T>(self, rows: &Rows<T>) -> Budget {
        const BYTES_PER_TOKEN: u64 = 3;
        const LEAST_PART: usize = 6;
        if self.is_asked_for || say_new_things(rows) {
            return self.budget;
        }
        let all_tokens = (rows.span.end.byte - rows.span.start.byte) / BYTES_PER_TOKEN;
        let most = self.budget.tokens;
        let tokens = (most as f64 * (1.5 * most as f64 / all_tokens as f64).powi(2)) as usize;
        Budget { tokens: tokens.clamp(most / LEAST_PART, most), ..self.budget }
    }
}

/// Whether rows go on bringing words that no earlier row had. Numbers and ids are no words.
pub(super) fn say_new_things<T>(rows: &Rows<T>) -> bool {
    const JUDGED_ROWS: usize = 200;
    const JUDGED_BYTES: usize = 2_000;
    let judged = &rows.held[..rows.held.len().min(JUDGED_ROWS)];
    let mut seen = HashSet::new();
    let is_word =
        |word: &&[u8]| !word.iter().any(u8::is_ascii_digit) && !word.iter().all(u8::is_ascii_hexdigit);
    let mut novel_rows = 0;
    for (at, row) in judged.iter().enumerate() {
        let known = seen.len();
        let text = &row.text[..row.text.len().min(JUDGED_BYTES)];
        seen.extend(text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).filter(is_word));
        novel_rows += usize::from(at >= judged.len() / 2 && seen.len() > known);
    }
    novel_rows * 8 >= judged.len()
}
