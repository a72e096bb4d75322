//! Checks the syntax of JSON as it streams by, drops its layout and hands its values to a `Tree`.
//!
//! A small container is one piece of text. One that outgrows its limit is opened in the tree, and its
//! members become rows. So the text held here is bounded by `MAX_DEPTH` times those limits.

mod members;
mod strings;

use std::ops::Range;

use super::tree::Tree;
use crate::engine::content::line::ESCAPE;
use crate::engine::content::rows::Span;
use crate::engine::page::Omission;
use crate::engine::text::lines::{PIECE_BYTES, Piece, Position};

/// Deeper nesting is read as text.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expect {
    Value,
    ValueOrEnd,
    Key,
    KeyOrEnd,
    Colon,
    CommaOrEnd,
    /// More of a token that the end of a piece has cut.
    Rest(Token),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Text { is_key: bool, is_escaped: bool },
    Atom,
}

/// Where a member starts, with its key: in `Scanner::text` and in the original.
#[derive(Clone, Copy)]
struct Start {
    offset: usize,
    position: Position,
}

#[derive(Clone, Copy)]
struct Frame {
    is_object: bool,
    member: Start,
    bracket_offset: usize,
    /// Its first entry in `Scanner::members`.
    first_member: usize,
}

pub(super) struct Scanner<'o> {
    pub tree: Tree<'o>,
    /// The first part that was cut from a string.
    pub cut: Option<Omission>,
    /// Whether values at the top are records of a stream. The first of several documents is not known to be.
    is_stream: bool,
    expect: Expect,
    frames: Vec<Frame>,
    /// How many of `frames` are open in the tree. The others are in `text`.
    opened: usize,
    /// The offset in `text` past which the outermost of those must be opened.
    open_at: usize,
    text: Vec<u8>,
    /// How much of the current piece has been copied to `text` or skipped.
    copied: usize,
    /// The finished members of the frames that are in `text`.
    members: Vec<(Range<usize>, Span)>,
    member: Start,
    string: Start,
    /// Where the string was cut, in the original.
    string_cut: Option<u64>,
}

impl<'o> Scanner<'o> {
    pub(super) fn new(tree: Tree<'o>, is_stream: bool, position: Position) -> Self {
        let start = Start { offset: 0, position };
        Self {
            tree,
            cut: None,
            is_stream,
            expect: Expect::Value,
            frames: Vec::new(),
            opened: 0,
            open_at: usize::MAX,
            text: Vec::new(),
            copied: 0,
            members: Vec::new(),
            member: start,
            string: start,
            string_cut: None,
        }
    }

    pub(super) fn is_between_values(&self) -> bool {
        self.frames.is_empty()
    }

    /// Reads a piece. The error is the offset in it at which the input stops being JSON.
    #[inline]
    pub(super) fn read(&mut self, piece: Piece) -> Result<(), usize> {
        self.copied = 0;
        let result = self.tokens(piece);
        self.copy(piece.text, result.err().unwrap_or(piece.text.len()));
        result
    }

    #[inline(always)]
    fn tokens(&mut self, piece: Piece) -> Result<(), usize> {
        let bytes = piece.text;
        let mut at = match self.expect {
            Expect::Rest(Token::Text { is_key, is_escaped }) => {
                self.string(piece, usize::from(is_escaped), is_key)?
            }
            Expect::Rest(Token::Atom) => self.atom(piece, 0)?,
            _ => 0,
        };
        while let Some(&byte) = bytes.get(at) {
            at = match (byte, self.expect) {
                (b'"', Expect::Key | Expect::KeyOrEnd) => {
                    self.member = self.start(piece, at);
                    self.string = self.member;
                    self.string(piece, at + 1, true)?
                }
                (b':', Expect::Colon) => {
                    self.expect = Expect::Value;
                    at + 1
                }
                (b',', Expect::CommaOrEnd) => {
                    self.expect = if self.in_object() { Expect::Key } else { Expect::Value };
                    at + 1
                }
                (b' ' | b'\t' | b'\r' | ESCAPE, _) => self.skip_layout(bytes, at),
                (b'}', Expect::CommaOrEnd | Expect::KeyOrEnd) if self.in_object() => {
                    self.end_container(piece, at)?
                }
                (b']', Expect::CommaOrEnd | Expect::ValueOrEnd) if !self.in_object() => {
                    self.end_container(piece, at)?
                }
                (_, Expect::Value | Expect::ValueOrEnd) => self.value(piece, at)?,
                _ => return Err(at),
            };
        }
        Ok(())
    }

