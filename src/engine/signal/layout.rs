//! The forms that lines take whatever their words: prefixes, locations, frames, banners and bars.

use std::ops::Range;

use bstr::ByteSlice;

use super::rules::{ENDS_OF_WORK, FRAME_CALL, FRAMES, GROUP, NOTES, TAGS, TEST_RESULTS};
use crate::engine::text::lanes::{self, BLOCK_BYTES, contains};

pub(crate) fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The length of a tag that shows in a single line, as a part of a log may have: `[info] `, `#12 0.31 `.
pub(crate) fn prefix_bytes(line: &[u8]) -> usize {
    const MAX_TAG_BYTES: usize = 32;
    let head = &line[..line.len().min(MAX_TAG_BYTES)];
    let tag = || {
        let is_tag = |tag: &&&str| matches!(head.strip_prefix(tag.as_bytes()), Some([] | [b' ', ..]));
        TAGS.iter().find(is_tag).map(|tag| tag.trim_end().len())
    };
    let end = match head {
        [b'[', _, _, ..] => {
            lanes::find(head, 0, |lane| lanes::equal(lane, b']')).filter(|&end| end > 2).map(|end| end + 1)
        }
        [b' ', b' ', ..] => {
            let tag = head.trim_ascii_start().strip_prefix(b"[").unwrap_or_default();
            let letters = tag.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            (letters > 2 && tag.get(letters) == Some(&b']')).then(|| head.len() - tag.len() + letters + 1)
        }
        [b'=', b'=', rest @ ..] if leading_digits(rest) > 0 => {
            rest[leading_digits(rest)..].starts_with(b"==").then(|| leading_digits(rest) + 4)
        }
        [b'#', rest @ ..] if leading_digits(rest) > 0 => {
            let step = 1 + leading_digits(rest);
            let time =
                head[step..].iter().skip(1).take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
            (time > 2).then_some(step + 1 + time)
        }
        [first, ..] if TAGS.iter().any(|tag| tag.as_bytes()[0] == *first) && tag().is_some() => tag(),
        [b'a'..=b'z', ..] => {
            lanes::find(head, 0, |lane| lanes::equal(lane, b'|')).map(|bar| bar + 1).filter(|&end| {
                let name = head[..end - 1].trim_ascii_end();
                name.len() < end - 1 && name.last().is_some_and(u8::is_ascii_digit) && !name.contains(&b' ')
            })
        }
        _ => None,
    };
    end.filter(|&end| line.get(end).is_none_or(|&next| next == b' ')).map_or(0, |end| line.len().min(end + 1))
}

/// Columns of white space before the text, after any prefix.
pub(crate) fn indent(line: &[u8]) -> usize {
    leading_columns(&line[prefix_bytes(line)..])
}

pub(crate) fn leading_columns(line: &[u8]) -> usize {
    let spaces = lanes::find(line, 0, |lane| !lanes::equal(lane, b' ')).unwrap_or(line.len());
    let columns = |byte: &u8| b" \t".contains(byte).then_some(if *byte == b'\t' { 4 } else { 1 });
    spaces + line[spaces..].iter().map_while(columns).sum::<usize>()
}

/// Whether a time of day or a Unix time stands near the start of `line`.
pub(crate) fn is_stamped(line: &[u8]) -> bool {
    let head = &line[..line.len().min(56)];
    let is_time = |colon: usize| {
        matches!(
            head.get(colon.wrapping_sub(1)..colon + 6),
            Some([b'0'..=b'9', _, b'0'..=b'5', _, b':', b'0'..=b'6', b'0'..=b'9'])
        )
    };
    head.iter().enumerate().any(|(at, &byte)| byte == b':' && is_time(at))
        || (head.starts_with(b"1") && leading_digits(head) == 10)
}

/// Where a message says it applies, as ranges of the line.
pub(crate) struct Location {
    /// Empty when the file is named by a heading above.
    pub path: Range<usize>,
    /// `12`, `12:5` or `12,5`.
    pub place: Range<usize>,
    pub message: Range<usize>,
}

