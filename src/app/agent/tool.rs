//! What a tool call is, from the names and arguments that hosts use.

use serde_json::Value;

use crate::app::classify::{Class, is_secret_file};

/// Any host's tool name and raw arguments.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub tool: &'a str,
    pub arguments: Option<&'a Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Shell,
    Read,
    Search,
    List,
    /// The result is instructions, an answer or a receipt, which the model needs word for word.
    Dialogue,
    /// A fetched page, an MCP tool or anything else: its bytes decide.
    Other,
}

/// Names are in lower case, without `_` and `-`.
const ROLES: &[(Role, &str)] = &[
    (Role::Shell, "bash shell powershell execcommand shellcommand localshell runshellcommand writestdin"),
    (Role::Read, "read readfile view strreplacebasededittool strreplaceeditor"),
    (Role::Search, "grep grepfiles"),
    (Role::List, "glob find ls list listdir"),
    (
        Role::Dialogue,
        "edit multiedit notebookedit write patch applypatch todowrite todoread updateplan task agent subagent \
         waitagent sendmessage skill slashcommand toolsearch question askuserquestion requestuserinput \
         enterplanmode exitplanmode planenter planexit",
    ),
];
const COMMAND_KEYS: &[&str] = &["command", "cmd"];
const PATH_KEYS: &[&str] = &["file_path", "filePath", "path", "absolute_path", "glob", "include"];
const RANGE_KEYS: &[&str] = &["offset", "limit", "start_line", "end_line", "view_range", "pages"];

impl Call<'_> {
    pub(super) fn role(&self) -> Role {
        let name = self.tool.to_ascii_lowercase().replace(['_', '-'], "");
        let found = ROLES.iter().find(|(_, names)| names.split(' ').any(|listed| listed == name));
        found.map_or(Role::Other, |(role, _)| *role)
    }

    /// Hosts differ in case alone (`Read`, `read`), and one config serves them all.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.tool.eq_ignore_ascii_case(name)
    }

    /// The class of the command that it ran. An MCP tool may run one too.
    pub(super) fn class(&self) -> Class {
        match self.values(COMMAND_KEYS).next() {
            Some(Value::String(line)) => Class::of_command_line(line),
            Some(Value::Array(words)) => {
                Class::of_argv(&words.iter().filter_map(Value::as_str).collect::<Vec<_>>())
            }
            _ => Class::default(),
        }
    }

    pub(super) fn names_secret_file(&self) -> bool {
        self.values(PATH_KEYS).filter_map(Value::as_str).any(is_secret_file)
    }

    pub(super) fn names_range(&self) -> bool {
        self.values(RANGE_KEYS).next().is_some()
    }

    fn values(&self, keys: &'static [&str]) -> impl Iterator<Item = &Value> {
        keys.iter().filter_map(|key| self.arguments?.get(key)).filter(|value| !value.is_null())
    }
}
