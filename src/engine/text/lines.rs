//! Splits a stream into numbered lines, however it is chunked.
//!
//! Lines are lent from the caller's chunk where possible. Memory is bounded by `PIECE_BYTES`: a longer
//! line arrives in pieces, cut at the same places for any chunking.

use fearless_simd::{Level, Simd, dispatch};
use memchr::memchr;

use super::blocks::Block;
use super::lanes::BLOCK_BYTES;

/// The longest piece of a line.
pub(crate) const PIECE_BYTES: usize = 32 * 1024;
/// How far back from the limit a piece may end, so as not to cut a word or a character.
const BACKTRACK_BYTES: usize = 256;
/// Newlines are sought in this much at a time.
const STRETCH_BYTES: usize = 2 * 1024;

/// A place in the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// Counted from 1, as `sed -n` does.
    pub line: u64,
    /// Counted from 0.
    pub byte: u64,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, byte: 0 };

    /// The place `bytes` further on in the same line.
    #[inline(always)]
    pub(crate) fn advanced(self, bytes: usize) -> Self {
        Self { byte: self.byte + bytes as u64, ..self }
    }

    /// The start of the next line, for a place at the end of its own.
    #[inline(always)]
    pub(crate) fn after_newline(self) -> Self {
        Self { line: self.line + 1, byte: self.byte + 1 }
    }
}

/// Where a line's text is in the original.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    pub line: u64,
    /// The offset of the text's first byte, if the text is an exact copy of the original's bytes.
    pub byte: Option<u64>,
}

/// A line without its `\n`, or a part of an overlong one.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub text: &'a [u8],
    pub start: Position,
    pub ends_line: bool,
    /// It is known to hold no `^` and no control byte, but for tabs and a CR at its end.
    pub is_plain: bool,
}

pub(crate) struct Lines {
    /// The bytes since `start` that no piece has held yet.
    unfinished: Vec<u8>,
    start: Position,
}

impl Lines {
    pub(crate) fn starting_at(start: Position) -> Self {
        Self { unfinished: Vec::new(), start }
    }

    #[inline]
    pub(crate) fn push(&mut self, mut chunk: &[u8], mut each: impl FnMut(Piece)) {
        if !self.unfinished.is_empty() {
            let Some(end) = memchr(b'\n', chunk) else { return self.extend(chunk, &mut each) };
            self.extend(&chunk[..end], &mut each);
            self.end_line(&mut each);
            chunk = &chunk[end + 1..];
        }
        let (mut from, mut newlines) = (0, Newlines::default());
        for (offset, stretch) in (0..).step_by(STRETCH_BYTES).zip(chunk.chunks(STRETCH_BYTES)) {
            for &(end, is_plain) in dispatch!(Level::new(), simd => newlines.find(simd, stretch)) {
                let end = offset + usize::from(end);
                let text = &chunk[from..end];
                if text.len() <= PIECE_BYTES {
                    each(Piece { text, start: self.start, ends_line: true, is_plain });
                    self.start = self.start.advanced(text.len()).after_newline();
                } else {
                    self.extend(text, &mut each);
                    self.end_line(&mut each);
                }
                from = end + 1;
            }
        }
        self.extend(&chunk[from..], &mut each);
    }

    /// Ends a last line that has no newline.
    pub(crate) fn finish(&mut self, mut each: impl FnMut(Piece)) {
        if !self.unfinished.is_empty() {
            self.end_line(&mut each);
        }
    }

    /// What has been read of the current line and not yet given out.
    pub(crate) fn unfinished(&self) -> Piece<'_> {
        Piece { text: &self.unfinished, start: self.start, ends_line: false, is_plain: false }
    }

    #[cold]
    fn extend(&mut self, bytes: &[u8], each: &mut impl FnMut(Piece)) {
        for part in bytes.chunks(PIECE_BYTES) {
            self.unfinished.extend_from_slice(part);
            while self.unfinished.len() > PIECE_BYTES {
                let end = piece_end(&self.unfinished);
                each(Piece {
                    text: &self.unfinished[..end],
                    start: self.start,
                    ends_line: false,
                    is_plain: false,
                });
                self.unfinished.drain(..end);
                self.start.byte += end as u64;
            }
        }
    }

    #[cold]
    fn end_line(&mut self, each: &mut impl FnMut(Piece)) {
        each(Piece { text: &self.unfinished, start: self.start, ends_line: true, is_plain: false });
        self.start = self.start.advanced(self.unfinished.len()).after_newline();
        self.unfinished.clear();
    }
}

