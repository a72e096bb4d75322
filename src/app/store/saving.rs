//! Gives an original its place in the store.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use zstd::zstd_safe::CParameter;

use super::folder::Store;
use super::format::{COMPRESSION_LEVEL, Header, Reader};
use super::id::Id;
use super::mask;

/// For a short log, clearing zstd's usual table of 15 bits takes longer than compressing.
const MATCH_TABLE_BITS: u32 = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    As(Id),
    /// It would not fit even in an empty store.
    TooLarge,
}

impl Store {
    /// Saves an original that is in memory as a whole. `Original` takes one in pieces.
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

    /// Makes a sound copy that is already there count as new.
    fn renew(&self, header: &Header) -> io::Result<bool> {
        let file = File::open(self.path(header.hash.into()))?;
        file.set_modified(SystemTime::now())?;
        let mut stored = Reader::new(file)?;
        Ok(stored.header == *header
            && io::copy(&mut stored.by_ref(), &mut io::sink())? == header.length_bytes)
    }

    /// Gives a complete temporary file its name, and makes room for it.
    pub(super) fn admit(&self, file: NamedTempFile, header: &Header) -> Result<Saved> {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::store::folder::Limits;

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
