//! The agent integrations, without the agents: `headroom hook` on recorded requests, `install`,
//! `uninstall` and `doctor`. `tests/hosts/run` covers the same ground in the real programs.

#![allow(clippy::unwrap_used)]

mod doctor;
mod install;
mod recorded;
mod rules;
#[allow(dead_code, reason = "shared with the tests of the command line")]
#[path = "../cli/sandbox.rs"]
mod sandbox;

use serde_json::Value;

use self::sandbox::{Sandbox, stdout};

const CONFIG: &str = ".config/headroom/config.toml";

impl Sandbox {
    fn hook(&self, request: &Value) -> Value {
        serde_json::from_str(&stdout(&self.filter(&["hook"], request.to_string()).success())).unwrap()
    }

    /// The text that replaces the result, if any does.
    fn shrunk(&self, request: &Value) -> Option<String> {
        self.hook(request)["shrunk"]["text"].as_str().map(str::to_owned)
    }
}
