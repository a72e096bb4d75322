//! Answers the adapters that a host loads as modules. `integrations/hook.ts` is the other side.
//!
//! An installed adapter outlives the binary that wrote it, so within a version fields are only added.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::Input;
use super::stats::Stats;
use crate::app::agent::conversation::{Call, History, Output, Saved};
use crate::app::agent::hosts::claude_code::copies;
use crate::app::agent::result::Treatment;
use crate::app::config::{self, Flags, Mode, Settings};
use crate::app::job::{Interface, Origin, Outcome};
use crate::app::terminal::token_change;

pub const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Request {
    v: u32,
    event: Event,
    session: Option<String>,
    #[serde(default)]
    tool: String,
    #[serde(default)]
    arguments: Value,
    #[serde(default)]
    said: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    is_error: bool,
    exit_status: Option<i32>,
    saved_path: Option<PathBuf>,
    context_tokens: Option<f64>,
    /// Claude Code's shell may have left a copy of the output.
    #[serde(default)]
    may_have_copy: bool,
    /// Oldest first, as `calls` is.
    #[serde(default)]
    requests: Vec<String>,
    #[serde(default)]
    calls: Vec<EarlierCall>,
}

#[derive(Deserialize)]
struct EarlierCall {
    #[serde(flatten)]
    call: Call,
    #[serde(default)]
    result: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Settings,
    Result,
    Stats,
}

#[derive(Default, Serialize)]
pub struct Reply {
    settings: AdapterSettings,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<Shrunk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

/// The default turns the adapter off.
#[derive(Default, Serialize)]
struct AdapterSettings {
    enabled: bool,
    mode: Mode,
    threshold_bytes: usize,
    toast_every: u32,
    start_at_tokens: u64,
}

#[derive(Serialize)]
struct Shrunk {
    text: String,
    summary: String,
}

pub fn answer(input: Input) -> Result<Reply> {
    let request: Request =
        serde_json::from_slice(&input.json).context("stdin is not an adapter's request")?;
    ensure!(request.v == VERSION, "the adapter is from another release; run `headroom install` again");
    copies::sweep();
    if config::is_disabled() {
        return Ok(Reply {
            stats: Some(Stats::note("off, since HEADROOM_DISABLE is set")),
            ..Reply::default()
        });
    }
    let settings = Settings::load(&Flags::default())?;
    let mut reply = Reply {
        settings: AdapterSettings {
            enabled: true,
            mode: settings.mode,
            threshold_bytes: settings.options.threshold_bytes,
            toast_every: settings.agents.toast_every,
            start_at_tokens: settings.agents.start_at_tokens,
        },
        ..Reply::default()
    };
    match request.event {
        Event::Settings => {}
        Event::Stats => reply.stats = Some(Stats::of(&request.session.unwrap_or_default(), &settings)?),
        Event::Result => {
            if let Some((text, outcome)) = shrink(request, input, &settings) {
                let summary = token_change(outcome.report.tokens_in, outcome.report.tokens_out);
                reply.shrunk = Some(Shrunk { text, summary });
                reply.warning = outcome.warning.map(|warning| format!("{warning:#}"));
            }
        }
    }
    Ok(reply)
}

fn shrink(request: Request, input: Input, settings: &Settings) -> Option<(String, Outcome)> {
    let Request { tool, arguments, said, text, is_error, exit_status, .. } = request;
    let (call, session) = (Call { tool, arguments, said }, request.session.as_deref());
    let copy =
        session.filter(|_| request.may_have_copy).and_then(|session| copies::claim(session, &call, &text));
    if request.context_tokens.is_some_and(|tokens| tokens < settings.agents.start_at_tokens as f64) {
        return None;
    }
    let saved = request.saved_path.and_then(Saved::open).or(copy);
    let output = input.complete(Output { text, is_error, exit_status, saved, ..Output::default() });
    let mut history = History::default();
    request.requests.iter().for_each(|text| history.add_request(text));
    request.calls.into_iter().for_each(|earlier| history.add_call(earlier.call.into(), [&*earlier.result]));
    let origin = Origin { session, ..Origin::new(Interface::Hook) };
    Treatment::of(&call, &history, None, settings)?.shrink(&output, origin)
}
