//! Tells the three kinds of input without a fixed form apart: logs, source and prose.
//!
//! Each sampled line votes. Form outranks words, since source and prose speak of errors too.

use bstr::ByteSlice;

use crate::engine::Format;
use crate::engine::content::line::{after_gutter, first_word, has_extension, is_any, starts_with_any};
use crate::engine::content::sample::{LINE_BYTES, Sample};
use crate::engine::signal::words::shape;
use crate::engine::signal::{Kind, classify, layout, wording};

/// Lines at the end in which a tool gives its verdict.
const VERDICT_LINES: usize = 6;
/// In a shorter text that someone plainly wrote, one line like a verdict is an example.
const DOCUMENT_BYTES: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vote {
    /// Only a running program writes such a line.
    Log,
    /// An error, or a tool's last word.
    Report,
    Code,
    /// `key: value`.
    Setting,
    Comment,
    Prose,
    Unclear,
}

pub(super) fn judge(sample: &Sample, input_bytes: usize) -> Option<Format> {
    let has_gutter = sample.has_gutter();
    let lines = sample.iter().map(|line| if has_gutter { after_gutter(line).unwrap_or(line) } else { line });
    let lines = lines.filter(|line| !line.trim_ascii().is_empty());
    let total = lines.clone().count();
    let mut votes = [0; Vote::Unclear as usize + 1];
    let mut has_verdict = false;
    for (from_end, line) in lines.clone().rev().enumerate() {
        let vote = Vote::of(line);
        votes[vote as usize] += 1;
        has_verdict |= vote == Vote::Report && from_end < VERDICT_LINES;
        if (votes[Vote::Log as usize] + votes[Vote::Report as usize]) * 3 > total {
            return Some(Format::Log);
        }
    }
    let [log, report, code, setting, comment, prose, _] = votes;
    let setting = setting + comment;
    let (log, written) = (log + report, code + setting + prose);
    let first = lines.clone().next().unwrap_or_default();
    let authored = if prose > code + setting || first.starts_with(b"# ") && prose * 2 > code + setting {
        Format::Text
    } else {
        Format::Code
    };
    let is_plainly_written = written * 10 >= total * 7 && log * 12 <= total;
    Some(match () {
        () if opens_a_file(first) && log * 6 <= total => authored,
        () if has_verdict && !(is_plainly_written && log == 1 && input_bytes < DOCUMENT_BYTES) => Format::Log,
        () if are_labelled_messages(sample) => Format::Log,
        () if prose * 3 >= total && log * 5 <= prose && !is_repetitive(lines.clone()) => authored,
        () if log == 0 && prose * 3 >= total && lines.clone().any(|line| line.starts_with(b"## ")) => {
            Format::Text
        }
        () if code * 3 >= total && log * 6 <= code => authored,
        () if log * 8 > total => Format::Log,
        () if setting * 2 >= total && log * 20 <= total && lines.clone().any(is_nested_setting) => {
            Format::Code
        }
        () if log * 50 <= total
            && setting * 8 >= total
            && sample.mostly(85, |line| line.starts_with(b"    ")) =>
        {
            Format::Code
        }
        () if setting * 5 >= total * 4 && log * 20 <= total => Format::Code,
        () if log == 0 && (code + setting) * 6 >= total && code > 0 => authored,
        () if is_repetitive(lines) => Format::Log,
        () if is_plainly_written || ((written * 2 >= total || prose * 6 >= total) && log * 20 <= total) => {
            authored
        }
        () if log * 20 <= total => return None,
        () => Format::Log,
    })
}

/// Whether `line` is how a file that someone wrote begins, and no tool's output does.
pub(super) fn opens_a_file(line: &[u8]) -> bool {
    let names_a_package = line.starts_with(b"# ") && !line[2..].contains(&b' ') && line.contains(&b'/');
    let is_manual =
        line.ends_with(b")") && line.find_byte(b' ').is_some_and(|end| line.ends_with(&line[..end]));
    (starts_with_any(line, wording::FILE_OPENINGS) && !names_a_package) || is_manual
}

impl Vote {
    pub(super) fn is_logged(self) -> bool {
        matches!(self, Self::Log | Self::Report)
    }

