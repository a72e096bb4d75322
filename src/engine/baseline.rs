//! What earlier runs printed, as hashes. Past `MAX_HASHES`, further lines count as new.

use super::signal::words::{ByHash, mix_span};

const MAX_HASHES: usize = 224 * 1024;
const MAX_FAILURES: usize = 500;
const MAX_FAILURE_BYTES: usize = 400;

/// Earlier runs, whose lines the reader knows already. [`BaselineRun`](super::BaselineRun) adds one.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    hashes: ByHash<()>,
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
        self.hashes.is_empty()
    }

    /// Whether a line had this shape, or this `steady_hash`.
    #[inline]
    pub(crate) fn has(&self, hash: u64) -> bool {
        !self.is_empty() && self.hashes.contains_key(&hash)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub(crate) fn failures(&self) -> &[Failure] {
        &self.failures
    }

    pub(crate) fn add(&mut self, hashes: [u64; 2]) {
        for hash in hashes {
            if self.hashes.len() < MAX_HASHES {
                self.hashes.insert(hash, ());
            }
        }
    }

    pub(crate) fn add_failed_run(&mut self, failures: impl Iterator<Item = Failure>) {
        let failures = failures.filter(|failure| failure.text.len() <= MAX_FAILURE_BYTES);
        self.failures.extend(failures.take(MAX_FAILURES - self.failures.len()));
        self.has_failed = true;
    }
}

/// A hash of `line` without what changes from run to run: times, durations, ids, line numbers and padding.
///
/// Small whole numbers stay, since they are counts, codes and the values of assertions.
pub(crate) fn steady_hash(line: &[u8]) -> u64 {
    const MAX_DIGITS: usize = 4;
    let (mut hash, mut start) = (1, 0);
    for word in line.split(|&byte| !byte.is_ascii_alphanumeric() && byte.is_ascii()) {
        let (before, after) = (&line[..start], &line[start + word.len()..]);
        let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_joined = matches!(before, [.., b'0'..=b'9', b'.' | b'-' | b'/' | b','] | [.., b':'])
            || matches!(after, [b'.' | b':' | b'-' | b'/' | b',', b'0'..=b'9', ..] | [b'%' | b')', ..]);
        let has_unit = [&b" ms"[..], b" s", b" |", b" kB", b" MB"].iter().any(|unit| after.starts_with(unit));
        let is_steady = match word {
            _ if digits == 0 => !word.is_empty(),
            [b'0'..=b'9', ..] => {
                digits == word.len()
                    && digits <= MAX_DIGITS
                    && !is_joined
                    && !has_unit
                    && !before.ends_with(b"line ")
            }
            _ => digits <= MAX_DIGITS && word.iter().rev().take(digits).all(u8::is_ascii_digit),
        };
        hash = if is_steady { mix_span(hash, line, start, start + word.len()) } else { hash };
        start += word.len() + 1;
    }
    hash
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
