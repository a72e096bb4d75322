//! Regroups a long run of one-line diagnostics by message: errors first, each with all its places.

use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use super::kin::Numbering;
use super::pool::{MAX_TEXT_BYTES, Pool, Role, Row};
use crate::engine::signal::Kind;
use crate::engine::signal::layout::{self, Location};
use crate::engine::signal::words::{mix, shape};

/// A shorter run reads better as it stands.
const MIN_DIAGNOSTICS: usize = 25;
const MAX_DETAIL_ROWS: usize = 6;
const MAX_ROWS_BETWEEN: usize = 3;
/// One row of places has about this many bytes, so that a tight budget can still take some.
const PLACES_BYTES: usize = 600;

struct Diagnostic {
    row: usize,
    /// The diagnostic's own row, or the one just above that names its file.
    first_row: usize,
    location: Location,
    /// The row that names the file, if the diagnostic does not.
    heading: Option<usize>,
    /// The indented rows that follow it.
    details: Range<usize>,
}

pub(super) fn regroup(pool: &mut Pool) {
    let mut start = pool.first_unprinted();
    while start < pool.rows.len() {
        let (diagnostics, end) = read_run(pool, start);
        let rows = (diagnostics.len() >= MIN_DIAGNOSTICS).then(|| grouped_rows(pool, &diagnostics)).flatten();
        start = match (rows, diagnostics.first()) {
            (Some(rows), Some(first)) => {
                let from = first.first_row;
                let next = from + rows.len();
                pool.rows.splice(from..end, rows);
                next
            }
            _ => end.max(start + 1),
        };
    }
}

/// Reads diagnostics from row `start` on, and returns them with the row after the last.
fn read_run(pool: &Pool, start: usize) -> (Vec<Diagnostic>, usize) {
    let mut run: Vec<Diagnostic> = Vec::new();
    // The rows since the last diagnostic, and the last such row of all.
    let (mut between, mut heading) = (Vec::new(), None);
    for (index, row) in pool.rows.iter().enumerate().skip(start) {
        let text = pool.text(row);
        if row.role != Role::Line || row.is_cut || (row.hole.lines > 0 && index > start) {
            break;
        }
        let location = row.kind.is_alarm().then(|| layout::location(text)).flatten();
        let is_note =
            location.as_ref().is_some_and(|location| layout::is_note(&text[location.message.clone()]));
        if let Some(location) =
            location.filter(|location| !is_note && (!location.path.is_empty() || heading.is_some()))
        {
            // Between diagnostics may stand only progress, and lines that name the next one's file.
            let path = &text[location.path.clone()];
            let leads_in = |&row: &usize| match path {
                _ if pool.rows[row].kind == Kind::Progress => true,
                [] => Some(row) == heading,
                _ => names_module(pool.text(&pool.rows[row]), path),
            };
            if !run.is_empty() && !between.iter().all(leads_in) {
                break;
            }
            let first_row = between.iter().copied().rev().take_while(leads_in).last().unwrap_or(index);
            let heading = heading.filter(|_| path.is_empty());
            run.push(Diagnostic { row: index, first_row, location, heading, details: index + 1..index + 1 });
            between.clear();
        } else if row.kind == Kind::Blank {
        } else if let Some(last) = run.last_mut().filter(|last| last.is_continued_by(pool, index, is_note)) {
            last.details.end += 1;
        } else if between.len() < MAX_ROWS_BETWEEN
            && !row.kind.is_error()
            && (!run.is_empty() || index == start)
        {
            between.push(index);
            heading = Some(index);
        } else {
            break;
        }
    }
    let end = run.last().map_or(start, |last| last.details.end);
    (run, end)
}

impl Diagnostic {
    fn is_continued_by(&self, pool: &Pool, index: usize, is_note: bool) -> bool {
        let indent = |index: usize| layout::indent(pool.text(&pool.rows[index]));
        let stands_alone =
            matches!(pool.rows[index].kind, Kind::Verdict | Kind::Failure | Kind::Warning | Kind::Heading);
        self.details.end == index
            && self.details.len() < MAX_DETAIL_ROWS
            && (is_note || (!stands_alone && indent(index) > indent(self.row)))
    }
}

/// Whether `heading` holds the name of the file at `path`, with or without its extension.
fn names_module(heading: &[u8], path: &[u8]) -> bool {
    let name = path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(path);
    heading.contains_str(name.split(|&byte| byte == b'.').next().unwrap_or(name))
}

/// Errors are alike only in their very words. Warnings are alike whatever names and numbers they quote.
fn message_key(message: &[u8], kind: Kind) -> u64 {
    // Columns are padded to the longest message of each file.
    let words = |key: u64, text: &[u8], hash: fn(&[u8]) -> u64| {
        text.split(|&byte| byte == b' ')
            .filter(|word| !word.is_empty())
            .fold(key, |key, word| mix(key, hash(word)))
    };
    if kind.is_error() {
        return words(0, message, xxh3_64);
    }
    // GCC's curly quotes both start with this byte.
    message.split(|byte| b"'\"`\xe2".contains(byte)).step_by(2).fold(0, |key, part| words(key, part, shape))
}

