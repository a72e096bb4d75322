//! One row of the terminal. A place in it is a byte offset; past the end of the text, each counts a column.

use bstr::ByteSlice;

use super::pen::Pen;
use super::styles::Styles;
use crate::engine::text::lines::Origin;

/// The furthest that the cursor can be sent to the right.
pub(super) const MAX_COLUMN: usize = 400;

#[derive(Clone, Default)]
pub(super) struct Row {
    pub text: Vec<u8>,
    pub origin: Origin,
    pub red: bool,
    pub styles: Styles,
    /// How much has been written since the text was last searched for an error.
    pub unjudged_bytes: usize,
    /// Errors that stood in this row, and the lines they came from.
    pub rescued: Vec<(Vec<u8>, Styles, u64)>,
}

impl Row {
    pub(super) fn write(&mut self, place: usize, text: &[u8], origin: Origin, red: bool, pen: Option<Pen>) {
        self.origin = Origin { byte: origin.byte.filter(|_| self.text.is_empty() && place == 0), ..origin };
        self.unjudged_bytes += text.len();
        self.red |= red && !text.trim_ascii().is_empty();
        let mut end = place;
        if place >= self.text.len() {
            self.text.resize(place, b' ');
            self.text.extend_from_slice(text);
        } else {
            end = (place + place_of(&self.text[place..], characters(text))).min(self.text.len());
            self.text.splice(place..end, text.iter().copied());
        }
        if let Some(pen) = pen {
            self.styles.replace(place..end, text.len(), pen);
        }
    }

    pub(super) fn erase_from(&mut self, place: usize) {
        self.text.truncate(place);
        self.red &= place > 0;
        self.styles.set_in_line(place, Pen::default());
    }

    /// The text with spaces up to and including `place`, or nothing if that is all of it.
    pub(super) fn blanked_to(&self, place: usize) -> Vec<u8> {
        match self.text.get(place + 1..).filter(|rest| !rest.is_empty() && rest.is_utf8()) {
            Some(rest) => [&vec![b' '; column_of(&self.text, place) + 1], rest].concat(),
            None => Vec::new(),
        }
    }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

pub(super) fn characters(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { text.iter().filter(|&&byte| starts_character(byte)).count() }
}

pub(super) fn place_of(text: &[u8], column: usize) -> usize {
    if text[..text.len().min(column + 1)].is_ascii() {
        return column;
    }
    let mut starts = (0..text.len()).filter(|&at| starts_character(text[at]));
    starts.nth(column).unwrap_or_else(|| text.len() + column - characters(text))
}

pub(super) fn column_of(text: &[u8], place: usize) -> usize {
    let inside = place.min(text.len());
    characters(&text[..inside.min(MAX_COLUMN * char::MAX.len_utf8())]) + place - inside
}

/// The place that is `columns`, at least one, to the left of `place`.
pub(super) fn left_of(text: &[u8], place: usize, columns: usize) -> usize {
    let mut starts = (0..place).rev().filter(|&at| text.get(at).is_none_or(|&byte| starts_character(byte)));
    starts.nth(columns - 1).unwrap_or(0)
}
