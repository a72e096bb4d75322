//! The counts behind `headroom stats`: an owner-only file of JSON Lines, one appending write a run.
//!
//! Writers share a lock. The one that takes the file past [`MAX_BYTES`] sums older records, locks
//! it alone and renames the result into place, so a crash at any point counts nothing twice.

mod record;
mod rollup;
mod summary;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use memchr::{memmem, memrchr};

pub use self::record::{Interface, Record};
pub use self::rollup::Calendar;
pub use self::summary::{Group, Summary};
use super::folders;
use super::unix::{self, Lock};

const MAX_BYTES: u64 = 2_000_000;

pub struct Ledger {
    folder: PathBuf,
}

impl Ledger {
    /// The user's ledger. Its file is made by the first record.
    pub fn new() -> Result<Self> {
        Ok(Self { folder: folders::state()? })
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        let append = || {
            let (mut file, length_bytes) = self.open_locked(Lock::Shared)?;
            file.write_all(&to_lines([record])?)?;
            drop(file);
            if length_bytes > MAX_BYTES {
                // The record is in. If the file is busy, a later run rolls it up.
                let _ = self.roll_up();
            }
            io::Result::Ok(())
        };
        append().with_context(|| self.cannot_write())
    }

    /// The bytes of the ledger, for [`records`].
    pub fn read(&self) -> Result<Vec<u8>> {
        match fs::read(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            bytes => bytes.with_context(|| format!("cannot read {}", self.path().display())),
        }
    }

    /// Fails if a record could not be added.
    pub fn check(&self) -> Result<()> {
        self.open_locked(Lock::Shared).map(drop).with_context(|| self.cannot_write())
    }

    pub fn reset(&self) -> Result<()> {
        let emptied = self.open_locked(Lock::Exclusive).and_then(|(file, _)| file.set_len(0));
        emptied.with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path().display())
    }

    fn path(&self) -> PathBuf {
        self.folder.join("ledger-v1.jsonl")
    }

    /// The current file and its length.
    fn open_locked(&self, lock: Lock) -> io::Result<(File, u64)> {
        let open = || unix::private_file().read(true).append(true).open(self.path());
        loop {
            let file = open().or_else(|_| unix::create_private_folder(&self.folder).and_then(|()| open()))?;
            unix::lock(&file, lock)?;
            let metadata = file.metadata()?;
            // A roll-up may have replaced the file while we waited.
            if !unix::is_unlinked(&metadata) {
                return Ok((file, metadata.len()));
            }
        }
    }

    /// Sums before it locks, since a writer that waits too long for the lock drops its record.
    fn roll_up(&self) -> io::Result<()> {
        let mut earlier = fs::read(self.path())?;
        if earlier.len() as u64 <= MAX_BYTES {
            return Ok(());
        }
        // The last record may be only half written yet.
        earlier.truncate(memrchr(b'\n', &earlier).map_or(0, |end| end + 1));
        let mut lines = to_lines(&rollup::roll_up(records(&earlier).collect()))?;
        let (mut file, _) = self.open_locked(Lock::Exclusive)?;
        let mut current = Vec::new();
        file.read_to_end(&mut current)?;
        // Another roll-up, or a reset, may have come first.
        let Some(added) = current.strip_prefix(&earlier[..]) else { return Ok(()) };
        lines.extend(added);
        // The lock makes one fixed name enough, so killed runs cannot pile up leftovers.
        let next = self.folder.join("ledger-v1.next");
        unix::private_file().write(true).truncate(true).open(&next)?.write_all(&lines)?;
        fs::rename(next, self.path())
    }
}

/// The readable records. A torn one is skipped, and costs none that follows it on its line.
pub fn records(ledger: &[u8]) -> impl Iterator<Item = Record<'_>> {
    // JSON escapes the quotes within a string, so this occurs nowhere else.
    memmem::find_iter(ledger, b"{\"v\":")
        .filter_map(|start| {
            serde_json::Deserializer::from_slice(&ledger[start..]).into_iter::<Record>().next()?.ok()
        })
        .filter(|record| record.version == record::VERSION)
}

fn to_lines<'a>(records: impl IntoIterator<Item = &'a Record<'a>>) -> io::Result<Vec<u8>> {
    let mut lines = Vec::with_capacity(256);
    for record in records {
        serde_json::to_writer(&mut lines, record)?;
        lines.push(b'\n');
    }
    Ok(lines)
}
