//! `headroom hook`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::app::agent::hook;
use crate::app::agent::hosts::Host;
use crate::app::agent::hosts::claude_code::copies;
use crate::app::config;
use crate::app::unix::Stdout;

/// Answer an agent adapter: one JSON request on stdin, one reply on stdout
///
/// The adapters that `headroom install` writes call this. It is not meant to be typed.
#[derive(clap::Args)]
pub struct Args {
    /// The agent whose own hook event is on stdin
    #[arg(hide = true)]
    host: Option<&'static Host>,
    /// Copy the file that stdout is, for Claude Code's result of the script on stdin
    #[arg(long, hide = true, conflicts_with = "host")]
    copy_stdout: bool,
}

pub fn run(Args { host, copy_stdout }: Args) -> Result<ExitCode> {
    if !copy_stdout {
        let mut reply = hook::answer(host, io::stdin())?;
        reply.push(b'\n');
        Stdout.write_all(&reply)?;
    } else if !config::is_disabled() {
        copies::keep(&io::read_to_string(io::stdin())?)?;
    }
    Ok(ExitCode::SUCCESS)
}
