//! JSON documents and JSON Lines.

use serde::de::IgnoredAny;

use super::line::{ESCAPE, strip_colour};
use super::recognise::Sample;

/// Whether `line` is an object on a line of its own, or the start of a long one.
fn is_record(line: &[u8]) -> bool {
    const LONG_BYTES: usize = 1000;
    matches!(line, [b'{', b'"', ..] | [b'{', b' ', b'"', ..])
        && (line.ends_with(b"}") || line.len() > LONG_BYTES)
}

pub(super) fn looks_like(text: &[u8], sample: &Sample) -> bool {
    const CHECKED_BYTES: usize = 512;
    if sample.mostly(60, is_record) {
        return true;
    }
    let mut plain = Vec::new();
    let mut head = &text[..text.len().min(CHECKED_BYTES)];
    if head.first() == Some(&ESCAPE) {
        strip_colour(head, &mut plain);
        head = &plain;
    }
    let is_valid_so_far = || {
        let mut values = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>();
        values.find_map(Result::err).is_none_or(|error| {
            error.is_eof()
                || error.column() + 8 > head.rsplit(|&byte| byte == b'\n').next().map_or(0, <[u8]>::len)
                    && error.line() > head.iter().filter(|&&byte| byte == b'\n').count()
        })
    };
    let is_layout = |line: &[u8]| {
        let text = line.trim_ascii_start();
        matches!(text, [b'"' | b'{' | b'}' | b']', ..] | [.., b',' | b'[' | b']'])
            || text.len() < line.len() && !text.contains(&b' ')
    };
    let has_long_line = || !text[..text.len().min(2 * CHECKED_BYTES)].contains(&b'\n');
    matches!(head, [b'{' | b'[', ..])
        && is_valid_so_far()
        && (sample.mostly(60, is_layout) || has_long_line())
}
