//! What a host tells us of a conversation, in terms that are the same for all hosts.

use std::collections::VecDeque;
use std::fs::File;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

/// Any host's tool name and raw arguments.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
    /// What the model wrote just before.
    pub said: String,
}

/// What a call returned.
#[derive(Default)]
pub struct Output {
    pub text: String,
    /// What was taken out of a long `text` to spare memory.
    pub middle: Option<Middle>,
    pub is_error: bool,
    /// For a host that does not write it in the text.
    pub exit_status: Option<i32>,
    /// All of an output of which the host shows a part.
    pub saved: Option<Saved>,
    /// Where the host would cut `text` once we have seen it.
    pub max_shown_bytes: Option<usize>,
}

pub struct Middle {
    /// Its place in the text.
    pub at: usize,
    pub file: File,
}

pub struct Saved {
    pub file: File,
    /// `None` if the model cannot read it there later.
    pub path: Option<PathBuf>,
}

impl Saved {
    /// `None` unless `path` is a regular file: opening a pipe would block.
    pub fn open(path: PathBuf) -> Option<Self> {
        let file = path.is_file().then(|| File::open(&path))?.ok()?;
        Some(Self { file, path: Some(path) })
    }
}

/// The latest of what came before a call, newest first. It is never stored.
#[derive(Default)]
pub struct History {
    pub(super) requests: VecDeque<String>,
    /// Each with the ends of its result, where that is known.
    pub(super) calls: VecDeque<(Rc<Call>, String)>,
}

impl History {
    /// The adapters have these limits too, in `integrations/history.ts`.
    pub const MAX_CALLS: usize = 40;
    pub const MAX_REQUESTS: usize = 3;
    const MAX_REQUEST_BYTES: usize = 16_000;
    const MAX_RESULT_TEXTS: usize = 4;
    const RESULT_END_BYTES: usize = 200;

    /// Takes a text from the user's side, unless the host wrote it.
    pub fn add_request(&mut self, text: &str) {
        if !Self::is_from_host(text) {
            self.requests.push_front(start_of(text, Self::MAX_REQUEST_BYTES).to_owned());
            self.requests.truncate(Self::MAX_REQUESTS);
        }
    }

    /// Takes the texts of its result too.
    pub fn add_call<'t>(&mut self, call: Rc<Call>, texts: impl IntoIterator<Item = &'t str>) {
        let ends = texts.into_iter().take(Self::MAX_RESULT_TEXTS).flat_map(|text| {
            let end =
                (text.len().saturating_sub(Self::RESULT_END_BYTES)..).find_map(|start| text.get(start..));
            [start_of(text, Self::RESULT_END_BYTES), "\n", end.unwrap_or_default(), "\n"]
        });
        self.calls.push_front((call, ends.collect()));
        self.calls.truncate(Self::MAX_CALLS);
    }

    /// Hosts put reminders, and what they know of the project, in the user's messages.
    pub fn is_from_host(text: &str) -> bool {
        const TAG_ENDS: [&str; 4] = ["reminder>", "context>", "instructions>", "INSTRUCTIONS>"];
        let text = text.trim();
        text.is_empty() || TAG_ENDS.iter().any(|end| text.ends_with(end))
    }
}

/// At most `max_bytes` of `text`.
pub(super) fn start_of(text: &str, max_bytes: usize) -> &str {
    (0..=max_bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
