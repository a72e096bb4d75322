//! `--since`: finds the earlier runs that this one is compared with, and reads them.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::config::{Series, Settings};
use super::failure::Usage;
use super::store::{Id, Name, Store};
use super::unpack;
use crate::{Baseline, BaselineRun};

const LAST: &str = "last";
const CHUNK_BYTES: usize = 64 * 1024;

/// Puts the files and originals among `names` into `settings`.
pub fn add_named(settings: &mut Settings, names: &[OsString]) -> Result<(), Usage> {
    for name in names.iter().filter(|&name| name != LAST) {
        let added = open(name, settings).and_then(|run| Ok(add(&mut settings.options.since, run)?));
        added.map_err(|error| Usage(format!("--since {}: {error:#}", name.display())))?;
    }
    Ok(())
}

pub fn asks_for_last(names: &[OsString]) -> bool {
    names.iter().any(|name| name == LAST)
}

/// Has this run remembered as the last of `command`, and adds the one before it if `names` ask for that.
pub fn join_series(settings: &mut Settings, names: &[OsString], command: &[OsString]) {
    let series = Series { key: key_of(command), saves_every_run: asks_for_last(names) };
    if series.saves_every_run {
        let trouble = add_last(settings, series.key).context("--since last is ignored").err();
        settings.warn(trouble.as_ref());
    }
    settings.series = Some(series);
}

/// Names a command in the current folder, without saying what it is.
fn key_of(command: &[OsString]) -> Id {
    let mut text = env::current_dir().unwrap_or_default().into_os_string();
    command.iter().for_each(|word| text.extend([OsStr::new(" \0"), word]));
    Id::of(text.as_encoded_bytes())
}

fn add_last(settings: &mut Settings, key: Id) -> Result<()> {
    let store = Store::new(settings.store_limits)?;
    // On the first run there is none, and a run of long ago has expired.
    match store.last_of(key).and_then(|id| store.open(id).ok()) {
        Some(original) => Ok(add(&mut settings.options.since, original)?),
        None if settings.stores => Ok(()),
        None => Err(anyhow!("the store is off, so no run is remembered")),
    }
}

/// A file, or else a stored original.
fn open(name: &OsStr, settings: &Settings) -> Result<Box<dyn Read>> {
    match name.to_string_lossy().parse::<Name>() {
        Ok(id) if !Path::new(name).exists() => {
            let store = Store::new(settings.store_limits)?;
            Ok(Box::new(store.open(store.find(&id).context("no such file")?)?))
        }
        _ => Ok(unpack::reader(File::open(name)?)?),
    }
}

fn add(baseline: &mut Baseline, mut text: impl Read) -> io::Result<()> {
    let (mut run, mut chunk) = (BaselineRun::new(baseline.clone()), vec![0; CHUNK_BYTES]);
    while let length @ 1.. = text.read(&mut chunk)? {
        run.push(&chunk[..length]);
    }
    *baseline = run.finish();
    Ok(())
}
