//! `headroom uninstall`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use super::install::Target;
use crate::app::agent::hosts::Host;
use crate::app::unix::Stdout;

/// Remove an agent's adapter, and restore its settings
#[derive(clap::Args)]
pub struct Args {
    /// The agent
    host: &'static Host,
    #[command(flatten)]
    target: Target,
}

pub fn run(Args { host, target }: Args) -> Result<ExitCode> {
    let adapter = target.adapter(host)?;
    let Some(receipt) = adapter.receipt()? else {
        writeln!(Stdout, "Not installed in {}", adapter.folder().display())?;
        return Ok(ExitCode::SUCCESS);
    };
    let mut report = target.carry_out(&adapter.plan_uninstall(&receipt)?)?;
    if !target.dry_run {
        adapter.remove_folders(&receipt);
        report += &format!("Uninstalled. Restart {} to unload it.\n", host.name);
    }
    Stdout.write_all(report.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
