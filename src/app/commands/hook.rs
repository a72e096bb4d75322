//! `headroom hook`.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::app::agent::hook;
use crate::app::unix::Stdout;

/// Far above what any host lets a tool return.
const MAX_REQUEST_MB: usize = 64;

/// Answer an agent adapter: one JSON request on stdin, one reply on stdout
///
/// The adapters that `headroom install` writes call this. It is not meant to be typed.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode> {
    const USUAL_BYTES: usize = 128 * 1024;
    let (mut request, max_bytes) = (Vec::with_capacity(USUAL_BYTES), MAX_REQUEST_MB * 1_000_000);
    io::stdin().take(max_bytes as u64 + 1).read_to_end(&mut request).context("cannot read stdin")?;
    ensure!(request.len() <= max_bytes, "the result is larger than {MAX_REQUEST_MB} MB");
    let mut reply = serde_json::to_vec(&hook::answer(&request)?)?;
    reply.push(b'\n');
    Stdout.write_all(&reply)?;
    Ok(ExitCode::SUCCESS)
}
