//! The store's folder, its limits, and the names of the files in it.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tempfile::NamedTempFile;

use super::id::Id;
use crate::app::{folders, unix};

pub const TEMPORARY_PREFIX: &str = "incomplete-";
pub const EXTENSION: &str = ".zst";
/// Backup tools skip a folder with this file: <https://bford.info/cachedir/>.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# Originals kept by headroom.\n";

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of all compressed originals together.
    pub max_bytes: u64,
    pub max_age: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_bytes: 256_000_000, max_age: Duration::from_secs(24 * 3600) }
    }
}

pub struct Store {
    pub(super) folder: PathBuf,
    pub(super) limits: Limits,
}

impl Store {
    /// The user's store. Its folder is made by the first save.
    pub fn new(limits: Limits) -> Result<Self> {
        Ok(Self { folder: folders::cache()?.join("originals-v1"), limits })
    }

    /// An owner-only file, locked for as long as its writer lives.
    pub(super) fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let create = || NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, &self.folder);
        let file = create().or_else(|_| {
            unix::create_private_folder(&self.folder)?;
            unix::private_file()
                .write(true)
                .open(self.folder.with_file_name("CACHEDIR.TAG"))?
                .write_all(CACHE_TAG.as_bytes())?;
            create()
        })?;
        unix::try_lock(file.as_file(), unix::Lock::Exclusive);
        Ok(file)
    }

    pub(super) fn path(&self, id: Id) -> PathBuf {
        self.folder.join(format!("{id}{EXTENSION}"))
    }

    pub(super) fn remove(&self, id: Id) -> io::Result<()> {
        fs::remove_file(self.path(id))
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    pub(super) fn cannot_write(&self) -> String {
        format!("cannot write to {}", self.folder.display())
    }
}
