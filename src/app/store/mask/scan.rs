//! Steps through text a byte at a time.

use std::ops::Range;

pub type Span = Range<usize>;

/// The length of the run of bytes at the start of `text` that pass `test`.
pub fn run(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// The same for the end of `text`, up to `max_bytes`.
pub fn run_back(text: &[u8], max_bytes: usize, test: impl Fn(u8) -> bool) -> usize {
    text.iter().rev().take(max_bytes).take_while(|&&byte| test(byte)).count()
}

/// Whether `byte` can be part of a name or of a token.
pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}