    pub(super) fn of(line: &[u8]) -> Self {
        let text = line.trim_ascii();
        let is_indented = line.first().is_some_and(u8::is_ascii_whitespace);
        if text.is_empty() {
            return Vote::Unclear;
        }
        if is_logged(line) {
            return Vote::Log;
        }
        if line.len() >= LINE_BYTES {
            return if is_prose(text) { Vote::Prose } else { Vote::Unclear };
        }
        if is_any(text, wording::DIAGNOSTIC_FRAMES) {
            return Vote::Report;
        }
        if is_code(text) || (is_indented && text.ends_with(b",") && !is_prose(text)) {
            return Vote::Code;
        }
        let is_comment =
            matches!(text, [b'#'] | [b'#' | b';', b' ' | b'#' | b';' | b'\t', ..] | [b'*', b' ', ..]);
        if text.starts_with(b"$ ") {
            return Vote::Unclear;
        }
        if cites_a_line(text) {
            return Vote::Log;
        }
        if is_comment {
            return Vote::Comment;
        }
        if is_indented && is_setting(text) {
            return Vote::Setting;
        }
        let is_prose = is_prose(text);
        match classify(line).kind {
            Kind::Frame | Kind::LibraryFrame | Kind::Noise | Kind::Step | Kind::StepPassed => Vote::Log,
            Kind::StepFailed => Vote::Report,
            Kind::Error | Kind::Failure if is_labelled(text) => Vote::Report,
            Kind::Warning | Kind::Aside if is_labelled(text) => Vote::Log,
            Kind::Pass => Vote::Log,
            Kind::Heading if line.starts_with(b"===") || line.starts_with(b"___") => Vote::Log,
            kind if kind != Kind::Plain && layout::location(line).is_some() => Vote::Log,
            _ if is_prose => Vote::Prose,
            Kind::Failure | Kind::Verdict => Vote::Report,
            Kind::Error if !is_indented || is_any(first_word(text), wording::LEVELS) => Vote::Report,
            Kind::Progress | Kind::Aside => Vote::Log,
            _ if layout::location(line).is_some() => Vote::Log,
            _ if is_setting(text) => Vote::Setting,
            _ => Vote::Unclear,
        }
    }
}

/// Whether `line` starts as loggers and compilers start theirs: with a time, a level or a quoted line.
pub(super) fn is_logged(line: &[u8]) -> bool {
    let head = &line[..line.len().min(24)];
    let tag = line.strip_prefix(b"[").unwrap_or(line);
    let is_level = is_any(first_word(tag), wording::LEVELS) && !head.contains_str(" =");
    let number = line.trim_ascii_start();
    let quoted = number[layout::leading_digits(number)..].trim_ascii_start();
    let quotes_source = quoted.len() < line.len()
        && matches!(quoted, [b'|'] | [b'|', b' ', ..] | [b'-', b'-', b'>', b' ', ..]);
    let starts_a_record = line.first().is_some_and(|&first| first.is_ascii_alphanumeric() || first == b'[');
    let points_at_source = matches!(number, [b'^', b'-' | b'~', ..]);
    is_level
        || points_at_source
        || starts_with_any(line, wording::LOGGED_STARTS)
        || (quotes_source && (number.len() > quoted.len() || quoted.contains(&b'^')))
        || (starts_a_record && layout::is_stamped(line) && !head.contains(&b'=') && !is_setting(line))
        || (line.starts_with(b"[")
            && layout::prefix_bytes(line) > 0
            && layout::prefix_bytes(line) < line.len())
}

/// Whether `text` names a line of a file by its path, as in `at ./spec/cart.rb:12` or `Cart.pm: … at line 12`.
fn cites_a_line(text: &[u8]) -> bool {
    let cites = |colon: usize| {
        let path = text[..colon].rsplit(|byte| b" (\t".contains(byte)).next().unwrap_or_default();
        let digits = layout::leading_digits(&text[colon + 1..]);
        digits > 0
            && text.get(colon + 1 + digits) != Some(&b'.')
            && has_extension(path)
            && path.contains(&b'/')
            && !path.contains_str("//")
    };
    let names_file = |word: &[u8]| has_extension(word.trim_with(|letter| "\"':,.".contains(letter)));
    let spells_out = |at: usize| {
        let before = &text[..at];
        layout::leading_digits(&text[at + " line ".len()..]) > 0
            && before.fields().take(1).chain(before.rsplit_str(" ").take(1)).any(names_file)
    };
    memchr::memchr_iter(b':', text).any(cites) || text.find(" line ").is_some_and(spells_out)
}

