//! Remembers which results the ledger has counted, since every later turn sends them again.
//!
//! A table has [`BUCKETS`] buckets of [`MARKS_PER_BUCKET`] marks, newest first: 512 KiB in all. A mark
//! is 64 bits of a fingerprint, and a full bucket forgets its oldest. One table is in memory. Another,
//! in a file beside the ledger, outlasts a restart and serves all proxies of one user.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::app::folders;
use crate::app::unix::{self, Lock};

const BUCKETS: usize = 2048;
const MARKS_PER_BUCKET: usize = 32;
const BUCKET_BYTES: usize = MARKS_PER_BUCKET * size_of::<u64>();

pub struct Counted {
    in_memory: Cursor<Vec<u8>>,
    folder: Option<PathBuf>,
}

impl Counted {
    pub fn new(persists: bool) -> Self {
        let folder = folders::state().ok().filter(|_| persists);
        Self { in_memory: Cursor::new(vec![0; BUCKETS * BUCKET_BYTES]), folder }
    }

    /// True the first time for each fingerprint. Where the file fails, memory decides alone.
    pub fn claim(&mut self, fingerprint: u128) -> bool {
        let is_new = |added: io::Result<bool>| added.unwrap_or(true);
        is_new(add(&mut self.in_memory, fingerprint))
            && self.folder.as_deref().is_none_or(|folder| is_new(add_to_file(folder, fingerprint)))
    }
}

fn add_to_file(folder: &Path, fingerprint: u128) -> io::Result<bool> {
    unix::create_private_folder(folder)?;
    let mut file = unix::private_file().read(true).write(true).open(folder.join("proxy-counted-v1"))?;
    unix::lock(&file, Lock::Exclusive)?;
    add(&mut file, fingerprint)
}

fn add(table: &mut (impl Read + Write + Seek), fingerprint: u128) -> io::Result<bool> {
    let start = SeekFrom::Start(((fingerprint >> 64) as usize % BUCKETS * BUCKET_BYTES) as u64);
    let mark = (fingerprint as u64).to_le_bytes();
    let mut bucket = [[0; size_of::<u64>()]; MARKS_PER_BUCKET];
    table.seek(start)?;
    // What lies past the end of the file is empty.
    let _ = table.read(bucket.as_flattened_mut())?;
    if bucket.contains(&mark) {
        return Ok(false);
    }
    bucket.rotate_right(1);
    bucket[0] = mark;
    table.seek(start)?;
    table.write_all(bucket.as_flattened()).map(|()| true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_bucket_forgets_its_oldest_mark() {
        let mut counted = Counted::new(false);
        let newest = MARKS_PER_BUCKET as u128 + 1;
        assert!((1..=newest).all(|fingerprint| counted.claim(fingerprint)));
        assert!(!(2..=newest).any(|fingerprint| counted.claim(fingerprint)));
        assert!(counted.claim(1));
    }
}
