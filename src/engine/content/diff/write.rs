//! Writes the chosen lines of a diff, and what each gap adds and removes.

use super::{Detail, Part};
use crate::engine::Options;
use crate::engine::content::by_line::write_row;
use crate::engine::content::select::{Item, Several};
use crate::engine::page::Page;

/// `files` is the number of files in the whole diff.
pub(super) fn page(items: &[Item<Detail>], files: u64, line_bytes: usize, options: &Options) -> Page {
    let mut page = Page::default();
    let mut above = Detail::default();
    for (at, item) in items.iter().enumerate() {
        let gap = match item {
            Item::Row(row) => {
                write_row(&mut page, row, line_bytes, options);
                above = Some(row.mark.detail)
                    .filter(|own| own.part != Part::Stray)
                    .unwrap_or(Detail { part: Part::Stray, ..above });
                continue;
            }
            Item::Gap(gap) => gap,
        };
        let below = items[at..].iter().find_map(|item| match item {
            Item::Row(row) if row.mark.detail.part != Part::Stray => Some(row.mark.detail),
            _ => None,
        });
        let unnamed =
            below.map_or(files, |below| below.files - u64::from(below.part == Part::File)) - above.files;
        let [added, removed] = gap.counts;
        let changes = format!("+{added} -{removed} lines");
        let marker = match () {
            () if unnamed > 0 => {
                gap.marker().saying(format_args!("{changes}, {}", Several(unnamed, "more file")))
            }
            () if gap.counts == [0; 2] => gap.marker().worth(0.0),
            () if above.is_generated => gap.marker().saying(format_args!("generated, {changes}")).worth(0.0),
            () => gap.marker().saying(changes),
        };
        // A file none of whose lines show becomes one line of statistics.
        if above.part == Part::File && unnamed == 0 { page.mark_after(marker) } else { page.mark(marker) }
    }
    page
}
