//! Decides what an input is from a bounded sample of its lines.
//!
//! A kind with a fixed form must hold throughout the sample, so a diff, table or JSON blob inside a log
//! does not make the log anything else. What has no fixed form goes to a vote in `vote`.

use bstr::ByteSlice;

use super::vote;
use crate::engine::Format;
use crate::engine::content::line::{has_extension, is_history, starts_with_any};
use crate::engine::content::sample::Sample;
use crate::engine::content::{diff, json, list, search, table};
use crate::engine::prefix::Prefix;
use crate::engine::signal::layout::{is_stamped, leading_digits, prefix_bytes};
use crate::engine::signal::{Kind, classify, wording};
use crate::engine::terminal::returns_end_lines;

/// What a stream that starts with `text` is. `is_whole` says that nothing follows.
pub(crate) fn recognise(text: &[u8], is_whole: bool) -> Format {
    /// Input of no clear kind is left whole up to about the default ceiling. Past it, a log loses less.
    const UNSURE_BYTES: usize = 20_000;
    identify(text, is_whole).unwrap_or(if text.len() < UNSURE_BYTES { Format::Text } else { Format::Log })
}

/// The same, or `None` if nothing tells.
pub(super) fn identify(text: &[u8], is_whole: bool) -> Option<Format> {
    if returns_end_lines(text) {
        // Ranges count newlines, so kinds that go by lines see only one, and can but leave it whole or cut it.
        return match recognise(&text.replace("\r", "\n"), is_whole) {
            format @ (Format::Log | Format::Json | Format::Html) => Some(format),
            _ => Some(Format::Code),
        };
    }
    let text = if is_whole {
        text
    } else {
        text.rfind_byte(b'\n').filter(|&end| end > text.len() / 2).map_or(text, |end| &text[..end])
    };
    let body = after_preface(text).trim_ascii_start();
    if is_html(body) {
        return Some(Format::Html);
    }
    let sample = Sample::of(text);
    let Some(first) = sample.iter().next() else { return Some(Format::Log) };
    Some(match () {
        () if json::looks_like(body, &sample) => Format::Json,
        () if diff::looks_like(&sample) => Format::Diff,
        () if sample.redraws || sample.mostly(60, is_of_a_run) => Format::Log,
        () if is_older_diff(first, &sample) => Format::Code,
        () if is_history(first) => Format::Text,
        () if search::looks_like(&sample) => Format::Search,
        () if is_wrapped(text, &sample) => Format::Log,
        () if list::looks_like(&sample) => Format::List,
        () if sample.mostly(65, is_branch) || is_plan(&sample) => Format::Code,
        () if (!vote::is_logged(first) || sample.mostly(90, is_timed_row))
            && (first[0] == b'#' || !vote::opens_a_file(first))
            && table::looks_like(&sample)
            && !sample.mostly(70, is_lone_value) =>
        {
            Format::Table
        }
        () if sample.mostly(90, is_inventory) => Format::Text,
        () => return vote::judge(&sample, text.len()),
    })
}

fn is_of_a_run(line: &[u8]) -> bool {
    matches!(classify(line).kind, Kind::Pass | Kind::Frame | Kind::LibraryFrame)
}

/// Whether a runner has put a prefix before each line. Commits, sizes and nested keys only look like one.
fn is_wrapped(text: &[u8], sample: &Sample) -> bool {
    Prefix::learn(text).has_sources()
        && !sample.mostly(90, is_inventory)
        && !sample.mostly(20, vote::is_nested_setting)
}

/// Whether `line` is one field of a record, as in `state   | idle`.
fn is_lone_value(line: &[u8]) -> bool {
    vote::is_setting(line) && memchr::memchr_iter(b'|', line).count() == 1
}

/// Whether `line` is a time and bare values, as opposed to a time and a message.
fn is_timed_row(line: &[u8]) -> bool {
    line.find_byteset(b",;|\t").is_some_and(|end| !line[end..].contains(&b' '))
}

