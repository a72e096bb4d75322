//! Unified diffs.

use super::recognise::{Sample, is_history};

/// Lines of a file's header that say more than its name does.
const NOTES: [&str; 10] = [
    "new file",
    "deleted file",
    "old mode",
    "new mode",
    "rename ",
    "copy ",
    "similarity ",
    "Binary files",
    "Only in ",
    "GIT binary",
];

fn starts_with_any(line: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start.as_bytes()))
}

fn is_commit_header(line: &[u8]) -> bool {
    is_history(line)
        || starts_with_any(line, &["Author", "Date:", "Merge:", "Commit", "From ", "From:", "Subject:"])
}

pub(super) fn looks_like(sample: &Sample) -> bool {
    let belongs = |line: &[u8]| {
        matches!(line[0], b' ' | b'+' | b'-' | b'@' | b'\\')
            || starts_with_any(line, &["diff ", "index ", "Index: ", "====="])
            || starts_with_any(line, &NOTES)
            || is_commit_header(line)
    };
    let first = sample.iter().next().unwrap_or_default();
    let opens = starts_with_any(first, &["diff ", "--- ", "Index: ", "Only in ", "@@ -"]);
    let is_change = |line: &[u8]| starts_with_any(line, &["@@ -", "@@@ -", "+++ ", "diff --git "]);
    (opens || is_commit_header(first))
        && sample.iter().any(is_change)
        && sample.mostly(if opens { 85 } else { 60 }, belongs)
}
