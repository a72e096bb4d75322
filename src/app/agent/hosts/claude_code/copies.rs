//! Copies of the output of long failures, which Claude Code cuts and then deletes.
//!
//! The shell's stdout is a file. As the shell exits, `integrations/claude-code-trap.sh` has us copy it, and
//! the hook for that command's result claims the copy. The shell knows no call id, so a copy is named after
//! its session and command, and must start as the result does.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};
use tempfile::Builder;

use super::dropped;
use crate::app::agent::conversation::{Call, Saved, start_of};
use crate::app::classify::Class;
use crate::app::store::mask::{Masker, mask};
use crate::app::{folders, unix};

/// Shorter output reaches the model whole.
const MIN_BYTES: u64 = 10_000;
/// Of longer output we could not make a summary in the time that the adapter waits.
const MAX_BYTES: u64 = 256_000_000;
/// A result can wait this long for the calls made along with it. One of a background command never comes.
const MAX_AGE: Duration = Duration::from_secs(15 * 60);
pub(super) const TIMED_OUT: &str = "Command timed out after ";
/// Claude Code reports a timeout without waiting for the shell that it has killed.
const MAX_WAIT: Duration = Duration::from_millis(700);
/// Less than Claude Code keeps of the start.
const COMPARED_BYTES: usize = 4_000;

/// Copies what our stdout holds, with credentials masked. The model's command is the last `eval` in `script`.
pub fn keep(script: &str) -> Result<()> {
    let words = shlex::split(&script[script.rfind("&& eval '").unwrap_or(0)..]).unwrap_or_default();
    let command = words.iter().skip_while(|word| *word != "eval").nth(1);
    let command = command.context("the script runs no command")?;
    let output = unix::reopen_stdout()?;
    let size = output.metadata()?.len();
    if !(MIN_BYTES..=MAX_BYTES).contains(&size) || Class::of_command_line(command).passes_whole() {
        return Ok(());
    }
    sweep();
    unix::create_private_folder(&folder()?)?;
    let mut output = BufReader::new(output.take(size));
    let mut copy = Builder::new().tempfile_in(folder()?)?;
    let mut masker = Masker::new(|bytes: &[u8]| copy.write_all(bytes));
    while let chunk @ [_, ..] = output.fill_buf()? {
        let length = masker.push(chunk).map(|()| chunk.len())?;
        output.consume(length);
    }
    masker.finish()?;
    let unique = copy.path().file_name().unwrap_or_default().display().to_string();
    copy.persist(folder()?.join(name(&env::var("CLAUDE_CODE_SESSION_ID")?, command) + &unique))?;
    Ok(())
}

/// Takes this call's copy off the disk. `None` if the result lacks nothing, or no copy is surely its own.
pub fn claim(session: &str, call: &Call, result: &str) -> Option<Saved> {
    let name = name(session, call.arguments["command"].as_str()?);
    let is_named =
        |path: &PathBuf| path.file_name().is_some_and(|own| own.to_string_lossy().starts_with(&name));
    let mut masked = start_of(result, MIN_BYTES as usize).as_bytes().to_owned();
    mask(&mut masked);
    let masked = String::from_utf8_lossy(&masked);
    let find = || copies().filter(is_named).filter(|path| starts_in(path, &masked));
    let is_cut = result.starts_with(dropped::FAILURE_START) && dropped::middle_characters(result).is_some();
    let is_late = is_cut && result.lines().nth(1).is_some_and(|line| line.starts_with(TIMED_OUT));
    let started = Instant::now();
    while is_late && find().next().is_none() && started.elapsed() < MAX_WAIT {
        thread::sleep(MAX_WAIT / 100);
    }
    let paths: Vec<_> = find().collect();
    // Calls that share a command and a start cannot be told apart, which matters only if their ends differ.
    let is_sure = paths.windows(2).all(|pair| hash(&pair[0]) == hash(&pair[1]));
    let file = paths.first().filter(|_| is_sure).and_then(|path| File::open(path).ok());
    paths.iter().take(if is_sure { 1 } else { paths.len() }).for_each(|path| drop(fs::remove_file(path)));
    Some(Saved { file: file.filter(|_| is_cut)?, path: None })
}

/// Deletes the copies that no result has claimed.
pub fn sweep() {
    let age = |path: &PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    for path in copies().filter(|path| age(path).is_some_and(|age| age > MAX_AGE)) {
        let _ = fs::remove_file(path);
    }
}

/// Deletes all copies.
pub fn clear() {
    copies().for_each(|path| drop(fs::remove_file(path)));
}

fn folder() -> Result<PathBuf> {
    Ok(folders::cache()?.join("failures"))
}

fn copies() -> impl Iterator<Item = PathBuf> {
    let entries = folder().ok().and_then(|folder| fs::read_dir(folder).ok());
    entries.into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name(session: &str, command: &str) -> String {
    blake3::hash([session, command.trim()].join("\n").as_bytes()).to_hex()[..32].to_owned()
}

fn hash(path: &Path) -> Option<blake3::Hash> {
    Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize())
}

fn starts_in(path: &Path, result: &str) -> bool {
    let mut start = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(MIN_BYTES).read_to_end(&mut start)).is_ok();
    is_read && result.contains(start_of(String::from_utf8_lossy(&start).trim_start(), COMPARED_BYTES))
}
