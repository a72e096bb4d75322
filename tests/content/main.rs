//! How each kind of content is recognised and shrunk, through the library.

#![allow(clippy::unwrap_used)]

mod captures;
#[path = "../fixtures/cases.rs"]
mod cases;
mod diff;
mod focus;
mod history;
mod html;
mod json;
mod lines;
mod odd;
mod properties;
mod recognise;
mod sections;

use headroom::{Options, Patterns, estimate_tokens, shrink};

fn fixture(name: &str, file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/content/{name}/{file}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn shrunk_with(input: &str, options: &Options) -> String {
    String::from_utf8(shrink(input.as_bytes(), options).0).unwrap()
}

fn shrunk(input: &str) -> String {
    shrunk_with(input, &Options::default())
}

fn kind(input: &str) -> &'static str {
    shrink(input.as_bytes(), &Options::default()).1.kind
}

fn max_lines(lines: usize) -> Options {
    Options { max_lines: Some(lines), ..Options::default() }
}

fn max_tokens(tokens: usize) -> Options {
    Options { max_tokens: Some(tokens), ..Options::default() }
}

fn tokens(text: &str) -> usize {
    estimate_tokens(text.as_bytes())
}

/// Python with `count` classes of three methods each.
fn source(count: usize) -> String {
    let method = |class: usize, method: usize| {
        let name = word(class * 3 + method);
        let body = lines(6, |step| {
            format!("        {} = self.{}({step}, {name})", word(step + class), word(class * 7 + step))
        });
        format!("    def run_{name}(self, rows):\n{body}        return {name}_done\n")
    };
    lines(count, |class| format!("class Job{}:\n{}", word(class), lines(3, |n| method(class, n))))
}

fn rules(keep: &[&str], drop: &[&str]) -> Options {
    Options { keep: Patterns::new(keep).unwrap(), drop: Patterns::new(drop).unwrap(), ..Options::default() }
}

fn percent_saved(input: &str, output: &str) -> usize {
    100 - (100 * estimate_tokens(output.as_bytes())).div_ceil(estimate_tokens(input.as_bytes()))
}

/// `count` lines, each made from its index.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A word that is different for each index and has no digits.
fn word(index: usize) -> String {
    index
        .to_string()
        .bytes()
        .map(|digit| ["ba", "ce", "di", "fo", "gu", "la", "me", "ni", "po", "ru"][usize::from(digit - b'0')])
        .collect()
}

/// The first and last number of every marker's range, and whether they count bytes.
fn ranges(output: &str) -> Vec<(usize, usize, bool)> {
    let range = |marker: &str| {
        let (unit, marker) = marker.split_once(' ')?;
        let numbers = marker.split([':', ']']).next()?;
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        Some((first.parse().ok()?, last.parse().ok()?, unit == "bytes"))
    };
    output.split("[… ").skip(1).filter_map(range).collect()
}

#[track_caller]
fn assert_holds(output: &str, wanted: &[&str]) {
    for text in wanted {
        assert!(output.contains(text), "{text:?} is missing from:\n{output}");
    }
}

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"export.py\", line 41, in <module>\n    flush(rows)\nOSError: [Errno 28] No space left on device\n";
