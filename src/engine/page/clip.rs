//! Shortens an overlong line to its start, its end and the places that matter, cutting between clauses.
//!
//! The line may arrive in pieces. Memory is a few times the target size, whatever the line's length.

use std::ops::Range;

use bstr::ByteSlice;
use unicode_segmentation::UnicodeSegmentation;

use super::{Marker, Omission};
use crate::engine::Patterns;
use crate::engine::signal::wording::{self, Answer};
use crate::engine::signal::{self, words::shape};
use crate::engine::text::lines::Origin;

const MAX_EXCERPTS: usize = 3;
/// A gap shorter than its marker is not worth making.
const MIN_GAP_BYTES: usize = 60;
/// How far back a cut looks for the start of its grapheme.
const GRAPHEME_BYTES: usize = 64;

/// The longest line that stays whole. Cutting it would save a few tokens, and risk its meaning.
fn whole_bytes(target_bytes: usize) -> usize {
    target_bytes.saturating_add(target_bytes / 2 + MIN_GAP_BYTES)
}

struct Excerpt {
    start: u64,
    text: Vec<u8>,
    rank: u8,
    shape: u64,
}

pub(crate) struct Clipper {
    target_bytes: usize,
    length: u64,
    head: Vec<u8>,
    excerpts: Vec<Excerpt>,
    /// The last bytes seen, with room to find a grapheme's start.
    tail: Vec<u8>,
}

impl Clipper {
    pub(crate) fn new(target_bytes: usize) -> Self {
        Self { target_bytes, length: 0, head: Vec::new(), excerpts: Vec::new(), tail: Vec::new() }
    }

    /// Takes the next piece of the line. Matches of `keep` outrank error words.
    pub(crate) fn push(&mut self, piece: &[u8], keep: &Patterns) {
        let room = (whole_bytes(self.target_bytes) + GRAPHEME_BYTES).saturating_sub(self.head.len());
        self.head.extend_from_slice(&piece[..piece.len().min(room)]);

        if let Some(at) = keep.find(piece) {
            self.offer(piece, at, u8::MAX);
        }
        signal::for_each_alarm(piece, |at, is_error| {
            if let Some(rank) = rank(&piece[at..], is_error) {
                self.offer(piece, at, rank);
            }
        });

        keep_last(&mut self.tail, piece, self.target_bytes / 4 + MIN_GAP_BYTES + GRAPHEME_BYTES);
        self.length += piece.len() as u64;
    }

    fn offer(&mut self, piece: &[u8], at: usize, rank: u8) {
        let absolute = self.length + at as u64;
        let covered = |other: &Excerpt| {
            other.rank >= rank
                && (other.start..other.start + other.text.len() as u64 * 2 / 3).contains(&absolute)
        };
        if self.excerpts.iter().any(covered) {
            return;
        }
        let shape = shape(&piece[at..piece.len().min(at + 32)]);
        if self.excerpts.iter().any(|other| other.shape == shape && other.rank >= rank) {
            return;
        }
        if self.excerpts.len() == MAX_EXCERPTS {
            // Of equals the latest gives way, so the first and the last of a line's errors stay.
            let weakest = (0..MAX_EXCERPTS).rev().min_by_key(|&index| self.excerpts[index].rank);
            match weakest.filter(|&index| self.excerpts[index].rank <= rank) {
                Some(index) => self.excerpts.remove(index),
                None => return,
            };
        }
        let mut start = grapheme_start(piece, at.saturating_sub(self.target_bytes / 8));
        let ends = self
            .excerpts
            .iter()
            .filter_map(|other| (other.start + other.text.len() as u64).checked_sub(self.length));
        if let Some(end) =
            ends.map(|end| end as usize).find(|&end| end < start && start - end < MIN_GAP_BYTES)
        {
            start = end;
        }
        let range = start..clause_end(piece, at + self.target_bytes / 3, self.target_bytes * 2 / 3);
        self.excerpts.push(Excerpt {
            start: self.length + range.start as u64,
            text: piece[range].to_vec(),
            rank,
            shape,
        });
    }

