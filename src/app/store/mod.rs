//! The originals that `headroom show` prints: an owner-only cache, bounded in age and size.
//! Credentials are masked before they reach it.
//!
//! A file gets its name by a rename once it is complete, so readers never see part of one. Nothing
//! is synced: after a power cut the checksum tells a damaged file, and this is only a cache.

mod eviction;
mod format;
mod id;
pub mod mask;
mod notes;
mod original;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
use zstd::zstd_safe::CParameter;

pub use self::eviction::Entry;
use self::eviction::Removal;
pub use self::format::Reader;
use self::format::{COMPRESSION_LEVEL, Header};
pub use self::id::{Id, Name};
pub use self::original::Original;
use super::{folders, unix};

const TEMPORARY_PREFIX: &str = "incomplete-";
const LIST_ADVICE: &str = "`headroom show --list` lists the stored originals";
const EXTENSION: &str = ".zst";
/// For a short log, clearing zstd's usual table of 15 bits takes longer than compressing.
const MATCH_TABLE_BITS: u32 = 13;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    As(Id),
    /// It would not fit even in an empty store.
    TooLarge,
}

pub struct Store {
    folder: PathBuf,
    limits: Limits,
}

impl Store {
    /// The user's store. Its folder is made by the first save.
    pub fn new(limits: Limits) -> Result<Self> {
        Ok(Self { folder: folders::cache()?.join("originals-v1"), limits })
    }

    /// Saves an original that is in memory as a whole. [`Original`] takes one in pieces.
    pub fn save(&self, mut original: Vec<u8>, label: &str) -> Result<Saved> {
        let has_masks = mask::mask(&mut original);
        let header = Header::of(&original, has_masks, label);
        if self.renew(&header).unwrap_or(false) {
            return Ok(Saved::As(header.hash.into()));
        }
        let write = || {
            let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
            compressor.include_checksum(true)?;
            compressor.set_parameter(CParameter::HashLog(MATCH_TABLE_BITS))?;
            let mut file = self.temporary_file()?;
            file.write_all(&[header.to_bytes(), compressor.compress(&original)?].concat())?;
            io::Result::Ok(file)
        };
        self.admit(write().with_context(|| self.cannot_write())?, &header)
    }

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

    /// Makes a sound copy that is already there count as new.
    fn renew(&self, header: &Header) -> io::Result<bool> {
        let file = File::open(self.path(header.hash.into()))?;
        file.set_modified(SystemTime::now())?;
        let mut stored = Reader::new(file)?;
        Ok(stored.header == *header
            && io::copy(&mut stored.by_ref(), &mut io::sink())? == header.length_bytes)
    }

    /// Gives a complete temporary file its name, and makes room for it.
    fn admit(&self, file: NamedTempFile, header: &Header) -> Result<Saved> {
        let size_bytes = file.as_file().metadata()?.len();
        if size_bytes > self.limits.max_bytes {
            return Ok(Saved::TooLarge);
        }
        let id = header.hash.into();
        let path = self.path(id);
        if let Err(taken) = file.persist_noclobber(&path) {
            let holder =
                File::open(&path).and_then(Reader::new).map_or(header.hash, |holder| holder.header.hash);
            ensure!(holder == header.hash, "another original has the id {id}");
            taken.file.persist(&path).map_err(|failed| failed.error).with_context(|| self.cannot_write())?;
        }
        // The original is saved either way, and the next sweep makes up for a missed one.
        let _ = self.account_for(id, size_bytes);
        Ok(Saved::As(id))
    }

    /// An owner-only file, locked for as long as its writer lives.
    fn temporary_file(&self) -> io::Result<NamedTempFile> {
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

    fn path(&self, id: Id) -> PathBuf {
        self.folder.join(format!("{id}{EXTENSION}"))
    }

    fn remove(&self, id: Id) -> io::Result<()> {
        fs::remove_file(self.path(id))
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    fn cannot_write(&self) -> String {
        format!("cannot write to {}", self.folder.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collision_keeps_the_first_original() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().join("store"), limits: Limits::default() };
        assert_eq!(store.save(b"first".into(), "").unwrap(), Saved::As(Id::of(b"first")));

        let mut hash = *blake3::hash(b"first").as_bytes();
        hash[31] ^= 1;
        let twin = Header { hash: hash.into(), ..Header::of(b"first", false, "") };
        assert!(!store.renew(&twin).unwrap());
        assert!(store.admit(store.temporary_file().unwrap(), &twin).is_err());
        assert_eq!(io::read_to_string(store.open(Id::of(b"first")).unwrap()).unwrap(), "first");
    }
}
