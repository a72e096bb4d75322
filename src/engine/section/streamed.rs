//! Reads an input whose end is not known yet.
//!
//! The sections of its start are set aside, and the last of them takes all that follows. A log gets the
//! latest bytes late, so that content after it, up to `TAIL_BYTES`, can still become a section.

use super::share::{Reading, has_room_for, join};
use super::{Section, recognise, split};
use crate::engine::Format;
use crate::engine::binary::BinaryReader;
use crate::engine::page::{Budget, Page, count_lines};
use crate::engine::reader::Reader;
use crate::engine::text::lines::Position;

const TAIL_BYTES: usize = 32 * 1024;

pub(crate) struct Streamed<'o> {
    reading: Reading<'o>,
    /// `None` is binary data.
    pub format: Option<Format>,
    earlier: Vec<(Format, Vec<u8>, Position)>,
    reader: Box<dyn Reader + 'o>,
    /// What the reader has not got yet: the older bytes, then the newer.
    tail: Option<[Vec<u8>; 2]>,
    /// The reader last caught up at the end of a line.
    ended_line: bool,
}

impl<'o> Streamed<'o> {
    pub(crate) fn binary(start: &[u8], reading: Reading<'o>) -> Self {
        let mut reader = Box::new(BinaryReader::default());
        reader.push(start);
        Self { reading, format: None, earlier: Vec::new(), reader, tail: None, ended_line: false }
    }

    /// Goes on with `last`, which follows `earlier`.
    pub(crate) fn new(earlier: &[Section], last: Section, reading: Reading<'o>) -> Self {
        Self {
            reading,
            format: Some(last.format),
            earlier: earlier
                .iter()
                .map(|section| (section.format, section.text.to_vec(), section.start))
                .collect(),
            reader: reading.open(last, false),
            tail: (last.format == Format::Log && reading.options.format.is_none()).then(Default::default),
            ended_line: last.text.ends_with(b"\n"),
        }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let Some([older, newer]) = &mut self.tail else { return self.reader.push(bytes) };
        if bytes.len() >= TAIL_BYTES {
            let (now, later) = bytes.split_at(bytes.len() - TAIL_BYTES);
            [older, newer, now].into_iter().for_each(|bytes| self.reader.push(bytes));
            later.clone_into(older);
            return newer.clear();
        }
        newer.extend_from_slice(bytes);
        if newer.len() >= TAIL_BYTES {
            self.reader.push(older);
            std::mem::swap(older, newer);
            newer.clear();
        }
    }

    /// The reader, which has read everything, if no earlier section waits to be printed before its lines.
    pub(crate) fn caught_up(&mut self) -> Option<&mut (dyn Reader + 'o)> {
        for bytes in self.tail.iter_mut().flatten() {
            self.ended_line = bytes.last().map_or(self.ended_line, |&last| last == b'\n');
            self.reader.push(&std::mem::take(bytes));
        }
        self.earlier.is_empty().then_some(&mut *self.reader)
    }

    /// `lines` and `bytes` are those of the whole input.
    pub(crate) fn finish(&mut self, limits: Budget, failed: bool, lines: u64, bytes: u64) -> Page {
        let tail = self.tail.take().unwrap_or_default().concat();
        let from = tail.len().saturating_sub(TAIL_BYTES);
        let is_at_line_start = from == 0 && self.ended_line && tail.len() < TAIL_BYTES;
        let skipped = if is_at_line_start {
            Some(0)
        } else {
            memchr::memchr(b'\n', &tail[from..]).map(|end| from + end + 1)
        };
        let text = &tail[skipped.unwrap_or(tail.len())..];
        let start = Position { line: lines + 1 - count_lines(text) as u64, byte: bytes - text.len() as u64 };
        let mut later =
            split(text, start, if is_at_line_start { recognise(text, true) } else { Format::Log });
        let last_log = later.iter().rposition(|section| section.format == Format::Log);
        // Content is only a section if its start is here.
        later.drain(
            ..last_log.map_or(
                if is_at_line_start && later[0].format != Format::Text { 0 } else { later.len() },
                |last| last + 1,
            ),
        );
        if !has_room_for(later.len() + 1, limits) {
            later.clear();
        }
        self.reader.push(&tail[..tail.len() - later.iter().map(|section| section.text.len()).sum::<usize>()]);

        let earlier =
            self.earlier.iter().map(|(format, text, start)| Section { format: *format, text, start: *start });
        let others: Vec<Section> = earlier.chain(later).collect();
        if others.is_empty() {
            return self.reader.finish(limits, failed);
        }
        let own = self.reader.finish(limits.divided_by(2), failed);
        let mut pages = self.reading.pages(&others, limits.minus(Budget::used_by(&own.text)), failed);
        let strategy = own.strategy;
        pages.insert(self.earlier.len(), own);
        Page { strategy, ..join(pages) }
    }
}
