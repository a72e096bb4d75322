//! `headroom doctor`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use crate::app::agent::hosts::{HOSTS, Host};
use crate::app::agent::setup::{self, Adapter, Receipt, Scope};
use crate::app::config::{self, Flags, Settings};
use crate::app::folders;
use crate::app::ledger::Ledger;
use crate::app::store::{Saved, Store};
use crate::app::unix::Stdout;

/// Check the binary, the config, the store and each installed adapter
///
/// It says how to mend what it finds, and then exits with status 1.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<ExitCode> {
    let mut checks = vec![("binary", check_binary())];
    match Settings::load(&Flags::default()) {
        Ok(settings) => checks.extend([
            ("config", check_config()),
            ("store", check_store(&settings)),
            ("ledger", check_ledger(&settings)),
        ]),
        Err(mistake) => checks.push(("config", Err(mistake.into()))),
    }
    for host in HOSTS {
        checks.extend(check_host(host).into_iter().map(|finding| (host.name, finding)));
    }
    for (name, finding) in &checks {
        match finding {
            Ok(state) => writeln!(Stdout, "ok    {name:<12} {state}")?,
            Err(trouble) => writeln!(Stdout, "FAIL  {name:<12} {trouble:#}")?,
        }
    }
    Ok(if checks.iter().all(|(_, finding)| finding.is_ok()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_binary() -> Result<String> {
    let this = std::env::current_exe()?;
    let mend = format!("put {} first on PATH", this.parent().unwrap_or(&this).display());
    let Some(found) = setup::find_on_path() else { bail!("agents cannot run `headroom show`; {mend}") };
    ensure!(
        setup::is_this_program(&found),
        "`headroom` on PATH is another program, {}; {mend}",
        found.display()
    );
    Ok(format!("{}, version {}", found.display(), env!("CARGO_PKG_VERSION")))
}

fn check_config() -> Result<String> {
    ensure!(!config::is_disabled(), "HEADROOM_DISABLE is set, so nothing is shrunk; unset it");
    let path = folders::config_file()?;
    Ok(format!("{}{}", path.display(), if path.exists() { "" } else { " (none, so the defaults hold)" }))
}

fn check_store(settings: &Settings) -> Result<String> {
    const SAMPLE: &str = "Saved by `headroom doctor`, to check the store.\n";
    if !settings.stores {
        return Ok("off, so what is left out cannot be read back".to_owned());
    }
    let store_and_read = || {
        let store = Store::new(settings.store_limits)?;
        let Saved::As(id) = store.save(SAMPLE.into(), "headroom doctor")? else { bail!("it has no room") };
        ensure!(io::read_to_string(store.open(id)?)? == SAMPLE, "it gave back other text");
        Ok(format!("{} keeps and returns an original", folders::cache()?.display()))
    };
    store_and_read().context("make its folder writable, or set XDG_CACHE_HOME")
}

fn check_ledger(settings: &Settings) -> Result<String> {
    if !settings.records {
        return Ok("off".to_owned());
    }
    Ledger::new()
        .and_then(|ledger| ledger.check())
        .context("make its folder writable, or set XDG_STATE_HOME")?;
    Ok(format!("{} is writable", folders::state()?.display()))
}

/// One finding for each place where the host's adapter is installed, or one for a host that lacks it.
fn check_host(host: &'static Host) -> Vec<Result<String>> {
    let mut adapters: Vec<_> =
        Adapter::new(host, Scope::User).into_iter().chain(Adapter::of_enclosing_project(host)).collect();
    adapters.dedup_by_key(|adapter| adapter.folder());
    let check = |adapter: &Adapter| {
        let receipt = adapter.receipt().transpose()?;
        Some(receipt.and_then(|receipt| check_adapter(adapter, &receipt)))
    };
    let findings: Vec<_> = adapters.iter().filter_map(check).collect();
    if findings.is_empty() && setup::is_present(host) {
        return vec![Ok(format!("not installed; `headroom install {}` does that", host.name))];
    }
    findings
}

fn check_adapter(adapter: &Adapter, receipt: &Receipt) -> Result<String> {
    let folder = adapter.folder();
    let mend = match (adapter.scope, adapter.host.name) {
        (Scope::User, host) => format!("run `headroom install {host}`"),
        (Scope::Project, host) => {
            format!("run `headroom install {host} --project` in the project's top folder")
        }
    };
    // A checkout wrote a project's receipt, and must not choose what we start.
    let binary = if adapter.scope == Scope::Project { adapter.binary()? } else { receipt.binary.clone() };
    let is_current = adapter.plan_install(&binary)?.is_empty();
    ensure!(is_current, "{} is changed, incomplete or from another release; {mend}", folder.display());
    match setup::round_trip(&binary) {
        Ok(summary) => Ok(format!("{} is current; a failing build came back as {summary}", folder.display())),
        Err(trouble) => bail!("`{binary} hook` failed: {trouble:#}; mend any failure above, or else {mend}"),
    }
}
