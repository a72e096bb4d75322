//! `headroom install`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::app::agent::hosts::{HOSTS, Host};
use crate::app::agent::setup::{self, Adapter, Change, Scope};
use crate::app::failure::note;
use crate::app::unix::Stdout;

/// Make an agent's tool results pass through headroom
///
/// This writes a small adapter into the agent's config folder. Run it again after an upgrade.
#[derive(clap::Args)]
pub struct Args {
    /// The agent. Without one, list those that are found and, at a terminal, ask about each
    host: Option<&'static Host>,
    #[command(flatten)]
    target: Target,
}

// Shared with `uninstall`. A doc comment here would become their help text.
#[derive(clap::Args)]
pub(super) struct Target {
    /// Use the project in the current folder, not your own config
    #[arg(long)]
    project: bool,
    /// Print what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Target {
    pub fn adapter(&self, host: &'static Host) -> Result<Adapter> {
        Adapter::new(host, if self.project { Scope::Project } else { Scope::User })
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

pub fn run(Args { host, target }: Args) -> Result<ExitCode> {
    let hosts = host.map_or_else(|| choose(&target), |host| Ok(vec![host]))?;
    let mut report = String::new();
    let installed = hosts.iter().try_for_each(|host| install(host, &target).map(|lines| report += &lines));
    Stdout.write_all(report.as_bytes())?;
    installed?;
    if !hosts.is_empty() && !setup::find_on_path().is_some_and(|found| setup::is_this_program(&found)) {
        note(
            "warning: the `headroom` on PATH is missing or another; the agent needs this one for `headroom show`",
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the lines to print.
fn install(host: &'static Host, target: &Target) -> Result<String> {
    let adapter = target.adapter(host)?;
    let changes = adapter.plan_install(&adapter.binary()?)?;
    let mut report = target.carry_out(&changes)?;
    if changes.is_empty() {
        report += &format!("Already installed in {}\n", adapter.folder().display());
    } else if !target.dry_run {
        report += &format!("Installed. Restart {} to load it.\n", host.name);
    }
    Ok(report)
}

/// Lists the hosts that the user has, and returns those to set up.
fn choose(target: &Target) -> Result<Vec<&'static Host>> {
    let found: Vec<_> = HOSTS.into_iter().filter(|host| setup::is_present(host)).collect();
    if found.is_empty() {
        let names = HOSTS.map(|host| host.name).join(", ");
        writeln!(Stdout, "Found none of these agents: {names}. For others, see `headroom proxy --help`.")?;
    }
    let mut lacking = Vec::new();
    for host in found {
        let adapter = target.adapter(host)?;
        let is_current = adapter.plan_install(&adapter.binary()?).is_ok_and(|changes| changes.is_empty());
        let mend =
            format!("headroom install {}{}", host.name, if target.project { " --project" } else { "" });
        match adapter.receipt() {
            _ if is_current => writeln!(Stdout, "{:<12} set up", host.name)?,
            Ok(None) => writeln!(Stdout, "{:<12} not set up: {mend}", host.name)?,
            _ => writeln!(Stdout, "{:<12} out of date: {mend}", host.name)?,
        }
        lacking.extend((!is_current).then_some(host));
    }
    let mut chosen = Vec::new();
    for host in lacking.into_iter().filter(|_| io::stdin().is_terminal() && io::stdout().is_terminal()) {
        write!(Stdout, "Set up {}? [y/N] ", host.name)?;
        let Some(answer) = io::stdin().lines().next().transpose()? else { break };
        chosen.extend(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes").then_some(host));
    }
    Ok(chosen)
}
