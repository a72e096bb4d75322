//! Replaces the text of tool results in a request body, and copies every other byte.
//!
//! A replacement depends only on the result, its call, what came before that and the settings. The cache,
//! the store and the ledger decide whether work is done again, never what comes of it. The one
//! exception is a result without its call, which no provider takes in a history that is sent again.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::api::Api;
use super::cache::{Cache, Edit, Entry};
use super::counted::Counted;
use super::results::{Conversation, ToolResult};
use super::{printed, recalled, shapes};
use crate::app::agent::conversation::Output;
use crate::app::agent::result::Treatment;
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
        let conversation = Conversation::of(api, body);
        let results: Vec<_> =
            conversation.results.iter().filter(|result| self.is_long(result.content)).collect();
        let entries: Vec<_> = results
            .iter()
            .map(|result| self.entry(&conversation, result, reaches_model, &mut rewritten))
            .collect();
        let edits = results.iter().zip(&entries).flat_map(|(result, entry)| {
            entry.edits.iter().map(|(range, text)| (range_in(body, &result.content[range.clone()]), text))
        });
        rewritten.body = splice(body, edits).map(String::into_bytes);
        rewritten
    }

    pub(super) fn cache_bytes(&self) -> usize {
        lock(&self.cache).used_bytes()
    }

    fn is_long(&self, json: &str) -> bool {
        json.len() >= self.settings.options.threshold_bytes
    }

    fn entry(
        &self,
        conversation: &Conversation,
        result: &ToolResult,
        reaches_model: bool,
        sum: &mut Rewritten,
    ) -> Arc<Entry> {
        let fingerprint = conversation.cache_key(result);
        let cached = lock(&self.cache).get(fingerprint);
        let serves = |entry: &Arc<Entry>| (entry.is_counted || !reaches_model) && self.can_be_recalled(entry);
        cached.filter(serves).unwrap_or_else(|| {
            let entry = Arc::new(self.new_entry(conversation, result, reaches_model, sum));
            lock(&self.cache).insert(fingerprint, Arc::clone(&entry));
            entry
        })
    }

    fn new_entry(
        &self,
        conversation: &Conversation,
        result: &ToolResult,
        reaches_model: bool,
        sum: &mut Rewritten,
    ) -> Entry {
        let mut entry = Entry { is_counted: reaches_model, ..Entry::default() };
        let (call, history) = (conversation.call(result), conversation.history(result));
        for json in shapes::strings_in(result.content).into_iter().filter(|json| self.is_long(json)) {
            // Counted by its text, since a cache mark among the parts comes and goes.
            let is_new = reaches_model && lock(&self.counted).claim(conversation.fingerprint(result, json));
            let settings = if is_new { &self.settings } else { &self.unrecorded };
            if call.arguments.is_null() && self.is_read_back(json) {
                continue;
            }
            let Some(treatment) = Treatment::of(&call, &history, None, settings) else { continue };
            entry.edits.extend(shrink(result, json, &call.tool, &treatment, |outcome| {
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

    fn is_read_back(&self, json: &str) -> bool {
        let is_in = |store| {
            serde_json::from_str::<String>(json).is_ok_and(|text| recalled::is_read_back(store, &text))
        };
        self.store.as_ref().is_some_and(is_in)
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
    tool: &str,
    treatment: &Treatment,
    mut report: impl FnMut(Outcome),
) -> Option<Edit> {
    let (is_error, exit_status) = (result.is_error, shapes::exit_status(result.content, json));
    let mut shrink_output = |text| {
        let output = Output { text, is_error, exit_status, ..Output::default() };
        let (shrunk, outcome) = treatment.shrink(&output, Origin::new(Interface::Proxy))?;
        report(outcome);
        Some(shrunk)
    };
    edit_string(result.content, json, |text| {
        let outputs = printed::outputs(tool, &text);
        if outputs.is_empty() {
            return shrink_output(text);
        }
        splice(&text, outputs.into_iter().filter_map(|json| edit_string(&text, json, &mut shrink_output)))
    })
}

/// Changes the text of `json`, a JSON string that is a slice of `whole`.
fn edit_string(whole: &str, json: &str, change: impl FnOnce(String) -> Option<String>) -> Option<Edit> {
    let changed = change(serde_json::from_str(json).ok()?)?;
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