    #[inline(always)]
    fn in_object(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.is_object)
    }

    /// The offset in `text` that byte `at` of the piece has, or will have once it is copied.
    #[inline(always)]
    fn offset(&self, at: usize) -> usize {
        self.text.len() + at - self.copied
    }

    #[inline(always)]
    fn start(&self, piece: Piece, at: usize) -> Start {
        Start { offset: self.offset(at), position: piece.start.advanced(at) }
    }

    #[inline(always)]
    fn copy(&mut self, bytes: &[u8], until: usize) {
        if until > self.copied {
            self.text.extend_from_slice(&bytes[self.copied..until]);
            self.copied = until;
        }
    }

    /// Skips white space, or the colour that `jq -C` adds.
    #[inline(always)]
    fn skip_layout(&mut self, bytes: &[u8], at: usize) -> usize {
        self.copy(bytes, at);
        let rest = &bytes[at + 1..];
        let more = match bytes[at] {
            ESCAPE => {
                let codes = rest.iter().take_while(|byte| matches!(byte, b'[' | b';' | b'0'..=b'9')).count();
                codes + usize::from(matches!(rest.get(codes), Some(b'm' | b'K')))
            }
            _ => rest.iter().take_while(|&&byte| byte == b' ').count(),
        };
        self.copied = bytes.len().min(at + 1 + more);
        self.copied
    }

    #[inline(always)]
    fn value(&mut self, piece: Piece, at: usize) -> Result<usize, usize> {
        let start = self.start(piece, at);
        if !self.in_object() {
            self.member = start;
        }
        match piece.text[at] {
            bracket @ (b'{' | b'[') if self.frames.len() < MAX_DEPTH => {
                let is_object = bracket == b'{';
                let (member, first_member) = (self.member, self.members.len());
                self.frames.push(Frame { is_object, member, bracket_offset: start.offset, first_member });
                if self.frames.len() == self.opened + 1 {
                    self.set_limit();
                }
                self.expect = if is_object { Expect::KeyOrEnd } else { Expect::ValueOrEnd };
                Ok(at + 1)
            }
            _ if self.frames.is_empty() => Err(at),
            b'"' => {
                self.string = start;
                self.string(piece, at + 1, false)
            }
            b'-' | b'0'..=b'9' | b't' | b'f' | b'n' | b'N' | b'I' => self.atom(piece, at),
            _ => Err(at),
        }
    }

    #[inline(always)]
    fn atom(&mut self, piece: Piece, at: usize) -> Result<usize, usize> {
        let rest = &piece.text[at..];
        let length = rest
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+'))
            .count();
        if length == rest.len() && !piece.ends_line {
            self.expect = Expect::Rest(Token::Atom);
            return if length < PIECE_BYTES / 2 { Ok(at + length) } else { Err(at) };
        }
        let is_valid = matches!(
            &rest[..length],
            [b'-' | b'0'..=b'9', ..] | b"true" | b"false" | b"null" | b"NaN" | b"Infinity"
        );
        if !is_valid && self.expect != Expect::Rest(Token::Atom) {
            return Err(at);
        }
        self.end_value(piece, at + length);
        Ok(at + length)
    }

    /// Where in `piece` the unfinished value at the top starts, if it does so there and is not yet in the tree.
    pub(super) fn starts_in(&self, piece: Piece) -> Option<usize> {
        let start = self.frames.first().filter(|_| self.opened == 0)?.member.position;
        start.byte.checked_sub(piece.start.byte).map(|offset| offset as usize)
    }

    /// Forgets the unfinished value.
    pub(super) fn forget(&mut self) {
        self.frames.clear();
        self.members.clear();
        self.text.clear();
        (self.opened, self.expect, self.string_cut) = (0, Expect::Value, None);
    }

    /// Ends a document that breaks off at `end`. All that was read goes to the tree, without closing brackets.
    pub(super) fn break_off(&mut self, end: Position) {
        while self.opened < self.frames.len() {
            self.open_outermost();
        }
        let in_member = match self.expect {
            Expect::Value => self.in_object(),
            expect => matches!(expect, Expect::Colon | Expect::Rest(_)),
        };
        if in_member {
            self.tree
                .add_fragment(&self.text[self.member.offset..], Span { start: self.member.position, end });
        }
        if let Some(from) = self.string_cut {
            self.cut = self.cut.or(Some(Omission::Bytes { first: from + 1, last: end.byte }));
        }
        (0..self.opened).for_each(|_| self.tree.close(end, false));
        self.forget();
    }
}
