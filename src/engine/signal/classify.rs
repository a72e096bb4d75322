//! Decides the kind of a line from the rules it matches and where in the line they match.

use bstr::ByteSlice;

use super::Kind;
use super::keywords::{self, Keyword};
use super::layout::{self, leading_digits};
use super::rules::{ENDS, STARTS, Signal};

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
        if text.starts_with(rule.text.as_bytes()) {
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
    if let Some(kind @ (Kind::Noise | Kind::Title | Kind::Step | Kind::Plain)) = edge {
        return Class { kind, ..Class::default() };
    }
    let mut words = Words::default();
    keywords::for_each(line, |keyword| words.weigh(line, line.len() - text.len(), keyword));
    let kind = decide(line, text, text.len() < body.len(), edge, &words);
    Class { kind, depends_on_numbers: words.has_numbers, status: words.status }
}

fn decide(line: &[u8], text: &[u8], is_indented: bool, edge: Option<Kind>, words: &Words) -> Kind {
    match edge {
        Some(Kind::StepFailed) if words.exit_is_zero => return Kind::StepPassed,
        Some(Kind::Pass) if words.verdict => return Kind::Verdict,
        Some(kind @ (Kind::StepFailed | Kind::Pass)) => return kind,
        _ => {}
    }
    if layout::is_frame(text, is_indented) {
        return if words.library && !layout::is_pointer(text) { Kind::LibraryFrame } else { Kind::Frame };
    }
    if words.pass && !words.shouted_error && !words.verdict {
        return Kind::Pass;
    }
    let is_progress = || edge == Some(Kind::Progress) || layout::is_progress(text, words.rate);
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
        _ if layout::is_banner(text) || layout::is_numbered(text) => Kind::Heading,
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

/// What the keywords of one line add up to.
#[derive(Default)]
struct Words {
    error: bool,
    shouted_error: bool,
    /// An error word in running text.
    mentions_error: bool,
    failure: bool,
    doubt: bool,
    warning: bool,
    labelled_warning: bool,
    calm: bool,
    pass: bool,
    verdict: bool,
    exit_is_zero: bool,
    library: bool,
    aside: bool,
    rate: bool,
    has_numbers: bool,
    status: u16,
}

impl Words {
    fn weigh(&mut self, line: &[u8], text_start: usize, keyword: Keyword) {
        let word = Word::of(line, keyword);
        match keyword.signal {
            Signal::Library => self.library |= !word.before.ends_with(b"."),
            Signal::Aside => self.aside |= !self.error && word.after != b" here",
            Signal::Rate => self.rate |= word.text.contains(&b'/') || !word.is_part_of_name(),
            Signal::Status => self.weigh_status(&word),
            Signal::Error if word.is_type_name() => self.weigh_type_name(&word),
            Signal::Warning if word.is_type_name() => self.labelled_warning |= word.after.starts_with(b":"),
            _ if word.is_part_of_name() => {}
            Signal::Error => self.weigh_error(&word, keyword.start == text_start),
            Signal::Fatal if self.labelled_warning && !word.is_shouted() => {}
            Signal::Fatal => self.error = true,
            Signal::Doubt => self.doubt = true,
            Signal::Warning => match self.count(&word) {
                Some(0) => {}
                _ if word.is_label() || keyword.start == text_start => self.labelled_warning = true,
                _ => self.warning = true,
            },
            Signal::Calm => self.calm |= word.is_label() && !self.error,
            Signal::Passed if self.count(&word).is_some() => self.verdict = true,
            Signal::Passed => self.pass |= !self.error && (word.is_shouted() || word.precedes_duration()),
            Signal::Verdict => self.verdict = true,
            Signal::Exit => self.weigh_exit(&word),
        }
    }

    fn count(&mut self, word: &Word) -> Option<u64> {
        let count = word.count();
        self.has_numbers |= count.is_some();
        count
    }

    fn weigh_error(&mut self, word: &Word, starts_text: bool) {
        match self.count(word) {
            Some(0) => self.verdict |= !self.calm || word.before.contains(&b','),
            Some(_) => self.failure = true,
            None if word.is_negated() => {}
            None if self.labelled_warning => {}
            None if word.is_shouted() => (self.error, self.shouted_error) = (true, true),
            None if !self.calm && (word.is_label() || starts_text || word.is_verb()) => self.error = true,
            None => (self.doubt, self.mentions_error) = (true, true),
        }
    }

    fn weigh_type_name(&mut self, word: &Word) {
        let is_singular = !word.text.ends_with(b"s") && !word.text.ends_with(b"ed");
        match word.after {
            [] | [b':', b' ', ..] | [b':'] if is_singular && !self.labelled_warning => self.error = true,
            [b' ' | b')' | b']' | b',' | b'(', ..] if is_singular => self.doubt = true,
            _ => {}
        }
    }

    fn weigh_exit(&mut self, word: &Word) {
        let rest = word.after.trim_start_with(|c| c.is_ascii_alphabetic() || " :=(".contains(c));
        if word.after.len() - rest.len() <= " exit code: ".len() && leading_digits(rest) > 0 {
            self.has_numbers = true;
            self.exit_is_zero = rest[0] == b'0' && !rest.starts_with(b"0x");
            self.failure |= !self.exit_is_zero;
        }
    }

    fn weigh_status(&mut self, word: &Word) {
        let after =
            if word.text.ends_with(b"/") { word.after.trim_start_with(|c| c != ' ') } else { word.after };
        let after = after.strip_prefix(b"_code").or(after.strip_prefix(b"Code")).unwrap_or(after);
        let rest = after.trim_start_with(|c| " :=\"".contains(c));
        if leading_digits(rest) == 3 {
            self.has_numbers = true;
            self.status = number(&rest[..3]) as u16;
            self.error |= (500..600).contains(&self.status);
            self.doubt |= (400..500).contains(&self.status);
        }
    }
}

fn number(digits: &[u8]) -> u64 {
    digits
        .iter()
        .fold(0, |number: u64, digit| number.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
}

/// A keyword and the text on either side of it.
struct Word<'a> {
    before: &'a [u8],
    text: &'a [u8],
    after: &'a [u8],
}

impl<'a> Word<'a> {
    fn of(line: &'a [u8], keyword: Keyword) -> Self {
        Self {
            before: &line[..keyword.start],
            text: &line[keyword.start..keyword.end],
            after: &line[keyword.end..],
        }
    }

    /// As in `src/error.rs`, `-Werror`, `quick-error` and `on_error`.
    fn is_part_of_name(&self) -> bool {
        matches!(
            self.before,
            [.., b'_' | b'/' | b'\\' | b'$' | b'a'..=b'z' | b'A'..=b'Z']
                | [.., b':', b':']
                | [.., b'a'..=b'z' | b'0'..=b'9' | b'-' | b' ', b'-']
                | [.., b'a'..=b'z' | b')', b'.']
        ) || matches!(
            self.after,
            [b'_' | b'/' | b'\\' | b'A'..=b'Z' | b'0'..=b'9' | b'@', ..]
                | [b':', b':', ..]
                | [b'.' | b'-', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..]
        )
    }

    /// As in `KeyError`.
    fn is_type_name(&self) -> bool {
        self.before.last().is_some_and(u8::is_ascii_alphabetic)
    }

    fn is_shouted(&self) -> bool {
        !self.text.iter().any(u8::is_ascii_lowercase)
    }

    /// As in `error:`, `[error]`, `level=error`, `error C2065`, or a column of its own.
    fn is_label(&self) -> bool {
        let is_value = [&b"level="[..], b"\":\"", b"\": \""].iter().any(|key| self.before.ends_with(key));
        let is_empty_field = [&b": null"[..], b": nil", b": <nil>", b": None", b": false"]
            .iter()
            .any(|value| self.after.starts_with(value));
        let has_code = matches!(self.after, [b' ', b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9', ..] | [b' ', b'a', b't', b' ', ..]);
        self.is_shouted()
            || (matches!(self.after, [b':' | b'[' | b']' | b'!', ..] | [b' ', b' ' | b':', ..])
                && !is_empty_field)
            || (is_value && matches!(self.after, [] | [b' ' | b'"', ..]))
            || (self.before.ends_with(b": ") && self.after.starts_with(b" "))
            || has_code
    }

    /// As in `the build failed`.
    fn is_verb(&self) -> bool {
        self.text.ends_with(b"ed")
    }

    /// As in `no errors` and `without failures`.
    fn is_negated(&self) -> bool {
        [&b"no "[..], b"No ", b"without "].iter().any(|word| self.before.ends_with(word))
    }

    /// As in `Passed    0.01 sec` and `passed (0.002 seconds)`.
    fn precedes_duration(&self) -> bool {
        let rest = self.after.trim_start_with(|c| c == ' ' || c == '(');
        self.text.ends_with(b"ed") && leading_digits(rest) > 0
    }

    /// The number in `3 failed`, `3 tests failed` or `Failures: 3`.
    fn count(&self) -> Option<u64> {
        let is_countable = self.text.len() > 4 || self.text.eq_ignore_ascii_case(b"fail");
        let is_plural =
            matches!(self.text.last(), Some(b's' | b'd' | b'S' | b'D')) || self.before.starts_with(b"# ");
        let value = self.after.trim_start_with(|c| " :=\"".contains(c));
        let digits = leading_digits(value);
        let is_field = matches!(self.after, [b':' | b'=' | b'"', ..]) && digits > 0;
        if is_field
            && matches!(
                value[digits..],
                [] | [b',' | b';' | b'.' | b')' | b']' | b'}']
                    | [b',' | b';' | b'.' | b' ', b' ', ..]
                    | [b',', b'"', ..]
                    | [b' ', b'a'..=b'z', ..]
            )
        {
            let count = number(&value[..digits]);
            return (is_plural || count == 0).then_some(count);
        }
        let nouns = [&b" tests "[..], b" test ", b" previous ", b" "];
        let before = nouns.iter().find_map(|noun| self.before.strip_suffix(*noun))?;
        let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (rest, digits) = before.split_at(before.len() - digits);
        let stands_alone = matches!(rest.last(), None | Some(b' ' | b'(' | b'\t'));
        // A thread's number before a log level is no count.
        (is_countable
            && stands_alone
            && !digits.is_empty()
            && !self.is_shouted()
            && !self.after.starts_with(b": "))
        .then(|| number(digits))
    }
}

/// Calls `each` with the position of every word of trouble in `text`, and whether it names an error.
pub(crate) fn for_each_alarm(text: &[u8], mut each: impl FnMut(usize, bool)) {
    keywords::for_each(text, |keyword| {
        let word = Word::of(text, keyword);
        let is_error = matches!(keyword.signal, Signal::Error | Signal::Fatal);
        if (is_error || matches!(keyword.signal, Signal::Doubt | Signal::Warning))
            && (!word.is_part_of_name() || (word.is_type_name() && word.after.starts_with(b": ")))
        {
            each(keyword.start, is_error && word.count() != Some(0));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::super::rules::WORDS;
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
                Signal::Error | Signal::Fatal | Signal::Status => Kind::Error,
                Signal::Doubt | Signal::Calm => Kind::Doubt,
                Signal::Warning => Kind::Warning,
                Signal::Passed => Kind::Pass,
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