fn grouped_rows(pool: &mut Pool, diagnostics: &[Diagnostic]) -> Option<Vec<Row>> {
    let mut numbering = Numbering::with_capacity(diagnostics.len());
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    for diagnostic in diagnostics {
        let row = &pool.rows[diagnostic.row];
        let group =
            numbering.number(message_key(&pool.text(row)[diagnostic.location.message.clone()], row.kind));
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(diagnostic);
    }
    // Each diagnostic is written once more, at worst under a copy of its heading.
    let path_bytes: usize = diagnostics.iter().map(|diagnostic| path(pool, diagnostic).len()).sum();
    if groups.len() * 2 > diagnostics.len() || pool.text.len() + path_bytes > MAX_TEXT_BYTES * 3 / 2 {
        return None;
    }
    groups.sort_by_key(|group| (!pool.rows[group[0].row].kind.is_error(), group.len()));

    let first = pool.rows[diagnostics[0].first_row];
    let last_line = pool.rows[diagnostics.last()?.details.end - 1].last_line();
    let span = Row {
        line: first.line,
        more_lines: u32::try_from(last_line - first.line).ok()?,
        nth: 1,
        ..Row::default()
    };
    let folder = shared_folder(pool, diagnostics).to_vec();
    let under = if folder.is_empty() {
        String::new()
    } else {
        format!(", further places under {}", folder.as_bstr())
    };
    let title =
        format!("[… lines {}-{last_line}: {} messages by kind{under}]", first.line, diagnostics.len());
    let mut texts = vec![(Row { role: Role::GroupTitle, hole: first.hole, ..span }, title.into_bytes())];
    for group in groups {
        let Row { kind, red, .. } = pool.rows[group[0].row];
        let shape =
            message_key(&pool.text(&pool.rows[group[0].row])[group[0].location.message.clone()], Kind::Plain);
        texts.push((Row { role: Role::GroupMessage, kind, red, shape, ..span }, message_text(pool, &group)));
        let places = places_texts(pool, &group[1..], folder.len()).into_iter();
        texts.extend(places.map(|text| (Row { role: Role::GroupPlaces, kind, ..span }, text)));
    }
    let add = |(row, text): (Row, Vec<u8>)| {
        let text_start = pool.text.len() as u32;
        pool.text.extend_from_slice(&text);
        Row { text_start, text_bytes: text.len() as u32, ..row }
    };
    Some(texts.into_iter().map(add).collect())
}

/// The group's first diagnostic as it stood, under its file, with the group's count.
fn message_text(pool: &Pool, group: &[&Diagnostic]) -> Vec<u8> {
    let mut text = Vec::new();
    for row in group[0].heading.into_iter().chain(group[0].row..group[0].details.end) {
        text.extend_from_slice(pool.text(&pool.rows[row]));
        if row == group[0].row && group.len() > 1 {
            let _ = write!(text, " [×{}]", group.len());
        }
        text.push(b'\n');
    }
    text.pop();
    text
}

fn path<'a>(pool: &'a Pool, diagnostic: &Diagnostic) -> &'a [u8] {
    match diagnostic.heading {
        Some(heading) => pool.text(&pool.rows[heading]).trim_ascii(),
        None => &pool.text(&pool.rows[diagnostic.row])[diagnostic.location.path.clone()],
    }
}

/// The folder that holds all the files, if it is long enough to be worth naming once.
fn shared_folder<'a>(pool: &'a Pool, diagnostics: &[Diagnostic]) -> &'a [u8] {
    const MIN_BYTES: usize = 8;
    let shared = diagnostics
        .iter()
        .map(|diagnostic| path(pool, diagnostic))
        .reduce(|shared, path| &shared[..shared.iter().zip(path).take_while(|(a, b)| a == b).count()]);
    let shared = shared.unwrap_or_default();
    &shared[..shared
        .rfind_byteset(b"/\\")
        .map(|slash| slash + 1)
        .filter(|&bytes| bytes >= MIN_BYTES)
        .unwrap_or(0)]
}

/// Lines such as `    [also] a.js 3:1 7:5; b.js 2:2`.
fn places_texts(pool: &Pool, diagnostics: &[&Diagnostic], folder_bytes: usize) -> Vec<Vec<u8>> {
    let (mut texts, mut file): (Vec<Vec<u8>>, &[u8]) = (Vec::new(), b"");
    for diagnostic in diagnostics {
        let path = &path(pool, diagnostic)[folder_bytes..];
        match texts.last_mut().filter(|text| text.len() < PLACES_BYTES) {
            Some(_) if path == file => {}
            Some(text) => text.extend_from_slice(&[b"; ", path].concat()),
            None => texts.push([b"    [also] ", path].concat()),
        }
        file = path;
        let place = &pool.text(&pool.rows[diagnostic.row])[diagnostic.location.place.clone()];
        if let Some(text) = texts.last_mut() {
            text.extend_from_slice(&[b" ", place].concat());
        }
    }
    texts
}
