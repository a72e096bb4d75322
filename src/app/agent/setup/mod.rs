//! Installs and removes adapters.
//!
//! A receipt in the adapter's folder marks its files as ours, and records what was there before.

mod change;
mod host;
mod plugin_list;
mod round_trip;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use self::change::Change;
use self::change::read;
pub use self::host::{Host, Scope};
pub use self::round_trip::round_trip;

const PROGRAM: &str = "headroom";
const RECEIPT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    v: u32,
    /// What the adapter starts.
    pub binary: String,
    /// How many folders the install made, counted upward from the adapter's.
    new_folders: usize,
    /// The text of `tui.json` before the install, if there was one.
    settings_before: Option<String>,
}

/// One host's adapter in one place, installed or not.
pub struct Adapter {
    pub host: Host,
    pub scope: Scope,
    config_folder: PathBuf,
}

impl Adapter {
    pub fn new(host: Host, scope: Scope) -> Result<Self> {
        Ok(Self { host, scope, config_folder: host.config_folder(scope)? })
    }

    pub fn folder(&self) -> PathBuf {
        self.config_folder.join(self.host.layout().folder)
    }

    /// `None` if it is not installed.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        let path = self.receipt_path();
        let receipt = read(&path)?.map(|text| serde_json::from_str(&text)).transpose();
        receipt.with_context(|| format!("{} is damaged; delete the adapter's files", path.display()))
    }

    /// What a new install starts. A project's files may be shared, so they name no path of this machine.
    pub fn binary(&self) -> Result<String> {
        if self.scope == Scope::Project {
            return Ok(PROGRAM.to_owned());
        }
        // A package manager's link outlives the version that it leads to.
        let path = find_on_path().filter(|found| is_this_program(found)).map_or_else(env::current_exe, Ok)?;
        Ok(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?.to_owned())
    }

    /// Empty if the adapter is installed and current.
    pub fn plan_install(&self, binary: &str) -> Result<Vec<Change>> {
        let layout = self.host.layout();
        let earlier = self.receipt()?;
        let mut wanted = Vec::new();
        for (name, source) in layout.files {
            let path = self.config_folder.join(name);
            if earlier.is_none() && path.exists() {
                bail!("{} is not headroom's; move it away, then install again", path.display());
            }
            wanted.push((path, Some(naming_binary(source, binary)?)));
        }
        let settings = layout.interface_plugin.map(|_| read(&self.settings_path())).transpose()?.flatten();
        if let Some(plugin) = layout.interface_plugin {
            let edited = plugin_list::with(settings.as_deref().unwrap_or_default(), plugin);
            wanted.push((self.settings_path(), Some(edited.with_context(|| self.cannot_edit())?)));
        }
        let new_folders = self.folder().ancestors().take_while(|folder| !folder.exists()).count();
        let fresh =
            Receipt { v: RECEIPT_VERSION, binary: String::new(), new_folders, settings_before: settings };
        let receipt = Receipt { binary: binary.to_owned(), ..earlier.unwrap_or(fresh) };
        wanted.insert(0, (self.receipt_path(), Some(serde_json::to_string_pretty(&receipt)? + "\n")));
        changes_toward(wanted)
    }

    pub fn plan_uninstall(&self, receipt: &Receipt) -> Result<Vec<Change>> {
        let layout = self.host.layout();
        let mut wanted = Vec::new();
        if let Some(plugin) = layout.interface_plugin
            && let Some(settings) = read(&self.settings_path())?
        {
            let before = &receipt.settings_before;
            let as_installed = plugin_list::with(before.as_deref().unwrap_or_default(), plugin).ok();
            let restored =
                if as_installed.as_ref() == Some(&settings) { before.clone() } else { Some(settings) };
            let restored = restored.map(|text| plugin_list::without(&text, plugin)).transpose();
            wanted.push((self.settings_path(), restored.with_context(|| self.cannot_edit())?));
        }
        wanted.extend(layout.files.iter().rev().map(|(name, _)| (self.config_folder.join(name), None)));
        wanted.push((self.receipt_path(), None));
        changes_toward(wanted)
    }

    /// Removes the folders that the install made, unless something else has been put in them.
    pub fn remove_folders(&self, receipt: &Receipt) {
        let folder = self.folder();
        let files = self.host.layout().files.iter().map(|(name, _)| self.config_folder.join(name));
        for inner in files.filter_map(|file| file.parent().map(Path::to_owned)) {
            if inner.parent() == Some(&folder) {
                let _ = fs::remove_dir(inner);
            }
        }
        for made in folder.ancestors().take(receipt.new_folders) {
            let _ = fs::remove_dir(made);
        }
    }

    fn receipt_path(&self) -> PathBuf {
        self.folder().join("receipt.json")
    }

    fn settings_path(&self) -> PathBuf {
        let commented = self.config_folder.join("tui.jsonc");
        if commented.exists() { commented } else { self.config_folder.join("tui.json") }
    }

    fn cannot_edit(&self) -> String {
        format!("nothing was changed; correct {} first", self.settings_path().display())
    }
}

fn changes_toward(wanted: Vec<(PathBuf, Option<String>)>) -> Result<Vec<Change>> {
    wanted.into_iter().filter_map(|(path, text)| Change::toward(path, text).transpose()).collect()
}

fn naming_binary(source: &str, binary: &str) -> Result<String> {
    let declaration = |binary| serde_json::to_string(binary).map(|text| format!("const BINARY = {text};"));
    Ok(source.replacen(&declaration(PROGRAM)?, &declaration(binary)?, 1))
}

/// The `headroom` that an agent's `headroom show` starts.
pub fn find_on_path() -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders)
        .map(|folder| folder.join(PROGRAM))
        .find(|path| path.is_absolute() && path.is_file())
}

pub fn is_this_program(path: &Path) -> bool {
    let this = env::current_exe().and_then(fs::canonicalize);
    fs::canonicalize(path).is_ok_and(|path| this.is_ok_and(|this| this == path))
}
