//! What the replay gives out.

use super::Styles;
use crate::engine::text::lines::{Origin, Piece};

/// A line of visible text, or a part of an overlong one. Numbers never fall, but may repeat or skip.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    pub origin: Origin,
    pub red: bool,
    pub styles: &'a Styles,
    pub ends: bool,
}

impl<'a> From<Piece<'a>> for Line<'a> {
    fn from(piece: Piece<'a>) -> Self {
        let origin = Origin { line: piece.start.line, byte: Some(piece.start.byte) };
        Self { text: piece.text, origin, red: false, styles: Styles::PLAIN, ends: piece.ends_line }
    }
}
