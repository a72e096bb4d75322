//! `headroom install`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::app::agent::setup::{self, Adapter, Change, Host, Scope};
use crate::app::failure::note;
use crate::app::unix::Stdout;

/// Make an agent's tool results pass through headroom
///
/// This writes a small adapter into the agent's config folder. Run it again after an upgrade.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
}

// Shared with `uninstall`. A doc comment here would become their help text.
#[derive(clap::Args)]
pub(super) struct Target {
    /// The agent
    host: Host,
    /// Use the project in the current folder, not your own config
    #[arg(long)]
    project: bool,
    /// Print what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Target {
    pub fn adapter(&self) -> Result<Adapter> {
        Adapter::new(self.host, if self.project { Scope::Project } else { Scope::User })
    }

    /// Returns the lines to print, so that a closed stdout cannot stop the changes halfway.
    pub fn carry_out(&self, changes: &[Change]) -> Result<String> {
        if !self.dry_run {
            changes.iter().try_for_each(Change::apply)?;
        }
        let mood = if self.dry_run { "would " } else { "" };
        Ok(changes.iter().map(|change| format!("{mood}{change}\n")).collect())
    }
}

pub fn run(Args { target }: Args) -> Result<ExitCode> {
    let adapter = target.adapter()?;
    let changes = adapter.plan_install(&adapter.binary()?)?;
    let mut report = target.carry_out(&changes)?;
    if changes.is_empty() {
        report += &format!("Already installed in {}\n", adapter.folder().display());
    } else if !target.dry_run {
        report += &format!("Installed. Restart {} to load it.\n", adapter.host.name());
    }
    Stdout.write_all(report.as_bytes())?;
    if !setup::find_on_path().is_some_and(|found| setup::is_this_program(&found)) {
        note(
            "warning: the `headroom` on PATH is missing or another; the agent needs this one for `headroom show`",
        );
    }
    Ok(ExitCode::SUCCESS)
}
