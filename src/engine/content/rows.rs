//! The parts of some content, each with a priority, held in bounded memory.
//!
//! The latest rows are always held. When the others outgrow their cap the worse half is forgotten, and
//! from then on a row that is no better is only counted. Each row knows where its neighbours lie and what
//! was counted before it, so any gap can be described without the rows that were in it.

use crate::engine::Options;
use crate::engine::page::Omission;
use crate::engine::text::lines::{PIECE_BYTES, Position};

/// The memory for the rows of one input.
pub(super) const MAX_HELD_BYTES: usize = 3 * 1024 * 1024;

/// The best comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Matches `--keep`.
    Kept,
    /// A header, or one of the first and last rows.
    Edge,
    Error,
    /// Among the best matches of the focus.
    Sought,
    /// The name of a file.
    Heading,
    /// Not of the content's kind.
    Stray,
    Rare,
    /// The part of an outline that no match displaces.
    Outline,
    /// Matches the focus.
    Related,
    Main,
    /// Shown while the page is short.
    #[default]
    Filler,
    /// Shown only if everything is.
    Spare,
    /// Matches `--drop`.
    Dropped,
}

/// A rank, and a place within it. The lowest is the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(pub Rank, pub u32);

impl Priority {
    pub(super) fn nth(rank: Rank, place: u64) -> Self {
        Self(rank, place.min(u64::from(u32::MAX)) as u32)
    }

    /// Applies the user's own rules.
    #[inline]
    pub(super) fn by_rules(self, text: &[u8], options: &Options) -> Self {
        match () {
            () if options.keep.matches(text) => Self(Rank::Kept, 0),
            () if options.drop.matches(text) => Self(Rank::Dropped, 0),
            () => self,
        }
    }

    /// Changes the priority, unless the user's rules have set it.
    pub(super) fn revise(&mut self, new: Self) {
        if !matches!(self.0, Rank::Kept | Rank::Dropped) {
            *self = new;
        }
    }

    pub(super) fn raise(&mut self, new: Self) {
        self.revise(new.min(*self));
    }
}

/// A stretch of the original. The end's line is included and its byte is not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: Position,
    pub end: Position,
}

impl Default for Span {
    fn default() -> Self {
        let nowhere = Position { line: 0, byte: 0 };
        Self { start: nowhere, end: nowhere }
    }
}

impl Span {
    /// Names the span by its lines, unless they hold much else or are too long to read.
    pub(super) fn omission(self, shares_line: bool) -> Omission {
        let Self { start, end } = self;
        let bytes_per_line = end.byte.saturating_sub(start.byte) / (end.line.saturating_sub(start.line) + 1);
        if (shares_line && start.line == end.line) || bytes_per_line > PIECE_BYTES as u64 {
            Omission::Bytes { first: start.byte + 1, last: end.byte.max(start.byte + 1) }
        } else {
            Omission::Lines { first: start.line, last: end.line }
        }
    }
}

/// Two things that a kind counts for its markers, such as lines added and removed.
pub(super) type Counts = [u64; 2];

/// What a kind says about a row.
#[derive(Default)]
pub(super) struct Mark<T> {
    pub priority: Priority,
    pub counts: [bool; 2],
    /// It may rise once all rows are known, so it is held whatever its priority.
    pub is_pinned: bool,
    pub detail: T,
    /// Memory that `detail` owns.
    pub detail_bytes: usize,
}

impl<T> Mark<T> {
    pub(super) fn new(priority: Priority, counts: [bool; 2], detail: T) -> Self {
        Self { priority, counts, is_pinned: false, detail, detail_bytes: 0 }
    }

    #[inline(always)]
    fn claim_to_memory(&self) -> Priority {
        if self.is_pinned { self.priority.min(Priority(Rank::Related, 0)) } else { self.priority }
    }
}

#[derive(Default)]
pub(super) struct Row<T> {
    pub index: u64,
    pub text: Vec<u8>,
    pub span: Span,
    /// From the end of the row before to the start of the row after.
    pub between: Span,
    pub counted_before: Counts,
    pub mark: Mark<T>,
}

impl<T> Row<T> {
    pub(super) fn omission(&self) -> Omission {
        self.span.omission(
            self.between.start.line == self.span.start.line || self.between.end.line == self.span.end.line,
        )
    }

    pub(super) fn counted_after(&self) -> Counts {
        [0, 1].map(|which| self.counted_before[which] + u64::from(self.mark.counts[which]))
    }

    fn held_bytes(&self) -> usize {
        size_of::<Self>() + self.text.len() + self.mark.detail_bytes
    }
}

pub(super) struct Rows<T> {
    /// In order. The rows of `latest` join them on `close`.
    pub held: Vec<Row<T>>,
    /// A ring, whose buffers are reused.
    latest: Vec<Row<T>>,
    ring_mask: usize,
    pub count: u64,
    pub counted: Counts,
    pub span: Span,
    pub held_bytes: usize,
    pub max_bytes: usize,
    /// The best priority that has been forgotten.
    floor: Priority,
}

