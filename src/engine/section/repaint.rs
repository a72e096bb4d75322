//! Gives colours back to content, whose readers see only plain text: a line that comes out whole is painted
//! as it first came in. Lines past `MAX_BYTES` of remembered colours stay plain.

use std::collections::HashMap;

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::page::{Budget, Page};
use crate::engine::reader::Reader;
use crate::engine::terminal::{Line, Screen, Styles};
use crate::engine::text::lines::Position;

const MAX_BYTES: usize = 3 * 1024 * 1024;
/// What a line takes in the table, beside its colours.
const ENTRY_BYTES: usize = 96;

pub(super) struct Repainted<'o> {
    reader: Box<dyn Reader + 'o>,
    screen: Screen,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    by_text: HashMap<u64, Styles>,
    bytes: usize,
}

impl<'o> Repainted<'o> {
    pub(super) fn new(reader: Box<dyn Reader + 'o>) -> Self {
        Self {
            reader,
            screen: Screen::new(b"", Position::START).keeping_colours(true),
            seen: Seen::default(),
        }
    }
}

impl Seen {
    fn note(&mut self, line: Line) {
        if line.styles != Styles::PLAIN && self.bytes < MAX_BYTES {
            self.by_text.entry(xxh3_64(line.text.trim_ascii_end())).or_insert_with(|| {
                self.bytes += ENTRY_BYTES + line.styles.bytes();
                line.styles.clone()
            });
        }
    }
}

impl Reader for Repainted<'_> {
    fn push(&mut self, bytes: &[u8]) {
        if self.seen.bytes < MAX_BYTES {
            self.screen.push(bytes, |line| self.seen.note(line));
        }
        self.reader.push(bytes);
    }

    fn finish(&mut self, limits: Budget, failed: bool) -> Page {
        self.screen.finish(|line| self.seen.note(line));
        let (mut page, mut start) = (self.reader.finish(limits, failed), 0);
        page.styles.clear();
        for line in page.text.lines_with_terminator() {
            let text = line.trim_ascii_end();
            if let Some(styles) = self.seen.by_text.get(&xxh3_64(text)) {
                page.styles.copy(start, styles, 0..text.len());
            }
            start += line.len();
        }
        page
    }

    fn holds_evidence(&mut self) -> bool {
        self.reader.holds_evidence()
    }

    fn stall(&mut self, limits: Budget) -> Option<Page> {
        self.reader.stall(limits)
    }
}
