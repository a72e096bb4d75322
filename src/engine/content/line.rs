//! What every kind of content needs to know about a line: its text without colour, and its gutter.

use bstr::ByteSlice;

use crate::engine::signal::layout::leading_digits;
pub(crate) use crate::engine::terminal::escape::ESCAPE;
use crate::engine::terminal::escape::{self, Token};

/// Appends `line` to `out` without its escape sequences. A closing CR stays.
pub(crate) fn strip_colour(line: &[u8], out: &mut Vec<u8>) {
    for token in escape::tokens(line) {
        if let Token::Text(text) = token {
            out.extend_from_slice(text);
        }
    }
    if line.ends_with(b"\r") {
        out.push(b'\r');
    }
}

/// `line` without the number that `cat -n`, `nl` or an agent's file viewer puts before it.
pub(crate) fn after_gutter(line: &[u8]) -> Option<&[u8]> {
    let number = line.trim_ascii_start();
    let digits = leading_digits(number);
    let rest = &number[digits..];
    let is_padded = number.len() < line.len() || digits > 5;
    match rest {
        _ if digits == 0 => None,
        [] | [b'\r' | b':' | b'|'] => Some(&[]),
        [b'\t', text @ ..] if is_padded || !text.trim_ascii_start().contains(&b'\t') => Some(text),
        [b':' | b'|', b' ', text @ ..] => Some(text),
        _ => rest.strip_prefix("→".as_bytes()),
    }
}

#[inline]
pub(crate) fn starts_with_any(line: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start.as_bytes()))
}

#[inline]
pub(crate) fn is_any(text: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| text == word.as_bytes())
}

/// The letters, digits and underscores that `text` starts with.
pub(crate) fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

/// Whether `path` ends in something like `.rs` or `.mp4`.
pub(crate) fn has_extension(path: &[u8]) -> bool {
    const MAX_EXTENSION_BYTES: usize = 10;
    let length = path.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let (stem, extension) = path.split_at(path.len() - length);
    stem.ends_with_str(".")
        && length <= MAX_EXTENSION_BYTES
        && extension.first().is_some_and(u8::is_ascii_alphabetic)
}

/// Whether `line` starts an entry of `git log`.
pub(crate) fn is_history(line: &[u8]) -> bool {
    let id = line.strip_prefix(b"commit ").unwrap_or_default();
    id.iter().take_while(|byte| byte.is_ascii_hexdigit()).count() >= 7
}

/// Whether `line` names the file that follows, as `head`, `tail` and shell loops do: `==> a.txt <==`.
#[inline]
pub(crate) fn is_file_banner(line: &[u8]) -> bool {
    if !matches!(line, [b'=', b'=', ..] | [b'-', b'-', b'-', ..]) {
        return false;
    }
    let is_closed = matches!(line.trim_ascii_end(), [.., b'=' | b'-']);
    let title = line.trim_with(|letter| "=-<>: \r".contains(letter));
    let name = title.rsplit_str(" ").next().unwrap_or_default();
    title.fields().count() <= if is_closed { 3 } else { 1 } && has_extension(name) && !name.contains(&b':')
}
