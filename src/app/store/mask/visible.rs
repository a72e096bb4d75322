//! Text as a reader sees it: without colour codes, and without the zero bytes of UTF-16.

use memchr::memchr2;

use super::scan::{Span, run};
use crate::engine::lanes;

const ESCAPE: u8 = 0x1b;

#[derive(Default)]
pub struct Visible(Vec<u8>);

impl Visible {
    /// The visible bytes of `raw`, and how many of them come before its offset `end`.
    pub fn of<'a>(&'a mut self, raw: &'a [u8], end: usize) -> (&'a [u8], usize) {
        let mut piece = piece_at(raw, 0);
        if piece.len() == raw.len() {
            return (raw, end);
        }
        self.0.clear();
        self.0.reserve(raw.len());
        let mut visible_end = 0;
        while !piece.is_empty() {
            visible_end += piece.end.min(end).saturating_sub(piece.start);
            self.0.extend_from_slice(&raw[piece.clone()]);
            piece = piece_at(raw, piece.end);
        }
        (&self.0, visible_end)
    }
}

/// Overwrites `spans` of the visible bytes, which come in order, and says whether any byte changed.
pub fn overwrite(raw: &mut [u8], spans: &[Span], mask: u8) -> bool {
    let (mut piece, mut piece_offset, mut done, mut changed) = (0..0, 0, 0, false);
    for span in spans {
        for offset in span.start.max(done)..span.end {
            while offset >= piece_offset + piece.len() {
                piece_offset += piece.len();
                piece = piece_at(raw, piece.end);
            }
            changed |= std::mem::replace(&mut raw[piece.start + offset - piece_offset], mask) != mask;
        }
        done = done.max(span.end);
    }
    changed
}

/// The next visible bytes from `start` on. Empty only at the end.
#[inline(always)]
fn piece_at(raw: &[u8], mut start: usize) -> Span {
    loop {
        start += match &raw[start..] {
            // The commonest codes need no loop.
            [ESCAPE, b'[', b'0'..=b'9', b'm', ..] => 4,
            [ESCAPE, b'[', b'0'..=b'9', b'0'..=b'9', b'm', ..] => 5,
            [ESCAPE, b'[', rest @ ..] | [ESCAPE, 0, b'[', rest @ ..] => {
                let parameters = run(rest, |byte| matches!(byte, 0 | b'0'..=b'?'));
                let last = usize::from(rest.get(parameters).is_some_and(u8::is_ascii_alphabetic));
                raw.len() - start - rest.len() + parameters + last
            }
            // `tput sgr0` also selects a character set.
            [ESCAPE, b'(', b'B', ..] => 3,
            [0 | ESCAPE, ..] => 1,
            rest => {
                // Between colours it is near, and elsewhere far.
                let near = &rest[..rest.len().min(16)];
                let end = lanes::find(near, 0, |lane| lanes::equal(lane, 0) | lanes::equal(lane, ESCAPE));
                return start..start + end.or_else(|| memchr2(0, ESCAPE, rest)).unwrap_or(rest.len());
            }
        };
    }
}