/// Reads `path:12:5: message`, `path(12,5): message` and the indented `12:5  message`.
pub(crate) fn location(line: &[u8]) -> Option<Location> {
    let body = prefix_bytes(line);
    let start = line.len() - line[body..].trim_ascii_start().len();
    let path_end = if start > body && leading_digits(&line[start..]) > 0 {
        start
    } else {
        let drive = if matches!(line[start..], [_, b':', b'\\' | b'/', ..]) { 2 } else { 0 };
        let end = start + drive + line[start + drive..].iter().position(|byte| b":( ".contains(byte))?;
        let path = &line[start..end];
        let has_extension =
            path.rfind_byte(b'.').is_some_and(|dot| path.get(dot + 1).is_some_and(u8::is_ascii_alphabetic));
        (line[end] != b' ' && (has_extension || path.ends_with(b"file"))).then_some(end)?
    };
    let place_start = path_end + usize::from(path_end > start);
    let place_start = place_start + usize::from(matches!(line[place_start..], [b' ' | b'[', ..]));
    let mut place_end = place_start + leading_digits(&line[place_start..]);
    let has_column = matches!(line[place_end..], [b':' | b',', b'0'..=b'9', ..]);
    if has_column {
        place_end += 1 + leading_digits(&line[place_end + 1..]);
    }
    let closers = line[place_end..].iter().take_while(|byte| b")]:".contains(byte)).count();
    let message = line[place_end + closers..].trim_ascii_start();
    let is_closed = if path_end == start {
        has_column && line[place_end..].starts_with(b" ")
    } else {
        closers > 0 || has_column
    };
    (place_end > place_start && is_closed && !message.is_empty()).then(|| Location {
        path: start..path_end,
        place: place_start..place_end,
        message: line.len() - message.len()..line.len(),
    })
}

/// Whether `text`, which is trimmed, is a frame of a stack trace.
pub(super) fn is_frame(text: &[u8], is_indented: bool) -> bool {
    let fits = |(start, parts): &(&str, &[&str])| {
        let opening = start.trim_ascii_start().as_bytes();
        text.first() == opening.first()
            && (is_indented || !start.starts_with(' '))
            && text.starts_with(opening)
            && parts.iter().any(|part| text.contains_str(part))
    };
    match text {
        [b'#', b'0'..=b'9', rest @ ..] => contains(rest, " 0x") || contains(rest, "): "),
        [b'0'..=b'9', ..] => {
            let rest = &text[leading_digits(text)..];
            is_indented && rest.starts_with(b": ") && (contains(rest, "::") || contains(rest, " 0x"))
        }
        [b'-', ..] => is_pointer(text),
        [.., b'\''] if contains(text, FRAME_CALL) => true,
        [.., b')'] if is_indented && is_call_site(text) => true,
        _ => FRAMES.iter().any(fits),
    }
}

/// Whether `text` is a qualified name with its place in brackets: `shop.Cart.total(Cart.java:9)`.
fn is_call_site(text: &[u8]) -> bool {
    let (name, place) = text.split_once_str("(").unwrap_or_default();
    name.contains(&b'.')
        && !name.contains(&b' ')
        && matches!(place, [b'A'..=b'Z', .., b'0'..=b'9', b')'] | b"Native Method)")
}

/// Whether `line` points at the place that the message above it is about: `--> src/main.rs:3:5`.
pub(crate) fn is_pointer(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start().strip_prefix(b"--> "), Some([.., b'0'..=b'9']))
}

/// Whether `line` adds to the diagnostic above it.
pub(crate) fn is_note(line: &[u8]) -> bool {
    NOTES.iter().any(|note| line.starts_with(note.as_bytes()))
}

/// Whether `line` is the half of a two-line frame that names the function.
pub(crate) fn names_function(line: &[u8]) -> bool {
    let text = line.trim_ascii_start();
    let digits = leading_digits(text);
    (digits > 0 && text[digits..].starts_with(b": "))
        || (text.ends_with(b")") && !text.starts_with(b"at ") && !contains(text, ": "))
}

/// Whether `line` is the qualified name of a type and a message: `shop.errors.OutOfStock: none left`.
pub(crate) fn names_type(line: &[u8]) -> bool {
    let name = line.split_once_str(": ").map_or(line, |(name, _)| name);
    let last = name.rsplit(|&byte| byte == b'.').next().unwrap_or(name);
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte))
        && last.iter().filter(|byte| byte.is_ascii_uppercase()).count() >= 2
        && last.iter().any(u8::is_ascii_lowercase)
}

