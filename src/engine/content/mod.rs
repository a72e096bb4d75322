//! Content that the reader asked to see: complete up to the ceiling, and past it shrunk by its structure.
//!
//! Each kind cuts its input into `rows` and ranks them, `select` finds the best
//! rows that fit, and the kind writes them with a marker for each gap. Most kinds are a `Shape` that
//! `by_line` feeds. Lines that do not belong, such as a traceback after the data, are `strays`.

mod by_line;
mod columns;
pub(super) mod diff;
mod fields;
mod html;
pub(super) mod json;
pub(super) mod line;
pub(super) mod list;
mod outline;
pub(super) mod room;
mod rows;
pub(super) mod sample;
pub(super) mod search;
mod select;
mod sought;
mod strays;
pub(super) mod table;

use self::by_line::ByLine;
use self::room::Room;
use self::sample::Sample;
use super::log::LogReader;
use super::page::Budget;
use super::reader::Reader;
use super::text::lines::Position;
use super::{Format, Options};

/// Whether `text` goes out byte for byte without being read.
pub(crate) fn stays_whole(format: Format, text: &[u8], limits: Budget, options: &Options) -> bool {
    /// A shorter history is not worth a form that the reader does not know.
    const HISTORY_BYTES: usize = 6_000;
    match format {
        Format::Text if text.len() > HISTORY_BYTES && outline::History::of(text).is_some() => false,
        // Past the ceiling, line numbers lose their padding.
        Format::Code | Format::Text if text.starts_with(b"  ") && Sample::of(text).has_gutter() => {
            Room::new(limits, options).budget.holds(text)
        }
        Format::Code | Format::Text | Format::Table => Room::new(limits, options).whole.holds(text),
        Format::Diff => diff::room(limits, options).whole.holds(text),
        Format::Search => {
            !search::is_readable(&Sample::of(text)) && stays_whole(Format::Text, text, limits, options)
        }
        Format::Log | Format::Json | Format::List | Format::Html => false,
    }
}

/// The reader for `format`. `sample` is pushed next, and starts at `start` in the original.
pub(crate) fn open<'o>(
    format: Format,
    sample: &[u8],
    start: Position,
    options: &'o Options,
) -> Box<dyn Reader + 'o> {
    let lines = || Sample::of(sample);
    match format {
        Format::Log => Box::new(LogReader::new(sample, start, options)),
        Format::Json => json::open(sample, start, options),
        Format::Html => Box::new(html::HtmlReader::new(start, options)),
        Format::Diff => ByLine::boxed(diff::Diff::default(), start, options),
        Format::Search => ByLine::boxed(search::Search::new(&lines()), start, options),
        Format::List => ByLine::boxed(list::List::default(), start, options),
        Format::Table => ByLine::boxed(table::Table::new(&lines()), start, options),
        Format::Code | Format::Text => ByLine::boxed(outline::Outline::new(format, sample), start, options),
    }
}
