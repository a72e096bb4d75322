//! When a silence is worth a report: a hang must show, but a slow build must not chatter.

use bstr::ByteSlice;

use super::page::Page;
use super::signal::{Kind, classify};
use super::text::clip;

/// How often a prompt or a new error may skip the wait.
const MAX_URGENT_REPORTS: u32 = 4;
const LATEST_BYTES: usize = 160;

/// Each report doubles the silence that the next one waits for.
#[derive(Default)]
pub(crate) struct Backoff {
    silent_periods: u32,
    reports: u32,
    urgent_reports: u32,
    has_news: bool,
    /// The last bytes of the input.
    latest: Vec<u8>,
}

impl Backoff {
    /// Notes that input has arrived.
    pub(crate) fn hear(&mut self) {
        (self.silent_periods, self.has_news) = (0, true);
    }

    /// Notes how the input ends for now.
    pub(crate) fn remember(&mut self, text: &[u8]) {
        clip::keep_last(&mut self.latest, text, LATEST_BYTES);
    }

    /// Counts one period of silence, and says whether to report now.
    pub(crate) fn is_due(&mut self, has_evidence: impl FnOnce() -> bool) -> bool {
        self.silent_periods = self.silent_periods.saturating_add(1);
        if !self.has_news {
            return false;
        }
        if self.silent_periods >= 2_u32.saturating_pow(self.reports) {
            self.reports += 1;
        } else if self.silent_periods == 1
            && self.urgent_reports < MAX_URGENT_REPORTS
            && (self.is_prompt() || has_evidence())
        {
            self.urgent_reports += 1;
        } else {
            return false;
        }
        self.has_news = false;
        true
    }

    /// Whether the input ends in an unfinished line that asks for something.
    fn is_prompt(&self) -> bool {
        let line = self.latest.rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        matches!(line.trim_ascii_end().last(), Some(b':' | b'?' | b'>' | b']' | b')'))
            && classify(line).kind != Kind::Progress
    }

    /// A report for content that can only be condensed as a whole.
    pub(crate) fn notice(&self) -> Page {
        let line =
            self.latest.trim_ascii_end().rsplit(|byte| byte.is_ascii_control() && *byte != b'\t').next();
        let mut page = Page::default();
        page.marker(format_args!(
            "waiting for input after \"{}\"",
            clip::prefix(line.unwrap_or_default(), LATEST_BYTES).as_bstr()
        ));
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
}
