//! The rewrites of recent results by fingerprint, so that a conversation's history is not shrunk
//! again in each turn. Past [`MAX_BYTES`] the least recently used go.

use std::sync::Arc;

use hashlink::LruCache;

use crate::app::store::Id;

/// Five contexts of 200,000 tokens that hold nothing but shrunk results.
const MAX_BYTES: usize = 4_000_000;
/// What an entry takes besides its text: a list node, a table slot and their allocations.
const ENTRY_BYTES: usize = 160;

#[derive(Clone, Default)]
pub struct Entry {
    /// A JSON string, or `None` for a result that stays as it is.
    pub replacement: Option<Arc<str>>,
    /// The originals that the replacement refers to.
    pub ids: Vec<Id>,
}

impl Entry {
    fn size_bytes(&self) -> usize {
        ENTRY_BYTES + size_of_val(&*self.ids) + self.replacement.as_deref().map_or(0, str::len)
    }
}

pub struct Cache {
    entries: LruCache<u128, Entry>,
    used_bytes: usize,
}

impl Default for Cache {
    fn default() -> Self {
        Self { entries: LruCache::new_unbounded(), used_bytes: 0 }
    }
}

impl Cache {
    pub fn get(&mut self, fingerprint: u128) -> Option<Entry> {
        self.entries.get(&fingerprint).cloned()
    }

    pub fn insert(&mut self, fingerprint: u128, entry: Entry) {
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
        let entry = |bytes| Entry { replacement: Some("x".repeat(bytes).into()), ids: Vec::new() };
        let mut cache = Cache::default();
        for fingerprint in [1, 2, 1, 3] {
            cache.insert(fingerprint, entry(MAX_BYTES / 3));
        }
        cache.insert(4, entry(MAX_BYTES));
        assert_eq!(
            [1, 2, 3, 4].map(|fingerprint| cache.get(fingerprint).is_some()),
            [true, false, true, false]
        );
        assert_eq!(cache.used_bytes(), 2 * (MAX_BYTES / 3 + ENTRY_BYTES));
    }
}