/// Finds the ends of lines with hardly a branch that depends on the text.
struct Newlines {
    /// The offset of each, and whether its line is plain.
    found: [(u16, bool); STRETCH_BYTES + 1],
    /// The open line is not plain.
    has_control: bool,
}

impl Default for Newlines {
    fn default() -> Self {
        Self { found: [(0, false); STRETCH_BYTES + 1], has_control: false }
    }
}

impl Newlines {
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, stretch: &[u8]) -> &[(u16, bool)] {
        let mut count = 0;
        for start in (0..stretch.len()).step_by(BLOCK_BYTES) {
            let block = Block::of(simd, &stretch[start..]);
            let mut newlines = block.equal(b'\n');
            let harmless = newlines | block.equal(b'\t') | block.equal(b'\r') & newlines >> 1;
            let controls = block.between(0, 0x1f) & !harmless | block.equal(b'^');
            // Adding a control to the bits of its line carries into the newline.
            let sum = u128::from(!newlines) + u128::from(controls | u64::from(self.has_control));
            self.has_control = sum >> 64 != 0;
            loop {
                for _ in 0..2 {
                    let at = newlines.trailing_zeros();
                    self.found[count] = (start as u16 + at as u16, (sum as u64).wrapping_shr(at) & 1 == 0);
                    count += usize::from(newlines != 0);
                    newlines &= newlines.wrapping_sub(1);
                }
                if newlines == 0 {
                    break;
                }
            }
        }
        &self.found[..count]
    }
}

/// Where to cut `text`: before an escape, else at a space, else between words, else between characters.
fn piece_end(text: &[u8]) -> usize {
    let before =
        |suits: fn(u8) -> bool| (PIECE_BYTES - BACKTRACK_BYTES..=PIECE_BYTES).rfind(|&at| suits(text[at]));
    before(|byte| byte == 0x1b)
        .or_else(|| before(|byte| byte == b' '))
        .or_else(|| before(|byte| byte.is_ascii_punctuation()))
        .or_else(|| before(|byte| byte & 0xc0 != 0x80))
        .unwrap_or(PIECE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(input: &[u8], chunk_bytes: usize) -> Vec<(Vec<u8>, Position, bool)> {
        let mut seen = Vec::new();
        let mut each = |piece: Piece| seen.push((piece.text.to_vec(), piece.start, piece.ends_line));
        let mut lines = Lines::starting_at(Position { line: 1, byte: 0 });
        input.chunks(chunk_bytes).for_each(|chunk| lines.push(chunk, &mut each));
        lines.finish(&mut each);
        seen
    }

    #[test]
    fn a_control_at_any_place_marks_its_line_alone() {
        for length in (0..200).chain(STRETCH_BYTES - 9..STRETCH_BYTES + 9) {
            let text = "x".repeat(length);
            let mut plain = Vec::new();
            let input = format!("{text}\x1b\n\n{text}\t\n\r{text}^\nend\n");
            Lines::starting_at(Position::START).push(input.as_bytes(), |piece| plain.push(piece.is_plain));
            assert_eq!(plain, [false, true, true, false, true], "{length}");
        }
    }

    #[test]
    fn overlong_lines_are_cut_alike_for_any_chunking() {
        let input = format!("one\n{}\n\nlast", "wörd ".repeat(30_000));
        let whole = pieces(input.as_bytes(), input.len());
        for (text, start, _) in &whole {
            assert!(text.len() <= PIECE_BYTES && input.as_bytes()[start.byte as usize..].starts_with(text));
        }
        assert_eq!(whole.last().map(|piece| piece.1.line), Some(4));
        for chunk_bytes in [1, 7, PIECE_BYTES, PIECE_BYTES + 1] {
            assert_eq!(pieces(input.as_bytes(), chunk_bytes), whole);
        }
    }
}