/// Whether `line` opens a CI runner's group of lines.
pub(crate) fn opens_group(line: &[u8]) -> bool {
    line.starts_with(GROUP.as_bytes())
}

/// Whether `text` is source quoted behind its line number, whose words say nothing about the run.
pub(crate) fn is_snippet(text: &[u8]) -> bool {
    let text = text.strip_prefix(b"> ").unwrap_or(text).trim_ascii_start();
    let rest = &text[leading_digits(text)..];
    (1..=5).contains(&leading_digits(text))
        && (rest.starts_with(b"|") || rest.starts_with(b" |") || rest.starts_with(b"  |"))
}

/// Whether an error's `text` is a mark or a shouted word beside a name, as a test runner prints them.
pub(crate) fn names_failed_test(text: &[u8], is_amid_tests: bool) -> bool {
    let is_bare = |at: usize| !text[at..].contains_str(": ");
    let is_marked = !text[0].is_ascii() && is_bare(0);
    is_marked
        || TEST_RESULTS.iter().any(|(word, is_sure)| {
            text.find(word).is_some_and(|at| {
                is_amid_tests && !text[at + word.len()..].starts_with(b":") || *is_sure && is_bare(at)
            })
        })
}

/// Whether `line` only points at a part of the line above it.
pub(crate) fn is_underline(line: &[u8]) -> bool {
    let text = line.trim_start_with(|letter| " \t|│".contains(letter));
    matches!(text, [b'^' | b'~', ..] | [b'-', b'-', .., b'^'])
}

/// Whether `text` has a percentage other than a count of progress in brackets at its end.
pub(super) fn has_share(text: &[u8]) -> bool {
    let is_share = |at: usize| at > 0 && text[at - 1].is_ascii_digit() && !text[at + 1..].starts_with(b"]");
    memchr::memchr_iter(b'%', text).any(is_share)
}

/// Whether `text` is a title between rules, such as `____ test_name ____`.
pub(super) fn is_banner(text: &[u8]) -> bool {
    let rule = |byte: &u8| b"_=-*#".contains(byte);
    let opening = text.iter().take_while(|byte| rule(byte)).count();
    opening > 0
        && (opening >= 3 || text[0] == b'_')
        && text.get(opening) == Some(&b' ')
        && text.ends_with(&text[..opening.min(3)])
        && text.iter().any(u8::is_ascii_alphabetic)
}

/// Whether `text` is a file, a line and a column, whose message follows further down.
pub(super) fn is_bare_place(text: &[u8]) -> bool {
    let is_number = |part: &[u8]| !part.is_empty() && leading_digits(part) == part.len();
    text.strip_suffix(b":").is_some_and(|place| {
        place.contains(&b'.')
            && !place.contains(&b' ')
            && place.rsplit(|&byte| byte == b':').take_while(|part| is_number(part)).count() == 2
    })
}

/// Whether `text` numbers an entry of a report, as in `2) adds two numbers`.
pub(super) fn is_numbered(text: &[u8]) -> bool {
    let digits = leading_digits(text);
    (1..=3).contains(&digits) && text[digits..].starts_with(b") ")
}

/// Whether `text` is a command line with many options, as build tools echo them.
pub(super) fn is_echoed_command(text: &[u8]) -> bool {
    const MIN_OPTIONS: usize = 6;
    text.len() > 60
        && memchr::memchr_iter(b'-', text).filter(|&at| at > 0 && text[at - 1] == b' ').count() >= MIN_OPTIONS
}

/// A cheap test that all text passes for which `is_progress` holds.
#[inline]
pub(super) fn may_be_progress(text: &[u8]) -> bool {
    let has_amount = |block| {
        let [digits, percents, slashes] = lanes::masks(text, block, |lane| {
            [lanes::between(lane, b'0', b'9'), lanes::equal(lane, b'%'), lanes::equal(lane, b'/')]
        });
        (percents | slashes & (digits >> 1 | 1 << 63)) & (digits << 1 | 1) != 0
    };
    matches!(text, [0xe2, ..] | [_, b'.' | 0xe2, ..]) || (0..text.len()).step_by(BLOCK_BYTES).any(has_amount)
}

