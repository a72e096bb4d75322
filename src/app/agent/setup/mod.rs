//! Installs and removes adapters.
//!
//! A receipt in the adapter's folder marks its files as ours, and records what the install added.

mod change;
mod insertion;
mod round_trip;
mod settings_list;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use self::change::Change;
use self::change::read;
use self::insertion::Insertion;
pub use self::round_trip::round_trip;
use super::descriptor::{Entry, Host, PROGRAM};
use crate::app::folders;

const RECEIPT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    /// The current folder.
    Project,
}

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
    pub host: &'static Host,
    pub scope: Scope,
    config_folder: PathBuf,
}

impl Adapter {
    pub fn new(host: &'static Host, scope: Scope) -> Result<Self> {
        let config_folder = match scope {
            Scope::User => (host.user_folder)()?,
            Scope::Project => {
                env::current_dir().context("cannot find the current folder")?.join(host.project_folder)
            }
        };
        Ok(Self { host, scope, config_folder })
    }

    /// The nearest project adapter at or above the current folder. The home folder's is the user's own.
    pub fn of_enclosing_project(host: &'static Host) -> Option<Self> {
        let (current, home) =
            (env::current_dir().ok()?, folders::home().ok().and_then(|home| home.canonicalize().ok()));
        let above =
            current.ancestors().take_while(|folder| *folder == current || Some(*folder) != home.as_deref());
        above
            .map(|root| Self { host, scope: Scope::Project, config_folder: root.join(host.project_folder) })
            .find(|adapter| !matches!(adapter.receipt(), Ok(None)))
    }

    pub fn folder(&self) -> PathBuf {
        self.receipt_path().parent().unwrap_or(&self.config_folder).to_owned()
    }

