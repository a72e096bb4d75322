//! Prints a wrapper's prefix only where it has news: another source, or a later time.

use crate::engine::log::pool::{Pool, Row};
use crate::engine::log::record::Log;
use crate::engine::page::{Marker, Omission, Page};
use crate::engine::prefix;

/// With fewer prefixed lines, the note costs more than it saves.
const MIN_ROWS: usize = 5;
/// A line that comes this much later than the one above, or than the last time printed, shows its time.
const PAUSE_SECONDS: u64 = 2;
const MAX_SECONDS: u64 = 10;

#[derive(Default)]
pub(super) struct Wrapper {
    is_left_out: bool,
    has_sources: bool,
    /// The source and the time of the last prefix that was printed.
    printed: Option<(u16, Option<u64>)>,
    seconds_above: Option<u64>,
}

impl Wrapper {
    /// Says at the top of `page` if prefixes will be left out.
    pub(super) fn new(log: &Log, is_shown: &[bool], page: &mut Page) -> Self {
        let shown = || {
            log.rows.iter().zip(is_shown).filter(|(_, is_shown)| **is_shown).map(|(row, _)| row.split.source)
        };
        let sources = || shown().filter(|&source| source != 0);
        let (wrapped, changes) =
            (sources().count(), shown().zip(shown().skip(1)).filter(|(a, b)| a != b).count());
        // A line that never had a prefix would seem to be of the source above it.
        let is_left_out = log.pool.prefix.wraps()
            && wrapped >= MIN_ROWS + changes
            && !shown().skip_while(|&source| source == 0).any(|source| source == 0);
        if is_left_out {
            let all = Omission::Lines { first: log.pool.printed_lines + 1, last: log.pool.last_line };
            page.mark(
                Marker::note("a line without a prefix shares the one above").standing_for(all).worth(0.0),
            );
        }
        Self { is_left_out, has_sources: changes > 0, ..Self::default() }
    }

    /// How many of the first bytes of `row` would only repeat what has been printed.
    pub(super) fn needless_bytes(&mut self, pool: &Pool, row: &Row, follows_row: bool) -> usize {
        if !self.is_left_out {
            return 0;
        }
        let bytes = usize::from(row.split.wrapper_bytes);
        let seconds = prefix::seconds(&pool.text[row.text()][..bytes]);
        let since = |earlier: Option<u64>| seconds.zip(earlier).map_or(0, |(now, then)| now.abs_diff(then));
        let is_known = self.printed.is_some_and(|(source, printed_seconds)| {
            source == row.split.source
                && since(printed_seconds) < if follows_row { MAX_SECONDS } else { PAUSE_SECONDS }
                && since(self.seconds_above) < PAUSE_SECONDS
                && (follows_row || !self.has_sources)
        });
        self.seconds_above = seconds;
        if !is_known {
            self.printed = Some((row.split.source, seconds));
        }
        if is_known { bytes } else { 0 }
    }
}
