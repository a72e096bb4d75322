//! Strings, which may run over any number of pieces.

use super::{Expect, Scanner, Token};
use crate::engine::content::json::walk::string_stop;
use crate::engine::page::clip;
use crate::engine::page::{Marker, Omission};
use crate::engine::text::lines::Piece;

/// Only this much of a longer string is held.
const MAX_STRING_BYTES: usize = 32 * 1024;

impl Scanner<'_> {
    /// Reads on in a string from `at`, and returns where the next token starts.
    #[inline(always)]
    pub(super) fn string(&mut self, piece: Piece, mut at: usize, is_key: bool) -> Result<usize, usize> {
        let bytes = piece.text;
        while at < bytes.len() {
            at = string_stop(bytes, at);
            match bytes.get(at) {
                Some(b'"') => {
                    if self.string_cut.is_some() {
                        self.mark_cut(piece, at);
                    }
                    if is_key {
                        self.expect = Expect::Colon
                    } else {
                        self.end_value(piece, at + 1)
                    }
                    return Ok(at + 1);
                }
                Some(_) => at += 2,
                None => break,
            }
        }
        self.expect = Expect::Rest(Token::Text { is_key, is_escaped: at > bytes.len() });
        self.bound_string(piece);
        if piece.ends_line { Err(bytes.len()) } else { Ok(bytes.len()) }
    }

    /// Stops copying a string that has grown too long.
    #[cold]
    fn bound_string(&mut self, piece: Piece) {
        if self.string_cut.is_none() {
            self.copy(piece.text, piece.text.len());
            let string = &self.text[self.string.offset..];
            if string.len() > MAX_STRING_BYTES {
                let head = clip::prefix(string, MAX_STRING_BYTES);
                let kept = head.len() - head.iter().rev().take_while(|&&byte| byte == b'\\').count();
                self.text.truncate(self.string.offset + kept);
                self.string_cut = Some(self.string.position.byte + kept as u64);
            }
        }
        self.copied = piece.text.len();
    }

    #[cold]
    fn mark_cut(&mut self, piece: Piece, quote: usize) {
        let Some(from) = self.string_cut.take() else { return };
        let omission = Omission::Bytes { first: from + 1, last: piece.start.advanced(quote).byte };
        Marker::gap(omission).write(&mut self.text);
        (self.cut, self.copied) = (self.cut.or(Some(omission)), quote);
    }
}
