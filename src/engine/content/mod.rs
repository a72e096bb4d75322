//! Content that the reader asked to see.

mod diff;
mod json;
mod line;
mod list;
mod outline;
mod recognise;
mod search;
mod table;

pub(crate) use self::recognise::recognise;
use super::log::LogReader;
use super::page::Budget;
use super::reader::Reader;
use super::text::lines::Position;
use super::{Format, Options};

/// Whether `text` goes out byte for byte without being read.
pub(crate) fn stays_whole(format: Format, text: &[u8], limits: Budget, options: &Options) -> bool {
    format != Format::Log && limits.or_ceiling(options.content_tokens).holds(text)
}

/// The reader for `format`. `sample` is pushed next, and starts at `start` in the original.
pub(crate) fn open<'o>(
    _format: Format,
    sample: &[u8],
    start: Position,
    options: &'o Options,
) -> Box<dyn Reader + 'o> {
    Box::new(LogReader::new(sample, start, options))
}