    /// Appends the shortened line to `out`, and returns the largest part left out.
    pub(crate) fn write(mut self, origin: Origin, out: &mut Vec<u8>) -> Option<Omission> {
        if self.length <= whole_bytes(self.target_bytes) as u64 {
            out.extend_from_slice(&self.head);
            return None;
        }
        let least = self.target_bytes * if self.excerpts.is_empty() { 3 } else { 2 } / 4;
        let mut head_bytes = clause_end(&self.head, least, self.target_bytes / 4);
        self.excerpts.sort_by_key(|excerpt| excerpt.start);
        let gaps =
            self.excerpts.iter().filter_map(|excerpt| (excerpt.start as usize).checked_sub(head_bytes));
        head_bytes += gaps.min().filter(|&gap| gap < MIN_GAP_BYTES).unwrap_or(0);
        let covered = self
            .excerpts
            .iter()
            .map(|excerpt| excerpt.start + excerpt.text.len() as u64)
            .fold(head_bytes as u64, u64::max);
        let tail_bytes = match self.length - covered {
            rest if rest < (self.target_bytes / 4 + MIN_GAP_BYTES) as u64 => rest as usize,
            _ => self.target_bytes / 4,
        };
        let tail = &self.tail[grapheme_start(&self.tail, self.tail.len().saturating_sub(tail_bytes))..];
        let middle = self.excerpts.iter().map(|excerpt| (excerpt.start, &excerpt.text[..]));
        let parts = [(0, &self.head[..head_bytes])].into_iter().chain(middle);

        let (mut written, mut largest) = (0, 0..0);
        for (start, text) in parts.chain([(self.length - tail.len() as u64, tail)]) {
            if start > written {
                write_gap(origin, written..start, out);
                largest = std::cmp::max_by_key(largest, written..start, |gap| gap.end - gap.start);
            }
            out.extend_from_slice(text.get(written.saturating_sub(start) as usize..).unwrap_or_default());
            written = written.max(start + text.len() as u64);
        }
        (!largest.is_empty()).then(|| match origin.byte {
            Some(byte) => Omission::Bytes { first: byte + largest.start + 1, last: byte + largest.end },
            None => Omission::Lines { first: origin.line, last: origin.line },
        })
    }
}

/// How much the word of trouble that starts `text` says. `None` if its value denies it, as in `"error":null`.
fn rank(text: &[u8], is_error: bool) -> Option<u8> {
    let skip = |text: &[u8], is_skipped: fn(&u8) -> bool| {
        text.iter().take(32).take_while(|byte| is_skipped(byte)).count()
    };
    let after = &text[skip(text, u8::is_ascii_alphabetic)..];
    let (marks, value) = after.split_at(skip(after, |byte| b"\"\\':= ".contains(byte)));
    let is_label = marks.contains(&b':') || marks.contains(&b'=');
    let word = &value[..skip(value, u8::is_ascii_alphanumeric)];
    let is_denied = (wording::answer(word) == Some(Answer::No) && !value[word.len()..].starts_with(b" "))
        || matches!(value, [b',' | b'}', ..] | [b'[', b']', ..] | [b'{', b'}', ..]);
    (!(is_label && is_denied)).then_some(2 * u8::from(is_error) + u8::from(is_label))
}

/// The first end of a clause from `at` on, or else of a word, within `reach` bytes.
fn clause_end(text: &[u8], at: usize, reach: usize) -> usize {
    if at + reach >= text.len() {
        return text.len();
    }
    let ends_clause = |&end: &usize| {
        matches!(
            text[end..],
            [b'.' | b';', b' ', ..] | [b'\\', b'n', ..] | [b'"', b',' | b'}', ..] | [b'<' | b'\t', ..]
        )
    };
    let ends_word = |&end: &usize| matches!(text[end], b' ' | b',');
    let end = (at..at + reach).find(ends_clause).or_else(|| (at..at + reach).find(ends_word));
    grapheme_start(text, end.unwrap_or(at))
}

fn write_gap(origin: Origin, gap: Range<u64>, out: &mut Vec<u8>) {
    // A short gap is cheaper to read back with its line.
    const WORTH_A_RANGE_BYTES: u64 = 2_000;
    let marker = match origin.byte.filter(|_| gap.end - gap.start >= WORTH_A_RANGE_BYTES) {
        Some(byte) => Marker::note(format_args!(
            "line {}, bytes {}-{}",
            origin.line,
            byte + gap.start + 1,
            byte + gap.end
        )),
        None => Marker::note(format_args!("{} bytes of line {}", gap.end - gap.start, origin.line)),
    };
    marker.write(out);
}

