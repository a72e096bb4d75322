//! Names the failures that an earlier run had too, and those that only it had. It never says why they are gone.

use bstr::ByteSlice;

use super::choice::Choice;
use crate::engine::baseline::{Baseline, steady_hash};
use crate::engine::log::fold::Fold;
use crate::engine::log::record::{Log, Record, Severity, test_name};
use crate::engine::page::{Marker, clip};
use crate::engine::signal::words::ByHash;

const MAX_NAME_BYTES: usize = 160;
/// More names than this are only counted.
const MAX_NAMES: usize = 500;

pub(super) fn markers(log: &Log, baseline: &Baseline, choice: &Choice) -> Vec<Marker> {
    if !baseline.has_failed() {
        return Vec::new();
    }
    let errors =
        || log.records.iter().filter(|record| record.severity == Severity::Error && record.told_in.is_none());
    let name = |record: &Record| test_name(log.body(record.head()));
    let is_hidden = |record: &&Record| {
        choice.folds[record.head()] == Some(Fold::Unchanged) && !choice.is_shown[record.head()]
    };
    // A trace's first line is the same for any error.
    let said = |record: &Record| {
        if log.body(record.head()).ends_with(b"):") {
            log.body(record.message).trim_ascii()
        } else {
            name(record)
        }
    };
    let old = list(
        "failing as in the earlier run",
        errors().filter(is_hidden).map(said),
        Vec::new(),
        choice.list_bytes,
    );

    let here: ByHash<()> = (0..log.rows.len()).map(|index| (steady_hash(log.body(index)), ())).collect();
    let may_be_thinned = |shape: u64| !log.pool.holes.is_empty() && log.pool.likeness.census.total(shape) > 0;
    let gone = baseline
        .failures()
        .iter()
        .filter(|failure| !here.contains_key(&steady_hash(&failure.text)) && !may_be_thinned(failure.shape));
    // A failure that has only changed is still there.
    let failing = errors()
        .filter(|record| record.is_named() || record.is_bare_name)
        .map(name)
        .take(MAX_NAMES)
        .collect();
    let gone = list(
        "no longer in the output",
        gone.map(|failure| test_name(&failure.text)),
        failing,
        choice.list_bytes,
    );
    old.into_iter().chain(gone).collect()
}

/// Lists the `names` that repeat neither each other nor one that is `known`.
fn list<'a>(
    words: &str,
    names: impl Iterator<Item = &'a [u8]>,
    mut known: Vec<&'a [u8]>,
    max_bytes: usize,
) -> Option<Marker> {
    let (mut listed, mut bytes, mut others) = (Vec::new(), 0, 0);
    for name in names.filter(|name| name.iter().any(u8::is_ascii_alphanumeric)) {
        if known.iter().any(|known| has_words(name, known) || name == *known) {
            continue;
        }
        known.extend((known.len() < 2 * MAX_NAMES).then_some(name));
        bytes += name.len().min(MAX_NAME_BYTES);
        if bytes <= max_bytes {
            listed.push(clip::prefix(name, MAX_NAME_BYTES).to_vec())
        } else {
            others += 1
        }
    }
    listed.extend((others > 0).then(|| format!("{others} more").into_bytes()));
    (!listed.is_empty()).then(|| Marker::note(words).quoting(&bstr::join(", ", listed)))
}

/// Whether `words` stand in `text`, other than as the start of a longer name.
fn has_words(text: &[u8], words: &[u8]) -> bool {
    let goes_on = |at: usize| {
        text.get(at + words.len()).is_some_and(|next| next.is_ascii_alphanumeric() || b"_/[".contains(next))
    };
    !words.is_empty() && text.find_iter(words).any(|at| !goes_on(at))
}
