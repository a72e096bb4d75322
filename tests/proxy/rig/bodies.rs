//! Tool output, requests of the three APIs, and events.

use std::fmt::Display;

use headroom::app::proxy::Api;
use serde_json::{Value, json};

pub const ERROR: &str = "error: linking with `cc` failed";
pub const MESSAGES: &str = "/v1/messages";
pub const APIS: [(Api, &str); 3] =
    [(Api::Messages, MESSAGES), (Api::Chat, "/v1/chat/completions"), (Api::Responses, "/v1/responses")];

pub const FIRST_EVENT: &str = "event: message_start\ndata: {\"type\":\"message_start\"}\n\n";
pub const NEXT_EVENT: &str = "event: content_block_delta\ndata: {\"type\":\"content_block_delta\"}\n\n";
pub const LAST_EVENT: &str = "event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n";

/// About 10 KB that end in [`ERROR`].
pub fn build_log(name: impl Display) -> String {
    let steps: String =
        (1..=270).map(|step| format!("   Compiling part-{name}-{step} v1.0.{step}\n")).collect();
    format!("{steps}{ERROR}\n")
}

/// A call of `cargo build` and its result, as elements of the request's list.
pub fn turn(api: Api, id: impl Display, result: impl Into<Value>) -> String {
    turn_of(api, &format!("call_{id}"), "bash", &json!({"command": "cargo build"}), &result.into())
}

pub fn turn_of(api: Api, id: &str, name: &str, input: &Value, result: &Value) -> String {
    let arguments = input.to_string();
    let [call, result] = match api {
        Api::Messages => [
            json!({"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": name, "input": input}]}),
            json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": result}]}),
        ],
        Api::Chat => [
            json!({"role": "assistant", "content": null, "tool_calls": [
                {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
            ]}),
            json!({"role": "tool", "tool_call_id": id, "content": result}),
        ],
        Api::Responses => [
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
            json!({"type": "function_call_output", "call_id": id, "output": result}),
        ],
    };
    format!("{call},{result}")
}

/// It ends in `]}`, right after the last of `turns`.
pub fn request(api: Api, turns: &[String]) -> String {
    let list = if api == Api::Responses { "input" } else { "messages" };
    format!(r#"{{"model":"m","{list}":[{{"role":"user","content":"go"}},{}]}}"#, turns.join(","))
}

/// A request to Messages with one [`build_log`].
pub fn build_request(name: impl Display) -> String {
    request(Api::Messages, &[turn(Api::Messages, &name, build_log(&name))])
}

/// The last result of a [`request`].
pub fn last_result(api: Api, request: &Value) -> &Value {
    let last = |list: &str| request[list].as_array().unwrap().last().unwrap();
    match api {
        Api::Messages => &last("messages")["content"][0]["content"],
        Api::Chat => &last("messages")["content"],
        Api::Responses => &last("input")["output"],
    }
}
