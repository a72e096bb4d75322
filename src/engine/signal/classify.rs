//! Decides the kind of a line from the rules it matches and where in the line they match.

use super::Kind;
use super::keywords;
use super::layout;
use super::rules::{ENDS, LEVELS, STARTS};
use super::tally::Words;
use crate::engine::text::lanes::contains;

/// The kind of a line, and whether other lines of its shape can be trusted to share it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Class {
    pub kind: Kind,
    /// Its numbers decide: `0 failed` has the shape of `3 failed`, and status 200 that of 500.
    pub depends_on_numbers: bool,
    /// The HTTP status that it reports, or 0.
    pub status: u16,
}

/// For each first byte, the rules of `STARTS` that begin with it.
static STARTS_BY_BYTE: [u128; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < STARTS.len() {
        table[STARTS[index].text.as_bytes()[0] as usize] |= 1 << index;
        index += 1;
    }
    table
};

fn start_kind(text: &[u8]) -> Option<Kind> {
    let mut candidates = STARTS_BY_BYTE[usize::from(*text.first()?)];
    while let Some(rule) = STARTS.get(candidates.trailing_zeros() as usize) {
        // Comparing one byte first spares most calls of `memcmp`.
        if text.get(rule.text.len() - 1) == rule.text.as_bytes().last()
            && text.starts_with(rule.text.as_bytes())
        {
            return Some(rule.meaning);
        }
        candidates &= candidates - 1;
    }
    None
}

/// A cheap test that every line of `Kind::Progress` passes, and most others fail.
#[inline]
pub(crate) fn may_be_progress(line: &[u8]) -> bool {
    let text = line[layout::prefix_bytes(line)..].trim_ascii_start();
    start_kind(text) == Some(Kind::Progress) || layout::may_be_progress(text)
}

/// Whether `field` is a log level, in any case and with any punctuation around it.
pub(crate) fn is_level(field: &[u8]) -> bool {
    let is_listed = |word: &[u8]| LEVELS.iter().any(|level| word.eq_ignore_ascii_case(level.as_bytes()));
    let field = field.strip_prefix(b"level=").unwrap_or(field);
    field.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty()).is_some_and(is_listed)
}

pub(crate) fn classify(line: &[u8]) -> Class {
    let line = line.trim_ascii_end();
    let body = &line[layout::prefix_bytes(line)..];
    let text = body.trim_ascii_start();
    if line.is_empty() {
        return Class { kind: Kind::Blank, ..Class::default() };
    }
    let edge = start_kind(line.trim_ascii_start())
        .or_else(|| start_kind(text).filter(|_| body.len() < line.len()))
        .or_else(|| ENDS.iter().find(|rule| line.ends_with(rule.text.as_bytes())).map(|rule| rule.meaning));
    if layout::is_snippet(text) {
        return Class::default();
    }
    if let Some(kind @ (Kind::Noise | Kind::Step | Kind::Plain)) = edge {
        return Class { kind, ..Class::default() };
    }
    let mut words = Words::default();
    keywords::for_each(line, |keyword| words.weigh(line, line.len() - text.len(), keyword));
    let kind = decide(line, text, text.len() < body.len(), edge, &words);
    Class { kind, depends_on_numbers: words.has_numbers, status: words.status }
}

fn decide(line: &[u8], text: &[u8], is_indented: bool, edge: Option<Kind>, words: &Words) -> Kind {
    // A figure or a reason on a pass line may be what the tests were run for.
    let pass = || if words.has_reason || layout::has_share(text) { Kind::Plain } else { Kind::Pass };
    match edge {
        Some(Kind::StepFailed) if words.exit_is_zero => return Kind::StepPassed,
        Some(Kind::Pass) if words.verdict => return Kind::Verdict,
        Some(Kind::Pass) if start_kind(text).is_some() && layout::is_sentence(text) => {}
        Some(Kind::Pass) => return pass(),
        Some(Kind::StepFailed) => return Kind::StepFailed,
        Some(Kind::Progress) if text.starts_with(b"=") || text.starts_with(b"[") => return Kind::Progress,
        _ => {}
    }
    if layout::is_frame(text, is_indented) {
        return if words.library && !layout::is_pointer(text) { Kind::LibraryFrame } else { Kind::Frame };
    }
    // A banner such as `=== FAILURES ===` only opens a section.
    if layout::is_banner(text) && text.split(|&byte| byte == b' ').count() == 3 && contains(text, "S ") {
        return Kind::Heading;
    }
    if words.pass && !words.shouted_error && !words.verdict {
        return pass();
    }
    let is_progress = || {
        (edge == Some(Kind::Progress) && (words.rate || !layout::has_result(text)))
            || layout::is_progress(text, words.rate)
    };
    if words.failure && !layout::is_progress(text, words.rate) {
        return Kind::Failure;
    }
    if (words.error && !words.aside) || edge == Some(Kind::Error) {
        return Kind::Error;
    }
    if words.aside || edge == Some(Kind::Aside) {
        return Kind::Aside;
    }
    if words.labelled_warning {
        return Kind::Warning;
    }
    match edge {
        _ if words.verdict => Kind::Verdict,
        Some(kind @ (Kind::Verdict | Kind::Heading)) => kind,
        _ if layout::is_banner(text) || layout::is_numbered(text) || layout::is_bare_place(text) => {
            Kind::Heading
        }
        _ if !words.mentions_error && is_progress() => Kind::Progress,
        _ if layout::is_echoed_command(text) => Kind::Aside,
        _ if words.warning => Kind::Warning,
        _ if words.doubt => Kind::Doubt,
        _ if layout::location(line).is_some() => {
            if words.library {
                Kind::LibraryFrame
            } else {
                Kind::Doubt
            }
        }
        _ => Kind::Plain,
    }
}