/// Whether `text` is a bar, a spinner, a row of dots or a percentage of work done.
pub(crate) fn is_progress(text: &[u8], names_rate: bool) -> bool {
    let is_spinner = matches!(text, [0xe2, 0xa0..=0xa3, ..]);
    let dots = || text.iter().filter(|&&byte| byte == b'.').count();
    if is_spinner || is_drawn_bar(text) || (text.len() >= 8 && text[1] == b'.' && dots() * 4 > text.len() * 3)
    {
        return true;
    }
    if !may_be_progress(text) {
        return false;
    }
    let mut percents = memchr::memchr_iter(b'%', text).filter(|&at| at > 0 && text[at - 1].is_ascii_digit());
    let first_word = || text.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty());
    let names_work = || first_word().is_none_or(|word| word.ends_with(b"ing"));
    let Some(percent) = percents.next() else {
        let is_fraction =
            |at: &usize| *at > 0 && text[at - 1].is_ascii_digit() && leading_digits(&text[at + 1..]) > 0;
        let is_bracketed =
            |at: usize| matches!(text.get(at + 1 + leading_digits(&text[at + 1..])), Some(b')' | b']'));
        let fraction = memchr::memchr_iter(b'/', text).find(is_fraction);
        return fraction.is_some_and(|at| names_rate || (is_bracketed(at) && names_work()) || has_bar(text));
    };
    let counts_work = text[percent + 1..].starts_with(b" (") && leading_digits(&text[percent + 3..]) > 0;
    // A word after it says what it is a share of.
    let word = text[percent + 1..]
        .fields()
        .next()
        .filter(|word| word[0].is_ascii_lowercase() && !word.contains(&b'='));
    let is_share = word.is_some_and(|word| !is_end_of_work(word));
    names_rate || has_bar(text) || (percents.next().is_none() && (counts_work || names_work() && !is_share))
}

fn is_end_of_work(word: &[u8]) -> bool {
    let word = word.trim_end_with(|letter| !letter.is_alphabetic());
    ENDS_OF_WORK.iter().any(|end| word.eq_ignore_ascii_case(end.as_bytes()))
}

/// Whether `text` names some work and then what came of it, as in `Checking db ... expires in 2 days`.
pub(super) fn has_result(text: &[u8]) -> bool {
    let may_have = memchr::memchr2(b':', b'=', text).is_some() || contains(text, "... ");
    let Some((verb, rest)) = text.split_once_str(" ").filter(|_| may_have) else { return false };
    let result = rest.split_once_str("... ").or_else(|| rest.split_once_str(": ")).map(|(_, result)| result);
    let is_field = |word: &[u8]| {
        matches!(
            word.trim_start_with(|letter| letter.is_ascii_lowercase()),
            [b'=', b'0'..=b'9' | b'a'..=b'z', ..]
        )
    };
    verb[0].is_ascii_uppercase()
        && verb.ends_with(b"ing")
        && !contains(rest, "://")
        && (result.and_then(|result| result.fields().next()).is_some_and(|word| !is_end_of_work(word))
            || rest.split(|&byte| byte == b' ').skip(1).any(is_field))
}

/// Whether `text` starts with two plain words.
pub(super) fn is_sentence(text: &[u8]) -> bool {
    let mut words = text.split(|&byte| byte == b' ').take(2);
    words.all(|word| !word.is_empty() && word.iter().all(u8::is_ascii_lowercase))
}

/// Whether `text` is bracketed blocks and little else.
fn is_drawn_bar(text: &[u8]) -> bool {
    matches!(text, [b'[', 0xe2, 0x96, ..])
}

fn has_bar(text: &[u8]) -> bool {
    const BARS: [&str; 13] =
        ["█", "━", "░", "■", "▬", "%|", "=>  ", "===>", "[===", "[>  ", "####", "[#", "......"];
    (0..text.len()).step_by(BLOCK_BYTES).any(|start| {
        let [firsts, dots] = lanes::masks(text, start, |lane| {
            let firsts = [0xe2, b'%', b'=', b'[', b'#'].map(|byte| lanes::equal(lane, byte));
            [firsts.into_iter().fold(firsts[0], |all, one| all | one), lanes::equal(lane, b'.')]
        });
        let is_bar =
            |position: usize| BARS.iter().any(|bar| text[start + position..].starts_with(bar.as_bytes()));
        lanes::positions(firsts | dots & (dots >> 1 | 1 << 63)).any(is_bar)
    })
}
