//! Small files beside the originals: which have been read back, and which was each command's last.
//!
//! They expire as originals do. Losing one costs a count or a comparison, so errors are dropped.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::folder::Store;
use super::id::Id;
use crate::app::unix;

pub const NOTE_PREFIX: &str = "note-";

impl Store {
    /// True for the first reading of an original since it was last saved.
    pub fn note_reading(&self, id: Id) -> bool {
        let (note, time) = (self.note("read", id), |path: &PathBuf| fs::metadata(path)?.modified());
        let is_first = time(&note).ok() < time(&self.path(id)).ok();
        is_first && write(&note, "\n").is_ok()
    }

    /// The output of the last run of the command that has this `key`.
    pub fn last_of(&self, key: Id) -> Option<Id> {
        fs::read_to_string(self.note("last", key)).ok()?.parse().ok()
    }

    /// A run that was not saved leaves its command without a last one.
    pub fn note_last(&self, key: Id, original: Option<Id>) {
        let note = self.note("last", key);
        let _ = match original {
            Some(id) => write(&note, &id.to_string()),
            None => fs::remove_file(note),
        };
    }

    fn note(&self, subject: &str, id: Id) -> PathBuf {
        self.folder.join(format!("{NOTE_PREFIX}{subject}-{id}"))
    }
}

/// A note keeps its length, so one write replaces it.
fn write(note: &Path, text: &str) -> io::Result<()> {
    unix::private_file().write(true).open(note)?.write_all(text.as_bytes())
}
