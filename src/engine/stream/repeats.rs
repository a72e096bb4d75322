//! Folds exact repeats: runs of one line, repeating groups, and runs of lines that were printed before.
//!
//! All three are a run that copies the lines some distance back. It remembers the hashes of the last
//! `WINDOW_LINES` lines, and holds text only while a run is too short to be worth a marker.

use xxhash_rust::xxh3::xxh3_64;

use crate::engine::page::{Marker, Omission, Page};
use crate::engine::terminal::Line;

const WINDOW_LINES: usize = 32 * 1024;
/// A run that copies distant lines must save more than this, since the reader has to look them up.
const MIN_COPY_LINES: usize = 4;
const MIN_COPY_BYTES: usize = 120;
const MIN_REPEAT_BYTES: usize = 40;
const MIN_REPEAT_LINES: usize = 4;

#[derive(Clone, Copy)]
struct Seen {
    hash: u64,
    line: u64,
}

pub(super) struct Repeats {
    /// A ring of the latest lines.
    window: Vec<Seen>,
    /// By hash, the low bits of the position where a line was last seen.
    last_seen: Vec<u16>,
    position: usize,
    run: Option<Run>,
    held: Page,
}

struct Run {
    distance: usize,
    lines: usize,
    is_folded: bool,
    first: u64,
    last: u64,
    copied_first: u64,
    copied_last: u64,
}

impl Repeats {
    pub(super) fn new() -> Self {
        Self {
            window: Vec::new(),
            last_seen: vec![0; WINDOW_LINES * 2],
            position: 0,
            run: None,
            held: Page::default(),
        }
    }

    fn back(&self, distance: usize) -> Option<Seen> {
        let position =
            self.position.checked_sub(distance).filter(|_| (1..=WINDOW_LINES).contains(&distance))?;
        self.window.get(position % WINDOW_LINES).copied()
    }

    #[inline]
    pub(super) fn take(&mut self, line: Line, page: &mut Page) {
        // A difference in line endings alone is no difference to the reader.
        let seen = Seen {
            hash: xxh3_64(line.text.strip_suffix(b"\r").unwrap_or(line.text)) | 1,
            line: line.origin.line,
        };
        let slot = (seen.hash >> 1) as usize % self.last_seen.len();
        let copies = |distance| {
            self.back(distance).filter(|earlier| earlier.hash == seen.hash).map(|earlier| (distance, earlier))
        };
        let continued = self.run.as_ref().and_then(|run| copies(run.distance));
        let source = continued
            .or_else(|| copies(usize::from((self.position as u16).wrapping_sub(self.last_seen[slot]))));
        if continued.is_none() {
            self.flush(page);
        }
        match source {
            Some((distance, copied)) => self.extend(line, distance, copied.line),
            None => page.styled_line(line),
        }
        self.last_seen[slot] = self.position as u16;
        self.remember(seen);
    }

    fn remember(&mut self, seen: Seen) {
        match self.window.get_mut(self.position % WINDOW_LINES) {
            Some(place) => *place = seen,
            None => self.window.push(seen),
        }
        self.position += 1;
    }

    fn extend(&mut self, line: Line, distance: usize, copied: u64) {
        let first = line.origin.line;
        let start = Run {
            distance,
            lines: 0,
            is_folded: false,
            first,
            last: first,
            copied_first: copied,
            copied_last: copied,
        };
        let run = self.run.get_or_insert(start);
        (run.lines, run.last) = (run.lines + 1, line.origin.line);
        if run.lines <= distance {
            run.copied_last = copied;
        }
        if !run.is_folded {
            self.held.styled_line(line);
            let repeats = run.lines >= distance
                && (self.held.text.len() > MIN_REPEAT_BYTES || run.lines >= MIN_REPEAT_LINES * distance);
            run.is_folded = repeats || (run.lines >= MIN_COPY_LINES && self.held.text.len() > MIN_COPY_BYTES);
        }
    }

    /// Ends the run, because something else is about to be printed. No later run reaches across it.
    pub(super) fn interrupt(&mut self, page: &mut Page) {
        self.flush(page);
        if self.back(1).is_some_and(|seen| seen.hash != 0) {
            self.remember(Seen { hash: 0, line: 0 });
        }
    }

    #[inline]
    fn flush(&mut self, page: &mut Page) {
        let Some(run) = self.run.take() else { return };
        if run.is_folded {
            run.mark(page);
        } else {
            page.append(&self.held);
        }
        self.held.clear();
    }
}

impl Run {
    fn mark(&self, page: &mut Page) {
        let omission = Omission::Lines { first: self.first, last: self.last };
        let copied = Omission::Lines { first: self.copied_first, last: self.copied_last };
        match (self.distance, self.lines / self.distance, self.lines % self.distance) {
            (1, times, _) => page.mark(Marker::repeats(self.first, self.last, times as u64)),
            (_, 0, _) | (_, 1, 0) => page.mark(
                Marker::gap(omission).saying(format_args!("{} lines, the same as {copied}", self.lines)),
            ),
            (_, times, 0) => {
                page.mark(Marker::gap(omission).saying(format_args!("{copied}, {times} more times")))
            }
            (_, times, rest) => {
                page.mark(
                    Marker::gap(omission)
                        .saying(format_args!("{copied}, {times} more times, then the first {rest} of them")),
                );
            }
        }
    }
}
