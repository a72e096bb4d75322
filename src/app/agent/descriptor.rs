//! The form in which `hosts` states all that we know of a host.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::conversation::{Call, History, Output};
use crate::app::folders;

pub const PROGRAM: &str = "headroom";

/// An agent that `install` knows.
pub struct Host {
    /// As our command line spells it.
    pub name: &'static str,
    /// As its own is spelled.
    pub(super) program: &'static str,
    pub(super) dialect: &'static Dialect,
    /// Its config folder.
    pub(super) user_folder: fn() -> Result<PathBuf>,
    pub(super) project_folder: &'static str,
    pub(super) layout: Layout,
    /// For a host that starts `headroom hook NAME` itself. The others load a module from `integrations/`.
    pub(super) command_hook: Option<CommandHook>,
}

/// What an install writes. Paths start at the config folder, and functions take the binary's path.
pub(super) struct Layout {
    pub receipt: &'static str,
    /// Paths and contents. The host finds the adapter by the last, so half an install never loads.
    pub files: fn(&str) -> Vec<(&'static str, String)>,
    pub entry: Option<Entry>,
    /// Words by which the first file of any release is known for ours.
    pub signature: &'static str,
}

/// An element of a list in the host's own settings.
pub(super) struct Entry {
    /// The first is made if none exists. Otherwise the last that exists is used.
    pub files: &'static [&'static str],
    /// The way to the list.
    pub keys: &'static [&'static str],
    pub value: fn(&str) -> Value,
    /// Words by which the entry of any install is known for ours.
    pub signature: &'static str,
}

/// Translates a host's own hook protocol.
pub(super) struct CommandHook {
    /// `None` if the event is no result that we can replace.
    pub read: fn(&[u8]) -> Result<Option<Event>>,
    /// Adds one line of the host's transcript.
    pub recall: fn(&Value, &mut Recollection),
    /// The reply that puts a text in the result's place, unless the host cannot take that text.
    pub reply: fn(&Event, &str) -> Result<Option<Value>>,
}

pub(super) struct Event {
    pub session: String,
    pub transcript: PathBuf,
    pub call: Call,
    pub output: Output,
}

/// The state of reading a transcript.
#[derive(Default)]
pub(super) struct Recollection {
    pub history: History,
    /// The calls that have no result yet, by id.
    open_calls: Vec<(Value, Call)>,
    /// The model's latest words.
    pub said: String,
}

impl Recollection {
    pub fn open(&mut self, id: Value, tool: String, arguments: Value) {
        self.open_calls.retain(|(open_id, _)| *open_id != id);
        self.open_calls.insert(0, (id, Call { tool, arguments, said: self.said.clone() }));
        self.open_calls.truncate(History::MAX_CALLS);
    }

    pub fn close(&mut self, id: &Value, result: &str) {
        if let Some(index) = self.open_calls.iter().position(|(open_id, _)| open_id == id) {
            self.history.add_call(self.open_calls.remove(index).1.into(), [result]);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Shell,
    /// Runs the model's JavaScript, which calls other tools.
    Script,
    /// Returns more of the output of an earlier call.
    Wait,
    Read,
    Search,
    List,
    Fetch,
    /// The result is instructions, an answer or a receipt, which the model needs word for word.
    Dialogue,
    Unknown,
}

/// Text of a host, as its start and its end.
pub(super) type Shape = (&'static str, &'static str);

/// A host's names for its tools, and the words that it puts around their output.
pub(super) struct Dialect {
    /// In lower case, without `_` and `-`.
    pub tools: &'static [(Role, &'static str)],
    /// The arguments by which its read tool takes a range.
    pub range_arguments: &'static str,
    /// How results start that are all its own words: a refusal, or a preview of saved output.
    pub messages: &'static [&'static str],
    /// What may open any result, on any number of lines. A read has no other header: taking a file's own
    /// first line for one would shift its numbers.
    pub openings: &'static [Shape],
    /// Lines above a command's output.
    pub headers: &'static [Shape],
    /// Lines below any output.
    pub footers: &'static [Shape],
    /// What it appends, on any number of lines.
    pub footer_blocks: &'static [Shape],
    /// What stands around an exit status, in a line at either end.
    pub statuses: &'static [Shape],
    /// Lines at either end that say which part of a saved output is shown.
    pub cut_notices: &'static [Shape],
    /// How a header starts when the text ends as the saved output should. The host may have stopped saving.
    pub end_notice: Option<&'static str>,
    /// From a header and a body, a marker for what the host dropped for good.
    pub loss_notice: fn(&str, &str) -> Option<String>,
}

impl Dialect {
    pub const PLAIN: Self = Self {
        tools: &[],
        range_arguments: "a range of lines",
        messages: &[],
        openings: &[],
        headers: &[],
        footers: &[],
        footer_blocks: &[],
        statuses: &[],
        cut_notices: &[],
        end_notice: None,
        loss_notice: |_, _| None,
    };
}

/// The folder that `variable` names, or else `usual`.
pub(super) fn folder_from(variable: &str, usual: Result<PathBuf>) -> Result<PathBuf> {
    let Some(moved) = env::var_os(variable).filter(|value| !value.is_empty()) else { return usual };
    match Path::new(&moved).strip_prefix("~") {
        Ok(rest) => Ok(folders::home()?.join(rest)),
        Err(_) => Ok(std::path::absolute(moved)?),
    }
}

/// The text of a file in `integrations/`.
macro_rules! source {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/", $name)).to_owned()
    };
}
pub(super) use source;

/// In `hook.ts`, which every module imports.
pub(super) const MODULE_SIGNATURE: &str = "`headroom hook`";

pub(super) fn hook_module(binary: &str) -> String {
    let declaration = |binary: &str| format!("const BINARY = {};", Value::from(binary));
    source!("hook.ts").replacen(&declaration(PROGRAM), &declaration(binary), 1)
}

/// `text` as one word for a shell. No name follows a `$`, since hosts expand those in their settings.
pub(super) fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''").replace('$', "$''"))
}

/// Hosts take a status above 1, such as that of a missing program, as an order to block the result.
pub(super) fn hook_command(binary: &str, host: &str) -> String {
    format!("{} hook {host} || exit 1", shell_word(binary))
}
