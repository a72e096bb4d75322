//! Hits of `grep` and `rg`.

mod hit;

use self::hit::Hit;
use super::line::has_extension;
use super::recognise::Sample;
use crate::engine::signal::layout::{is_stamped, leading_digits};

/// Where the lines of a search name their file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Numbered,
    Unnumbered,
    /// On a line above, or nowhere.
    Headed,
}

impl Layout {
    fn of(sample: &Sample) -> Option<Self> {
        let is_found = |hit: Hit| !is_diagnostic(&hit);
        let is_headed = |line: &[u8]| match hit::without_path(line) {
            Some(hit) => {
                is_found(hit)
                    && !(is_stamped(line)
                        && matches!(line, [_, _, b':', _, _, b':', ..] | [_, _, _, _, b'-', _, _, b'-', ..]))
            }
            None => line == b"--" || (hit::is_path(line) && !line.contains(&b':')),
        };
        let has_hits = |least: usize, read: fn(&[u8]) -> Option<Hit>| {
            sample.iter().filter_map(read).filter(|hit| !hit.is_context).count() * least >= sample.lines.len()
        };
        if sample.mostly(80, |line| line == b"--" || hit::numbered(line, true).is_some_and(is_found)) {
            has_hits(40, |line| hit::numbered(line, true)).then_some(Self::Numbered)
        } else if sample.mostly(90, is_headed) {
            // A process id at the start of each line of a log stays the same, where line numbers move on.
            let numbers = sample.iter().filter_map(hit::without_path).map(|hit| hit.number);
            let repeats = numbers.clone().zip(numbers.skip(1)).filter(|(this, next)| this == next).count();
            let has_headings =
                sample.iter().any(|line| hit::without_path(line).is_none() && has_extension(line));
            (has_hits(12, hit::without_path) && (has_headings || repeats < 3)).then_some(Self::Headed)
        } else {
            let is_hit = |line: &[u8]| {
                hit::numbered(line, false).is_none() && hit::unnumbered(line).is_some_and(is_found)
            };
            sample.mostly(85, is_hit).then_some(Self::Unnumbered)
        }
    }
}

/// Compilers and linters put one space before their message, where a search prints the line as it is.
fn is_diagnostic(hit: &Hit) -> bool {
    let column = leading_digits(hit.text);
    let message =
        if column > 0 { hit.text[column..].strip_prefix(b":").unwrap_or_default() } else { hit.text };
    !hit.is_context && matches!(message, [b' ', next, ..] if !matches!(next, b' ' | b'*' | b'\t'))
}

pub(super) fn looks_like(sample: &Sample) -> bool {
    Layout::of(sample).is_some()
}
