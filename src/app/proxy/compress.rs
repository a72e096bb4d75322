//! `POST /v1/compress`: Chat Completions messages come back with their tool results shrunk, and go
//! to no model. The fields are those that the Pi extension noheadroom reads.

use hyper::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::reply::Refusal;
use crate::estimate_tokens;

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    messages: &'a RawValue,
}

#[derive(Serialize)]
struct Answer<'a> {
    messages: &'a RawValue,
    tokens_before: usize,
    tokens_after: usize,
    tokens_saved: usize,
    compression_ratio: f64,
    transforms_applied: &'a [&'a str],
}

/// The JSON for a request and its rewrite, if it has one.
pub fn answer(request: &[u8], rewritten: Option<&[u8]>) -> Result<String, Refusal> {
    let before = messages(request)?;
    let after = rewritten.map_or(Ok(before), messages)?;
    let [tokens_before, tokens_after] = [before, after].map(|json| estimate_tokens(json.get().as_bytes()));
    let answer = Answer {
        messages: after,
        tokens_before,
        tokens_after,
        tokens_saved: tokens_before.saturating_sub(tokens_after),
        compression_ratio: tokens_after as f64 / tokens_before as f64,
        transforms_applied: if rewritten.is_some() { &["headroom"] } else { &[] },
    };
    serde_json::to_string(&answer).map_err(|_| malformed())
}

fn messages(body: &[u8]) -> Result<&RawValue, Refusal> {
    let messages = serde_json::from_slice::<Request>(body).ok().map(|request| request.messages);
    messages.filter(|json| json.get().starts_with('[')).ok_or_else(malformed)
}

pub fn malformed() -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, "expected a JSON object with an array `messages`")
}
