//! Tells the output of `headroom show` by its bytes, for a request that does not say what was called.

use std::io::Read;

use crate::app::store::Store;

/// A model reads back soon after the marker.
const RECENT_ORIGINALS: usize = 8;
const MAX_ORIGINAL_BYTES: u64 = 2_000_000;
/// The host's own lines may stand at either end.
const END_BYTES: usize = 200;

/// Whether `text` is a part of an original that was just stored, and not all of it.
pub fn is_read_back(store: &Store, text: &str) -> bool {
    let Some(middle) = text.as_bytes().get(END_BYTES..text.len().saturating_sub(END_BYTES)) else {
        return false;
    };
    store.list().unwrap_or_default().iter().take(RECENT_ORIGINALS).any(|entry| {
        let mut original = Vec::new();
        store
            .open(entry.id)
            .is_ok_and(|reader| reader.take(MAX_ORIGINAL_BYTES).read_to_end(&mut original).is_ok())
            && original.len() > text.len()
            && memchr::memmem::find(&original, middle).is_some()
    })
}