/// Appends `text` to `out`, shortened to about `target_bytes` plus the excerpts that matter.
pub(crate) fn clip(
    text: &[u8],
    target_bytes: usize,
    origin: Origin,
    keep: &Patterns,
    out: &mut Vec<u8>,
) -> Option<Omission> {
    if text.len() <= whole_bytes(target_bytes) {
        out.extend_from_slice(text);
        return None;
    }
    let mut clipper = Clipper::new(target_bytes);
    clipper.push(text, keep);
    clipper.write(origin, out)
}

/// Appends `bytes` to `tail`, of which only the last `max_bytes` stay.
pub(crate) fn keep_last(tail: &mut Vec<u8>, bytes: &[u8], max_bytes: usize) {
    tail.extend_from_slice(&bytes[bytes.len().saturating_sub(max_bytes)..]);
    tail.drain(..tail.len().saturating_sub(max_bytes));
}

/// The longest start of `text` that has at most `max_bytes` and ends between graphemes.
pub(crate) fn prefix(text: &[u8], max_bytes: usize) -> &[u8] {
    &text[..grapheme_start(text, max_bytes)]
}

/// The start of the grapheme that holds byte `at`, or the end of `text`.
fn grapheme_start(text: &[u8], at: usize) -> usize {
    if at >= text.len() || at == 0 || (text[at - 1].is_ascii() && text[at].is_ascii()) {
        return at.min(text.len());
    }
    let from = at.saturating_sub(GRAPHEME_BYTES);
    let mut offset = from;
    for chunk in ByteSlice::utf8_chunks(&text[from..text.len().min(at + 4)]) {
        if at < offset + chunk.valid().len() {
            let starts = chunk.valid().grapheme_indices(true).map(|(start, _)| offset + start);
            return starts.take_while(|&start| start <= at).last().unwrap_or(offset);
        }
        offset += chunk.valid().len() + chunk.invalid().len();
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clipped(text: &str, target_bytes: usize) -> String {
        let mut out = Vec::new();
        clip(
            text.as_bytes(),
            target_bytes,
            Origin { line: 7, byte: Some(100) },
            &Patterns::default(),
            &mut out,
        );
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn keeps_the_error_in_the_middle() {
        let filler = "item, ".repeat(2_000);
        let out = clipped(&format!("start {filler}error: disk is full {filler}end"), 300);
        assert!(
            out.starts_with("start ") && out.contains("error: disk is full") && out.ends_with("end"),
            "{out}"
        );
        assert!(out.contains("[… line 7, bytes 25") && out.len() < 500, "{out}");
    }

    #[test]
    fn a_flood_of_errors_keeps_a_few() {
        let text: String =
            (b'a'..=b'z').map(|name| format!("error: {}{} ", name as char, "z".repeat(200))).collect();
        assert!(clipped(&text, 300).len() < 900);
    }

    #[test]
    fn a_line_a_little_too_long_stays_whole() {
        let text = "word ".repeat(100);
        assert_eq!(clipped(&text, 300), text);
    }

    #[test]
    fn a_diagnostic_is_not_cut_in_its_middle() {
        let filler = "item, ".repeat(500);
        let cause = "error: the value of the setting for the size of the pool must lie between the number of workers and the limit of the database, but it is 4096";
        assert!(clipped(&format!("{filler}{cause}. {filler}"), 300).contains(cause));
    }

    #[test]
    fn empty_error_fields_do_not_hide_a_real_one() {
        let fine =
            |n: u8| format!(r#"{{"error":null,"{}":1}},"#, char::from(b'a' + n % 26).to_string().repeat(3));
        let filler: String = (0..200).map(fine).collect();
        let text = format!(r#"{filler}{{"error":"no route to the gateway"}},{filler}"#);
        assert!(clipped(&text, 300).contains("no route to the gateway"));
    }

    #[test]
    fn no_gap_is_smaller_than_its_marker() {
        for distance in (0..400).step_by(7) {
            let between = "x".repeat(distance);
            let text =
                format!("{0} error: one. {between} fatal: two. {0} error: three. {between}", "y".repeat(200));
            for gap in clipped(&text, 300).split("[… ").skip(1) {
                assert!(gap.split(' ').next().unwrap().parse::<usize>().unwrap() >= MIN_GAP_BYTES, "{gap}");
            }
        }
    }

    #[test]
    fn never_cuts_a_grapheme() {
        let family = "👩‍👩‍👧";
        for target_bytes in 80..140 {
            let rest = clipped(&family.repeat(100), target_bytes).replace(family, "");
            assert!(rest.starts_with("[…") && rest.ends_with("line 7]"), "{rest}");
        }
    }
}
