//! Replaces the text of tool results in a request body, and copies every other byte.
//!
//! A replacement depends only on the result, its call and the settings. The cache, the store and the
//! ledger decide whether work is done again, never what comes of it.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cache::{Cache, Edit, Entry};
use super::counted::Counted;
use super::results::{self, ToolResult};
use super::{Api, script, shapes};
use crate::app::agent::{self, result::Call};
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
        let mut results = results::find(api, body).unwrap_or_default();
        results.retain(|result| result.content.len() >= self.settings.options.threshold_bytes);
        let entries: Vec<_> =
            results.iter().map(|result| self.entry(result, reaches_model, &mut rewritten)).collect();
        let edits = results.iter().zip(&entries).flat_map(|(result, entry)| {
            entry.edits.iter().map(|(range, text)| (range_in(body, &result.content[range.clone()]), text))
        });
        rewritten.body = splice(body, edits).map(String::into_bytes);
        rewritten
    }

    pub(super) fn cache_bytes(&self) -> usize {
        lock(&self.cache).used_bytes()
    }

    fn entry(&self, result: &ToolResult, reaches_model: bool, sum: &mut Rewritten) -> Arc<Entry> {
        let fingerprint = result.fingerprint(result.content);
        let cached = lock(&self.cache).get(fingerprint);
        let serves = |entry: &Arc<Entry>| (entry.is_counted || !reaches_model) && self.can_be_recalled(entry);
        cached.filter(serves).unwrap_or_else(|| {
            let entry = Arc::new(self.new_entry(result, reaches_model, sum));
            lock(&self.cache).insert(fingerprint, Arc::clone(&entry));
            entry
        })
    }

    fn new_entry(&self, result: &ToolResult, reaches_model: bool, sum: &mut Rewritten) -> Entry {
        let mut entry = Entry { is_counted: reaches_model, ..Entry::default() };
        let texts = shapes::strings_in(result.content);
        for json in texts.into_iter().filter(|json| json.len() >= self.settings.options.threshold_bytes) {
            // Counted by its text, since a cache mark among the parts comes and goes.
            let is_new = reaches_model && lock(&self.counted).claim(result.fingerprint(json));
            let settings = if is_new { &self.settings } else { &self.unrecorded };
            entry.edits.extend(shrink(result, json, settings, |outcome| {
                entry.ids.extend(outcome.id);
                sum.warning = sum.warning.take().or(outcome.warning);
                if is_new {
                    sum.new_results += 1;
                    sum.tokens_before += outcome.report.tokens_in;
                    sum.tokens_after += outcome.report.tokens_out;
                }
            }));
        }
        // A copy has no spare capacity, and unlike shrinking in place it leaves no holes in the heap.
        Entry { edits: entry.edits.clone(), ..entry }
    }

    /// A conversation can outlast an original. Shrinking the result again saves it again.
    fn can_be_recalled(&self, entry: &Entry) -> bool {
        self.store.as_ref().is_none_or(|store| entry.ids.iter().all(|&id| store.is_fresh(id)))
    }
}

/// `json` is one text in the content of `result`.
fn shrink(
    result: &ToolResult,
    json: &str,
    settings: &Settings,
    mut report: impl FnMut(Outcome),
) -> Option<Edit> {
    let (tool, arguments) = result.call.decoded();
    let call = Call { tool, arguments: arguments.as_ref() };
    let mut shrink_output = |output: &str| {
        let origin = Origin::new(Interface::Proxy);
        let (shrunk, outcome) = agent::result::shrink(&call, output, result.is_error, settings, origin)?;
        report(outcome);
        Some(shrunk)
    };
    edit_string(result.content, json, |printed| {
        let outputs = if result.call.is_script() { script::outputs(printed) } else { Vec::new() };
        if outputs.is_empty() {
            return shrink_output(printed);
        }
        splice(printed, outputs.into_iter().filter_map(|json| edit_string(printed, json, &mut shrink_output)))
    })
}

/// Changes the text of `json`, a JSON string that is a slice of `whole`.
fn edit_string(whole: &str, json: &str, change: impl FnOnce(&str) -> Option<String>) -> Option<Edit> {
    let changed = change(&serde_json::from_str::<String>(json).ok()?)?;
    Some((range_in(whole, json), serde_json::to_string(&changed).ok()?))
}

fn range_in(whole: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - whole.as_ptr().addr();
    start..start + slice.len()
}

/// The edits come in order. `None` if there are none.
fn splice(whole: &str, edits: impl Iterator<Item = (Range<usize>, impl AsRef<str>)>) -> Option<String> {
    let (mut spliced, mut copied_bytes) = (None::<String>, 0);
    for (range, text) in edits {
        spliced.get_or_insert_default().extend([&whole[copied_bytes..range.start], text.as_ref()]);
        copied_bytes = range.end;
    }
    Some(spliced? + &whole[copied_bytes..])
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
