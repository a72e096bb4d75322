//! How a keyword is used where it stands: as a label, as a count, or as part of a name.

use super::keywords::{self, Keyword};
use super::layout::leading_digits;
use super::rules::Signal;

pub(super) fn skip(text: &[u8], is_skipped: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().take_while(|&&byte| is_skipped(byte)).count()..]
}

/// Whether `byte` may stand between a field's name and its value.
pub(super) fn is_assignment(byte: u8) -> bool {
    matches!(byte, b' ' | b':' | b'=' | b'"')
}

pub(super) fn number(digits: &[u8]) -> u64 {
    digits
        .iter()
        .fold(0, |number: u64, digit| number.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
}

/// A keyword and the text on either side of it.
pub(super) struct Word<'a> {
    pub before: &'a [u8],
    pub text: &'a [u8],
    pub after: &'a [u8],
}

impl<'a> Word<'a> {
    pub(super) fn of(line: &'a [u8], keyword: Keyword) -> Self {
        // Bounded, so that a line of nothing but keywords takes linear time.
        const SIDE_BYTES: usize = 64;
        Self {
            before: &line[keyword.start.saturating_sub(SIDE_BYTES)..keyword.start],
            text: &line[keyword.start..keyword.end],
            after: &line[keyword.end..line.len().min(keyword.end + SIDE_BYTES)],
        }
    }

    /// As in `GET /cart`.
    pub(super) fn is_request(&self) -> bool {
        self.is_shouted()
            && self.after.starts_with(b" ")
            && matches!(skip(self.after, is_assignment), [b'/', ..] | [b'h', b't', b't', b'p', ..])
    }

    /// As in `src/error.rs`, `-Werror`, `quick-error` and `on_error`.
    pub(super) fn is_part_of_name(&self) -> bool {
        matches!(
            self.before,
            [.., b'_' | b'/' | b'\\' | b'$' | b'a'..=b'z' | b'A'..=b'Z']
                | [.., b':', b':'] | [.., b'`' | b' ', b'#', b'[']
                | [.., b'a'..=b'z' | b'0'..=b'9' | b'-' | b' ', b'-']
                | [.., b'a'..=b'z' | b')', b'.']
        ) || matches!(
            self.after,
            [b'_' | b'/' | b'\\' | b'A'..=b'Z' | b'0'..=b'9' | b'@', ..]
                | [b':', b':', ..]
                | [b'.' | b'-', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..]
        )
    }

    /// As in `KeyError`.
    pub(super) fn is_type_name(&self) -> bool {
        self.before.last().is_some_and(u8::is_ascii_alphabetic)
    }

    pub(super) fn is_shouted(&self) -> bool {
        !self.text.iter().any(u8::is_ascii_lowercase)
    }

    /// As in `error:`, `[error]`, `level=error`, `error C2065`, or a column of its own.
    pub(super) fn is_label(&self) -> bool {
        let is_value = [&b"level="[..], b"\":\"", b"\": \""].iter().any(|key| self.before.ends_with(key));
        let is_empty_field = [&b": null"[..], b": nil", b": <nil>", b": None", b": false"]
            .iter()
            .any(|value| self.after.starts_with(value));
        let has_code = matches!(self.after, [b' ', b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9', ..] | [b' ', b'a', b't', b' ', ..]);
        self.is_shouted()
            || (matches!(self.after, [b':' | b'[' | b']' | b'!', ..] | [b' ', b' ' | b':', ..])
                && !is_empty_field)
            || (is_value && matches!(self.after, [] | [b' ' | b'"', ..]))
            || (self.before.ends_with(b": ") && self.after.starts_with(b" "))
            || has_code
    }

    /// As in `the build failed`.
    pub(super) fn is_verb(&self) -> bool {
        self.text.ends_with(b"ed")
    }

    /// As in `no errors` and `without failures`.
    pub(super) fn is_negated(&self) -> bool {
        [&b"no "[..], b"No ", b"without "].iter().any(|word| self.before.ends_with(word))
    }

    /// As in `Passed    0.01 sec` and `passed (0.002 seconds)`.
    pub(super) fn precedes_duration(&self) -> bool {
        let rest = skip(self.after, |byte| matches!(byte, b' ' | b'('));
        self.text.ends_with(b"ed") && leading_digits(rest) > 0
    }

    /// The number in `3 failed`, `3 tests failed` or `Failures: 3`.
    pub(super) fn count(&self) -> Option<u64> {
        let is_countable = self.text.len() > 4 || self.text.eq_ignore_ascii_case(b"fail");
        let is_plural = matches!(self.text.last(), Some(b's' | b'd' | b'S' | b'D'));
        let value = skip(self.after, is_assignment);
        let digits = leading_digits(value);
        let is_field = matches!(self.after, [b':' | b'=' | b'"', ..]) && digits > 0;
        if is_field
            && matches!(
                value[digits..],
                [] | [b',' | b';' | b'.' | b')' | b']' | b'}']
                    | [b',' | b';' | b'.' | b' ', b' ', ..]
                    | [b',', b'"', ..]
                    | [b' ', b'a'..=b'z', ..]
            )
        {
            let count = number(&value[..digits]);
            return (is_plural || count == 0).then_some(count);
        }
        if digits > 0
            && digits == value.len()
            && ["# ", "ℹ "].iter().any(|mark| self.before == mark.as_bytes())
        {
            return Some(number(value));
        }
        let nouns = [&b" tests "[..], b" test ", b" previous ", b" "];
        let before = nouns.iter().find_map(|noun| self.before.strip_suffix(*noun))?;
        let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (rest, digits) = before.split_at(before.len() - digits);
        let stands_alone = matches!(rest.last(), None | Some(b' ' | b'(' | b'\t'));
        // A thread's number before a log level is no count.
        (is_countable
            && stands_alone
            && !digits.is_empty()
            && (!self.is_shouted() || rest.ends_with(b"("))
            && !self.after.starts_with(b": "))
        .then(|| number(digits))
    }
}

/// Calls `each` with the position of every word of trouble in `text`, and whether it names an error.
pub(crate) fn for_each_alarm(text: &[u8], mut each: impl FnMut(usize, bool)) {
    keywords::for_each(text, |keyword| {
        let word = Word::of(text, keyword);
        let is_error = matches!(keyword.signal, Signal::Error | Signal::Fatal);
        if (is_error || matches!(keyword.signal, Signal::Doubt | Signal::Warning))
            && (!word.is_part_of_name() || (word.is_type_name() && word.after.starts_with(b": ")))
        {
            each(keyword.start, is_error && word.count() != Some(0));
        }
    });
}
