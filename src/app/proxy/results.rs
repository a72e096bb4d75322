//! Pairs each tool result in a request with the call that it answers, and with what came before that call.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::api::Api;
use super::shapes::{self, Field, RawCall, RawResult, Step, json_of, word};
use crate::app::agent::conversation::{Call, History};

/// All in the order of the body.
#[derive(Default)]
pub struct Conversation<'a> {
    pub results: Vec<ToolResult<'a>>,
    calls: Vec<ToolCall<'a>>,
    /// JSON strings, each with its text once that is needed.
    requests: Vec<(&'a str, OnceCell<String>)>,
}

pub struct ToolResult<'a> {
    /// A JSON string or an array of parts, as a slice of the body.
    pub content: &'a str,
    pub is_error: bool,
    /// The index of its call.
    call: usize,
}

#[derive(Default)]
struct ToolCall<'a> {
    raw: RawCall<'a>,
    /// A JSON string, or empty.
    said: &'a str,
    fingerprint: u128,
    /// The fingerprint of all that came before.
    past: u128,
    earlier_requests: usize,
    /// The content of its result, with the number of calls before that.
    answer: Option<(&'a str, usize)>,
    decoded: OnceCell<Rc<Call>>,
}

impl<'a> Conversation<'a> {
    /// Empty if `body` is no request of `api`.
    pub fn of(api: Api, body: &'a str) -> Self {
        let mut found = Self::default();
        // Some servers use an id again in each turn, so a result answers the latest call before it.
        let mut latest_calls = HashMap::new();
        let (mut said, mut past) = ("", 0);
        for step in shapes::steps(api, body).unwrap_or_default() {
            let hashes = match step {
                Step::Asked(json)
                    if History::is_from_host(json.trim_end_matches('"').trim_end_matches("\\n")) =>
                {
                    continue;
                }
                Step::Asked(json) => {
                    found.requests.push((json, OnceCell::new()));
                    said = "";
                    [past, 0, hash(json)]
                }
                Step::Said(json) => {
                    said = json;
                    [past, 1, hash(json)]
                }
                Step::Call(raw) => {
                    latest_calls.insert(json_of(raw.id), found.calls.len());
                    [past, 2, found.add_call(raw, said, past)]
                }
                Step::Result(RawResult { id, content, is_error, is_for_script }) => {
                    let call = *latest_calls.entry(json_of(id)).or_insert(found.calls.len());
                    if call == found.calls.len() {
                        found.add_call(RawCall { id, ..RawCall::default() }, "", past);
                    }
                    let answer = (content, found.calls.len());
                    found.calls[call].answer.get_or_insert(answer);
                    if !is_for_script && !found.calls[call].raw.passes_whole {
                        found.results.push(ToolResult { content, is_error, call });
                    }
                    said = "";
                    [past, 3, hash(content)]
                }
            };
            past = combine(hashes);
        }
        found
    }

    /// Returns its fingerprint.
    fn add_call(&mut self, raw: RawCall<'a>, said: &'a str, past: u128) -> u128 {
        let fingerprint = combine([raw.id, raw.name, raw.arguments].map(|field| hash(json_of(field))));
        let earlier_requests = self.requests.len();
        self.calls.push(ToolCall { raw, said, fingerprint, past, earlier_requests, ..ToolCall::default() });
        fingerprint
    }

    /// Of `json`, which is one text in `result`. It is the same wherever the result stands.
    pub fn fingerprint(&self, result: &ToolResult, json: &str) -> u128 {
        combine([self.calls[result.call].fingerprint, result.is_error.into(), hash(json)])
    }

    /// Of all that the rewrite of `result` depends on.
    pub fn cache_key(&self, result: &ToolResult) -> u128 {
        combine([self.calls[result.call].past, 0, self.fingerprint(result, result.content)])
    }

    /// It has no name and no arguments if the request does not hold it.
    pub fn call(&self, result: &ToolResult) -> Rc<Call> {
        self.calls[result.call].decoded()
    }

    /// Nothing in it stands after the call, so a later turn cannot change it.
    pub fn history(&self, result: &ToolResult) -> History {
        let mut history = History::default();
        let requests = &self.requests[..self.calls[result.call].earlier_requests];
        for (json, text) in &requests[requests.len().saturating_sub(History::MAX_REQUESTS)..] {
            history.add_request(text.get_or_init(|| text_of(json)));
        }
        for call in &self.calls[result.call.saturating_sub(History::MAX_CALLS)..result.call] {
            let content =
                call.answer.filter(|&(_, calls)| calls <= result.call).map_or("", |(content, _)| content);
            history.add_call(call.decoded(), shapes::strings_in(content));
        }
        history
    }
}

impl ToolCall<'_> {
    fn decoded(&self) -> Rc<Call> {
        Rc::clone(self.decoded.get_or_init(|| {
            let (name, arguments, said) =
                (word(self.raw.name), arguments_of(self.raw.arguments), text_of(self.said));
            // noheadroom gives every call this name, and the real one as its only argument.
            Rc::new(match arguments["originalToolName"].as_str().filter(|_| name == "pi_tool_result") {
                Some(name) => Call { tool: name.into(), arguments: Value::Null, said },
                None if name.is_empty() && self.raw.is_shell => {
                    Call { tool: "shell".into(), arguments, said }
                }
                None => Call { tool: name.into(), arguments, said },
            })
        }))
    }
}

/// OpenAI sends arguments as JSON within a string, or as free text.
fn arguments_of(field: Field) -> Value {
    match serde_json::from_str(json_of(field)).unwrap_or_default() {
        Value::String(text) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        other => other,
    }
}

fn text_of(json: &str) -> String {
    serde_json::from_str(json).unwrap_or_default()
}

fn hash(json: &str) -> u128 {
    xxh3_128(json.as_bytes())
}

fn combine(hashes: [u128; 3]) -> u128 {
    xxh3_128(hashes.map(u128::to_le_bytes).as_flattened())
}
