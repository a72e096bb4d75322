//! The agent integrations, without the agents: `headroom hook` on recorded requests, `install`,
//! `uninstall` and `doctor`. `tests/hosts/run` covers the same ground in the real programs.

#![allow(clippy::unwrap_used)]

mod commands;
mod copies;
mod doctor;
mod focus;
mod install;
mod recorded;
mod released;
mod rules;
#[allow(dead_code, reason = "shared with the tests of the command line")]
#[path = "../cli/sandbox.rs"]
mod sandbox;

use serde_json::{Value, json};

use self::sandbox::{Sandbox, stdout};

const ROUNDING: &str = "total / 100 * 100";
const CONFIG: &str = ".config/headroom/config.toml";

fn result(tool: &str, arguments: Value, text: &str) -> Value {
    json!({ "v": 1, "event": "result", "tool": tool, "arguments": arguments, "text": text })
}

/// A file of 1,800 lines, in which the body of `settle_refund` alone has [`ROUNDING`].
fn source() -> String {
    let function = |index| {
        let (name, last) = if index == 97 {
            ("settle_refund".into(), ROUNDING)
        } else {
            (format!("adjust_{index}"), "total")
        };
        let steps: String =
            (0..8).map(|step| format!("    let total = total.wrapping_mul({index}) + {step};\n")).collect();
        format!("pub fn {name}(total: u64) -> u64 {{\n{steps}    {last}\n}}\n\n")
    };
    (0..150).map(function).collect()
}

impl Sandbox {
    fn hook(&self, request: &Value) -> Value {
        serde_json::from_str(&stdout(&self.filter(&["hook"], request.to_string()).success())).unwrap()
    }

    /// The text that replaces the result, if any does.
    fn shrunk(&self, request: &Value) -> Option<String> {
        self.hook(request)["shrunk"]["text"].as_str().map(str::to_owned)
    }
}
