//! Walks the text of a JSON value that has been checked and has no layout.

use wide::u8x16;

use crate::engine::text::lanes;

/// The first quote or backslash from `at` on, or the end of `text`.
#[inline(always)]
pub(super) fn string_stop(text: &[u8], mut at: usize) -> usize {
    while let Some(bytes) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let lane = u8x16::from(*bytes);
        let stops = (lanes::equal(lane, b'"') | lanes::equal(lane, b'\\')).to_bitmask();
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += bytes.len();
    }
    (at..text.len()).find(|&at| matches!(text[at], b'"' | b'\\')).unwrap_or(text.len())
}

/// The closing quote of the string whose contents start at `at`, or the end of `text`.
#[inline(always)]
pub(super) fn closing_quote(text: &[u8], mut at: usize) -> usize {
    loop {
        at = string_stop(text, at);
        if text.get(at) != Some(&b'\\') {
            return at;
        }
        at += 2;
    }
}

/// Calls `each` with the nearest key and the text of every scalar in `text`, both without quotes.
#[inline(always)]
pub(super) fn for_each_scalar(text: &[u8], mut each: impl FnMut(&[u8], &[u8])) {
    let (mut at, mut key): (usize, &[u8]) = (0, &[]);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => {
                let end = closing_quote(text, at + 1);
                let string = &text[at + 1..end];
                if text.get(end + 1) == Some(&b':') {
                    key = string
                } else {
                    each(key, string)
                }
                at = end + 2;
            }
            b'{' | b'}' | b'[' | b']' | b',' => at += 1,
            _ => {
                let length = text[at..].iter().take_while(|byte| !matches!(byte, b',' | b'}' | b']')).count();
                each(key, &text[at..at + length]);
                at += length + 1;
            }
        }
    }
}

/// Splits `"key":value` after its colon. Any other value has an empty key.
pub(super) fn split_key(text: &[u8]) -> (&[u8], &[u8]) {
    let end = if text.starts_with(b"\"") { closing_quote(text, 1) + 1 } else { 0 };
    text.split_at(if text.get(end) == Some(&b':') { end + 1 } else { 0 })
}

/// A key with its quotes and colon, and its value.
pub(super) type Field<'t> = (&'t [u8], &'t [u8]);

/// The members of `value`, if it is an object.
pub(super) fn fields(value: &[u8]) -> Option<Vec<Field<'_>>> {
    let [b'{', inner @ .., b'}'] = value else { return None };
    let (mut fields, mut start, mut at, mut depth) = (Vec::new(), 0, 0, 0);
    while let Some(&byte) = inner.get(at) {
        match byte {
            b'"' => at = closing_quote(inner, at + 1),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b',' if depth == 0 => {
                fields.push(split_key(&inner[start..at]));
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    fields.extend((start < inner.len()).then(|| split_key(&inner[start..])));
    Some(fields)
}
