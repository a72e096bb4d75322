//! Changes to the user's files. They are planned in full before the first is made, and each is atomic.

use std::fmt::{self, Display};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

pub enum Change {
    Write(PathBuf, String),
    Remove(PathBuf),
}

impl Change {
    /// The change that leaves `wanted` at `path`, unless that is there already.
    pub fn toward(path: PathBuf, wanted: Option<String>) -> Result<Option<Self>> {
        ensure!(
            wanted.is_none() || path.exists() || !path.is_symlink(),
            "nothing was changed; {} is a link to a missing file: create that file or remove the link",
            path.display()
        );
        // Git may check a committed adapter out with CRLF.
        let with_lf = |text: &Option<String>| text.as_ref().map(|text| text.replace("\r\n", "\n"));
        Ok((with_lf(&read(&path)?) != with_lf(&wanted)).then_some(match wanted {
            Some(text) => Self::Write(path, text),
            None => Self::Remove(path),
        }))
    }

    pub fn apply(&self) -> Result<()> {
        match self {
            Self::Write(path, text) => replace(path, text),
            Self::Remove(path) => fs::remove_file(path),
        }
        .with_context(|| format!("cannot {self}"))
    }
}

impl Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Write(path, _) => write!(formatter, "write {}", path.display()),
            Self::Remove(path) => write!(formatter, "remove {}", path.display()),
        }
    }
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// A link stays a link, as dotfile managers need, and a file keeps its permissions.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Ok(metadata) = fs::metadata(&path) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
