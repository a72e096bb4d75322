//! Writes each entry of an outline as one line, which ends with the range that follows it.

use super::place::{Part, Place};
use crate::engine::Options;
use crate::engine::content::by_line::write_row;
use crate::engine::content::rows::{Rank, Row};
use crate::engine::content::select::Item;
use crate::engine::page::{Omission, Page};

const ENTRY_BYTES: usize = 160;

/// A long declaration up to its parameters, for when room is short.
fn name_of(row: &Row<Place>) -> Option<&[u8]> {
    const MIN_PARAMETER_BYTES: usize = 24;
    let text = &row.text[..];
    // Go has its receiver first, and Rust may have `pub(crate)`.
    let is_call = |at: usize| text[at] == b'(' && text[at - 1] != b' ' && !text[..at].ends_with(b"pub");
    let bracket = (1..text.len().min(ENTRY_BYTES)).find(|&at| is_call(at))?;
    let has_title = matches!(text.get(bracket + 1), Some(b'"' | b'\'' | b'`')) || text[0] == b'#';
    (text.len() - bracket > MIN_PARAMETER_BYTES
        && !has_title
        && matches!(row.mark.priority.0, Rank::Outline | Rank::Main))
    .then(|| &text[..=bracket])
}

pub(super) fn page(items: &[Item<Place>], line_bytes: usize, options: &Options) -> Page {
    let mut page = Page::default();
    // The line of an entry that was cut short, which the gap after it must cover.
    let mut cut_line = None;
    for (at, item) in items.iter().enumerate() {
        match item {
            Item::Row(row)
                if row.mark.detail.part != Part::Body && matches!(items.get(at + 1), Some(Item::Gap(_))) =>
            {
                match name_of(row).filter(|_| options.has_limit() && line_bytes != usize::MAX) {
                    Some(name) => {
                        page.line(name);
                        cut_line = Some(row.span.start.line);
                    }
                    None => write_row(&mut page, row, line_bytes.min(ENTRY_BYTES), options),
                }
                page.text.pop();
                page.text.push(b' ');
            }
            Item::Row(row) => write_row(&mut page, row, line_bytes, options),
            Item::Gap(gap) => {
                let omission = match (gap.omission, cut_line.take()) {
                    (Omission::Lines { last, .. }, Some(first)) => Omission::Lines { first, last },
                    (omission, _) => omission,
                };
                page.mark(gap.moved_to(omission, gap.counts).marker());
            }
        }
    }
    page
}
