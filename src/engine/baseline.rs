//! What earlier runs printed, as hashes. Past `MAX_HASHES`, further lines count as new.

use std::sync::Arc;

use super::signal::words::mix_span;

const SLOTS: usize = 256 * 1024;
const MAX_HASHES: usize = SLOTS / 8 * 7;
const MAX_FAILURES: usize = 500;
const MAX_FAILURE_BYTES: usize = 400;

/// Earlier runs, whose lines the reader knows already. [`BaselineRun`](super::BaselineRun) adds one.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    /// The `tag` of each hash, in the first free slot from the one that its lower half names. Copies share it.
    slots: Arc<Vec<u32>>,
    hashes: usize,
    failures: Vec<Failure>,
    has_failed: bool,
}

/// The first line of an error in a run that failed.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub text: Vec<u8>,
    pub shape: u64,
}

impl Baseline {
    /// Whether it holds no line.
    pub fn is_empty(&self) -> bool {
        self.hashes == 0
    }

    /// Whether a line had this shape, or this `steady_hash`.
    #[inline]
    pub(crate) fn has(&self, hash: u64) -> bool {
        !self.is_empty() && self.slots[place(&self.slots, hash)] != 0
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub(crate) fn failures(&self) -> &[Failure] {
        &self.failures
    }

    pub(crate) fn add(&mut self, hashes: [u64; 2]) {
        if self.is_empty() {
            self.slots = vec![0; SLOTS].into();
        }
        let slots = Arc::make_mut(&mut self.slots);
        for hash in hashes {
            let place = place(slots, hash);
            if slots[place] == 0 && self.hashes < MAX_HASHES {
                (slots[place], self.hashes) = (tag(hash), self.hashes + 1);
            }
        }
    }

    pub(crate) fn add_failed_run(&mut self, failures: impl Iterator<Item = Failure>) {
        let failures = failures.filter(|failure| failure.text.len() <= MAX_FAILURE_BYTES);
        self.failures.extend(failures.take(MAX_FAILURES - self.failures.len()));
        self.has_failed = true;
    }
}

fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}

/// The slot that holds `hash`, or else the free one that would.
fn place(slots: &[u32], hash: u64) -> usize {
    let mut place = hash as usize % SLOTS;
    while slots[place] != 0 && slots[place] != tag(hash) {
        place = (place + 1) % SLOTS;
    }
    place
}

/// A hash of `line` without what changes from run to run: times, durations, ids, line numbers and padding.
///
/// Small whole numbers stay, since they are counts, codes and the values of assertions.
pub(crate) fn steady_hash(line: &[u8]) -> u64 {
    let (mut hash, mut start) = (1, 0);
    for word in line.split(|&byte| !byte.is_ascii_alphanumeric() && byte.is_ascii()) {
        let end = start + word.len();
        if !word.is_empty() && is_steady(&line[..start], word, &line[end..]) {
            hash = mix_span(hash, line, start, end);
        }
        start = end + 1;
    }
    hash
}

fn is_steady(before: &[u8], word: &[u8], after: &[u8]) -> bool {
    const MAX_DIGITS: usize = 4;
    let is_joined = || {
        matches!(before, [.., b'0'..=b'9', b'.' | b'-' | b'/' | b','] | [.., b':'])
            || matches!(after, [b'.' | b':' | b'-' | b'/' | b',', b'0'..=b'9', ..] | [b'%' | b')', ..])
    };
    let has_unit = || [&b" ms"[..], b" s", b" |", b" kB", b" MB"].iter().any(|unit| after.starts_with(unit));
    match word.iter().position(u8::is_ascii_digit) {
        None => true,
        Some(first) => {
            word.len() - first <= MAX_DIGITS
                && word[first..].iter().all(u8::is_ascii_digit)
                && (first > 0 || !(is_joined() || has_unit() || before.ends_with(b"line ")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_ids_and_places_do_not_count_but_values_and_names_do() {
        let same = |a: &str, b: &str| steady_hash(a.as_bytes()) == steady_hash(b.as_bytes());
        assert!(same("10:00:01.5 job 9f3c1a took 12 ms (0.3s)", "9:59:59.25  job 0be77d took 7 ms (1.1s)"));
        assert!(same("a.py:12: boom at 0x7f00", "a.py:140: boom at 0x11aa"));
        assert!(!same("assert 5 == 4", "assert 6 == 4") && !same("FAILED test_1", "FAILED test_2"));
    }
}
