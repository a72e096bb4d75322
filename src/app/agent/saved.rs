//! Summarizes all of an output that a host cut and saved, so that what it dropped comes back.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::frame::Frame;
use super::result::{Treatment, is_own_output};
use super::tool::Role;
use crate::app::job::{Job, Origin, Outcome};
use crate::{Format, estimate_tokens};

const CHUNK_BYTES: u64 = 256 * 1024;

/// `shown` is what the host would have shown. `None` if the file is of no use.
pub fn shrink(
    path: &Path,
    shown: &str,
    exit_status: Option<i32>,
    treatment: &Treatment,
    origin: Origin,
) -> Option<(String, Outcome)> {
    let frame = Frame::of(shown, treatment.role);
    // Opening a pipe would block.
    if is_own_output(frame.body) || !fs::metadata(path).ok()?.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    // OpenCode can stop saving before a command ends, and then only the text that it shows has the ending.
    if frame.header.starts_with("...output truncated...") && !ends_with(&mut file, frame.body).ok()? {
        return None;
    }
    let tokens_before = Some(estimate_tokens(frame.body.as_bytes()) as u64);
    let origin = Origin { command: Some(&treatment.label), tokens_before, ..origin };
    let mut settings = treatment.settings.clone();
    // A search that starts with a count may list files, and its bytes decide.
    let lists_hits = treatment.role == Role::Search && !shown.lines().any(|line| line.starts_with("Found "));
    settings.options.format = lists_hits.then_some(Format::Search);
    let mut job = Job::new(&settings, origin);
    let (mut chunk, mut body) = (Vec::new(), Vec::new());
    while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk).ok()? > 0 {
        job.push(&chunk, &mut body);
        chunk.clear();
    }
    let mut outcome = job.finish(exit_status.or(frame.exit_status()), &mut body);
    outcome.report.tokens_in = tokens_before?;

    let mut body = String::from_utf8_lossy(&body).into_owned();
    let has_id = body.lines().next_back()?.contains("headroom show ");
    if outcome.report.changed && !has_id {
        body += &format!("[… all of it is in {}]\n", path.display());
    }
    Some((frame.around_whole(&body), outcome))
}

/// Compares the last few bytes, and rewinds.
fn ends_with(file: &mut File, text: &str) -> io::Result<bool> {
    const COMPARED_BYTES: usize = 200;
    let text = text.trim_ascii_end().as_bytes();
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(CHUNK_BYTES)))?;
    file.take(CHUNK_BYTES).read_to_end(&mut end)?;
    file.rewind()?;
    let end = String::from_utf8_lossy(end.trim_ascii_end());
    Ok(end.as_bytes().ends_with(&text[text.len().saturating_sub(COMPARED_BYTES)..]))
}
