//! Ranges of lines or bytes, counted from 1 and including both ends.

use std::cmp::Reverse;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub first: u64,
    pub last: u64,
}

impl FromStr for Range {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.parse::<u64>().or(Err("write a range as 40-80, 40 or 40-"));
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let range =
            Self { first: number(first)?, last: if last.is_empty() { u64::MAX } else { number(last)? } };
        match range {
            Self { first: 0, .. } => Err("ranges count from 1"),
            Self { first, last } if first > last => Err("the range ends before it starts"),
            range => Ok(range),
        }
    }
}

/// Answers for rising line numbers, so ranges may overlap and come in any order.
pub struct Ranges {
    /// The next range to start is last.
    pending: Vec<Range>,
}

impl Ranges {
    /// No range at all selects every line.
    pub fn new(ranges: &[Range]) -> Self {
        let mut pending =
            if ranges.is_empty() { vec![Range { first: 1, last: u64::MAX }] } else { ranges.to_vec() };
        pending.sort_by_key(|range| Reverse(range.first));
        Self { pending }
    }

    /// Whether `line` is selected, or `None` when no line from it on is.
    pub fn select(&mut self, line: u64) -> Option<bool> {
        while self.pending.last()?.last < line {
            self.pending.pop();
        }
        Some(self.pending.last()?.first <= line)
    }
}
