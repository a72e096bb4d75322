//! Owner-only files, and advisory locks that never hang a run.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;

/// The holder of a lock may have been suspended.
const MAX_LOCK_WAIT: Duration = Duration::from_secs(1);
const LOCK_RETRY: Duration = Duration::from_micros(500);

#[derive(Clone, Copy)]
pub enum Lock {
    Shared,
    Exclusive,
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Options that create a missing file, for its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).mode(0o600);
    options
}

pub fn is_unlinked(metadata: &Metadata) -> bool {
    metadata.nlink() == 0
}

/// Locks `file` until it is closed. False only if another holds it, not where locks are unsupported.
pub fn try_lock(file: &File, lock: Lock) -> bool {
    let operation = match lock {
        Lock::Shared => FlockOperation::NonBlockingLockShared,
        Lock::Exclusive => FlockOperation::NonBlockingLockExclusive,
    };
    flock(file, operation) != Err(Errno::WOULDBLOCK)
}

pub fn lock(file: &File, lock: Lock) -> io::Result<()> {
    let started = Instant::now();
    while !try_lock(file, lock) {
        if started.elapsed() > MAX_LOCK_WAIT {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "another process holds its lock"));
        }
        std::thread::sleep(LOCK_RETRY);
    }
    Ok(())
}
