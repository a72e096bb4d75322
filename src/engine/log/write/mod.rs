//! Writes the chosen rows in the order of the input, with a marker for every gap.

mod choice;
mod differences;
mod earlier;
mod gaps;
mod reasons;
mod wrapper;

pub(super) use self::choice::Choice;
use self::gaps::Item;
pub(super) use self::reasons::reasons;
use self::wrapper::Wrapper;
use super::pool::Row;
use super::record::{Log, Moment, Record, Severity};
use crate::engine::Options;
use crate::engine::page::{Budget, Marker, Omission, Page, clip};
use crate::engine::text::lines::Origin;

/// Copies of a line are printed as they are up to this size.
const COPIED_BYTES: usize = 40;

pub(super) fn page(log: &Log, choice: &Choice, options: &Options) -> Page {
    let items = gaps::items(log, choice);
    let mut page = Page::default();
    let mut wrapper = Wrapper::new(log, &choice.is_shown, &mut page);
    let mut is_counted = vec![false; log.classes.len()];
    let mut follows_row = false;
    for item in items {
        let Item::Row(index) = item else {
            if let Item::Gap(Some(marker)) = item {
                page.mark(marker);
            }
            follows_row = false;
            continue;
        };
        let row = &log.rows[index];
        if row.follows_blank && follows_row && options.max_lines.is_none() {
            page.line(b"");
        }
        let skipped = wrapper.needless_bytes(log.pool, row, follows_row);
        write_row(log, row, skipped, (choice.line_bytes)(index), options, &mut page);
        follows_row = true;

        let record = log.record(index);
        let is_last_shown = !choice.is_shown[index + 1..record.rows.end].contains(&true);
        if is_last_shown
            && stands_for_others(log, record)
            && choice.is_shown[record.message]
            && !std::mem::replace(&mut is_counted[record.class], true)
            && let Some(marker) = differences::others(log, record, choice)
        {
            if index == record.head() && row.copies == 0 {
                page.mark_after(marker)
            } else {
                page.mark(marker)
            }
        }
    }
    if log.moment != Moment::Stall {
        earlier::markers(log, &options.since, choice).into_iter().for_each(|marker| page.mark(marker));
    }
    page
}

/// Beside a failure, how often some other line came is of no interest.
fn stands_for_others(log: &Log, record: &Record) -> bool {
    let is_routine = log.kind(record.head()).is_routine();
    log.is_flood(record)
        && record.told_in.is_none()
        && !is_routine
        && (record.severity != Severity::None || !log.outcome.is_failure())
}

fn write_row(log: &Log, row: &Row, skipped: usize, bytes: usize, options: &Options, page: &mut Page) {
    let (pool, part) = (log.pool, row.text().start + skipped..row.text().end);
    let (text, start) = (&pool.text[part.clone()], page.text.len());
    let origin = Origin { byte: row.origin().byte.map(|byte| byte + skipped as u64), ..row.origin() };
    let bytes =
        if row.is_cut { usize::MAX } else { bytes.saturating_add(usize::from(row.split.bytes) - skipped) };
    page.omitted.add(pool.first_cut.filter(|_| row.is_cut));
    page.clipped_line(text, bytes, origin, &options.keep);
    if page.text.len() - start == text.len() + 1 {
        page.styles.copy(start, &pool.styles, part);
    }
    if row.copies as usize * (text.len() + 1) <= COPIED_BYTES {
        (0..row.copies).for_each(|_| page.line(text));
    } else {
        page.mark(Marker::repeats(row.line + 1, row.last_line(), row.copies.into()));
    }
}

/// One row without markers around it, cut to `limits`. The last marker's range stands for them.
pub(super) fn bare_row(log: &Log, index: usize, limits: Budget) -> Page {
    let text = log.body(index).trim_ascii_start();
    let (mut page, mut bytes) = (Page::default(), text.len());
    while bytes > 0 && (page.text.is_empty() || !limits.holds(&page.text)) {
        page.text = clip::prefix(text, bytes).to_vec();
        page.line(if bytes < text.len() { "[…]".as_bytes() } else { b"" });
        bytes = bytes * 7 / 8;
    }
    page.omitted.add(Omission::Lines { first: 1, last: log.pool.last_line });
    page
}
