//! The names of failing tests, which a run may give more than once.

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use super::extent::{Lines, Record, Severity};
use crate::engine::signal::layout::leading_digits;
use crate::engine::signal::words::ByHash;
use crate::engine::signal::{Kind, classify};

/// Shorter names may be alike by chance.
const COMPARED_BYTES: usize = 6;
const BRIEF_ROWS: usize = 2;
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
        let is_result = word.ends_with(b"%]")
            || (word.len() > 3 && word.iter().all(u8::is_ascii_uppercase) && classify(word).kind.is_error());
        if !is_duration && !is_result && word.iter().any(u8::is_ascii_alphanumeric) {
            break;
        }
        text = rest.trim_ascii_end();
    }
    text
}

/// Links each brief mention of a failure to the record that tells it in full.
pub(super) fn link_mentions(lines: &Lines, records: &mut [Record]) {
    let ending = |name: &[u8]| name.last_chunk::<COMPARED_BYTES>().map(|ending| xxh3_64(ending));
    let is_brief = |record: &&mut Record| {
        (record.severity == Severity::Error || lines.rows[record.head()].kind() == Kind::Heading)
            && record.rows.len() <= BRIEF_ROWS
    };
    let mut full = ByHash::<Vec<(&[u8], usize)>>::default();
    for (index, record) in
        records.iter().enumerate().filter(|(_, record)| record.is_named() && record.rows.len() > BRIEF_ROWS)
    {
        let name = test_name(lines.body(record.name.end - 1));
        let name = name.strip_suffix(b":").unwrap_or(name);
        let alike = ending(name).map(|ending| full.entry(ending).or_default());
        alike
            .filter(|alike| alike.len() < MAX_CANDIDATES)
            .into_iter()
            .for_each(|alike| alike.push((name, index)));
    }
    for record in records.iter_mut().filter(is_brief) {
        let name = test_name(lines.body(record.head()));
        // A suite or a file may stand before either, and a reason after the mention.
        let is_end = |long: &[u8], short: &[u8]| {
            long.strip_suffix(short).is_some_and(|rest| {
                !rest.last().is_some_and(|&last| last.is_ascii_alphanumeric() || last == b'_')
            })
        };
        let told_in = |name: &[u8]| {
            full.get(&ending(name)?)?
                .iter()
                .find(|(other, _)| is_end(name, other) || is_end(other, name))
                .map(|found| found.1)
        };
        let first_word = name.fields().next().filter(|word| word.contains_str("::"));
        record.told_in = told_in(name).or_else(|| told_in(first_word?));
    }
}
