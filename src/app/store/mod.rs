//! The originals that `headroom show` prints: an owner-only cache, bounded in age and size.
//! Credentials are masked before they reach it.
//!
//! A file gets its name by a rename once it is complete, so readers never see part of one. Nothing
//! is synced: after a power cut the checksum tells a damaged file, and this is only a cache.

mod eviction;
mod folder;
mod format;
mod id;
pub mod mask;
mod notes;
mod original;
mod saving;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

pub use self::eviction::Entry;
use self::eviction::Removal;
pub use self::folder::{Limits, Store};
pub use self::format::Reader;
pub use self::id::{Id, Name};
pub use self::original::Original;
pub use self::saving::Saved;

const LIST_ADVICE: &str = "`headroom show --list` lists the stored originals";

impl Store {
    /// The id that `name` stands for. A whole one is left to [`Self::open`], which knows its fate.
    pub fn find(&self, name: &Name) -> Result<Id> {
        let Name::Digits(digits) = name else {
            return Ok(self.list()?.first().context("no originals are stored")?.id);
        };
        if let Ok(id) = digits.parse() {
            return Ok(id);
        }
        let mut ids =
            self.list()?.into_iter().map(|entry| entry.id).filter(|id| id.to_string().starts_with(digits));
        match (ids.next(), ids.next()) {
            (Some(id), None) => Ok(id),
            (Some(first), Some(second)) => bail!("{digits} could be {first} or {second}; give more digits"),
            (None, _) => bail!("no id starts with {digits}; {LIST_ADVICE}"),
        }
    }

    /// The original with this id, or an error that says what became of it.
    pub fn open(&self, id: Id) -> Result<Reader> {
        let path = self.path(id);
        let removal = match File::open(&path) {
            Ok(file) if eviction::age(&file.metadata()?, SystemTime::now()) <= self.limits.max_age => {
                return Ok(Reader::new(file)?);
            }
            Ok(_) => {
                self.sweep_now();
                Some(Removal::Expired)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => self.removal_of(id),
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
        };
        let (hours, megabytes) = (self.limits.max_age.as_secs() / 3600, self.limits.max_bytes / 1_000_000);
        let fate = match removal {
            Some(Removal::Expired) => format!("has expired (originals are kept for {hours} h)"),
            Some(Removal::Evicted) => format!("was evicted to keep the store under {megabytes} MB"),
            Some(Removal::Cleared) => "was deleted by `headroom show --clear`".to_owned(),
            None => bail!("unknown id {id}; {LIST_ADVICE}"),
        };
        bail!("original {id} {fate}; run the command again")
    }

    /// Whether the original is there, with at least half of its time still ahead.
    pub fn is_fresh(&self, id: Id) -> bool {
        fs::metadata(self.path(id))
            .is_ok_and(|file| eviction::age(&file, SystemTime::now()) <= self.limits.max_age / 2)
    }
}