/// Whether `sample` is a program's messages, each after a host, a level or a package. Settings do not give
/// one key twice in a row, and people do not repeat themselves.
fn are_labelled_messages(sample: &Sample) -> bool {
    let labels = sample.iter().map(|line| line.split_once_str(": ").map(|(label, _)| label));
    let repeats = labels.clone().zip(labels.skip(1)).filter(|(this, next)| this.is_some() && this == next);
    sample.mostly(80, is_setting)
        && repeats.count() * 8 >= sample.lines.len()
        && is_repetitive(sample.iter().filter_map(|line| line.rsplit_str(": ").next()))
        && sample.mostly(60, |line| line.fields().nth(3).is_some())
}

/// Whether `text` has a colon early, as in `error[E0308]: ` or `main.c:3:1: error`.
fn is_labelled(text: &[u8]) -> bool {
    text.find(": ").is_some_and(|colon| text[..colon].iter().filter(|&&byte| byte == b' ').count() <= 1)
}

fn is_code(text: &[u8]) -> bool {
    // A scoped package's name is no decorator.
    if text.starts_with(b"@") && text.iter().find(|byte| b"/( ".contains(byte)) == Some(&b'/') {
        return false;
    }
    let word = first_word(text);
    let after = &text[word.len()..];
    let name =
        text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_.-$[]".contains(&byte)).count();
    let has_symbol = || text.iter().any(|byte| b"(=._:\"".contains(byte));
    matches!(
        text,
        [.., b'{' | b'}' | b';' | b'(' | b'[' | b'\\'] | [.., b')' | b']' | b'}' | b'"' | b'\'', b',']
    ) || matches!(
        text,
        [b'/', b'/' | b'*', ..]
            | [b'*', b'/', ..]
            | [.., b'*', b'/']
            | [b'}' | b')' | b']', ..]
            | [b'<', .., b'>']
    ) || matches!(
        text,
        [b'#' | b'@', b'a'..=b'z' | b'[', ..] | [b'"', b'"', b'"', ..] | [b'(', b'a'..=b'z', .., b')']
    ) || is_any(text, wording::LONE_STATEMENTS)
        || (name > 0 && matches!(text[name..], [b' ', b'=', b' ', ..] | [b' ', b':' | b'+' | b'?', b'=', ..]))
        || (name > 0 && matches!(text[name..], [b'(', .., b')' | b',']))
        || (name > 0 && matches!(text[name..], [b'=', ..]) && !text.contains(&b' '))
        || (matches!(text, [b'[', b'a'..=b'z' | b'[', .., b']']) && !text.contains(&b' '))
        || (after.starts_with(b" ")
            && (wording::declares(word) || is_any(word, wording::STATEMENTS))
            && !is_prose(text)
            && (has_symbol() || word == b"import"))
}

pub(super) fn is_setting(text: &[u8]) -> bool {
    let text = text.strip_prefix(b"- ").unwrap_or(text);
    let key =
        text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_-.\"/@$".contains(&byte)).count();
    let is_padded =
        text[key..].starts_with(b"  ") && matches!(text[key..].trim_ascii_start(), [b'|' | b':' | b'=', ..]);
    key > 0
        && !text[0].is_ascii_digit()
        && (is_padded || matches!(text[key..], [b':'] | [b':', b' ' | b'\t', ..]))
}

pub(super) fn is_nested_setting(line: &[u8]) -> bool {
    line.starts_with(b"  ") && is_setting(line.trim_ascii_start())
}

/// Whether `text` is a run of ordinary words, in any script.
fn is_prose(text: &[u8]) -> bool {
    const MIN_WORDS: usize = 6;
    let (mut spaces, mut letters, mut foreign) = (0, 0, 0);
    for &byte in text {
        spaces += usize::from(byte == b' ');
        letters += usize::from(byte.is_ascii_lowercase());
        foreign += usize::from(byte >= 0xc3 && byte != 0xe2);
    }
    let is_markup = matches!(text, [b'`', b'`', b'`', ..]) || text.contains_str("](");
    is_markup
        || foreign * 4 > text.len()
        || (spaces + 1 >= MIN_WORDS && (letters + spaces) * 100 >= text.len() * 85 && letters > spaces * 2)
}

/// Whether most lines start like another, as those that a loop prints do.
fn is_repetitive<'a>(lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let start = |line: &'a [u8]| {
        let text = line.trim_ascii_start();
        let word = text.find_byte(b' ').unwrap_or(text.len());
        shape(if word > 3 { &text[..word] } else { &text[..text.len().min(16)] })
    };
    let mut starts: Vec<u64> = lines.map(start).collect();
    let total = starts.len();
    starts.sort_unstable();
    starts.dedup();
    starts.len() * 5 < total * 2
}
