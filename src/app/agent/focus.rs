//! What the agent is after, from what it was asked and what it has just done.

use std::iter;

use serde_json::Value;

use super::conversation::{Call, History, start_of};
use crate::Focus;

const RECENT_CALLS: usize = 10;
/// Against the user's request. By now the agent has narrowed that down.
const LATEST_WEIGHT: f32 = 2.0;
/// What is left of a call's weight with each later call.
const FADING: f32 = 0.7;
/// Of each text in a call. The rest of a long one is mostly a file's new contents.
const MAX_TEXT_BYTES: usize = 2_000;

pub fn of(call: &Call, history: &History) -> Focus {
    let focus = with_call(Focus::default(), call, LATEST_WEIGHT);
    let focus = history.requests.iter().fold(focus, |focus, request| focus.with(request, 1.0));
    let weights = iter::successors(Some(LATEST_WEIGHT), |weight| Some(weight * FADING));
    let recent = history.calls.iter().take(RECENT_CALLS).zip(weights);
    recent.fold(focus, |focus, ((call, _), weight)| with_call(focus, call, weight))
}

fn with_call(focus: Focus, call: &Call, weight: f32) -> Focus {
    with_strings(focus.with(start_of(&call.said, MAX_TEXT_BYTES), weight), &call.arguments, weight)
}

fn with_strings(focus: Focus, value: &Value, weight: f32) -> Focus {
    let add = |focus, value| with_strings(focus, value, weight);
    match value {
        Value::String(text) => focus.with(start_of(text, MAX_TEXT_BYTES), weight),
        Value::Array(items) => items.iter().fold(focus, add),
        Value::Object(fields) => fields.values().fold(focus, add),
        _ => focus,
    }
}
