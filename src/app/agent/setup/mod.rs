//! Installs and removes adapters.
//!
//! A receipt in the adapter's folder marks its files as ours, and records what the install added.

mod change;
mod host;
mod insertion;
mod plugin_list;
mod round_trip;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use self::change::Change;
use self::change::read;
pub use self::host::{Host, Scope};
use self::insertion::Insertion;
pub use self::round_trip::round_trip;
use crate::app::folders;

const PROGRAM: &str = "headroom";
const BINARY_DECLARATION: &str = "const BINARY = ";
const SETTINGS_NAMES: [&str; 2] = ["tui.json", "tui.jsonc"];
const RECEIPT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    v: u32,
    /// What the adapter starts.
    pub binary: String,
    /// How many folders the install made, counted upward from the adapter's.
    new_folders: usize,
    /// By the name of the settings file.
    #[serde(default)]
    insertions: BTreeMap<String, Insertion>,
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

    /// The nearest project adapter at or above the current folder. The home folder's is the user's own.
    pub fn of_enclosing_project(host: Host) -> Option<Self> {
        let (current, home) =
            (env::current_dir().ok()?, folders::home().ok().and_then(|home| home.canonicalize().ok()));
        let above =
            current.ancestors().take_while(|folder| *folder == current || Some(*folder) != home.as_deref());
        above
            .map(|root| Self {
                host,
                scope: Scope::Project,
                config_folder: root.join(host.folder_in_project()),
            })
            .find(|adapter| adapter.folder().exists())
    }

    pub fn folder(&self) -> PathBuf {
        self.config_folder.join(self.host.layout().folder)
    }

    /// `None` if it is not installed.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        let path = self.receipt_path();
        let Some(text) = read(&path)? else { return Ok(self.receipt_from_files()) };
        serde_json::from_str(&text)
            .map(Some)
            .with_context(|| format!("{} is damaged; delete it and try again", path.display()))
    }

    /// Stands in for a lost receipt, if the file that every adapter has is there.
    fn receipt_from_files(&self) -> Option<Receipt> {
        let (name, _) = self.host.layout().files.iter().find(|(name, _)| name.ends_with("/hook.ts"))?;
        let source = fs::read_to_string(self.config_folder.join(name)).ok()?;
        let value = source.split_once(BINARY_DECLARATION)?.1.lines().next()?.strip_suffix(';')?;
        let binary = serde_json::from_str(value).ok()?;
        Some(Receipt { v: RECEIPT_VERSION, binary, new_folders: 1, ..Receipt::default() })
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
        let new_folders = self.folder().ancestors().take_while(|folder| !folder.exists()).count();
        let earlier = earlier.unwrap_or(Receipt { new_folders, ..Receipt::default() });
        let mut receipt = Receipt { v: RECEIPT_VERSION, binary: binary.to_owned(), ..earlier };
        if let Some(plugin) = layout.interface_plugin {
            let name = self.settings_name();
            let path = self.config_folder.join(name);
            let before = read(&path)?;
            let after = plugin_list::with(before.as_deref().unwrap_or_default(), plugin)
                .with_context(|| cannot_edit(&path))?;
            if before.as_ref() != Some(&after) {
                receipt.insertions.insert(name.to_owned(), Insertion::between(before.as_deref(), &after));
                wanted.push((path, Some(after)));
            }
        }
        wanted.insert(0, (self.receipt_path(), Some(serde_json::to_string_pretty(&receipt)? + "\n")));
        changes_toward(wanted)
    }

    pub fn plan_uninstall(&self, receipt: &Receipt) -> Result<Vec<Change>> {
        let layout = self.host.layout();
        let mut wanted = Vec::new();
        if let Some(plugin) = layout.interface_plugin {
            for name in SETTINGS_NAMES {
                let path = self.config_folder.join(name);
                let Some(text) = read(&path)?.filter(|text| text.contains(PROGRAM)) else { continue };
                let restored = restored(&text, plugin, receipt.insertions.get(name));
                wanted.push((path.clone(), restored.with_context(|| cannot_edit(&path))?));
            }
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

    fn settings_name(&self) -> &'static str {
        let [plain, commented] = SETTINGS_NAMES;
        if self.config_folder.join(commented).exists() { commented } else { plain }
    }
}

/// Settings without `plugin`, or `None` for no file.
fn restored(text: &str, plugin: &str, insertion: Option<&Insertion>) -> Result<Option<String>> {
    match insertion.and_then(|insertion| insertion.undo(text)) {
        Some(before) => Ok(before),
        None => plugin_list::without(text, plugin, insertion.is_some_and(|insertion| insertion.had_list))
            .map(Some),
    }
}

fn cannot_edit(path: &Path) -> String {
    format!("nothing was changed; correct {} first", path.display())
}

fn changes_toward(wanted: Vec<(PathBuf, Option<String>)>) -> Result<Vec<Change>> {
    wanted.into_iter().filter_map(|(path, text)| Change::toward(path, text).transpose()).collect()
}

fn naming_binary(source: &str, binary: &str) -> Result<String> {
    let declaration =
        |binary| serde_json::to_string(binary).map(|text| format!("{BINARY_DECLARATION}{text};"));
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
