//! Finds the prefix of a log from a sample of its lines.
//!
//! Columns are taken from the left while they hold a time or one of a few names. The prefix ends at a clock
//! or a delimiter, or where the rest behaves as whole lines do: some blank, some indented.

use bstr::ByteSlice;

use super::fields::{Field, Fields, clock_seconds, spaces};
use super::{Column, MAX_BYTES, Prefix};
use crate::engine::signal::words::shape;
use crate::engine::signal::{Kind, classify};
use crate::engine::terminal::escape::{self, Token};
use crate::engine::terminal::timestamp_bytes;

const MAX_COLUMNS: usize = 10;
const MIN_LINES: usize = 6;
const WINDOWS: usize = 8;
const LINES_PER_WINDOW: usize = 8;
const MAX_NAMES: usize = 12;
const MAX_PADDING: usize = 2;

/// A column, and what the sample says of it.
struct Finding {
    column: Column,
    has_clock: bool,
    /// Whole lines of a program's output follow it.
    wraps: bool,
    /// It tells several programs apart.
    has_sources: bool,
}

/// A line of the sample, and its field in the column at hand.
type Cell<'a> = (&'a [u8], Field<'a>);

impl Prefix {
    /// `sample` is the start of the input.
    pub(crate) fn learn(sample: &[u8]) -> Self {
        let lines = sampled_lines(sample);
        let mut rest: Vec<_> = lines.iter().map(|line| (&line[..], Fields::of(line))).collect();
        let mut findings: Vec<Finding> = Vec::new();
        while findings.len() < MAX_COLUMNS && lines.len() >= MIN_LINES {
            let next =
                rest.into_iter().filter_map(|(line, mut fields)| Some(((line, fields.next()?), fields)));
            let mut next: Vec<(Cell, Fields)> = next.collect();
            let kind = |field: Field| (field.ending(), clock_seconds(field.text).is_some());
            let Some(usual) = most_common(next.iter().map(|((_, field), _)| kind(*field))) else { break };
            next.retain(|((_, field), _)| kind(*field) == usual);
            let cells: Vec<Cell> = next.iter().map(|(cell, _)| *cell).collect();
            let Some(finding) = judge(&cells, lines.len(), &findings) else { break };
            findings.push(finding);
            rest = next.into_iter().map(|((line, _), fields)| (line, fields)).collect();
        }
        let ends = |finding: &Finding| finding.column.padding.is_some();
        findings.truncate(findings.iter().rposition(ends).map_or(0, |last| last + 1));
        // What ends before a clock is a wrapper's too, since a program's own time comes first.
        let last_clock = findings.iter().rposition(|finding| finding.has_clock).unwrap_or(0);
        let wrapper = findings.iter().rposition(|finding| finding.wraps);
        let wrapper = wrapper.or_else(|| findings[..last_clock].iter().rposition(ends));
        Self {
            columns: findings.iter().map(|finding| finding.column).collect(),
            wrapper_columns: wrapper.map_or(0, |last| last + 1),
            source_columns: wrapper
                .max(findings.iter().rposition(|finding| finding.has_sources))
                .map_or(0, |last| last + 1),
            known_names: Vec::new(),
        }
    }
}

/// The starts of lines from all over `sample`, without their colours.
fn sampled_lines(sample: &[u8]) -> Vec<Vec<u8>> {
    let (mut lines, mut at) = (Vec::new(), 0);
    for window in 0..WINDOWS {
        let wanted = sample.len() / WINDOWS * window;
        if wanted > at {
            at = sample[wanted..].find_byte(b'\n').map_or(sample.len(), |end| wanted + end + 1);
        }
        for line in sample[at..].lines_with_terminator().take(LINES_PER_WINDOW) {
            at += line.len();
            let line = &line[timestamp_bytes(line)..];
            let mut text = Vec::new();
            for token in escape::tokens(&line[..line.len().min(2 * MAX_BYTES)]) {
                if let Token::Text(part) = token {
                    text.extend_from_slice(part);
                }
            }
            text.truncate(text.trim_ascii_end().len());
            lines.extend((!text.is_empty()).then_some(text));
        }
    }
    lines
}

fn most_common<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values.chunk_by(T::eq).max_by_key(|same| same.len()).map(|same| same[0])
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> usize {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values.dedup();
    values.len()
}

