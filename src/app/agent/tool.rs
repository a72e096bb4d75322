//! What a tool call is, from the names and arguments that hosts use.

use serde_json::Value;

use super::conversation::{Call, History};
use super::descriptor::{Dialect, Role};
use super::hosts::dialects;
use super::script;
use crate::app::classify::{Class, disables_headroom, is_secret_file, shown_files};

/// Keys are compared in lower case, without `_` and `-`.
const COMMAND_KEYS: [&str; 4] = ["command", "commands", "cmd", "chars"];
const SCRIPT_KEYS: [&str; 3] = ["", "code", "script"];
const RUN_KEYS: [&str; 5] = ["cellid", "sessionid", "shellid", "bashid", "pid"];
const RANGE_KEYS: [&str; 9] = ["limit", "head", "tail", "start", "end", "from", "to", "page", "pages"];
const RANGE_KEY_PARTS: [&str; 3] = ["line", "range", "offset"];
/// In the name of a tool that we do not know, beside a path among its arguments.
const READ_NAME_PARTS: [&str; 3] = ["read", "view", "filecontent"];

pub(super) struct Tool {
    pub role: Role,
    /// The dialect that has this tool.
    pub dialect: &'static Dialect,
    /// For the ledger: the command's label, or the tool's name.
    pub label: String,
    /// The files whose whole text is the output. Empty if there is anything else in it.
    pub files: Vec<String>,
    /// Its output is a secret, a chosen range, our own, or needed word for word.
    pub passes_whole: bool,
}

impl Tool {
    /// `dialect` is the host's, where that is known.
    pub fn of(call: &Call, history: &History, dialect: Option<&'static Dialect>) -> Self {
        let (role, dialect) = look_up(call, dialect);
        let mut uses = Uses::of(call, role);
        if uses.commands.is_empty() && matches!(role, Role::Wait | Role::Script) {
            uses = uses.of_run(history).unwrap_or(uses);
        }
        let runs_commands =
            role == Role::Shell || (role != Role::Read && role != Role::Unknown && !uses.commands.is_empty());
        let name = plain(&call.tool);
        let is_read = role == Role::Read
            || (role == Role::Unknown
                && !uses.paths.is_empty()
                && READ_NAME_PARTS.iter().any(|part| name.contains(part)));
        // Joined output cannot be told apart, so one command that must pass whole decides for all.
        let is_left_alone =
            |line: &String| Class::of_command_line(line).passes_whole() || disables_headroom(line);
        let passes_whole = role == Role::Dialogue
            || uses.commands.iter().chain(&uses.loose_strings).any(is_left_alone)
            || uses.paths.iter().any(|path| is_secret_file(path))
            || (is_read && uses.names_range);
        let line = uses.commands.join("\n");
        let label =
            Some(Class::of_command_line(&line).label).filter(|label| runs_commands && !label.is_empty());
        Self {
            role: if runs_commands { Role::Shell } else { role },
            dialect,
            label: label.unwrap_or_else(|| format!("({})", call.tool.to_lowercase())),
            files: match (is_read, runs_commands) {
                (true, _) => uses.paths,
                (_, true) => shown_files(&line),
                _ => Vec::new(),
            },
            passes_whole,
        }
    }
}

fn look_up(call: &Call, dialect: Option<&'static Dialect>) -> (Role, &'static Dialect) {
    let name = plain(&call.tool);
    let found = dialect.into_iter().chain(dialects()).find_map(|dialect| {
        let (role, _) =
            dialect.tools.iter().find(|(_, names)| names.split(' ').any(|listed| listed == name))?;
        Some((*role, dialect))
    });
    found.unwrap_or((Role::Unknown, &Dialect::PLAIN))
}

fn plain(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '-'], "")
}

/// What the arguments of a call name, at any depth.
#[derive(Default)]
struct Uses {
    /// Lines of shell.
    commands: Vec<String>,
    /// A script may hand any of its strings to a shell.
    loose_strings: Vec<String>,
    paths: Vec<String>,
    names_range: bool,
    /// The id of an earlier call's process or script.
    run: Option<String>,
}

impl Uses {
    fn of(call: &Call, role: Role) -> Self {
        let mut uses = Self::default();
        uses.add("", &call.arguments, role);
        uses
    }

    fn add(&mut self, key: &str, value: &Value, role: Role) {
        match value {
            Value::Null | Value::Bool(_) => {}
            Value::Object(fields) => {
                fields.iter().for_each(|(key, value)| self.add(&plain(key), value, role))
            }
            // A program and its arguments.
            Value::Array(words) if key == "command" || key == "cmd" => {
                self.commands.extend(shlex::try_join(words.iter().filter_map(Value::as_str)));
            }
            Value::Array(items) => items.iter().for_each(|item| self.add(key, item, role)),
            Value::String(script) if role == Role::Script && SCRIPT_KEYS.contains(&key) => {
                self.run = script::number(script, "session_id").map(str::to_owned);
                for (key, text) in script::fields(script) {
                    self.add_text(&plain(&key), &text);
                    self.loose_strings.push(text);
                }
            }
            Value::String(text) => self.add_text(key, text),
            Value::Number(number) => self.add_text(key, &number.to_string()),
        }
    }

    fn add_text(&mut self, key: &str, text: &str) {
        if text.trim().is_empty() {
        } else if COMMAND_KEYS.contains(&key) {
            self.commands.push(text.to_owned());
        } else if RUN_KEYS.contains(&key) {
            self.run = Some(text.to_owned());
        } else if RANGE_KEYS.contains(&key) || RANGE_KEY_PARTS.iter().any(|part| key.contains(part)) {
            self.names_range = true;
        } else if key.contains("path") || key.contains("file") || key == "glob" || key == "include" {
            self.paths.push(text.to_owned());
        }
    }

    /// Those of the latest call that gave a command to this call's run, and was told its id.
    fn of_run(&self, history: &History) -> Option<Self> {
        let mut id = self.run.clone()?;
        for (call, result) in &history.calls {
            if names_run(result, &id) {
                let uses = Self::of(call, look_up(call, None).0);
                match &uses.run {
                    Some(earlier_id) if uses.commands.is_empty() => id.clone_from(earlier_id),
                    _ => return Some(uses),
                }
            }
        }
        None
    }
}

/// As in `cell ID 3`, `"session_id":3` and `(PID: 3)`.
fn names_run(result: &str, id: &str) -> bool {
    let is_in_id = |letter: char| letter.is_alphanumeric() || letter == '-';
    result.match_indices(id).any(|(at, _)| {
        let before = result[..at].trim_end_matches([' ', ':', '"', '\\']);
        before.to_ascii_lowercase().ends_with("id") && !result[at + id.len()..].starts_with(is_in_id)
    })
}
