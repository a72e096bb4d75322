//! Pairs the text of each tool result in a request with the call that it answers.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::shapes::{self, Field, Step, json_of, string};
use super::{Api, script};

/// One text of a tool result.
pub struct ResultText<'a> {
    /// A JSON string with its quotes, as a slice of the body.
    pub json: &'a str,
    pub is_error: bool,
    pub call: Rc<ToolCall<'a>>,
}

impl ResultText<'_> {
    /// The same in every request that holds this result, wherever it stands.
    pub fn fingerprint(&self) -> u128 {
        combine([self.call.fingerprint, self.is_error.into(), xxh3_128(self.json.as_bytes())])
    }
}

pub struct ToolCall<'a> {
    name: Field<'a>,
    arguments: Field<'a>,
    fingerprint: u128,
    decoded: OnceCell<(String, Option<Value>)>,
}

impl<'a> ToolCall<'a> {
    fn new(id: &'a RawValue, name: Field<'a>, arguments: Field<'a>) -> Rc<Self> {
        let hashes = [Some(id), name, arguments].map(|field| xxh3_128(json_of(field).as_bytes()));
        Rc::new(Self { name, arguments, fingerprint: combine(hashes), decoded: OnceCell::new() })
    }

    pub fn is_script(&self) -> bool {
        string(self.name) == script::TOOL
    }

    /// The tool's name and its arguments. Both are empty if the request does not hold the call.
    pub fn decoded(&self) -> &(String, Option<Value>) {
        self.decoded.get_or_init(|| {
            // OpenAI sends arguments as JSON within a string, or as free text.
            let arguments = match serde_json::from_str(json_of(self.arguments)) {
                Ok(Value::String(text)) => Some(serde_json::from_str(&text).unwrap_or(Value::String(text))),
                other => other.ok(),
            };
            let name = string(self.name);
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

/// The texts in the order of the body, or `None` if it is no request of `api`.
pub fn find(api: Api, body: &str) -> Option<Vec<ResultText<'_>>> {
    // Some servers use an id again in each turn, so a result answers the latest call before it.
    let mut calls = HashMap::new();
    let mut texts = Vec::new();
    for step in shapes::steps(api, body)? {
        match step {
            Step::Call { id, name, arguments } => {
                calls.insert(id.get(), ToolCall::new(id, name, arguments));
            }
            Step::Result { id, content, is_error } => {
                let call = calls.entry(id.get()).or_insert_with(|| ToolCall::new(id, None, None));
                let text = |json| ResultText { json, is_error, call: Rc::clone(call) };
                texts.extend(shapes::strings_in(content).into_iter().map(text));
            }
        }
    }
    Some(texts)
}

fn combine(hashes: [u128; 3]) -> u128 {
    xxh3_128(hashes.map(u128::to_le_bytes).as_flattened())
}
