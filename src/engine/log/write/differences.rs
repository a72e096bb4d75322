//! Says how many records are like one that is printed, and how they differ from it.

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use super::choice::Choice;
use crate::engine::log::fold::Fold;
use crate::engine::log::record::{Log, Record, Severity, test_name};
use crate::engine::page::{Marker, clip};
use crate::engine::signal::layout;
use crate::engine::signal::words::ByHash;

/// More values than this are ids, of which a few show the form. Names and places are always listed.
const MAX_ERROR_VALUES: usize = 60;
const MAX_VALUES: usize = 8;
const SAMPLE_VALUES: usize = 3;
const MAX_PLACES: usize = 200;
const POINTER_ROWS: usize = 5;
const MAX_WORDS: usize = 4;
const MAX_ITEM_BYTES: usize = 160;

/// What tells a record from the one printed.
#[derive(Clone, Default, PartialEq, Eq)]
struct Item<'a> {
    path: &'a [u8],
    /// Its line in `path` or its name, and then the words of its message that differ.
    text: Vec<u8>,
}

/// The marker that follows `shown`, if records of its class are left out.
pub(super) fn others(log: &Log, shown: &Record, choice: &Choice) -> Option<Marker> {
    let class = &log.classes[shown.class];
    let members = || class.members.iter().map(|&member| &log.records[member as usize]);
    let is_seen = |record: &&Record| {
        let head = record.head();
        choice.is_shown[head]
            || log.pool.is_printed(&log.rows[head])
            || choice.folds[head] == Some(Fold::Dropped)
    };
    let left_out =
        class.size - members().filter(is_seen).map(|record| log.rows[record.head()].lines()).sum::<u64>();
    let marker = match left_out {
        0 => return None,
        _ if class.is_size_low => Marker::note(format_args!("at least {left_out} more like this")),
        _ => Marker::more_like_this(left_out),
    };
    let (max_values, max_bytes) = match shown.severity {
        _ if shown.severity != Severity::None
            && (shown.is_named() || shown.is_bare_name || place(log, shown).is_some()) =>
        {
            (usize::MAX, choice.list_bytes / if shown.severity == Severity::Error { 1 } else { 4 })
        }
        Severity::Error => (MAX_ERROR_VALUES, choice.list_bytes),
        _ => (MAX_VALUES, choice.list_bytes.min(100)),
    };
    let (mut items, mut bytes, mut seen) = (Vec::new(), 0, ByHash::default());
    let folder = shared_folder(members().take(MAX_PLACES).filter_map(|record| Some(place(log, record)?.0)));
    let mut unseen = members().filter(|record| !is_seen(record));
    let mut is_complete = members().map(|record| log.rows[record.head()].lines()).sum::<u64>() == class.size;
    while bytes < max_bytes
        && items.len() <= max_values
        && let Some(record) = unseen.next()
    {
        let mut item = item(log, record, shown);
        item.path = item.path.strip_prefix(folder).unwrap_or(item.path);
        let key = xxh3_64(&[item.path, &item.text].concat());
        if !item.text.is_empty() && seen.insert(key, ()).is_none() {
            bytes += item.text.len()
                + items.last().filter(|last: &&Item| last.path == item.path).map_or(item.path.len(), |_| 0);
            items.push(item);
        }
    }
    is_complete &= unseen.next().is_none() && items.len() <= max_values;
    if !is_complete && max_values != usize::MAX {
        items.truncate(if shown.severity == Severity::None { 0 } else { SAMPLE_VALUES });
    }
    Some(if items.is_empty() { marker } else { marker.quoting(&list(&items, is_complete)) })
}

/// What the line above says of all `paths` already: their shared folder, but for its last name.
fn shared_folder<'a>(paths: impl Iterator<Item = &'a [u8]>) -> &'a [u8] {
    let shared =
        paths.reduce(|shared, path| &shared[..shared.iter().zip(path).take_while(|(a, b)| a == b).count()]);
    let shared = shared.unwrap_or_default();
    &shared[..memchr::memrchr2_iter(b'/', b'\\', shared).nth(1).map_or(0, |slash| slash + 1)]
}

/// `a.js:3, 7; b.js:2`, or `first, second`.
fn list(items: &[Item], is_complete: bool) -> Vec<u8> {
    let of_file = |same: &[Item]| {
        let texts = bstr::join(", ", same.iter().map(|item| &item.text));
        if same[0].path.is_empty() { texts } else { [same[0].path, b":", &texts].concat() }
    };
    let mut list = bstr::join("; ", items.chunk_by(|a, b| a.path == b.path).map(of_file));
    list.extend_from_slice(if is_complete { b"" } else { ", …".as_bytes() });
    list
}

/// The file and the line that a record is about, and its message without them.
fn place<'a>(log: &Log<'a>, record: &Record) -> Option<(&'a [u8], &'a [u8], &'a [u8])> {
    let (head, text) = (record.head(), log.body(record.head()));
    let first_number = |text: &'a [u8]| &text[..layout::leading_digits(text)];
    if let Some(location) = layout::location(text) {
        let heading =
            || log.places[head].parent.map_or(&b""[..], |parent| log.body(parent as usize).trim_ascii());
        let path = if location.path.is_empty() { heading() } else { &text[location.path] };
        return Some((path, first_number(&text[location.place]), &text[location.message]));
    }
    // A row below may say where, and nothing else.
    let pointer = |index: usize| {
        let target = log.body(index).trim_ascii().split_once_str(" ")?.1;
        let colon = (2..target.len()).find(|&at| target[at - 1] == b':' && target[at].is_ascii_digit())?;
        let path =
            Some(&target[..colon - 1]).filter(|path| path.contains(&b'.') && !target.contains(&b' '))?;
        Some((path, first_number(&target[colon..]), text))
    };
    record.rows.clone().skip(1).take(POINTER_ROWS).find_map(pointer)
}

fn item<'a>(log: &Log<'a>, record: &Record, shown: &Record) -> Item<'a> {
    let message = |record: &Record| {
        place(log, record).filter(|_| !record.is_named()).map_or(log.body(record.message), |place| place.2)
    };
    let mut words = new_words(message(record), message(shown));
    let nested = record.name.clone().skip(1).map(|index| log.body(index).trim_ascii());
    let full_name = bstr::join(" ", [test_name(log.body(record.head()))].into_iter().chain(nested));
    let (path, lead) = match place(log, record) {
        _ if record.is_named() || record.is_bare_name => {
            (&b""[..], full_name.strip_suffix(b":").unwrap_or(&full_name))
        }
        Some((path, line, _)) => (path, line),
        None => (&b""[..], &b""[..]),
    };
    if record.is_bare_name || (record.is_named() && words.len() > MAX_WORDS) {
        words.clear();
    }
    words.dedup();
    let words = bstr::join(" ", words);
    let text = match (lead, &words[..]) {
        (part, []) | ([], part) => part.to_vec(),
        _ => [lead, b" (", &words, b")"].concat(),
    };
    Item { path, text: clip::prefix(&text, MAX_ITEM_BYTES).to_vec() }
}

fn new_words<'a>(text: &'a [u8], known: &[u8]) -> Vec<&'a [u8]> {
    let words = |text| ByteSlice::fields(clip::prefix(text, 1_000));
    let known: Vec<&[u8]> = ByteSlice::fields(clip::prefix(known, 1_000)).collect();
    words(text)
        .filter(|word| !known.contains(word))
        .map(|word| word.trim_end_with(|letter| ",;:".contains(letter)))
        .collect()
}