/// Whether `sample` is from plain `diff` or `diff -c`, which have no hunks to shrink by.
fn is_older_diff(first: &[u8], sample: &Sample) -> bool {
    let is_command = |line: &[u8]| {
        let mut sides = line.split(|byte| b"acd".contains(byte));
        sides.clone().count() == 2
            && sides.all(|side| {
                leading_digits(side) > 0 && side.iter().all(|&byte| byte == b',' || byte.is_ascii_digit())
            })
    };
    (is_command(first) || first.starts_with(b"*** ") || first.starts_with(b"diff "))
        && sample.mostly(85, |line| {
            is_command(line)
                || matches!(
                    line,
                    [b'<' | b'>' | b'!' | b'+' | b'-' | b' ']
                        | [b'<' | b'>' | b'!' | b'+' | b'-' | b' ', b' ', ..]
                        | [b'*' | b'-', b'*' | b'-', ..]
                )
        })
}

/// Whether `line` is about one commit, address or file, as those of `git blame`, `nm`, `du` and `wc` are.
fn is_inventory(line: &[u8]) -> bool {
    let mut fields = line.fields_with(|letter| letter == ' ' || letter == '\t');
    let first = fields.next().unwrap_or_default();
    let id = first.strip_prefix(b"^").unwrap_or(first);
    let is_hex = id.len() >= 7 && id.iter().all(u8::is_ascii_hexdigit) && !is_stamped(id);
    match (fields.next(), fields.next()) {
        _ if is_hex || (id.starts_with(b"000") && id.ends_with(b":")) => true,
        (Some(_), None) if first.len() == 1 && line.starts_with(b"        ") => true,
        (Some(path), None) => {
            leading_digits(first) > 0
                && !first.contains(&b':')
                && (path.contains(&b'/') || has_extension(path))
        }
        (Some(b"|"), Some(changes)) => {
            line[0] == b' '
                && leading_digits(first) == 0
                && leading_digits(changes) > 0
                && matches!(line, [.., b'+' | b'-'])
        }
        _ => false,
    }
}

/// Skips what curl prints before a body: its meter, its trace under `-v`, and the headers under `-i`.
fn after_preface(mut text: &[u8]) -> &[u8] {
    const MAX_LINES: usize = 100;
    let mut skip_while = |is_preface: fn(&[u8]) -> bool, starts: &[&str]| {
        if starts_with_any(text, starts) {
            let lines = text.lines_with_terminator().take(MAX_LINES).take_while(|line| is_preface(line));
            text = &text[lines.map(<[u8]>::len).sum()..];
        }
    };
    let is_traced = |line: &[u8]| {
        matches!(
            line,
            [b'*' | b'<' | b'>', b' ' | b'\r' | b'\n', ..] | [b'\r', ..] | [b' ', b' ', b'%' | b' ', ..]
        ) || line.trim_ascii_end().ends_with(wording::TRANSFER_NOTE.as_bytes())
    };
    skip_while(is_traced, wording::TRANSFER_OPENINGS);
    skip_while(|line| !line.trim_ascii().is_empty(), &["HTTP/"]);
    text
}

/// Whether `line` is a branch of a drawn tree, as package managers print dependencies.
fn is_branch(line: &[u8]) -> bool {
    let text = line[prefix_bytes(line)..].trim_start_with(|letter| " |│".contains(letter));
    starts_with_any(text, &["+- ", "\\- ", "+--", "\\--", "`--", "├─", "└─"])
}

/// Whether `sample` is a tree whose nodes hang from arrows, with their details between, as a query's plan is.
fn is_plan(sample: &Sample) -> bool {
    sample.mostly(20, |line| line.trim_ascii_start().starts_with(b"-> "))
        && sample.mostly(85, |line| line[0] == b' ')
}

/// Whether `text` is a whole page. Fragments and templates are source.
fn is_html(mut text: &[u8]) -> bool {
    const HEAD_BYTES: usize = 4096;
    text = &text[..text.len().min(HEAD_BYTES)];
    while text.starts_with(b"<!--") || text.starts_with(b"<?xml") {
        let end = if text[1] == b'!' { "-->" } else { "?>" };
        text = text.split_once_str(end).map_or(&[], |(_, rest)| rest.trim_ascii_start());
    }
    let starts =
        |tag: &&str| text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()));
    ["<!doctype html", "<html"].iter().any(starts)
        && !["{%", "<?php", "<%"].iter().any(|tag| text.contains_str(tag))
}