impl<T: Default> Rows<T> {
    /// `latest_rows` is a power of two.
    pub(super) fn new(latest_rows: usize, max_bytes: usize) -> Self {
        Self {
            held: Vec::new(),
            latest: Vec::new(),
            ring_mask: latest_rows - 1,
            count: 0,
            counted: [0; 2],
            span: Span::default(),
            held_bytes: 0,
            max_bytes,
            floor: Priority(Rank::Dropped, 0),
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, text: &[u8], span: Span, mark: Mark<T>) {
        match self.count.checked_sub(1) {
            Some(previous) => self.latest[previous as usize & self.ring_mask].between.end = span.start,
            None => self.span.start = span.start,
        }
        let slot = self.count as usize & self.ring_mask;
        if slot == self.latest.len() {
            self.latest.push(Row::default());
        } else if self.latest[slot].mark.claim_to_memory() < self.floor {
            self.hold(slot);
        }
        let row = &mut self.latest[slot];
        row.text.clear();
        row.text.extend_from_slice(text);
        (row.index, row.span, row.counted_before, row.mark) = (self.count, span, self.counted, mark);
        row.between = Span { start: self.span.end, ..Span::default() };
        (self.count, self.counted, self.span.end) = (self.count + 1, row.counted_after(), span.end);
    }

    #[inline(never)]
    fn hold(&mut self, slot: usize) {
        // The ring keeps its buffer. A copy of the right size leaves no holes in the heap.
        let buffer = std::mem::take(&mut self.latest[slot].text);
        let row = Row { text: buffer.clone(), ..std::mem::take(&mut self.latest[slot]) };
        self.latest[slot].text = buffer;
        self.held_bytes += row.held_bytes();
        self.held.push(row);
        if self.held_bytes > self.max_bytes {
            self.thin(self.max_bytes / 2);
        }
    }

    /// Forgets the worst rows, until the rest take at most `max_bytes`.
    pub(super) fn thin(&mut self, max_bytes: usize) {
        let key = |row: &Row<T>| (row.mark.claim_to_memory(), row.index);
        let mut sizes: Vec<_> = self.held.iter().map(|row| (key(row), row.held_bytes())).collect();
        sizes.sort_unstable();
        self.held_bytes = 0;
        for (first_forgotten, bytes) in sizes {
            if self.held_bytes + bytes > max_bytes {
                self.held.retain(|row| key(row) < first_forgotten);
                self.floor = self.floor.min(first_forgotten.0);
                return;
            }
            self.held_bytes += bytes;
        }
    }

    /// The memory of all rows, the latest included.
    pub(super) fn total_bytes(&self) -> usize {
        self.held_bytes + self.latest.iter().map(Row::held_bytes).sum::<usize>()
    }

    /// Row number `index`, if it is still held.
    pub(super) fn get_mut(&mut self, index: u64) -> Option<&mut Row<T>> {
        if index < self.count && self.count - index <= self.latest.len() as u64 {
            return self.latest.get_mut(index as usize & self.ring_mask);
        }
        let at = self.held.binary_search_by_key(&index, |row| row.index).ok()?;
        self.held.get_mut(at)
    }

    /// Pins row number `index`, and says whether it is still held.
    pub(super) fn pin(&mut self, index: u64) -> bool {
        index == self.count || self.get_mut(index).map(|row| row.mark.is_pinned = true).is_some()
    }

    /// Ends the rows. The last ones rise to what `tail` gives for their distance from the end.
    pub(super) fn close(&mut self, tail: impl Fn(u64) -> Option<Priority>) {
        self.latest.sort_by_key(|row| row.index);
        for mut row in std::mem::take(&mut self.latest) {
            if let Some(priority) = tail(self.count - 1 - row.index) {
                row.mark.priority.raise(priority);
            }
            // One that would have been forgotten may have lost its heading.
            if row.mark.claim_to_memory() >= self.floor {
                continue;
            }
            self.held_bytes += row.held_bytes();
            self.held.push(row);
        }
    }

    /// Makes each heading outrank what stands under it. `depth` says how deeply a row is nested, if at all.
    pub(super) fn raise_headings(&mut self, depth: impl Fn(&Row<T>) -> Option<usize>) {
        // Going backwards: the depth and priority of rows whose heading is still to come, the deepest last.
        let mut waiting: Vec<(usize, Priority)> = Vec::new();
        for row in self.held.iter_mut().rev() {
            let Some(own) = depth(row) else { continue };
            while let Some((_, inner)) = waiting.pop_if(|(inner, _)| *inner > own) {
                row.mark.priority.raise(inner);
            }
            waiting.push((own, row.mark.priority));
        }
    }

    /// Whether no row has been forgotten, but for those that the user drops.
    pub(super) fn is_whole(&self) -> bool {
        self.floor.0 == Rank::Dropped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_cap_the_best_and_the_latest_rows_stay() {
        let mut rows = Rows::new(2, 8 * 1024);
        for index in 0..10_000 {
            let rank = if index == 7_000 { Rank::Error } else { Rank::Filler };
            rows.add(b"row", Span::default(), Mark::new(Priority::nth(rank, index), [true, false], ()));
            assert!(rows.held_bytes <= 8 * 1024);
        }
        rows.close(|_| Some(Priority(Rank::Edge, 0)));
        let indices: Vec<u64> = rows.held.iter().map(|row| row.index).collect();
        assert!(indices.starts_with(&[0, 1]) && indices.ends_with(&[7_000, 9_998, 9_999]), "{indices:?}");
        assert!(!rows.is_whole() && rows.counted == [10_000, 0]);
    }
}
