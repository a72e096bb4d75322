//! Small files beside the originals: which have been read back, and which was each command's last.
//!
//! They expire as originals do. Losing one costs a count or a comparison, so errors are dropped.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use super::{Id, Store};
use crate::app::unix;

pub const NOTE_PREFIX: &str = "note-";

impl Store {
    /// True for the first reading of an original since it was last saved.
    pub fn note_reading(&self, id: Id) -> bool {
        let (note, time) = (self.note("read", id), |path: &PathBuf| fs::metadata(path)?.modified());
        let is_first = time(&note).ok() < time(&self.path(id)).ok();
        is_first
            && unix::private_file().write(true).open(note).and_then(|mut file| file.write_all(b"\n")).is_ok()
    }

    fn note(&self, subject: &str, id: Id) -> PathBuf {
        self.folder.join(format!("{NOTE_PREFIX}{subject}-{id}"))
    }
}
