//! Replaces the text of tool results in a request body, and copies every other byte.
//!
//! A replacement depends only on the result, its call and the settings. The cache, the store and the
//! ledger decide whether work is done again, never what comes of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Api;
use super::cache::{Cache, Entry};
use super::counted::Counted;
use super::results::{self, ResultText};
use crate::app::agent::result::{self, Call};
use crate::app::config::Settings;
use crate::app::job::{Interface, Origin, Outcome};
use crate::app::store::Store;

pub struct Rewriter {
    settings: Settings,
    /// For a result that is not to be counted now.
    unrecorded: Settings,
    store: Option<Store>,
    cache: Mutex<Cache>,
    counted: Mutex<Counted>,
}

#[derive(Default)]
pub struct Rewritten {
    /// `None` if nothing changed.
    pub body: Option<Vec<u8>>,
    /// The shrunk results that no earlier request has counted.
    pub new_results: u64,
    /// Of those results.
    pub tokens_before: u64,
    pub tokens_after: u64,
    /// The first trouble with the store or the ledger.
    pub warning: Option<anyhow::Error>,
}

impl Rewriter {
    /// Touches no file, now or later, unless `settings` stores or records.
    pub fn new(settings: Settings) -> Self {
        Self {
            unrecorded: Settings { records: false, ..settings.clone() },
            store: Store::new(settings.store_limits).ok().filter(|_| settings.stores),
            cache: Mutex::default(),
            counted: Mutex::new(Counted::new(settings.records)),
            settings,
        }
    }

    /// Takes any bytes. `reaches_model` says whether the results in them are to be counted.
    pub fn rewrite(&self, api: Api, body: &[u8], reaches_model: bool) -> Rewritten {
        let mut rewritten = Rewritten::default();
        let texts = str::from_utf8(body).ok().and_then(|body| results::find(api, body));
        let mut copied_bytes = 0;
        for text in texts.unwrap_or_default() {
            if let Some(replacement) = self.replacement(&text, reaches_model, &mut rewritten) {
                let start = text.json.as_ptr().addr() - body.as_ptr().addr();
                let out = rewritten.body.get_or_insert_default();
                out.extend_from_slice(&body[copied_bytes..start]);
                out.extend_from_slice(replacement.as_bytes());
                copied_bytes = start + text.json.len();
            }
        }
        if let Some(out) = &mut rewritten.body {
            out.extend_from_slice(&body[copied_bytes..]);
        }
        rewritten
    }

    pub(super) fn cache_bytes(&self) -> usize {
        lock(&self.cache).used_bytes()
    }

    fn replacement(&self, text: &ResultText, reaches_model: bool, sum: &mut Rewritten) -> Option<Arc<str>> {
        if text.json.len() < self.settings.options.threshold_bytes {
            return None;
        }
        let fingerprint = text.fingerprint();
        let is_new = reaches_model && lock(&self.counted).claim(fingerprint);
        let cached = lock(&self.cache).get(fingerprint);
        if let Some(entry) = cached.filter(|entry| !is_new && self.can_be_recalled(entry)) {
            return entry.replacement;
        }
        let mut entry = Entry::default();
        if let Some((shrunk, outcome)) = shrink(text, if is_new { &self.settings } else { &self.unrecorded })
        {
            entry = Entry {
                replacement: Some(serde_json::Value::from(shrunk).to_string().into()),
                id: outcome.id,
            };
            sum.warning = sum.warning.take().or(outcome.warning);
            if is_new {
                sum.new_results += 1;
                sum.tokens_before += outcome.report.tokens_in;
                sum.tokens_after += outcome.report.tokens_out;
            }
        }
        lock(&self.cache).insert(fingerprint, entry.clone());
        entry.replacement
    }

    /// A conversation can outlast an original. Shrinking the result again saves it again.
    fn can_be_recalled(&self, entry: &Entry) -> bool {
        entry.id.zip(self.store.as_ref()).is_none_or(|(id, store)| store.is_fresh(id))
    }
}

fn shrink(text: &ResultText, settings: &Settings) -> Option<(String, Outcome)> {
    let (tool, arguments) = text.call.decoded();
    let call = Call { tool, arguments: arguments.as_ref() };
    let decoded: String = serde_json::from_str(text.json).ok()?;
    result::shrink(&call, &decoded, text.is_error, settings, Origin::new(Interface::Proxy))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
