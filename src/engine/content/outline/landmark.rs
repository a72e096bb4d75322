//! The lines that lead a reader through source and prose, told by their form in any language.

use bstr::ByteSlice;

use crate::engine::content::line::{first_word, is_any};
use crate::engine::signal::wording;

/// Whether `text` declares something on its own, with or without a body.
#[inline]
pub(super) fn is_declaration(text: &[u8]) -> bool {
    let word = first_word(text);
    match text {
        [b'[', b'a'..=b'z' | b'A'..=b'Z', .., b']'] => !text.contains(&b','),
        [b'(', b'd', b'e', b'f', ..] => true,
        _ => {
            wording::declares(word)
                && matches!(text[word.len()..], [b' ' | b'<' | b'!', next, ..] if next != b'=')
        }
    }
}

/// Whether `text`, which has lines indented under it, names them: a function, a target or a test.
pub(super) fn names_block(text: &[u8], indent: usize) -> bool {
    const MAX_METHOD_INDENT: usize = 4;
    let word = first_word(text);
    let is_method = || {
        indent <= MAX_METHOD_INDENT
            && text.ends_with(b"{")
            && text.contains(&b'(')
            && !text.contains_str(" = ")
    };
    (indent == 0 && !text.ends_with(b"= [")) || is_any(word, wording::TEST_BLOCKS) || is_method()
}

/// Whether `line` opens the element in which an XML report has a failure.
#[inline]
pub(super) fn is_failure_element(line: &[u8]) -> bool {
    let name = line.trim_ascii_start().strip_prefix(b"<").map(first_word);
    matches!(name, Some(b"failure" | b"error"))
}

/// Whether `text` is a bracket or a comment, whose indentation says nothing about the lines after it.
#[inline]
pub(super) fn is_aside(text: &[u8]) -> bool {
    matches!(text, [] | [b'{' | b'}' | b')' | b']' | b'/' | b'*' | b'#' | b';', ..] | [b'<', b'/' | b'!', ..])
}

/// Whether `text` steers or closes a block, or is a comment, and so names nothing.
pub(super) fn is_nameless(text: &[u8]) -> bool {
    is_aside(text) || wording::steers(first_word(text))
}

/// Whether `text` is a comment or an attribute, which belongs to the declaration below it.
pub(super) fn introduces(text: &[u8]) -> bool {
    matches!(text, [b'/' | b'*' | b'#' | b'@', ..])
}

/// Whether `line` stands between records or documents, or opens a section of settings.
#[inline]
pub(super) fn is_separator(line: &[u8]) -> bool {
    matches!(
        line,
        [b'-', b'-'] | [b'-', b'-', b'-', ..] | [b'-', b'[', ..] | [b'*', b'*', b'*', ..] | [b'[', b'[' | b'A'..=b'Z' | b'a'..=b'z', .., b']']
    )
}

/// The column in `text` of the sign that makes it an item of a list, or a change in a plan.
#[inline]
pub(super) fn item_column(text: &[u8]) -> Option<usize> {
    match text {
        [b'-' | b'+' | b'~', b' ', ..] => Some(0),
        [b'-' | b'+', b'/', b'-' | b'+', b' ', ..] => Some(2),
        _ => None,
    }
}

/// The level of a heading that takes one line: Markdown, POD, a manual's section or a commit.
#[inline]
pub(super) fn heading_level(line: &[u8]) -> Option<usize> {
    const MAX_SECTION_BYTES: usize = 40;
    match line {
        [b'#', ..] => {
            let level = line.iter().take_while(|&&byte| byte == b'#').count();
            (line.get(level) == Some(&b' ')).then_some(level)
        }
        [b'=', b'h', b'e', b'a', b'd', level @ b'1'..=b'4', ..] => Some(usize::from(level - b'0')),
        [b'.', b'S', b'H' | b'S', b' ', ..] => Some(1),
        [b'A'..=b'Z', b'A'..=b'Z', _, ..] if line.len() <= MAX_SECTION_BYTES => {
            line.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b' ')).then_some(2)
        }
        _ => None,
    }
}

/// The level that `line` gives to the line above it, if it is an underline.
#[inline]
pub(super) fn underline_level(line: &[u8]) -> Option<usize> {
    let first = *line.first().filter(|_| line.len() >= 3)?;
    let level = match first {
        b'=' | b'*' => 1,
        b'-' => 2,
        b'~' | b'^' | b'+' => 3,
        _ => return None,
    };
    line.iter().all(|&byte| byte == first).then_some(level)
}
