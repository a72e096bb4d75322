//! The rewrites of recent results by fingerprint, so that a conversation's history is not shrunk
//! again in each turn. Past [`MAX_BYTES`] the least recently used go.

use std::ops::Range;
use std::sync::Arc;

use hashlink::LruCache;

use crate::app::store::Id;

/// Five contexts of 200,000 tokens that hold nothing but shrunk results.
const MAX_BYTES: usize = 4_000_000;
/// What an entry takes besides its edits: itself, a list node, a table slot and their allocations.
const ENTRY_BYTES: usize = 256;

/// A range of bytes, and the text to put there.
pub type Edit = (Range<usize>, String);

#[derive(Default)]
pub struct Entry {
    /// Within the result's content, in order.
    pub edits: Vec<Edit>,
    /// The originals that the edits refer to.
    pub ids: Vec<Id>,
    pub is_counted: bool,
}

impl Entry {
    fn size_bytes(&self) -> usize {
        let text_bytes: usize = self.edits.iter().map(|(_, text)| text.capacity()).sum();
        ENTRY_BYTES + self.edits.capacity() * size_of::<Edit>() + size_of_val(&*self.ids) + text_bytes
    }
}

pub struct Cache {
    entries: LruCache<u128, Arc<Entry>>,
    used_bytes: usize,
}

impl Default for Cache {
    fn default() -> Self {
        Self { entries: LruCache::new_unbounded(), used_bytes: 0 }
    }
}

impl Cache {
    pub fn get(&mut self, fingerprint: u128) -> Option<Arc<Entry>> {
        self.entries.get(&fingerprint).cloned()
    }

    pub fn insert(&mut self, fingerprint: u128, entry: Arc<Entry>) {
        if entry.size_bytes() > MAX_BYTES {
            return;
        }
        self.used_bytes += entry.size_bytes();
        self.used_bytes -= self.entries.insert(fingerprint, entry).map_or(0, |old| old.size_bytes());
        while self.used_bytes > MAX_BYTES
            && let Some((_, oldest)) = self.entries.remove_lru()
        {
            self.used_bytes -= oldest.size_bytes();
        }
    }

    pub fn used_bytes(&self) -> usize {
        self.used_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_entry_makes_room() {
        let entry = |bytes| Arc::new(Entry { edits: vec![(0..0, "x".repeat(bytes))], ..Entry::default() });
        let mut cache = Cache::default();
        for fingerprint in [1, 2, 1, 3] {
            cache.insert(fingerprint, entry(MAX_BYTES / 3));
        }
        cache.insert(4, entry(MAX_BYTES));
        assert_eq!(
            [1, 2, 3, 4].map(|fingerprint| cache.get(fingerprint).is_some()),
            [true, false, true, false]
        );
        assert_eq!(cache.used_bytes(), 2 * entry(MAX_BYTES / 3).size_bytes());
    }
}
