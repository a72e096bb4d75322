//! Cuts the start of a line into the fields that a prefix may be made of.

use bstr::ByteSlice;

use super::MAX_BYTES;
use crate::engine::signal::layout::{self, leading_digits};
use crate::engine::signal::{Kind, classify, is_level};
use crate::engine::text::lanes;

const MAX_BRACKETED_BYTES: usize = 80;

/// A word, or what stands in brackets.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub text: &'a [u8],
    /// Where it ends in its line.
    pub end: usize,
}

pub(super) struct Fields<'a> {
    line: &'a [u8],
    at: usize,
}

pub(super) fn spaces(text: &[u8]) -> usize {
    text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

impl<'a> Fields<'a> {
    pub(super) fn of(line: &'a [u8]) -> Self {
        Self { line: &line[..line.len().min(MAX_BYTES + 1)], at: 0 }
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Field<'a>> {
        let start = self.at + spaces(&self.line[self.at..]);
        let rest = &self.line[start..];
        let bracket = rest.strip_prefix(b"[").and_then(|_| rest.find_byte(b']'));
        let is_break = |lane| lanes::equal(lane, b' ') | lanes::equal(lane, b'\t') | lanes::equal(lane, b'|');
        let length = match (bracket, lanes::find(rest, 0, is_break)) {
            (Some(end @ ..MAX_BRACKETED_BYTES), _) => {
                end + 1 + usize::from(rest[end + 1..].starts_with(b":"))
            }
            (_, Some(end)) => end + usize::from(rest[end] == b'|'),
            (_, None) => rest.len(),
        };
        self.at = start + length;
        (length > 0 && self.at <= MAX_BYTES).then(|| Field { text: &rest[..length], end: self.at })
    }
}

impl Field<'_> {
    /// The delimiter that it ends in, or 0.
    #[inline]
    pub(super) fn ending(self) -> u8 {
        match self.text {
            [.., last @ (b':' | b']' | b'|' | b'>' | b')')] => *last,
            [.., b'=', b'='] => b'=',
            [.., 0xe2, 0x94, _] => b'|',
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn is_numeric(self) -> bool {
        self.text.iter().any(u8::is_ascii_digit)
    }

    /// Whether it says something about the run, and so belongs to no prefix.
    pub(super) fn is_message(self) -> bool {
        let line = [self.text, b" x"].concat();
        let is_fraction = self.text.contains(&b'/') && !self.text.iter().any(u8::is_ascii_alphabetic);
        if clock_seconds(self.text).is_some() || self.text.iter().filter(|&&byte| byte == b'/').count() == 2 {
            return self.text.contains(&b'"') || self.text.starts_with(b"/");
        }
        is_fraction
            || self.text.iter().any(|byte| b"\"%".contains(byte))
            || is_level(self.text)
            || layout::location(&line).is_some()
            || classify(&line).kind != Kind::Plain
    }

    /// The whole seconds of a decimal or a Unix time.
    pub(super) fn elapsed_seconds(self) -> Option<u64> {
        let number = self.text.trim_with(|letter| "[]:s+ ".contains(letter));
        let (whole, rest) = number.split_at(leading_digits(number));
        let is_decimal = rest.len() > 1 && rest[0] == b'.' && leading_digits(&rest[1..]) + 1 == rest.len();
        whole.to_str().ok()?.parse().ok().filter(|_| is_decimal || (whole.len() == 10 && rest.is_empty()))
    }
}

/// The first time of day in `text`, in seconds since midnight.
pub(super) fn clock_seconds(text: &[u8]) -> Option<u64> {
    let read = |clock: &[u8]| {
        let pair = |at: usize| {
            let digits = &clock[at..at + 2];
            (leading_digits(digits) == 2).then(|| u64::from((digits[0] - b'0') * 10 + (digits[1] - b'0')))
        };
        (clock[2] == b':' && clock[5] == b':').then(|| Some(pair(0)? * 3600 + pair(3)? * 60 + pair(6)?))?
    };
    text.windows(8).find_map(read)
}
