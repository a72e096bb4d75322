//! The rules for a tool's result, for hooks and the proxy alike.
//!
//! What comes out depends only on the call, its output, what came before them and the settings. It is left
//! alone if it comes in again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::conversation::{Call, History, Output, Saved, start_of};
use super::descriptor::{Host, Role};
use super::focus;
use super::frame::Frame;
use super::hosts::dialects;
use super::plan::{Body, Plan};
use super::tool::Tool;
use crate::app::config::Settings;
use crate::app::job::{self, Job, Origin, Outcome};
use crate::engine::is_last_marker;
use crate::estimate_tokens;

/// Our last marker is looked for among this many last lines, since a host may add some that we do not know.
const MARKER_SEARCH_LINES: usize = 8;
const CHUNK_BYTES: u64 = 256 * 1024;

/// How the results of one call are shrunk.
pub struct Treatment {
    tool: Tool,
    settings: Settings,
    /// The call reads files that a recent one has read.
    is_repeat: bool,
}

impl Treatment {
    /// `None` if its results must stay as they are.
    pub fn of(call: &Call, history: &History, host: Option<&Host>, settings: &Settings) -> Option<Self> {
        let dialect = host.map(|host| host.dialect);
        let tool = Tool::of(call, history, dialect);
        // Hosts differ in case alone (`Read`, `read`), and one config serves them all.
        let is_named = |name: &String| call.tool.eq_ignore_ascii_case(name);
        if tool.passes_whole || settings.agents.exclude.iter().any(is_named) {
            return None;
        }
        let mut settings = settings.clone();
        if let Some((_, limit)) = settings.agents.limits.iter().find(|(name, _)| is_named(name)) {
            settings.options.max_lines = Some(limit.0);
        }
        settings.options.focus = focus::of(call, history);
        let reads_the_same = |earlier: &Call| {
            let earlier = Tool::of(earlier, &History::default(), dialect);
            earlier.files == tool.files && !earlier.passes_whole
        };
        let is_repeat = !tool.files.is_empty() && history.calls.iter().any(|(call, _)| reads_the_same(call));
        Some(Self { tool, settings, is_repeat })
    }

    /// The result as the model should get it, or `None` to leave it as it is.
    pub fn shrink(&self, output: &Output, origin: Origin) -> Option<(String, Outcome)> {
        let frame = Frame::of(&output.text, self.tool.role);
        if ends_in_last_marker(frame.body) {
            return None;
        }
        let origin = Origin { command: Some(&self.tool.label), ..origin };
        let exit_status = output.exit_status.or(frame.exit_status());
        (output.saved.as_ref())
            .and_then(|saved| self.shrink_saved(saved, &frame, exit_status, origin))
            .or_else(|| self.shrink_shown(output, &frame, exit_status, origin))
    }

    fn plan(&self, frame: &Frame, body: Body) -> Option<Plan> {
        Plan::of(&self.tool, self.is_repeat, frame, body, &self.settings)
    }

    fn shrink_shown(
        &self,
        output: &Output,
        frame: &Frame,
        exit_status: Option<i32>,
        origin: Origin,
    ) -> Option<(String, Outcome)> {
        let is_complaint =
            output.is_error && matches!(self.tool.role, Role::Read | Role::Search | Role::List);
        let is_message =
            dialects().flat_map(|dialect| dialect.messages).any(|start| output.text.starts_with(start));
        if output.text.len() < self.settings.options.threshold_bytes || is_complaint || is_message {
            return None;
        }
        let Plan { settings, hint } = self.plan(frame, Body::Shown(frame.body.as_bytes()))?;
        let shown = output.max_shown_bytes.filter(|&bytes| bytes < frame.body.len());
        let tokens_before = shown.map(|bytes| tokens(start_of(frame.body, bytes)));
        let origin = Origin { tokens_before, ..origin };
        let (body, outcome) = match &output.middle {
            None => job::shrink(frame.body.as_bytes(), exit_status, &settings, origin),
            Some(middle) => {
                let (start, end) =
                    frame.body.as_bytes().split_at_checked(middle.at.checked_sub(frame.header.len())?)?;
                stream(start.chain(&middle.file).chain(end), exit_status, &settings, origin).ok()?
            }
        };
        let mut body = with_hint(&body, &outcome, hint);
        match dialects().find_map(|dialect| (dialect.loss_notice)(frame.header, frame.body)) {
            Some(notice) => body = format!("{}\n{notice}", body.trim_end_matches('\n')),
            None if !outcome.report.changed => return None,
            None => {}
        }
        Some((frame.around(&body), outcome))
    }

    /// Summarizes all of an output that the host cut, so that what it dropped comes back.
    fn shrink_saved(
        &self,
        Saved { file, path }: &Saved,
        frame: &Frame,
        exit_status: Option<i32>,
        origin: Origin,
    ) -> Option<(String, Outcome)> {
        let shows_end =
            dialects().filter_map(|dialect| dialect.end_notice).any(|start| frame.header.starts_with(start));
        if shows_end && !ends_with(file, frame.body).ok()? {
            return None;
        }
        let mut start = Vec::new();
        file.take(CHUNK_BYTES).read_to_end(&mut start).ok()?;
        let Plan { settings, hint } = self.plan(frame, Body::Saved(&start))?;
        let origin = Origin { tokens_before: Some(tokens(frame.body)), ..origin };
        let (body, outcome) = stream(start.chain(file), exit_status, &settings, origin).ok()?;
        let mut body = with_hint(&body, &outcome, hint);
        if let Some(path) = path.as_ref().filter(|_| outcome.omits && outcome.id.is_none()) {
            body += &format!("[… all of it is in {}]\n", path.display());
        }
        Some((frame.around_whole(&body), outcome))
    }
}

fn with_hint(body: &[u8], outcome: &Outcome, hint: Option<String>) -> String {
    hint.filter(|_| outcome.omits).unwrap_or_default() + &String::from_utf8_lossy(body)
}

fn stream(
    mut input: impl Read,
    exit_status: Option<i32>,
    settings: &Settings,
    origin: Origin,
) -> io::Result<(Vec<u8>, Outcome)> {
    let mut job = Job::new(settings, origin);
    let (mut chunk, mut body) = (Vec::new(), Vec::new());
    while input.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        job.push(&chunk, &mut body);
        chunk.clear();
    }
    let mut outcome = job.finish(exit_status, &mut body);
    outcome.report.tokens_in = origin.tokens_before.unwrap_or(outcome.report.tokens_in);
    Ok((body, outcome))
}

fn tokens(text: &str) -> u64 {
    estimate_tokens(text.as_bytes()) as u64
}

/// Compares the last few bytes, and rewinds.
fn ends_with(mut file: &File, text: &str) -> io::Result<bool> {
    const COMPARED_BYTES: usize = 200;
    let text = text.trim_ascii_end().as_bytes();
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(CHUNK_BYTES)))?;
    file.take(CHUNK_BYTES).read_to_end(&mut end)?;
    file.rewind()?;
    let end = String::from_utf8_lossy(end.trim_ascii_end());
    Ok(end.as_bytes().ends_with(&text[text.len().saturating_sub(COMPARED_BYTES)..]))
}

fn ends_in_last_marker(text: &str) -> bool {
    text.lines().rev().take(MARKER_SEARCH_LINES).any(|line| is_last_marker(line.as_bytes()))
}
