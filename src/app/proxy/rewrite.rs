//! Replaces the text of tool results in a request body, and copies every other byte.
//!
//! A replacement depends only on the result, its call and the settings. The cache, the store and the
//! ledger decide whether work is done again, never what comes of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cache::{Cache, Entry};
use super::counted::Counted;
use super::results::{self, ResultText};
use super::{Api, script};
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
        let body = str::from_utf8(body).unwrap_or_default();
        let texts = results::find(api, body).unwrap_or_default().into_iter();
        let edits = texts
            .filter_map(|text| Some((text.json, self.replacement(&text, reaches_model, &mut rewritten)?)));
        rewritten.body = splice(body, edits).map(String::into_bytes);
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
        let settings = if is_new { &self.settings } else { &self.unrecorded };
        let mut ids = Vec::new();
        let replacement = shrink(text, settings, |outcome| {
            ids.extend(outcome.id);
            sum.warning = sum.warning.take().or(outcome.warning);
            if is_new {
                sum.new_results += 1;
                sum.tokens_before += outcome.report.tokens_in;
                sum.tokens_after += outcome.report.tokens_out;
            }
        });
        let entry = Entry { replacement: replacement.map(Arc::from), ids };
        lock(&self.cache).insert(fingerprint, entry.clone());
        entry.replacement
    }

    /// A conversation can outlast an original. Shrinking the result again saves it again.
    fn can_be_recalled(&self, entry: &Entry) -> bool {
        self.store.as_ref().is_none_or(|store| entry.ids.iter().all(|&id| store.is_fresh(id)))
    }
}

/// The JSON string to put in place of `text`.
fn shrink(text: &ResultText, settings: &Settings, mut report: impl FnMut(Outcome)) -> Option<String> {
    let (tool, arguments) = text.call.decoded();
    let call = Call { tool, arguments: arguments.as_ref() };
    let mut shrink_output = |output: &str| {
        let origin = Origin::new(Interface::Proxy);
        let (shrunk, outcome) = result::shrink(&call, output, text.is_error, settings, origin)?;
        report(outcome);
        Some(shrunk)
    };
    edit_string(text.json, |printed| {
        let outputs = if text.call.is_script() { script::outputs(printed) } else { Vec::new() };
        if outputs.is_empty() {
            return shrink_output(printed);
        }
        splice(
            printed,
            outputs.into_iter().filter_map(|json| Some((json, edit_string(json, &mut shrink_output)?))),
        )
    })
}

fn edit_string(json: &str, edit: impl FnOnce(&str) -> Option<String>) -> Option<String> {
    serde_json::to_string(&edit(&serde_json::from_str::<String>(json).ok()?)?).ok()
}

/// Replaces slices of `whole`, which come in order. `None` if there are none.
fn splice<'a>(whole: &'a str, edits: impl Iterator<Item = (&'a str, impl AsRef<str>)>) -> Option<String> {
    let (mut spliced, mut copied_bytes) = (None::<String>, 0);
    for (old, new) in edits {
        let start = old.as_ptr().addr() - whole.as_ptr().addr();
        spliced.get_or_insert_default().extend([&whole[copied_bytes..start], new.as_ref()]);
        copied_bytes = start + old.len();
    }
    Some(spliced? + &whole[copied_bytes..])
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
