//! Names the failures of an earlier run that this one does not have. It never says why they are gone.

use bstr::ByteSlice;

use crate::engine::baseline::{Baseline, steady_hash};
use crate::engine::log::record::{Log, Severity, test_name};
use crate::engine::page::{Marker, clip};
use crate::engine::signal::words::ByHash;

const MAX_NAME_BYTES: usize = 160;

pub(super) fn marker(log: &Log, baseline: &Baseline, max_bytes: usize) -> Option<Marker> {
    let failures = Some(baseline.failures()).filter(|failures| !failures.is_empty())?;
    let here: ByHash<()> = (0..log.rows.len()).map(|index| (steady_hash(log.body(index)), ())).collect();
    let may_be_thinned = |shape: u64| !log.pool.holes.is_empty() && log.pool.likeness.census.total(shape) > 0;
    let failing = log.records.iter().filter(|record| record.severity == Severity::Error && record.is_named());
    // A tool's last lines name its failures again, and a failure that has only changed is still there.
    let mut known: Vec<&[u8]> = failing.map(|record| test_name(log.body(record.head()))).collect();
    let mut list = Vec::new();
    for failure in failures {
        let name = test_name(&failure.text);
        let is_here = here.contains_key(&steady_hash(&failure.text)) || may_be_thinned(failure.shape);
        if is_here || known.iter().any(|known| has_words(name, known) || has_words(known, name)) {
            continue;
        }
        list.extend_from_slice(if list.is_empty() { b"" } else { b", " });
        if list.len() > max_bytes {
            list.extend_from_slice("…".as_bytes());
            break;
        }
        list.extend_from_slice(clip::prefix(name, MAX_NAME_BYTES));
        known.push(name);
    }
    (!list.is_empty()).then(|| Marker::note("no longer in the output").quoting(&list))
}

/// Whether `words` stand in `text`, other than as the start of a longer name.
fn has_words(text: &[u8], words: &[u8]) -> bool {
    let goes_on = |at: usize| text.get(at + words.len()).is_some_and(|next| next.is_ascii_alphanumeric() || b"_/[".contains(next));
    !words.is_empty() && text.find_iter(words).any(|at| !goes_on(at))
}
