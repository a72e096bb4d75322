//! Answers the adapters' requests. `integrations/hook.ts` is the other side.
//!
//! An installed adapter outlives the binary that wrote it, so within a version fields are only added.

mod stats;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::stats::Stats;
use super::result::{Call, Treatment};
use super::saved;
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
    arguments: Option<Value>,
    #[serde(default)]
    text: String,
    #[serde(default)]
    is_error: bool,
    exit_status: Option<i32>,
    saved_path: Option<PathBuf>,
    context_tokens: Option<f64>,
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

pub fn answer(request: &[u8]) -> Result<Reply> {
    let request: Request = serde_json::from_slice(request).context("stdin is not an adapter's request")?;
    ensure!(request.v == VERSION, "the adapter is from another release; run `headroom install` again");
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
            if let Some((text, outcome)) = shrink(&request, &settings) {
                let summary = token_change(outcome.report.tokens_in, outcome.report.tokens_out);
                reply.shrunk = Some(Shrunk { text, summary });
                reply.warning = outcome.warning.map(|warning| format!("{warning:#}"));
            }
        }
    }
    Ok(reply)
}

fn shrink(request: &Request, settings: &Settings) -> Option<(String, Outcome)> {
    if request.context_tokens.is_some_and(|tokens| tokens < settings.agents.start_at_tokens as f64) {
        return None;
    }
    let Request { text, exit_status, .. } = request;
    let call = Call { tool: &request.tool, arguments: request.arguments.as_ref() };
    let treatment = Treatment::of(&call, settings)?;
    let origin = Origin { session: request.session.as_deref(), ..Origin::new(Interface::Hook) };
    (request.saved_path.as_ref())
        .and_then(|path| saved::shrink(path, text, *exit_status, &treatment, origin))
        .or_else(|| treatment.shrink(text, request.is_error, *exit_status, origin))
}
