//! Adds up the keywords of one line, each weighed by the text around it.

use super::keywords::Keyword;
use super::layout::leading_digits;
use super::mention::{Word, is_assignment, number, skip};
use super::rules::Signal;

/// What the keywords of one line add up to.
#[derive(Default)]
pub(super) struct Words {
    pub error: bool,
    pub shouted_error: bool,
    /// An error word in running text.
    pub mentions_error: bool,
    pub failure: bool,
    pub doubt: bool,
    pub warning: bool,
    pub labelled_warning: bool,
    calm: bool,
    has_request: bool,
    pub pass: bool,
    /// It says why a test was skipped.
    pub has_reason: bool,
    pub verdict: bool,
    pub exit_is_zero: bool,
    pub library: bool,
    pub aside: bool,
    pub rate: bool,
    pub has_numbers: bool,
    pub status: u16,
}

impl Words {
    pub(super) fn weigh(&mut self, line: &[u8], text_start: usize, keyword: Keyword) {
        let word = Word::of(line, keyword);
        match keyword.signal {
            Signal::Library => self.library |= !word.before.ends_with(b"."),
            Signal::Aside => self.aside |= !self.error && word.after != b" here",
            Signal::Rate => self.rate |= word.text.contains(&b'/') || !word.is_part_of_name(),
            Signal::Status => self.weigh_status(&word),
            Signal::Method if word.is_request() && !std::mem::replace(&mut self.has_request, true) => {
                self.weigh_request(line, keyword)
            }
            Signal::Method => {}
            Signal::Error if word.is_type_name() => self.weigh_type_name(&word),
            Signal::Warning if word.is_type_name() => self.labelled_warning |= word.after.starts_with(b":"),
            _ if word.is_part_of_name() => {}
            Signal::Error => {
                // An indented lower-case sentence is more likely the name of a test.
                let opens = keyword.start == text_start
                    && (!word.before.ends_with(b"  ") || word.text[0].is_ascii_uppercase());
                self.weigh_error(&word, opens);
            }
            Signal::Fatal if self.labelled_warning && !word.is_shouted() => {}
            Signal::Fatal => self.error = true,
            Signal::Doubt
                if keyword.start == text_start && word.is_shouted() && !word.after.starts_with(b"=") =>
            {
                self.error = true
            }
            Signal::Doubt => self.doubt = true,
            Signal::Warning => match self.count(&word) {
                Some(0) => {}
                _ if word.is_label() || keyword.start == text_start => self.labelled_warning = true,
                _ => self.warning = true,
            },
            Signal::Calm => self.calm |= word.is_label() && !self.error,
            Signal::Passed | Signal::Skipped if self.count(&word).is_some() => self.verdict = true,
            Signal::Skipped => {
                self.pass |= !self.error && (word.is_shouted() || word.precedes_duration());
                let is_word =
                    |word: &&[u8]| word.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > 1;
                let words = word.after.split(|&byte| byte == b' ').filter(is_word).count();
                // One word after a colon is the test's name.
                self.has_reason |= word.is_shouted() && words > usize::from(word.after.starts_with(b":"));
            }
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
        let rest = skip(word.after, |byte| byte.is_ascii_alphabetic() || b" :=(".contains(&byte));
        if word.after.len() - rest.len() <= " exit code: ".len() && leading_digits(rest) > 0 {
            self.has_numbers = true;
            self.exit_is_zero = rest[0] == b'0' && !rest.starts_with(b"0x");
            self.failure |= !self.exit_is_zero;
        }
    }

    fn weigh_status(&mut self, word: &Word) {
        let after =
            if word.text.ends_with(b"/") { skip(word.after, |byte| byte != b' ') } else { word.after };
        let after = after.strip_prefix(b"_code").or(after.strip_prefix(b"Code")).unwrap_or(after);
        let rest = skip(after, is_assignment);
        self.has_numbers |= leading_digits(rest) > 0;
        if leading_digits(rest) == 3 {
            self.set_status(&rest[..3]);
        }
    }

    /// An access log gives the status after the request or, failing that, before it.
    fn weigh_request(&mut self, line: &[u8], method: Keyword) {
        // Even where this line has no status, the next of its shape may.
        self.has_numbers = true;
        if let Some(status) = lone_status(&line[method.end..]).or_else(|| lone_status(&line[..method.start]))
        {
            self.set_status(status);
        }
    }

    fn set_status(&mut self, digits: &[u8]) {
        if self.status == 0 {
            self.status = number(digits) as u16;
            self.error |= (500..600).contains(&self.status);
            self.doubt |= (400..500).contains(&self.status);
        }
    }
}

/// The first word of `text` that is a usual HTTP status, and has no unit after it.
fn lone_status(text: &[u8]) -> Option<&[u8]> {
    let mut words = text.split(|&byte| byte == b' ').peekable();
    while let Some(word) = words.next() {
        let is_status = matches!(
            word,
            [b'2' | b'3' | b'5', b'0', b'0'..=b'8'] | [b'4', b'0'..=b'2', b'0'..=b'9'] | b"101" | b"499"
        );
        if is_status && !matches!(words.peek().copied(), Some(b"ms" | b"us" | b"bytes" | b"B" | b"KB")) {
            return Some(word);
        }
    }
    None
}
