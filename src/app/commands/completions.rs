//! `headroom completions`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::app::unix::Stdout;

/// Print a completion script for a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<ExitCode> {
    // The generator panics on a failed write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "headroom", &mut script);
    Stdout.write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
