//! What the agent is after, from what it was asked and what it has just done.

use serde_json::Value;

use super::conversation::{Call, History, start_of};
use crate::Focus;

const RECENT_CALLS: usize = 5;
/// Of each text in a call. The rest of a long one is mostly a file's new contents.
const MAX_TEXT_BYTES: usize = 2_000;

pub fn of(call: &Call, history: &History) -> Focus {
    let mut text = String::new();
    add_call(call, &mut text);
    history.requests.iter().for_each(|request| text.extend([request, "\n"]));
    history.calls.iter().take(RECENT_CALLS).for_each(|(call, _)| add_call(call, &mut text));
    Focus::new(&text)
}

fn add_call(call: &Call, text: &mut String) {
    text.extend([start_of(&call.said, MAX_TEXT_BYTES), "\n"]);
    add_strings(&call.arguments, text);
}

fn add_strings(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([start_of(string, MAX_TEXT_BYTES), "\n"]),
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, text)),
        Value::Object(fields) => fields.values().for_each(|field| add_strings(field, text)),
        _ => {}
    }
}
