//! Answers a host that starts us as a command, in its own protocol.

use std::fs::File;
use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::input::Input;
use crate::app::agent::conversation::History;
use crate::app::agent::descriptor::{CommandHook, Event, Host, Recollection};
use crate::app::agent::result::Treatment;
use crate::app::config::{self, Flags, Settings};
use crate::app::job::{Interface, Origin};

/// An empty object leaves the result as it is.
pub fn answer(host: &Host, input: Input) -> Result<Value> {
    let hook = host.command_hook.as_ref().context("that host's adapter is a module")?;
    let event =
        (hook.read)(&input.json).with_context(|| format!("stdin is not an event of {}", host.name))?;
    let Some(event) = event.filter(|_| !config::is_disabled()) else { return Ok(json!({})) };
    let event = Event { output: input.complete(event.output), ..event };
    let settings = Settings::load(&Flags::default())?;
    if event.output.text.len() < settings.options.threshold_bytes && event.output.saved.is_none() {
        return Ok(json!({}));
    }
    let origin = Origin { session: Some(&event.session), ..Origin::new(Interface::Hook) };
    let treatment = Treatment::of(&event.call, &history(hook, &event), Some(host), &settings);
    let Some((text, outcome)) = treatment.and_then(|treatment| treatment.shrink(&event.output, origin))
    else {
        return Ok(json!({}));
    };
    settings.warn(outcome.warning.as_ref());
    Ok((hook.reply)(&event, &text)?.unwrap_or(json!({})))
}

fn history(hook: &CommandHook, event: &Event) -> History {
    let mut known = Recollection::default();
    let file = Some(&event.transcript).filter(|path| path.is_file()).and_then(|path| File::open(path).ok());
    for line in file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n')).map_while(Result::ok) {
        (hook.recall)(&serde_json::from_slice(&line).unwrap_or_default(), &mut known);
    }
    known.history
}