#[cfg(test)]
mod tests {
    use super::super::rules::{Signal, WORDS};
    use super::*;

    fn kind(line: &str) -> Kind {
        classify(line.as_bytes()).kind
    }

    #[test]
    fn every_edge_rule_classifies_its_example() {
        for rule in STARTS.iter().chain(ENDS) {
            assert!(rule.example.contains(rule.text), "{}", rule.text);
            assert_eq!(kind(rule.example), rule.meaning, "{}", rule.example);
        }
    }

    #[test]
    fn every_word_rule_classifies_its_example() {
        for rule in WORDS {
            let expected = match rule.meaning {
                Signal::Error | Signal::Fatal | Signal::Status | Signal::Method => Kind::Error,
                Signal::Doubt | Signal::Calm => Kind::Doubt,
                Signal::Warning => Kind::Warning,
                Signal::Passed | Signal::Skipped => Kind::Pass,
                Signal::Verdict => Kind::Verdict,
                Signal::Exit => Kind::Failure,
                Signal::Library => Kind::LibraryFrame,
                Signal::Aside => Kind::Aside,
                Signal::Rate => Kind::Progress,
            };
            assert!(rule.example.to_lowercase().contains(rule.text), "{}", rule.text);
            assert_eq!(kind(rule.example), expected, "{}", rule.example);
        }
    }

    #[test]
    fn no_rule_can_be_removed_without_changing_a_result() {
        let edges = STARTS.iter().chain(ENDS).map(|rule| (rule.text, rule.example));
        let is_needless = |(text, example): &(&str, &str)| {
            let start = example.to_ascii_lowercase().find(&text.to_ascii_lowercase()).unwrap();
            let blanked = format!("{}zzz{}", &example[..start], &example[start + text.len()..]);
            kind(&blanked) == kind(example)
        };
        let needless: Vec<_> =
            edges.chain(WORDS.iter().map(|rule| (rule.text, rule.example))).filter(is_needless).collect();
        assert_eq!(needless, []);
    }

    #[test]
    fn look_alikes_are_told_apart() {
        for (line, expected) in [
            ("test result: ok. 12 passed; 0 failed; 0 ignored", Kind::Verdict),
            ("test result: FAILED. 11 passed; 1 failed; 0 ignored", Kind::Failure),
            ("Tests run: 9, Failures: 0, Errors: 0, Skipped: 1", Kind::Verdict),
            ("Tests run: 9, Failures: 0, Errors: 2, Skipped: 1", Kind::Failure),
            ("The command \"make\" exited with 0.", Kind::StepPassed),
            ("2027-01-02 10:00:00 412 ERROR pool is empty", Kind::Error),
            ("copying src/error.rs to build/on_error/", Kind::Plain),
            ("\"GET /cart HTTP/1.1\" 200 512", Kind::Plain),
            ("src/cart.py      120     12    90%", Kind::Plain),
            ("GET /cart took 503 ms", Kind::Plain),
            ("CONFLICT (content): cart.py", Kind::Error),
            ("TIMEOUT=30", Kind::Doubt),
            ("Executed 115 of 200 (1 FAILED)", Kind::Failure),
            ("  = note: `#[warn(dead_code)]` on by default", Kind::Plain),
            ("##[warning]The action is out of date", Kind::Warning),
            ("ok  \tshop/cart\t0.003s\tcoverage: 7.1% of statements", Kind::Plain),
            ("tests/a.py::test_b SKIPPED (no network) [ 10%]", Kind::Plain),
            ("tests/a.py::test_b SKIPPED [ 10%]", Kind::Pass),
            ("--- SKIP: TestRead (0.00s)", Kind::Pass),
            ("ok 3 # SKIP needs root", Kind::Plain),
            ("ok so the cache has 512 entries", Kind::Plain),
            ("Checking db.example.com ... expires in 2 days", Kind::Plain),
            ("Checking connectivity... done.", Kind::Progress),
            ("Processing order 7: total 45.00", Kind::Plain),
            ("Testing cart: 896 KB, 65% covered", Kind::Plain),
            ("disk is 93% full", Kind::Plain),
            ("Receiving objects:  45% (9/20)", Kind::Progress),
            (" 45%|████      | 9/20 [00:01<00:01, errors=3]", Kind::Progress),
            (" 45%|████      | 9/20 ERROR: shard lost", Kind::Error),
            ("README.md:21: line is longer than 80 characters", Kind::Doubt),
            ("10:21:33 server is up", Kind::Plain),
            ("app.py:9: DeprecationWarning: raises an error in 3.0", Kind::Warning),
        ] {
            assert_eq!(kind(line), expected, "{line}");
        }
    }
}
