//! Sorts records into classes of those that say the same, but for a name, a place or a value.

use xxhash_rust::xxh3::xxh3_64;

use super::alike::{Group, Numbering};
use super::extent::{Lines, Record, Severity};
use crate::engine::signal::words::{ByHash, mix, shape};
use crate::engine::signal::{Kind, layout};

/// A class of this many records is a flood.
pub(in crate::engine::log) const FLOOD_RECORDS: u64 = 8;
/// Errors that differ in their values are each worth seeing, up to this many of a class.
const MAX_VARIANTS: u32 = 8;
/// Failing tests take more room, and a marker can name them.
const MAX_NAMED_VARIANTS: u32 = 3;
/// How many rows decide the class of a record that reports nothing.
const JUDGED_ROWS: usize = 6;

#[derive(Clone, Default)]
pub(in crate::engine::log) struct Class {
    /// Its records that are still in the pool.
    pub members: Vec<u32>,
    /// How many there were in the input.
    pub size: u64,
    /// There may have been more.
    pub is_size_low: bool,
    variants: u32,
}

/// Hashes of what a row or a record says: without names and numbers, and word for word.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Gist {
    rough: u64,
    exact: u64,
}

pub(super) fn of(lines: &Lines, groups: &[Group], records: &mut [Record]) -> Vec<Class> {
    let mut numbers = ByHash::with_capacity_and_hasher(records.len(), Default::default());
    let mut variants = Numbering::default();
    let mut thinned: Vec<u64> = groups.iter().map(|group| group.lines - group.pooled_lines).collect();
    let mut classes: Vec<Class> = Vec::new();
    for (index, record) in (0..).zip(records.iter_mut()) {
        let gist = gist(lines, record);
        let keys = [
            Some(gist.rough),
            (record.is_named() && record.told_in.is_none()).then(|| origin(lines, record)).flatten(),
        ];
        let known = keys.iter().flatten().find_map(|key| numbers.get(key).copied());
        let (number, is_new) = (known.unwrap_or(classes.len()), known.is_none());
        keys.into_iter().flatten().for_each(|key| _ = numbers.entry(key).or_insert(number));
        classes.extend(is_new.then(Class::default));
        let class = &mut classes[number];
        (record.class, record.earlier) = (number, class.members.len() as u32);
        record.is_distinct = is_new;
        if record.severity == Severity::Error {
            record.is_same = !variants.number(mix(number as u64 + 1, gist.exact)).1;
            record.is_distinct = !record.is_same;
            class.variants += u32::from(!record.is_same);
        }
        class.members.push(index);
        class.size += lines.rows[record.head()].lines();
        // A name that was thinned out may have had any message under it.
        let is_name = record.is_named() || record.is_bare_name;
        let thinned = &mut thinned[lines.alike[record.head()].group as usize];
        class.is_size_low |= is_name && *thinned > 0;
        class.size += if is_name { 0 } else { std::mem::take(thinned) };
    }
    for record in records {
        let class = &classes[record.class];
        let is_few = class.variants
            <= if record.is_named() && class.size >= FLOOD_RECORDS {
                MAX_NAMED_VARIANTS
            } else {
                MAX_VARIANTS
            };
        record.is_distinct = record.earlier == 0
            || (record.is_distinct && is_few)
            || (lines.alike[record.head()].is_odd && !record.is_named() && !record.is_bare_name);
    }
    classes
}

fn gist(lines: &Lines, record: &Record) -> Gist {
    let (head, kind) = (record.head(), |index: usize| lines.rows[index].kind());
    let mut parts: Vec<Gist> = match record.severity {
        _ if record.told_in.is_some() => return Gist { rough: mix(2, 1 << 41), exact: 0 },
        _ if record.is_bare_name => {
            return Gist { rough: mix(lines.rows[head].indent.min(1).into(), 1 << 41), exact: 0 };
        }
        Severity::None if record.rows.len() == 1 => return said(lines, head),
        Severity::None => record.rows.clone().take(JUDGED_ROWS).map(|index| said(lines, index)).collect(),
        _ if record.is_named() => {
            let messages =
                (record.message..record.rows.end).filter(|&index| kind(index) == kind(record.message));
            messages.map(|index| said(lines, index)).collect()
        }
        _ if lines.is_diagnostic(head) => return said(lines, head),
        // One message is two faults if two places raise it.
        _ => {
            let frame = record.rows.clone().find(|&index| kind(index) == Kind::Frame);
            let frame = frame.map(|index| Gist { rough: lines.rows[index].seen.shape, exact: 0 });
            [said(lines, head)].into_iter().chain(frame).collect()
        }
    };
    parts.sort_unstable();
    let exact = parts.iter().fold(0, |hash, part| mix(hash, part.exact));
    parts.dedup_by_key(|part| part.rough);
    Gist { rough: parts.iter().fold(record.severity as u64 + 1, |hash, part| mix(hash, part.rough)), exact }
}

fn said(lines: &Lines, index: usize) -> Gist {
    let (body, alike) = (lines.body(index), lines.alike[index]);
    let location = lines.rows[index].kind().is_alarm().then(|| layout::location(body)).flatten();
    let message = match location {
        Some(location) => &body[location.message],
        None if lines.is_diagnostic(index) => body,
        None => {
            return Gist { rough: mix(alike.group.into(), 1 << 40), exact: mix(alike.text.into(), 1 << 40) };
        }
    };
    Gist { rough: unquoted(message), exact: words(0, message, xxh3_64) }
}

/// A hash of where a failing test's error arose, and of its words without their values.
fn origin(lines: &Lines, record: &Record) -> Option<u64> {
    let place = |index: usize| match layout::location(lines.body(index)) {
        Some(location) => Some(&lines.body(index)[..location.place.end]),
        None => (lines.rows[index].kind() == Kind::Frame).then(|| lines.body(index)),
    };
    let mut later =
        (record.message..record.rows.end).filter_map(|index| Some((record.message, place(index)?)));
    let mut earlier = (record.head() + 1..record.message).filter_map(|index| Some((index, place(index)?)));
    let (message, place) = later.next().or_else(|| earlier.next_back())?;
    let message = if lines.rows[message].kind() == Kind::Frame { record.message } else { message };
    Some(mix(unquoted(lines.body(message)), xxh3_64(place)))
}

fn unquoted(message: &[u8]) -> u64 {
    // GCC's curly quotes both start with this byte.
    let parts = message.split(|byte| matches!(byte, b'\'' | b'"' | b'`' | 0xe2)).step_by(2);
    let hash = |word: &[u8]| if word.iter().any(u8::is_ascii_digit) { shape(word) } else { xxh3_64(word) };
    parts.fold(0, |key, part| words(key, part, hash))
}

/// Hashes word by word, since columns are padded to the longest message of each file.
fn words(key: u64, text: &[u8], hash: fn(&[u8]) -> u64) -> u64 {
    text.split(|&byte| byte == b' ')
        .filter(|word| !word.is_empty())
        .fold(key, |key, word| mix(key, hash(word)))
}
