//! Decides what a result is read as, and what to tell the model if it is a file and gets cut.

use super::descriptor::Role;
use super::frame::Frame;
use super::tool::Tool;
use crate::app::config::Settings;
use crate::engine::recognise;
use crate::{Format, Options, estimate_tokens};

const HINT_TOKENS: usize = 40;
/// A hint may take one part in this many of a hard limit.
const HINT_SHARE: usize = 10;

/// The start of the text to shrink.
#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    /// As the host would show it.
    Shown(&'a [u8]),
    /// As the host saved it, for being too long to show.
    Saved(&'a [u8]),
}

pub(super) struct Plan {
    pub settings: Settings,
    /// A line for the top of the result, if any of it is left out.
    pub hint: Option<String>,
}

impl Plan {
    /// `None` if the result stays as it is. `is_repeat` says that a recent call has read the same files.
    pub fn of(tool: &Tool, is_repeat: bool, frame: &Frame, body: Body, settings: &Settings) -> Option<Self> {
        let (Body::Shown(sample) | Body::Saved(sample)) = body;
        let mut settings = settings.clone();
        let is_file = (tool.role == Role::Read || !tool.files.is_empty()) && frame.format().is_none();
        let format = match (tool.role, body) {
            _ if is_file => Some(file_format(sample, &mut settings.options)),
            // The count that says what a saved search holds is within the file.
            (Role::Search, Body::Saved(_)) if sample.starts_with(b"Found ") => None,
            (Role::Search, _) => frame.format().or(Some(Format::Search)),
            (Role::Read | Role::List, _) => Some(Format::List),
            _ => None,
        };
        // We cannot tell instructions from other prose, and the model may have no way to ask for a part.
        let is_needed_whole = matches!(tool.role, Role::Unknown | Role::Script)
            && !settings.options.has_limit()
            && matches!(format.unwrap_or_else(|| recognise(sample, false)), Format::Code | Format::Text);
        // A command may show a log again because it has grown.
        let is_polled = tool.role == Role::Shell && format == Some(Format::Log);
        let repeat_is_whole = !tool.files.is_empty() && matches!(body, Body::Shown(_)) && !is_polled;
        if is_needed_whole || (is_file && is_repeat && repeat_is_whole) {
            return None;
        }
        settings.options.format = format;
        let has_hint = is_file && make_room_for_hint(&mut settings.options);
        Some(Self { settings, hint: has_hint.then(|| hint(tool, repeat_is_whole)) })
    }
}

/// A file may be read in order to edit it, so its lines are never put in another form, and one that fits
/// stays whole whatever it looks like. For a longer one this lowers the ceiling.
fn file_format(sample: &[u8], options: &mut Options) -> Format {
    if options.max_lines.is_none() && estimate_tokens(sample) <= options.content_tokens {
        return Format::Code;
    }
    // A focus picks the bodies, so a smaller page holds what is used next.
    options.content_tokens -= options.content_tokens / 6;
    match recognise(sample, false) {
        format @ (Format::Log | Format::Text) => format,
        _ => Format::Code,
    }
}

fn hint(tool: &Tool, repeat_is_whole: bool) -> String {
    let way = if tool.role == Role::Shell { "sed -n FIRST,LASTp" } else { tool.dialect.range_arguments };
    let whole = if repeat_is_whole { ", or repeat this call for all of it" } else { "" };
    format!("[… parts of this file are left out: read them with {way}{whole}]\n")
}

/// False if the hard limits are too tight to spare a line.
fn make_room_for_hint(options: &mut Options) -> bool {
    let has_room = options.max_lines.is_none_or(|lines| lines >= HINT_SHARE)
        && options.max_tokens.is_none_or(|tokens| tokens >= HINT_SHARE * HINT_TOKENS);
    if has_room {
        options.max_lines = options.max_lines.map(|lines| lines - 1);
        options.max_tokens = options.max_tokens.map(|tokens| tokens - HINT_TOKENS);
    }
    has_room
}
