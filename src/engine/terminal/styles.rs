//! The colours of a plain text, kept beside it so that nothing else that reads the text sees them.

use std::ops::Range;

use super::pen::Pen;

/// The rest of a line that changes its pen more often is plain.
const MAX_CHANGES_PER_LINE: usize = 128;

/// Where the pen changes, by byte offset in rising order. Plain text has no changes and allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Styles(Vec<(u32, Pen)>);

impl Styles {
    pub(crate) const PLAIN: &Self = &Self(Vec::new());

    /// For those who bound what they retain.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes that the text from `place` on is a copy of `part` of the text that `other` belongs to, and
    /// that what follows the copy is plain.
    pub(crate) fn copy(&mut self, place: usize, other: &Self, part: Range<usize>) {
        if other.0.is_empty() {
            return;
        }
        self.set(place, other.pen_at(part.start));
        for &(start, pen) in &other.0[other.changes_before(part.start)..other.changes_before(part.end)] {
            self.set(place + start as usize - part.start, pen);
        }
        self.set(place + part.len(), Pen::default());
    }

    /// Appends `text` with its colours, and leaves the terminal's pen plain.
    pub(crate) fn paint(&self, text: &[u8], out: &mut Vec<u8>) {
        let (mut written, mut last_pen) = (0, Pen::default());
        for &(start, pen) in &self.0[..self.changes_before(text.len())] {
            out.extend_from_slice(&text[written..start as usize]);
            pen.write(out);
            (written, last_pen) = (start as usize, pen);
        }
        out.extend_from_slice(&text[written..]);
        if last_pen != Pen::default() {
            Pen::default().write(out);
        }
    }

    /// Notes that `length` bytes in `pen` have taken the place of `old`, in one line.
    pub(super) fn replace(&mut self, old: Range<usize>, length: usize, pen: Pen) {
        let (resumed, end) = (self.pen_at(old.end), old.start + length);
        let later = self.0.split_off(self.changes_before(old.end));
        self.set_in_line(old.start, pen);
        self.set_in_line(end, resumed);
        later.into_iter().for_each(|(start, pen)| self.set_in_line(start as usize - old.end + end, pen));
    }

    /// Has one line go on in `pen` from `place`.
    pub(super) fn set_in_line(&mut self, place: usize, pen: Pen) {
        let is_full = self.changes_before(place) >= MAX_CHANGES_PER_LINE;
        self.set(place, if is_full { Pen::default() } else { pen });
    }

    fn set(&mut self, place: usize, pen: Pen) {
        self.0.truncate(self.changes_before(place));
        if pen != self.pen_at(place) {
            self.0.push((place as u32, pen));
        }
    }

    fn changes_before(&self, place: usize) -> usize {
        self.0.partition_point(|&(start, _)| (start as usize) < place)
    }

    fn pen_at(&self, place: usize) -> Pen {
        self.0[..self.changes_before(place + 1)].last().map(|&(_, pen)| pen).unwrap_or_default()
    }
}
