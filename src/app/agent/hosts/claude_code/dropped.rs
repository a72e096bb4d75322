//! Tells the model what Claude Code dropped from a failed command's output, where we have no copy.
//!
//! It keeps the first 30,000 bytes without a word. Of those it keeps both ends, and counts the
//! characters between them in a line of its own.

pub const FAILURE_START: &str = "Exit code ";
const KEPT_BYTES: usize = 30_000;
/// Its trimming of white space, and its own line, make our count inexact.
const SLACK_BYTES: usize = 100;

/// A marker to print below the output, if some of it is missing.
pub fn notice(header: &str, body: &str) -> Option<String> {
    if !header.starts_with(FAILURE_START) {
        return None;
    }
    let middle_characters = middle_characters(body).unwrap_or(0) as usize;
    let least_bytes = body.len() + middle_characters;
    // Only a guess is left where characters take several bytes, or the user has raised the limit.
    let likely_bytes = body.len() + middle_characters * body.len() / body.encode_utf16().count().max(1);
    let lost = match middle_characters {
        _ if least_bytes.abs_diff(KEPT_BYTES) <= SLACK_BYTES => "the end of this output",
        0 => return None,
        _ if likely_bytes > KEPT_BYTES || (!body.is_ascii() && likely_bytes > KEPT_BYTES * 3 / 4) => {
            "the middle of this output, and perhaps its end"
        }
        _ => "the middle of this output",
    };
    Some(format!(
        "[headroom: Claude Code dropped {lost}; to see its errors and ending, run: COMMAND 2>&1 | headroom]\n"
    ))
}

/// How many it says that it took out of `text`.
pub fn middle_characters(text: &str) -> Option<u32> {
    text.lines()
        .find_map(|line| line.strip_prefix("... [")?.strip_suffix(" characters truncated] ...")?.parse().ok())
}
