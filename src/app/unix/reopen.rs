//! Reads back what was written to stdout.

use std::fs::File;
use std::io;

use rustix::fs::{FileType, fstat};
use rustix::stdio::stdout;

/// Opens stdout again, to read it from its start. It must be a regular file.
pub fn reopen_stdout() -> io::Result<File> {
    if FileType::from_raw_mode(fstat(stdout())?.st_mode) != FileType::RegularFile {
        return Err(io::Error::other("stdout is not a file"));
    }
    // Its /dev/fd only duplicates a descriptor, and this one cannot be read.
    #[cfg(target_vendor = "apple")]
    let path = rustix::fs::getpath(stdout())?.to_string_lossy().into_owned();
    #[cfg(not(target_vendor = "apple"))]
    let path = "/proc/self/fd/1";
    File::open(path)
}
