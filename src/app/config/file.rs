//! The config file. There is one, in the user's folder: a checkout must not be able to hide output.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::values::{Limit, Mode, Seconds, Switch};
use crate::app::failure::Usage;
use crate::app::folders;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub mode: Option<Mode>,
    pub threshold: Option<usize>,
    pub idle: Option<Seconds>,
    pub log_tokens: Option<Limit>,
    pub content_tokens: Option<Limit>,
    pub max_lines: Option<Limit>,
    pub max_tokens: Option<Limit>,
    pub keep: Vec<Spanned<String>>,
    pub drop: Vec<Spanned<String>>,
    pub ledger: Option<Switch>,
    pub store: StoreKeys,
    pub agents: Agents,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [store] table")]
pub struct StoreKeys {
    pub enabled: Option<Switch>,
    pub max_mb: Option<Limit>,
    pub max_hours: Option<Limit>,
}

/// The `[agents]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an [agents] table")]
pub struct Agents {
    /// Tools whose results are left alone.
    pub exclude: Vec<String>,
    /// A hard limit in lines, by tool name.
    pub limits: BTreeMap<String, Limit>,
    /// Compressions between two toasts; 0 is never.
    pub toast_every: u32,
    /// The size of context, in tokens, below which results are left alone.
    pub start_at_tokens: u64,
}

impl Default for Agents {
    fn default() -> Self {
        Self { exclude: Vec::new(), limits: BTreeMap::new(), toast_every: 5, start_at_tokens: 0 }
    }
}

#[derive(Default)]
pub struct ConfigFile {
    pub keys: Keys,
    path: PathBuf,
    text: String,
}

impl ConfigFile {
    pub fn load() -> Result<Self, Usage> {
        let Ok(path) = folders::config_file() else { return Ok(Self::default()) };
        let text = match std::fs::read_to_string(&path) {
            Ok(text) => text,
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(Usage(format!("{}: not UTF-8; save the file in that encoding", path.display())));
            }
            // A home folder that is missing, or is another user's, holds no config of ours.
            Err(error) if error.kind() == ErrorKind::NotFound || !path.exists() => return Ok(Self::default()),
            Err(error) => return Err(Usage(format!("cannot read {}: {error}", path.display()))),
        };
        let mut file = Self { keys: Keys::default(), path, text };
        file.keys = toml::from_str(&file.text).map_err(|error| {
            let place = file.place(error.span().map_or(0, |span| span.start));
            let problem = ["usize", "u32", "u64"].iter().fold(
                error.message().replace("field", "key").replace("f64", "a number"),
                |problem, name| {
                    problem.replace(&format!("expected {name}"), "expected a whole number of at least 0")
                },
            );
            Usage(format!("{place}: {problem}; correct or remove that line"))
        })?;
        Ok(file)
    }

    /// `file:line` for a byte offset.
    pub fn place(&self, offset: usize) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", self.path.display())
    }
}
