//! Tells a tool's output from the lines that its host puts around it, which are never changed.

use super::conversation::start_of;
use super::descriptor::{Dialect, Role, Shape};
use super::hosts::dialects;
use crate::Format;

/// The count above the hits or the files that a search found, in most hosts.
const COUNT: Shape = ("Found ", "\n");
const MAX_OPENING_BYTES: usize = 1000;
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

    /// What the header says that the body is.
    pub fn format(&self) -> Option<Format> {
        let counted = self.header.strip_prefix(COUNT.0).and_then(|count| count.split(' ').nth(1));
        let lists_files =
            counted.is_some_and(|noun| noun.starts_with("file")) || self.header.ends_with("<entries>\n");
        lists_files.then_some(Format::List)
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
            let kept: String = part
                .split_inclusive('\n')
                .filter(|line| !is_among(|dialect| dialect.cut_notices, line))
                .collect();
            if kept.trim().is_empty() { String::new() } else { kept }
        };
        Frame { header: &uncut(self.header), body, footer: &uncut(self.footer) }.around(body)
    }
}

fn shapes(list: fn(&Dialect) -> &'static [Shape]) -> impl Iterator<Item = &'static Shape> {
    dialects().flat_map(list)
}

fn is_among(list: fn(&Dialect) -> &'static [Shape], line: &str) -> bool {
    shapes(list).any(|(start, end)| line.starts_with(start) && line.trim_end().ends_with(end))
}

fn exit_status(line: &str) -> Option<i32> {
    shapes(|dialect| dialect.statuses).find_map(|(start, end)| {
        let (before, status) = line.trim_end().rsplit_once(start)?;
        let is_hosts = before.is_empty() || is_among(|dialect| dialect.footers, line);
        status.strip_suffix(end)?.parse().ok().filter(|_| is_hosts)
    })
}

fn fits_either_end(line: &str) -> bool {
    is_among(|dialect| dialect.cut_notices, line) || exit_status(line).is_some()
}

fn header_bytes(text: &str, role: Role) -> usize {
    let count = matches!(role, Role::Search | Role::List).then_some(&COUNT);
    let opening_bytes = shapes(|dialect| dialect.openings).chain(count).find_map(|(start, end)| {
        let rest = start_of(text.strip_prefix(start)?, MAX_OPENING_BYTES);
        Some(start.len() + rest.find(end)? + end.len())
    });
    let mut header_bytes = opening_bytes.unwrap_or(0);
    let mut read_bytes = header_bytes;
    for line in text[header_bytes..].split_inclusive('\n').take(MAX_FRAME_PARTS) {
        read_bytes += line.len();
        if role != Role::Read && (is_among(|dialect| dialect.headers, line) || fits_either_end(line)) {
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
        let block = shapes(|dialect| dialect.footer_blocks).find(|(_, end)| line.ends_with(end));
        let start = match block {
            Some((start, _)) => trimmed.rfind(start),
            None => {
                (is_among(|dialect| dialect.footers, line) || fits_either_end(line)).then_some(line_start)
            }
        };
        let Some(start) = start else { break };
        body = text[..start].trim_end_matches('\n');
    }
    body.len()
}
