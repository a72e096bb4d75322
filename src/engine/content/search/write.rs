//! Writes hits with each path once, and repeated text once with all its places.

use std::collections::HashMap;

use super::Detail;
use crate::engine::Options;
use crate::engine::content::by_line::{write_part, write_row};
use crate::engine::content::rows::{Rank, Row};
use crate::engine::content::select::{Gap, Item, Several};
use crate::engine::page::{Marker, Omission, Page};

/// A longer line is minified, or data.
const MAX_TEXT_BYTES: usize = 400;
pub(super) const CLIPPED_TEXT_BYTES: usize = 240;
const MAX_PLACES_PER_LINE: usize = 24;

struct Parts<'r> {
    row: &'r Row<Detail>,
    path: &'r [u8],
    number: &'r [u8],
    /// Empty for a heading.
    separator: &'r [u8],
    text: &'r [u8],
}

fn parts<'r>(item: &Item<'r, Detail>, keeps_indent: bool) -> Option<Parts<'r>> {
    let Item::Row(row) = item else { return None };
    let (path_end, number_end) = row.mark.detail.ends?;
    let (separator, text) = row.text[number_end..].split_at_checked(1).unwrap_or_default();
    let number = row.text.get(path_end + usize::from(path_end > 0)..number_end).unwrap_or_default();
    let number = super::hit::after_label(number).unwrap_or(number);
    let text = if keeps_indent { text } else { text.trim_ascii() };
    Some(Parts { row, path: &row.text[..path_end], number, separator, text })
}

/// A line of output: the text of `first`, after the places where it was found.
struct Entry<'r> {
    first: Parts<'r>,
    places: Vec<u8>,
    count: usize,
}

enum Line<'r, 'i> {
    Hits(Entry<'r>),
    Heading(&'r [u8]),
    Other(&'i Item<'r, Detail>),
}

pub(super) fn hits(items: &[Item<Detail>], is_excerpt: bool, options: &Options) -> Page {
    let path = |item| parts(item, true).map(|parts| parts.path);
    let mut lines: Vec<Line> = Vec::new();
    // Where each text stands in `lines`: for the current file, and for files that have only that hit.
    let (mut in_file, mut alone) = (HashMap::new(), HashMap::new());
    let mut heading: &[u8] = &[];
    for (at, item) in items.iter().enumerate() {
        let Some(hit) = parts(item, is_excerpt) else {
            // A stray line may be the title of another search, and no hit must move above it.
            if matches!(item, Item::Row(_)) {
                (in_file, alone, heading) = Default::default();
            }
            lines.push(Line::Other(item));
            continue;
        };
        let is_new_file = !hit.path.is_empty() && hit.path != heading;
        let is_alone = is_new_file
            && !hit.separator.is_empty()
            && items
                .get(at + 1)
                .is_none_or(|next| !matches!(next, Item::Gap(_)) && path(next) != Some(hit.path));
        if is_new_file {
            heading = hit.path;
            in_file.clear();
            if !is_alone {
                lines.push(Line::Heading(heading));
            }
        }
        if hit.separator.is_empty() {
            continue;
        }
        let place = if is_alone {
            &hit.row.text[..hit.path.len() + hit.number.len() + usize::from(!hit.number.is_empty())]
        } else {
            hit.number
        };
        // Merged, a count or a time would read as a line number.
        let is_number = hit.text.first().is_some_and(u8::is_ascii_digit);
        let seen: &mut HashMap<&[u8], usize> = if is_alone { &mut alone } else { &mut in_file };
        match seen.get(hit.text).map(|&line| &mut lines[line]) {
            Some(Line::Hits(entry))
                if !is_excerpt && !place.is_empty() && !is_number && entry.count < MAX_PLACES_PER_LINE =>
            {
                entry.places.extend_from_slice(if is_alone { b", " } else { b"," });
                entry.places.extend_from_slice(place);
                entry.count += 1;
            }
            _ => {
                seen.insert(hit.text, lines.len());
                lines.push(Line::Hits(Entry { first: hit, places: place.to_vec(), count: 1 }));
            }
        }
        if is_alone {
            heading = &[];
        }
    }
    let mut page = Page::default();
    lines.iter().for_each(|line| write_line(&mut page, line, options));
    page
}

fn write_line(page: &mut Page, line: &Line, options: &Options) {
    match line {
        Line::Heading(path) => page.line(path),
        Line::Hits(Entry { first, places, .. }) => {
            page.text.extend_from_slice(places);
            page.text.extend_from_slice(if places.is_empty() { b"  " } else { first.separator });
            let target_bytes =
                if first.text.len() > MAX_TEXT_BYTES { CLIPPED_TEXT_BYTES } else { MAX_TEXT_BYTES };
            write_part(page, first.row, first.text, target_bytes, options);
        }
        Line::Other(Item::Row(row)) => write_row(page, row, MAX_TEXT_BYTES, options),
        Line::Other(Item::Gap(gap)) => write_gap(page, *gap),
    }
}

fn write_gap(page: &mut Page, gap: Gap) {
    match gap.counts {
        [0, 0] => page.mark(gap.marker()),
        [hits, 0] => page.mark(gap.marker().saying(Several(hits, "more hit"))),
        [hits, files] => page.mark(gap.marker().saying(format_args!(
            "{} in {}",
            Several(hits, "hit"),
            Several(files, "file")
        ))),
    }
}

/// For more files than can each show a hit: one line a file, with its count.
pub(super) fn counts(items: &[Item<Detail>], options: &Options) -> Page {
    let mut page = Page::default();
    // The last input line that a marker has covered, and the hits in it that no item has passed yet.
    let (mut covered, mut hits_ahead) = (0, 0_u64);
    for item in items {
        match (item, parts(item, true)) {
            (Item::Row(row), Some(hit)) if !matches!(row.mark.priority.0, Rank::Kept | Rank::Sought) => {
                hits_ahead = hits_ahead.saturating_sub(u64::from(row.mark.counts[0]));
                if let Some((hits, last)) = row.mark.detail.file {
                    page.text.extend_from_slice(hit.path);
                    page.text.push(b' ');
                    let first = (covered + 1).min(row.span.start.line);
                    page.mark(Marker::lines(first, last).saying(Several(hits, "hit")));
                    (covered, hits_ahead) = (last, hits - u64::from(row.mark.counts[0]));
                }
            }
            (Item::Row(row), _) => {
                write_row(&mut page, row, MAX_TEXT_BYTES, options);
                covered = covered.max(row.span.end.line);
            }
            (Item::Gap(gap), _) => {
                let hits = gap.counts[0].saturating_sub(hits_ahead);
                hits_ahead = hits_ahead.saturating_sub(gap.counts[0]);
                match gap.omission {
                    Omission::Lines { first, last } if hits > 0 => {
                        let omission = Omission::Lines { first: first.max(covered + 1).min(last), last };
                        write_gap(&mut page, gap.moved_to(omission, [hits, gap.counts[1]]));
                        covered = last;
                    }
                    Omission::Lines { .. } => {}
                    Omission::Bytes { .. } => write_gap(&mut page, *gap),
                }
            }
        }
    }
    page
}
