//! Tells a tool's output from the lines that its host puts around it, which are never changed.

use super::tool::Role;

/// A line of a host, as its start and its end.
type Shape = (&'static str, &'static str);

const STATUS_LINES: &[&str] =
    &["Exit code: ", "Exit code ", "Exit Code: ", "Process exited with code ", "Command exited with code "];
const HEADERS: &[Shape] = &[
    ("Chunk ID: ", ""),
    ("Wall time", ""),
    ("Process running with session ID ", ""),
    ("Original token count: ", ""),
    ("Total output lines: ", ""),
    ("Script completed", ""),
    ("Script failed", ""),
    ("Output:", "Output:"),
    ("Command timed out after ", ""),
    ("[… earlier output omitted", "]"),
];
/// The only header of a read. A file's own first line must not be taken for one: that would shift its numbers.
const READ_HEADERS: &[Shape] =
    &[("<path>", "</path>"), ("<type>", "</type>"), ("<content>", "<content>"), ("<entries>", "<entries>")];
/// At either end, these say which part of a saved output is shown.
const CUT_NOTICES: &[Shape] = &[
    ("...", " truncated..."),
    ("Warning: truncated output", ""),
    ("Full output saved to: ", ""),
    ("[Full output: ", "]"),
    ("The tool call succeeded but the output was truncated.", ""),
    ("Use Grep to search the full content", ""),
    ("Use the Task tool to have explore agent", ""),
    ("[Showing ", "]"),
];
const SEARCH_HEADERS: &[Shape] = &[("Found ", "")];
const FOOTERS: &[Shape] = &[
    ("Command timed out after ", ""),
    ("Command aborted", ""),
    ("Command terminated ", ""),
    ("Command did not complete ", ""),
    ("Command running in background ", ""),
    ("Command was moved to the background ", ""),
    ("Command was manually backgrounded ", ""),
    ("Shell cwd was reset to ", ""),
    ("</content>", "</content>"),
    ("</entries>", "</entries>"),
    ("(End of file", ")"),
    ("(Showing ", ")"),
    ("(Output capped at ", ")"),
    ("(Results ", ")"),
    ("[", " to continue.]"),
    ("[", " limit reached]"),
    ("[", " refine pattern]"),
    ("[", " for more]"),
    ("[", " to see full lines]"),
];
/// Blocks that a host appends, each of any number of lines.
const FOOTER_BLOCKS: &[Shape] = &[
    ("<system-reminder>", "</system-reminder>"),
    ("<shell_metadata>", "</shell_metadata>"),
    ("<bash_metadata>", "</bash_metadata>"),
];
/// More lines than this at either end are output that only looks like a host's.
const MAX_FRAME_PARTS: usize = 10;

/// The three parts are the whole text, in order.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub header: &'a str,
    pub body: &'a str,
    pub footer: &'a str,
}

impl<'a> Frame<'a> {
    pub fn of(text: &'a str, role: Role) -> Self {
        let (header, rest) = text.split_at(header_bytes(text, role));
        let (body, footer) = rest.split_at(body_bytes(rest));
        Self { header, body, footer }
    }

    pub fn exit_status(&self) -> Option<i32> {
        self.header.lines().chain(self.footer.lines()).find_map(exit_status)
    }

    /// The text with another body.
    pub fn around(&self, body: &str) -> String {
        let body = if self.footer.is_empty() { body } else { body.trim_end_matches('\n') };
        let needs_break = !self.footer.is_empty() && !self.footer.starts_with('\n');
        [self.header, body, if needs_break { "\n" } else { "" }, self.footer].concat()
    }

    /// The text with a body that stands for the whole output, of which the notices of a cut are untrue.
    pub fn around_whole(&self, body: &str) -> String {
        let uncut = |part: &str| -> String {
            let kept: String =
                part.split_inclusive('\n').filter(|line| !is_among(CUT_NOTICES, line)).collect();
            if kept.trim().is_empty() { String::new() } else { kept }
        };
        Frame { header: &uncut(self.header), body, footer: &uncut(self.footer) }.around(body)
    }
}

fn exit_status(line: &str) -> Option<i32> {
    STATUS_LINES.iter().find_map(|start| line.strip_prefix(start)?.trim_end().parse().ok())
}

fn fits_either_end(line: &str) -> bool {
    is_among(CUT_NOTICES, line) || exit_status(line).is_some()
}

fn is_among(shapes: &[Shape], line: &str) -> bool {
    shapes.iter().any(|(start, end)| line.starts_with(start) && line.trim_end().ends_with(end))
}

fn header_bytes(text: &str, role: Role) -> usize {
    let (mut header_bytes, mut read_bytes) = (0, 0);
    for line in text.split_inclusive('\n').take(MAX_FRAME_PARTS) {
        read_bytes += line.len();
        let is_header = match role {
            Role::Read => text.starts_with("<path>") && is_among(READ_HEADERS, line),
            Role::Search => is_among(SEARCH_HEADERS, line),
            _ => is_among(HEADERS, line) || fits_either_end(line),
        };
        if is_header {
            header_bytes = read_bytes;
        } else if line != "\n" {
            break;
        }
    }
    header_bytes
}

fn body_bytes(text: &str) -> usize {
    let mut body = text;
    for _ in 0..MAX_FRAME_PARTS {
        let trimmed = body.trim_end_matches('\n');
        let line_start = trimmed.rfind('\n').map_or(0, |newline| newline + 1);
        let line = &trimmed[line_start..];
        let block = FOOTER_BLOCKS.iter().find(|(_, end)| line.ends_with(end));
        let start = match block {
            Some((start, _)) => trimmed.rfind(start),
            None => (is_among(FOOTERS, line) || fits_either_end(line)).then_some(line_start),
        };
        let Some(start) = start else { break };
        body = text[..start].trim_end_matches('\n');
    }
    body.len()
}
