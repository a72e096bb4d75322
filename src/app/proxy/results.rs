//! Pairs each tool result in a request with the call that it answers.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::shapes::{self, Field, Step, json_of, word};
use super::{Api, script};

pub struct ToolResult<'a> {
    /// A JSON string or an array of parts, as a slice of the body.
    pub content: &'a str,
    pub is_error: bool,
    pub call: Rc<ToolCall<'a>>,
}

impl ToolResult<'_> {
    /// Of `json`, which is the content or one text in it. It is the same wherever the result stands.
    pub fn fingerprint(&self, json: &str) -> u128 {
        combine([self.call.fingerprint(), self.is_error.into(), xxh3_128(json.as_bytes())])
    }
}

#[derive(Default)]
pub struct ToolCall<'a> {
    id: Field<'a>,
    name: Field<'a>,
    arguments: Field<'a>,
    fingerprint: OnceCell<u128>,
    decoded: OnceCell<(String, Option<Value>)>,
}

impl<'a> ToolCall<'a> {
    fn new(id: &'a RawValue, name: Field<'a>, arguments: Field<'a>) -> Rc<Self> {
        Rc::new(Self { id: Some(id), name, arguments, ..Self::default() })
    }

    fn fingerprint(&self) -> u128 {
        let hash = |field| xxh3_128(json_of(field).as_bytes());
        *self.fingerprint.get_or_init(|| combine([self.id, self.name, self.arguments].map(hash)))
    }

    pub fn is_script(&self) -> bool {
        word(self.name) == script::TOOL
    }

    /// The tool's name and its arguments. Both are empty if the request does not hold the call.
    pub fn decoded(&self) -> &(String, Option<Value>) {
        self.decoded.get_or_init(|| {
            // OpenAI sends arguments as JSON within a string, or as free text.
            let arguments = match serde_json::from_str(json_of(self.arguments)) {
                Ok(Value::String(text)) => Some(serde_json::from_str(&text).unwrap_or(Value::String(text))),
                other => other.ok(),
            };
            let name = word(self.name).to_owned();
            arguments
                .as_ref()
                .and_then(|arguments| wrapped_call(&name, arguments))
                .unwrap_or((name, arguments))
        })
    }
}

/// The call that another one stands for.
fn wrapped_call(name: &str, arguments: &Value) -> Option<(String, Option<Value>)> {
    match name {
        // noheadroom gives every call this name, and the real one as its only argument.
        "pi_tool_result" => Some((arguments.get("originalToolName")?.as_str()?.into(), None)),
        script::TOOL => {
            let command = script::command(arguments.as_str()?)?;
            Some((script::SHELL_TOOL.into(), Some(json!({script::COMMAND_KEY: command}))))
        }
        _ => None,
    }
}

/// The results in the order of the body, or `None` if it is no request of `api`.
pub fn find(api: Api, body: &str) -> Option<Vec<ToolResult<'_>>> {
    // Some servers use an id again in each turn, so a result answers the latest call before it.
    let mut calls = HashMap::new();
    let mut results = Vec::new();
    for step in shapes::steps(api, body)? {
        match step {
            Step::Call { id, name, arguments } => {
                calls.insert(id.get(), ToolCall::new(id, name, arguments));
            }
            Step::Result { id, content, is_error } => {
                let call = calls.entry(id.get()).or_insert_with(|| ToolCall::new(id, None, None));
                results.push(ToolResult { content: content.get(), is_error, call: Rc::clone(call) });
            }
        }
    }
    Some(results)
}

fn combine(hashes: [u128; 3]) -> u128 {
    xxh3_128(hashes.map(u128::to_le_bytes).as_flattened())
}