/// What `cells` are as the column after `earlier`, if they can be part of a prefix at all.
fn judge(cells: &[Cell], lines: usize, earlier: &[Finding]) -> Option<Finding> {
    let (fields, count) = (cells.iter().map(|(_, field)| *field), cells.len());
    let (first, is_few) = (cells[0].1, |names: usize| names <= MAX_NAMES.min(count / 3));
    let has_clock = clock_seconds(first.text).is_some();
    // Only a time may be missing from many lines, as it is from those that continue an entry.
    let has_time = has_clock || first.elapsed_seconds().is_some();
    if count * 3 < lines || !is_few(distinct(fields.clone().map(|field| shape(field.text)))) {
        return None;
    }
    let names = distinct(fields.clone().map(|field| field.text));
    let is_time =
        has_clock || (has_time && fields.clone().map(Field::elapsed_seconds).is_sorted() && names > 1);
    let mut sorted: Vec<Field> = fields.clone().collect();
    sorted.sort_unstable_by_key(|field| field.text);
    let messages = sorted.chunk_by(|a, b| a.text == b.text).filter(|same| same[0].is_message());
    if messages.flatten().nth(count / 8).is_some() {
        return None;
    }

    // What starts at many indents is the first word of nested text.
    if earlier.is_empty() && !is_time && distinct(cells.iter().map(|(line, _)| spaces(line))) > 1 {
        return None;
    }
    let rests = cells.iter().map(|(line, field)| &line[field.end..]);
    let padding = rests.clone().filter(|rest| !rest.is_empty()).map(spaces).min()?.min(MAX_PADDING);
    let bodies = rests.map(|rest| rest.get(padding..).unwrap_or_default());
    // Marks alone start comments, quotations and the rows of tables.
    let has_word = cells.iter().all(|(line, field)| line[..field.end].iter().any(u8::is_ascii_alphanumeric));
    let is_table =
        bodies.clone().filter(|body| body.contains(&b'|') || body.contains_str("│")).count() * 4 > count * 3;
    // A numbered name and a space before the bar are a container's or a worker's, whatever follows.
    let is_worker = |(line, field): &Cell| {
        let name = line[..field.end - 1].strip_suffix(b" ").unwrap_or_default().trim_ascii_end();
        name.last().is_some_and(u8::is_ascii_digit) && name.iter().any(u8::is_ascii_lowercase)
    };
    if is_table && first.ending() == b'|' && !(count == lines && cells.iter().all(is_worker)) {
        return None;
    }
    let is_on_all = count * 10 >= lines * 9;
    let is_named = is_time || is_few(names) || (first.ending() == b':' && first.text.ends_with(b"]:"));
    let may_end =
        is_named && has_word && (has_clock || is_on_all || count * 2 > lines && !earlier.is_empty());
    let is_delimited = first.ending() != 0 || is_time;
    // Spaces that line values up are no indent.
    let is_aligned = distinct(cells.iter().map(|(line, field)| field.end + spaces(&line[field.end..]))) == 1;
    let is_output = |(body, (line, _)): &(&[u8], &Cell)| match classify(body).kind {
        Kind::Blank | Kind::Pass => true,
        Kind::Progress => classify(line).kind != Kind::Progress,
        _ => spaces(body) > 0 && !is_aligned && !body[spaces(body)].is_ascii_digit(),
    };
    let has_output = || {
        // A bare word is a source only where some lines stop after it, and others are indented.
        bodies.clone().zip(cells).filter(is_output).nth(count / 24).is_some()
            && (is_delimited
                || (count == lines
                    && bodies.clone().any(<[u8]>::is_empty)
                    && bodies.clone().any(|body| spaces(body) > 0)))
    };
    let is_constant =
        first.ending() != 0 && names == 1 && !is_time && earlier.last().is_none_or(|last| last.wraps);
    let follows_wrapper = earlier.iter().any(|finding| finding.wraps);
    let wraps = may_end
        && (is_on_all || is_time)
        && !(follows_wrapper && has_clock && !bodies.clone().any(<[u8]>::is_empty))
        && (first.ending() == b'|' || is_constant || has_output());
    let follows_time = earlier.iter().any(|finding| finding.column.is_time && !finding.wraps);
    let closes = has_clock
        || (is_time && (first.ending() != 0 || first.elapsed_seconds() > Some(1 << 30)))
        || (first.ending() != 0 && is_on_all && follows_time);
    // A key of a record is a plain word, but the name of a host, a pod or a task has more to it.
    let is_instance = |(line, field): &Cell| {
        let name = line[..field.end].trim_ascii_start();
        let is_plain =
            name[..name.len() - 1].iter().all(|byte| byte.is_ascii_alphabetic() || b"_- ".contains(byte));
        match (field.ending(), name.split_once_str(" ")) {
            (b']', _) => true,
            (b':', _) => !is_plain && (follows_time || !name.contains(&b'.') || name.contains(&b'@')),
            (0, Some((pod, container))) => pod.contains(&b'-') && pod.starts_with(container),
            _ => false,
        }
    };
    let has_sources = may_end && is_on_all && !is_time && names > 1 && cells.iter().all(is_instance);
    let padding = (wraps || has_sources || (may_end && closes)).then_some(padding);
    Some(Finding {
        column: Column { is_time, ending: first.ending(), padding },
        has_clock,
        wraps,
        has_sources,
    })
}
