//! Reads one line of `grep` or `rg` output.

use bstr::ByteSlice;

use crate::engine::content::line::has_extension;
use crate::engine::signal::layout::leading_digits;

const MAX_PATH_BYTES: usize = 400;

/// `line` without the label that agents' own search tools put before a number, as in `  Line 12: text`.
#[inline]
pub(super) fn after_label(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"  ").unwrap_or(line).strip_prefix(b"Line ")
}

/// `path:12:text` for a hit, `path-12-text` for context. The path or the number may be missing.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hit<'a> {
    pub path: &'a [u8],
    pub number: &'a [u8],
    pub is_context: bool,
    pub text: &'a [u8],
}

/// Reads `12:text` or `12-text`, as printed under a heading or for a single file.
pub(super) fn without_path(line: &[u8]) -> Option<Hit<'_>> {
    let line = after_label(line).unwrap_or(line);
    let (number, rest) = line.split_at(leading_digits(line));
    let (&separator, text) = rest.split_first()?;
    (matches!(number, [b'1'..=b'9', ..]) && matches!(separator, b':' | b'-')).then_some(Hit {
        path: &[],
        number,
        is_context: separator == b'-',
        text,
    })
}

/// Reads what follows a path that ends at `end`.
pub(super) fn after_path(line: &[u8], end: usize) -> Option<Hit<'_>> {
    let hit = without_path(line.get(end + 1..)?)?;
    (end > 0 && line[end] == if hit.is_context { b'-' } else { b':' })
        .then_some(Hit { path: &line[..end], ..hit })
}

/// Reads `path:12:text`. A name may hold a date or a time, so one that ends in an extension is preferred.
pub(super) fn numbered(line: &[u8], has_context: bool) -> Option<Hit<'_>> {
    let head = &line[..line.len().min(MAX_PATH_BYTES)];
    let mut fallback = None;
    for end in memchr::memchr2_iter(b':', if has_context { b'-' } else { b':' }, head) {
        if has_extension(&line[..end]) && starts_with_time(&line[end + 1..]) {
            return None;
        }
        let Some(hit) = after_path(line, end) else { continue };
        if fallback.is_some() && hit.path.contains(&b' ') {
            break;
        }
        if has_extension(hit.path) || (!hit.is_context && leading_digits(hit.text) == 0) {
            return Some(hit).filter(|hit| is_path(hit.path)).or(fallback);
        }
        let is_date = hit.is_context && leading_digits(hit.text) > 0;
        fallback =
            fallback.or(Some(hit).filter(|hit| !is_date && is_path(hit.path) && hit.path.contains(&b'/')));
    }
    fallback
}

fn starts_with_time(text: &[u8]) -> bool {
    matches!(
        text,
        [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', next, ..]
            if !next.is_ascii_digit() && *next != b':'
    )
}

/// Reads `path:text`.
pub(super) fn unnumbered(line: &[u8]) -> Option<Hit<'_>> {
    let (path, text) = line.split_once_str(":")?;
    let is_named = has_extension(path) || path.contains(&b'/');
    (is_named && is_path(path) && !path.contains(&b' ') && !text.starts_with(b":")).then_some(Hit {
        path,
        number: &[],
        is_context: false,
        text,
    })
}

pub(super) fn is_path(text: &[u8]) -> bool {
    let is_plain = |byte: &u8| !matches!(byte, b'"' | b'<' | b'|' | b'\t' | b';' | b'*' | b'{');
    let spaces = text.iter().filter(|&&byte| byte == b' ').count();
    text.len() <= MAX_PATH_BYTES
        && !matches!(text, [] | [b' ' | b'[' | b'#' | b'-', ..])
        && text.iter().all(is_plain)
        && (spaces == 0 || (spaces <= 4 && has_extension(text) && !text.contains_str(": ")))
        && (has_extension(text) || text.contains(&b'/') || text.iter().all(|byte| !byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_times_are_not_line_numbers() {
        for (line, path, number) in [
            ("var/run-14:30:05.log:4417:12:00:01 lock timeout", "var/run-14:30:05.log", "4417"),
            ("var/2026-11-12/edge-7-a.log-120-00:10:23 ok", "var/2026-11-12/edge-7-a.log", "120"),
            ("Makefile:12:main.c:3:x", "Makefile", "12"),
            (r"C:\my docs\a.txt:3:x", r"C:\my docs\a.txt", "3"),
        ] {
            let hit = numbered(line.as_bytes(), true).unwrap();
            assert_eq!((hit.path, hit.number), (path.as_bytes(), number.as_bytes()));
        }
        assert_eq!(numbered(b"2026-03-01T10:15:30 started", true), None);
        assert_eq!(numbered(b"var/app.log:10:15:30 started", true), None);
        assert_eq!(numbered(b"Mar  1 10:15:30 host sshd: started", true), None);
    }
}
