//! `headroom hook`: answers one request, from a module in `integrations/` or from a host itself.

mod command;
mod input;
mod module;
mod stats;

use std::io::Read;

use anyhow::Result;

use self::input::Input;
pub(super) use self::module::VERSION;
use super::hosts::Host;

/// The reply, as JSON. `host` is the one whose own protocol the request is in.
pub fn answer(host: Option<&Host>, request: impl Read) -> Result<Vec<u8>> {
    let input = Input::read(request)?;
    Ok(match host {
        Some(host) => serde_json::to_vec(&command::answer(host, input)?)?,
        None => serde_json::to_vec(&module::answer(input)?)?,
    })
}
