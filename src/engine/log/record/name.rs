//! The names of failing tests, which a run may give more than once.

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use super::extent::{Lines, Record};
use crate::engine::signal::layout::leading_digits;
use crate::engine::signal::words::ByHash;

/// Shorter names may be alike by chance.
const COMPARED_BYTES: usize = 10;
const MAX_CANDIDATES: usize = 64;

/// A test's name without the marks, the number, the result and the duration around it.
pub(in crate::engine::log) fn test_name(line: &[u8]) -> &[u8] {
    let is_mark = |word: &[u8]| !word.chars().any(|letter| letter.is_alphabetic() && !letter.is_uppercase());
    let mut text = line.trim_ascii();
    while let Some((_, rest)) = text.split_once_str(" ").filter(|(word, _)| is_mark(word)) {
        text = rest.trim_ascii_start();
    }
    while let Some((rest, word)) = text.rsplit_once_str(" ") {
        let amount = word.trim_with(|letter| "()".contains(letter));
        let is_duration = leading_digits(amount) > 0 && amount.ends_with(b"s");
        if !is_duration && word.iter().any(u8::is_ascii_alphanumeric) {
            break;
        }
        text = rest.trim_ascii_end();
    }
    text
}

/// Marks each failure that the run tells again later, and more fully.
pub(super) fn mark_previews(lines: &Lines, records: &mut [Record]) {
    let mut later = ByHash::<Vec<(&[u8], usize)>>::default();
    for record in records.iter_mut().rev().filter(|record| record.is_named() || record.is_bare_name) {
        let name = test_name(lines.body(record.head()));
        let Some(ending) = name.last_chunk::<COMPARED_BYTES>() else { continue };
        let alike = later.entry(xxh3_64(ending)).or_default();
        let tells_more = |(full, rows): &(&[u8], usize)| full.ends_with(name) && *rows > record.rows.len();
        record.is_preview = record.rows.len() <= 2 && alike.iter().any(tells_more);
        if record.is_named() && alike.len() < MAX_CANDIDATES {
            alike.push((name, record.rows.len()));
        }
    }
}
