//! The rules for a tool's result, for hooks and the proxy alike.
//!
//! What comes out depends only on the call, the text and the settings, and is left alone if it
//! comes in again.

use super::dropped;
use super::frame::Frame;
pub use super::tool::Call;
use super::tool::Role;
use crate::app::config::Settings;
use crate::app::job::{self, Origin, Outcome};
use crate::{Format, Options, estimate_tokens, is_marker};

/// How results start that are a host's own words: a refusal, or a preview of saved output.
const HOST_MESSAGES: &[&str] = &[
    "<tool_use_error>",
    "<persisted-output>",
    "Permission to use ",
    "Permission for this ",
    "The user doesn't want ",
    "The user rejected ",
    "The user has specified a rule ",
];
/// Our last marker is looked for among this many last lines, since a host may add some that we do not know.
const MARKER_SEARCH_LINES: usize = 8;
/// How much of a file decides whether it is a log.
const SAMPLE_BYTES: usize = 16 * 1024;

/// The result as the model should get it, or `None` to leave it as it is.
pub fn shrink(
    call: &Call,
    text: &str,
    is_error: bool,
    settings: &Settings,
    origin: Origin,
) -> Option<(String, Outcome)> {
    Treatment::of(call, settings)?.shrink(text, is_error, None, origin)
}

/// How the results of one call are shrunk.
pub(super) struct Treatment {
    pub role: Role,
    pub settings: Settings,
    /// For the ledger: the command's label, or the tool's name.
    pub label: String,
}

impl Treatment {
    /// `None` if its results must stay as they are.
    pub fn of(call: &Call, settings: &Settings) -> Option<Self> {
        let (role, class, agents) = (call.role(), call.class(), &settings.agents);
        if role == Role::Dialogue
            || class.passes_whole()
            || call.names_secret_file()
            || (role == Role::Read && call.names_range())
            || agents.exclude.iter().any(|name| call.is_named(name))
        {
            return None;
        }
        let mut settings = settings.clone();
        if let Some((_, limit)) = agents.limits.iter().find(|(name, _)| call.is_named(name)) {
            settings.options.max_lines = Some(limit.0);
        }
        let is_labelled = role == Role::Shell && !class.label.is_empty();
        let label = if is_labelled { class.label } else { format!("({})", call.tool.to_lowercase()) };
        Some(Self { role, settings, label })
    }

    /// `exit_status` is for a host that does not write it in the text.
    pub fn shrink(
        mut self,
        text: &str,
        is_error: bool,
        exit_status: Option<i32>,
        origin: Origin,
    ) -> Option<(String, Outcome)> {
        let is_complaint = is_error && matches!(self.role, Role::Read | Role::Search | Role::List);
        if text.len() < self.settings.options.threshold_bytes
            || is_complaint
            || HOST_MESSAGES.iter().any(|start| text.starts_with(start))
        {
            return None;
        }
        let frame = Frame::of(text, self.role);
        if is_own_output(frame.body) {
            return None;
        }
        self.settings.options.format = self.format(&frame);
        let origin = Origin { command: origin.command.or(Some(&self.label)), ..origin };
        let exit_status = exit_status.or(frame.exit_status());
        let (body, outcome) = job::shrink(frame.body.as_bytes(), exit_status, &self.settings, origin);
        let mut body = String::from_utf8_lossy(&body).into_owned();
        match dropped::notice(&frame) {
            Some(notice) => body = format!("{}\n{notice}", body.trim_end_matches('\n')),
            None if !outcome.report.changed => return None,
            None => {}
        }
        Some((frame.around(&body), outcome))
    }

    fn format(&self, frame: &Frame) -> Option<Format> {
        match self.role {
            Role::Read if frame.header.contains("<entries>") => Some(Format::List),
            Role::Read => Some(file_format(frame.body, &self.settings.options)),
            Role::Search if frame.header.contains(" file") => Some(Format::List),
            Role::Search => Some(Format::Search),
            Role::List => Some(Format::List),
            Role::Shell | Role::Dialogue | Role::Other => None,
        }
    }
}

/// A file may be read in order to edit it, so its lines are never put in another form, and one that
/// fits stays whole whatever it looks like.
fn file_format(text: &str, options: &Options) -> Format {
    if options.max_lines.is_none() && estimate_tokens(text.as_bytes()) <= options.content_tokens {
        return Format::Code;
    }
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let kind = crate::shrink(sample, &Options::default()).1.kind;
    [Format::Log, Format::Text].into_iter().find(|format| format.name() == kind).unwrap_or(Format::Code)
}

pub(super) fn is_own_output(text: &str) -> bool {
    let is_last_marker = |line: &str| line.starts_with("[headroom") && is_marker(line.as_bytes());
    text.lines().rev().take(MARKER_SEARCH_LINES).any(is_last_marker)
}