    /// `None` if it is not installed.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        let path = self.receipt_path();
        let Some(text) = read(&path)? else { return Ok(self.receipt_from_files()) };
        serde_json::from_str(&text)
            .map(Some)
            .with_context(|| format!("{} is damaged; delete it and try again", path.display()))
    }

    /// Stands in for a lost receipt, if the adapter's first file is there, or else its entry.
    fn receipt_from_files(&self) -> Option<Receipt> {
        let layout = &self.host.layout;
        let (name, signature) = match (layout.files)(PROGRAM).first() {
            Some((name, _)) => (*name, layout.signature),
            None => layout.entry.as_ref().map(|entry| (self.settings_name(entry), entry.signature))?,
        };
        let is_ours = fs::read_to_string(self.config_folder.join(name)).ok()?.contains(signature);
        let new_folders = self.folder().ends_with(PROGRAM).into();
        is_ours.then(|| Receipt {
            v: RECEIPT_VERSION,
            binary: PROGRAM.into(),
            new_folders,
            ..Receipt::default()
        })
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
        let layout = &self.host.layout;
        let earlier = self.receipt()?;
        let mut wanted = Vec::new();
        for (name, text) in (layout.files)(binary) {
            let path = self.config_folder.join(name);
            if earlier.is_none() && path.exists() {
                bail!("{} is not headroom's; move it away, then install again", path.display());
            }
            wanted.push((path, Some(text)));
        }
        let new_folders = self.folder().ancestors().take_while(|folder| !folder.exists()).count();
        let earlier = earlier.unwrap_or(Receipt { new_folders, ..Receipt::default() });
        let mut receipt = Receipt { v: RECEIPT_VERSION, binary: binary.to_owned(), ..earlier };
        if let Some(entry) = &layout.entry {
            let path = self.config_folder.join(self.settings_name(entry));
            let settings =
                self.with_entry(entry, read(&path)?, &mut receipt).with_context(|| cannot_edit(&path))?;
            wanted.push((path, settings));
        }
        wanted.insert(0, (self.receipt_path(), Some(serde_json::to_string_pretty(&receipt)? + "\n")));
        changes_toward(wanted)
    }

    /// The settings with the entry for the binary of `receipt`, which notes what was added.
    fn with_entry(
        &self,
        entry: &Entry,
        mut settings: Option<String>,
        receipt: &mut Receipt,
    ) -> Result<Option<String>> {
        let (name, value) = (self.settings_name(entry), (entry.value)(&receipt.binary));
        let (earlier_values, _) = settings_list::find(settings.as_deref().unwrap_or_default(), entry)?;
        if earlier_values.contains(&value) {
            return Ok(settings);
        }
        if let Some(text) = settings.as_ref().filter(|_| !earlier_values.is_empty()) {
            settings = restored(text, entry, receipt.insertions.get(name))?;
        }
        let before = settings.as_deref().unwrap_or_default();
        let (after, (_, had_keys)) =
            (settings_list::with(before, entry, &value)?, settings_list::find(before, entry)?);
        let insertion = Insertion::between(settings.as_deref(), &after, had_keys, entry.keys.len());
        receipt.insertions.insert(name.to_owned(), insertion);
        Ok(Some(after))
    }

    pub fn plan_uninstall(&self, receipt: &Receipt) -> Result<Vec<Change>> {
        let layout = &self.host.layout;
        let mut wanted = Vec::new();
        if let Some(entry) = &layout.entry {
            for &name in entry.files {
                let path = self.config_folder.join(name);
                let Some(text) = read(&path)?.filter(|text| text.contains(entry.signature)) else { continue };
                let restored = restored(&text, entry, receipt.insertions.get(name));
                wanted.push((path.clone(), restored.with_context(|| cannot_edit(&path))?));
            }
        }
        wanted.extend(
            (layout.files)(PROGRAM).iter().rev().map(|(name, _)| (self.config_folder.join(name), None)),
        );
        wanted.push((self.receipt_path(), None));
        changes_toward(wanted)
    }

    /// Removes the folders that the install made, unless something else has been put in them.
    pub fn remove_folders(&self, receipt: &Receipt) {
        let folder = self.folder();
        let files =
            (self.host.layout.files)(PROGRAM).into_iter().map(|(name, _)| self.config_folder.join(name));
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
        self.config_folder.join(self.host.layout.receipt)
    }

    fn settings_name(&self, entry: &Entry) -> &'static str {
        entry.files.iter().rfind(|name| self.config_folder.join(name).exists()).unwrap_or(&entry.files[0])
    }
}

/// Settings without `entry`, or `None` for no file.
fn restored(text: &str, entry: &Entry, insertion: Option<&Insertion>) -> Result<Option<String>> {
    match insertion.and_then(|insertion| insertion.undo(text)) {
        Some(before) => Ok(before),
        None => settings_list::without(text, entry, insertion.map_or(0, Insertion::kept_keys)).map(Some),
    }
}

fn cannot_edit(path: &Path) -> String {
    format!("nothing was changed; correct {} first", path.display())
}

fn changes_toward(wanted: Vec<(PathBuf, Option<String>)>) -> Result<Vec<Change>> {
    wanted.into_iter().filter_map(|(path, text)| Change::toward(path, text).transpose()).collect()
}

/// Whether the user has `host`: its program is on `PATH`, or it has left its config folder.
pub fn is_present(host: &Host) -> bool {
    find_program(host.program).is_some() || (host.user_folder)().is_ok_and(|folder| folder.is_dir())
}

/// The `headroom` that an agent's `headroom show` starts.
pub fn find_on_path() -> Option<PathBuf> {
    find_program(PROGRAM)
}

fn find_program(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders)
        .map(|folder| folder.join(name))
        .find(|path| path.is_absolute() && path.is_file())
}

pub fn is_this_program(path: &Path) -> bool {
    let this = env::current_exe().and_then(fs::canonicalize);
    fs::canonicalize(path).is_ok_and(|path| this.is_ok_and(|this| this == path))
}
