//! Where the user's files live: the XDG folders, on every platform.

use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::base_strategy::{BaseStrategy, Xdg};

fn base() -> Result<Xdg> {
    Xdg::new().ok().filter(|base| base.home_dir().is_absolute()).context("no home folder; set HOME")
}

pub fn home() -> Result<PathBuf> {
    Ok(base()?.home_dir().to_owned())
}

/// The folder of all programs' config.
pub fn config() -> Result<PathBuf> {
    Ok(base()?.config_dir())
}

/// The one config file. It need not exist.
pub fn config_file() -> Result<PathBuf> {
    Ok(config()?.join("headroom/config.toml"))
}

/// The folder of the store.
pub fn cache() -> Result<PathBuf> {
    Ok(base()?.cache_dir().join("headroom"))
}

/// The folder of the ledger.
pub fn state() -> Result<PathBuf> {
    Ok(base()?.state_dir().context("no state folder; set XDG_STATE_HOME")?.join("headroom"))
}
