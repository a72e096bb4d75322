//! Keeps the store within its limits, without a scan on every save.
//!
//! A small locked file tallies the bytes in use and the time of the last sweep. A save sweeps only
//! when the tally passes the limit or [`SWEEP_INTERVAL`] has gone by.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::folder::{EXTENSION, Store, TEMPORARY_PREFIX};
use super::id::Id;
use super::notes::NOTE_PREFIX;
use crate::app::unix::{self, Lock};

const SWEEP_INTERVAL: Duration = Duration::from_secs(600);
/// A younger temporary file may be one whose writer has yet to lock it.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);
/// Files take whole blocks. Counting them also caps the entries of a sweep.
const BLOCK_BYTES: u64 = 4096;
/// Beyond so many removals, the oldest ids are called unknown.
const MAX_REMEMBERED_REMOVALS: usize = 10_000;
const TALLY_FILE: &str = "tally";
const REMOVALS_FILE: &str = "removed";

pub struct Entry {
    pub id: Id,
    pub age: Duration,
    size_bytes: u64,
}

#[derive(Clone, Copy)]
pub enum Removal {
    Expired,
    Evicted,
    Cleared,
}

impl Removal {
    fn line(self, id: Id) -> String {
        let reason = match self {
            Self::Expired => "expired",
            Self::Evicted => "evicted",
            Self::Cleared => "cleared",
        };
        format!("{id} {reason}")
    }
}

pub fn age(metadata: &Metadata, now: SystemTime) -> Duration {
    metadata.modified().ok().and_then(|time| now.duration_since(time).ok()).unwrap_or_default()
}

impl Store {
    /// The originals that have not expired, newest first.
    pub fn list(&self) -> Result<Vec<Entry>> {
        self.sweep_now();
        self.scan().with_context(|| format!("cannot read {}", self.folder.display()))
    }

    /// Deletes every original, and says how many there were.
    pub fn clear(&self) -> Result<usize> {
        let clear = || {
            let removals: Vec<_> = self.scan()?.iter().map(|entry| (entry.id, Removal::Cleared)).collect();
            self.remove_all(&removals).map(|()| removals.len())
        };
        clear().with_context(|| self.cannot_write())
    }

    pub(super) fn removal_of(&self, id: Id) -> Option<Removal> {
        let removals = fs::read_to_string(self.folder.join(REMOVALS_FILE)).ok()?;
        let name = id.to_string();
        let line = removals.lines().find(|line| line.starts_with(&name))?;
        [Removal::Expired, Removal::Evicted, Removal::Cleared]
            .into_iter()
            .find(|removal| removal.line(id) == line)
    }

    /// Removes what has expired. A store that cannot be written can still be read.
    pub(super) fn sweep_now(&self) {
        let _ = self.sweep(None);
    }

    pub(super) fn account_for(&self, newest: Id, size_bytes: u64) -> io::Result<()> {
        let mut tally = unix::private_file().read(true).write(true).open(self.folder.join(TALLY_FILE))?;
        unix::lock(&tally, Lock::Exclusive)?;
        // A new tally reads as zeros, which calls for a sweep.
        let mut fields = [[0; 8]; 2];
        let _ = tally.read(fields.as_flattened_mut())?;
        let [used_bytes, mut swept_at] = fields.map(u64::from_le_bytes);
        let mut used_bytes = used_bytes.saturating_add(size_bytes.next_multiple_of(BLOCK_BYTES));
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        if used_bytes > self.limits.max_bytes || now.abs_diff(swept_at) > SWEEP_INTERVAL.as_secs() {
            (used_bytes, swept_at) = (self.sweep(Some(newest))?, now);
        }
        tally.rewind()?;
        tally.write_all([used_bytes, swept_at].map(u64::to_le_bytes).as_flattened())
    }

    /// Removes what has expired, then the oldest of the rest. Returns the bytes still in use.
    fn sweep(&self, newest: Option<Id>) -> io::Result<u64> {
        let entries = self.scan()?;
        let mut used_bytes: u64 = entries.iter().map(|entry| entry.size_bytes).sum();
        // Going below the limit spares a full store a sweep on every save.
        let max_bytes = self.limits.max_bytes;
        let target_bytes =
            if newest.is_some() && used_bytes > max_bytes { max_bytes / 10 * 9 } else { u64::MAX };
        let mut removals = Vec::new();
        for entry in entries.iter().rev().filter(|entry| Some(entry.id) != newest) {
            let expired = entry.age > self.limits.max_age;
            if expired || used_bytes > target_bytes {
                removals.push((entry.id, if expired { Removal::Expired } else { Removal::Evicted }));
                used_bytes -= entry.size_bytes;
            }
        }
        self.remove_all(&removals)?;
        Ok(used_bytes)
    }

    /// Lists originals, newest first, and on the way deletes old notes and what killed runs left.
    fn scan(&self) -> io::Result<Vec<Entry>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files?,
        };
        let (mut entries, now) = (Vec::new(), SystemTime::now());
        for file in files {
            let file = file?;
            let (Ok(name), Ok(metadata)) = (file.file_name().into_string(), file.metadata()) else {
                continue;
            };
            let age = age(&metadata, now);
            if let Some(id) = name.strip_suffix(EXTENSION).and_then(|id| id.parse().ok()) {
                entries.push(Entry { id, age, size_bytes: metadata.len().next_multiple_of(BLOCK_BYTES) });
            } else if name.starts_with(TEMPORARY_PREFIX) && (metadata.len() > 0 || age > ABANDONED_AFTER) {
                remove_if_unlocked(&file.path());
            } else if name.starts_with(NOTE_PREFIX) && age > self.limits.max_age {
                let _ = fs::remove_file(file.path());
            }
        }
        entries.sort_by_key(|entry| entry.age);
        Ok(entries)
    }

    fn remove_all(&self, removals: &[(Id, Removal)]) -> io::Result<()> {
        if removals.is_empty() {
            return Ok(());
        }
        removals.iter().try_for_each(|&(id, _)| self.remove(id))?;
        let path = self.folder.join(REMOVALS_FILE);
        let earlier = fs::read_to_string(&path).unwrap_or_default();
        let lines = removals
            .iter()
            .rev()
            .map(|(id, removal)| removal.line(*id))
            .chain(earlier.lines().map(str::to_owned));
        let mut file = self.temporary_file()?;
        file.write_all(lines.take(MAX_REMEMBERED_REMOVALS).collect::<Vec<_>>().join("\n").as_bytes())?;
        file.persist(path)?;
        Ok(())
    }
}

fn remove_if_unlocked(path: &Path) {
    if File::open(path).is_ok_and(|file| unix::try_lock(&file, Lock::Exclusive)) {
        let _ = fs::remove_file(path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::store::folder::Limits;

    #[test]
    fn the_oldest_removals_are_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().into(), limits: Limits::default() };
        let id = |number: usize| Id::of(&number.to_le_bytes());
        let removals: Vec<_> =
            (0..=MAX_REMEMBERED_REMOVALS).map(|number| (id(number), Removal::Evicted)).collect();
        removals.chunks(6_000).for_each(|batch| store.remove_all(batch).unwrap());
        assert!(store.removal_of(id(0)).is_none());
        assert!(matches!(store.removal_of(id(1)), Some(Removal::Evicted)));
    }
}
