//! When to report before the end: a hang or a busy server must show, but a slow build must not chatter.

use bstr::ByteSlice;

use super::page::clip;
use super::page::{Marker, Page};
use super::signal::{Kind, classify};

/// How often a prompt or a new error may skip the wait.
const MAX_URGENT_REPORTS: u32 = 4;
const LATEST_BYTES: usize = 160;

/// The kind of period that has passed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Period {
    Silent,
    /// Input was held all through it, whether or not more came.
    Held,
}

/// Each report doubles the time that the next of its kind waits for.
#[derive(Default)]
pub(crate) struct Backoff {
    silent: Wait,
    held: Wait,
    has_news: bool,
    /// The last bytes of the input.
    latest: Vec<u8>,
}

#[derive(Default)]
struct Wait {
    periods: u32,
    reports: u32,
    urgent_reports: u32,
}

impl Wait {
    fn is_over(&mut self, is_urgent: impl FnOnce(u32) -> bool) -> bool {
        self.periods = self.periods.saturating_add(1);
        if self.periods >= 2_u32.saturating_pow(self.reports) {
            self.reports += 1;
        } else if self.urgent_reports < MAX_URGENT_REPORTS && is_urgent(self.periods) {
            self.urgent_reports += 1;
        } else {
            return false;
        }
        true
    }
}

impl Backoff {
    /// Notes that input has arrived.
    pub(crate) fn hear(&mut self) {
        (self.silent.periods, self.has_news) = (0, true);
    }

    /// Notes how the input ends for now.
    pub(crate) fn remember(&mut self, text: &[u8]) {
        clip::keep_last(&mut self.latest, text, LATEST_BYTES);
    }

    /// Counts one period of silence, and says whether to report now.
    pub(crate) fn is_due(&mut self, has_evidence: impl FnOnce() -> bool) -> bool {
        self.is_due_after(Period::Silent, has_evidence)
    }

    /// Counts one `period`, and says whether to report now.
    pub(crate) fn is_due_after(&mut self, period: Period, has_evidence: impl FnOnce() -> bool) -> bool {
        let is_prompt = self.is_prompt();
        let is_due = self.has_news
            && match period {
                Period::Silent => {
                    self.silent.is_over(|periods| periods == 1 && (is_prompt || has_evidence()))
                }
                Period::Held => self.held.is_over(|_| has_evidence()),
            };
        if is_due {
            (self.held.periods, self.has_news) = (0, false);
        }
        is_due
    }

    /// Whether the input ends in an unfinished line that asks for something.
    fn is_prompt(&self) -> bool {
        let line = self.latest.rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        matches!(line.trim_ascii_end().last(), Some(b':' | b'?' | b'>' | b']' | b')'))
            && classify(line).kind != Kind::Progress
    }

    /// A report for content that can only be condensed as a whole.
    pub(crate) fn notice(&self, period: Period) -> Page {
        let line =
            self.latest.trim_ascii_end().rsplit(|byte| byte.is_ascii_control() && *byte != b'\t').next();
        let mut page = Page::default();
        page.mark(Marker::note(format_args!(
            "{} after \"{}\"",
            if period == Period::Silent { "waiting for input" } else { "still reading" },
            clip::prefix(line.unwrap_or_default(), LATEST_BYTES).as_bstr()
        )));
        page
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn periods_until_due(backoff: &mut Backoff, text: &str) -> Option<usize> {
        backoff.hear();
        backoff.remember(text.as_bytes());
        (1..100).find(|_| backoff.is_due(|| false))
    }

    #[test]
    fn each_report_doubles_the_wait_but_a_prompt_shows_at_once() {
        let mut backoff = Backoff::default();
        let waits: Vec<_> = (0..4).filter_map(|_| periods_until_due(&mut backoff, "working\n")).collect();
        assert_eq!(waits, [1, 2, 4, 8]);
        assert_eq!(periods_until_due(&mut backoff, "Overwrite? [y/N] "), Some(1));
        assert!(!(0..100).any(|_| backoff.is_due(|| true)), "nothing is new");
    }

    #[test]
    fn time_held_backs_off_alike_but_an_error_skips_the_wait() {
        let mut backoff = Backoff::default();
        let mut is_due = |has_error| {
            backoff.hear();
            backoff.is_due_after(Period::Held, || has_error)
        };
        assert_eq!((1..=20).filter(|_| is_due(false)).collect::<Vec<_>>(), [1, 3, 7, 15]);
        assert_eq!([true; 5].map(is_due), [true, true, true, true, false]);
    }
}
