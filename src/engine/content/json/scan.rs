//! Checks the syntax of JSON as it streams by, drops its layout and hands its values to a `Tree`.
//!
//! A small container is one piece of text. One that outgrows its limit is opened in the tree, and its
//! members become rows. So the text held here is bounded by `MAX_DEPTH` times those limits.

use std::io::Write;
use std::ops::Range;

use super::tree::Tree;
use super::walk::string_stop;
use crate::engine::content::line::ESCAPE;
use crate::engine::content::rows::Span;
use crate::engine::page::Omission;
use crate::engine::text::clip;
use crate::engine::text::lines::{PIECE_BYTES, Piece, Position};

/// Deeper nesting is read as text.
const MAX_DEPTH: usize = 128;
/// The longest value of an object's key that stays one row.
const MEMBER_BYTES: usize = 800;
/// The longest element of an array that stays one row.
const ELEMENT_BYTES: usize = 16 * 1024;
/// The longest record of a stream that stays one row.
const RECORD_BYTES: usize = 64 * 1024;
/// Only this much of a longer string is held.
const MAX_STRING_BYTES: usize = 32 * 1024;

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
        Start { offset: self.offset(at), position: position(piece, at) }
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

    /// Reads on in a string from `at`, and returns where the next token starts.
    #[inline(always)]
    fn string(&mut self, piece: Piece, mut at: usize, is_key: bool) -> Result<usize, usize> {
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
        let omission = Omission::Bytes { first: from + 1, last: position(piece, quote).byte };
        let _ = write!(self.text, "[… {omission}]");
        (self.cut, self.copied) = (self.cut.or(Some(omission)), quote);
    }

    #[inline(always)]
    fn end_container(&mut self, piece: Piece, at: usize) -> Result<usize, usize> {
        // `[1] done` is a line of a log.
        let is_whole_line =
            || matches!(piece.text[at + 1..].trim_ascii_start(), [] | [b'{' | b'[' | ESCAPE, ..]);
        if self.frames.len() == 1 && self.starts_in(piece).is_some() && !is_whole_line() {
            return Err(at);
        }
        let Some(frame) = self.frames.pop() else { return Err(at) };
        if self.frames.len() < self.opened {
            self.opened -= 1;
            self.tree.close(position(piece, at + 1), true);
            self.reset(at + 1);
        } else {
            self.members.truncate(frame.first_member);
            self.member = frame.member;
            self.end_value(piece, at + 1);
        }
        if self.frames.is_empty() {
            (self.expect, self.is_stream) = (Expect::Value, true);
        }
        Ok(at + 1)
    }

    #[inline(always)]
    fn end_value(&mut self, piece: Piece, end: usize) {
        let span = Span { start: self.member.position, end: position(piece, end) };
        let range = self.member.offset..self.offset(end);
        self.expect = Expect::CommaOrEnd;
        if self.frames.len() == self.opened {
            self.copy(piece.text, end);
            self.tree.add_value(&self.text[range], span);
            return self.reset(end);
        }
        let is_too_long = range.end > self.open_at;
        self.members.push((range, span));
        if is_too_long {
            self.copy(piece.text, end);
            while self.opened < self.frames.len() && self.text.len() > self.open_at {
                self.open_outermost();
            }
            if self.opened == self.frames.len() {
                self.reset(end);
            }
        }
    }

    /// Starts afresh at byte `at` of the piece, with all before it in the tree.
    #[inline(always)]
    fn reset(&mut self, at: usize) {
        self.text.clear();
        (self.copied, self.expect) = (at, Expect::CommaOrEnd);
    }

    fn set_limit(&mut self) {
        let limit = match self.opened.checked_sub(1).map(|parent| self.frames[parent].is_object) {
            None if self.is_stream => RECORD_BYTES,
            None | Some(true) => MEMBER_BYTES,
            Some(false) => ELEMENT_BYTES,
        };
        self.open_at = self.frames.get(self.opened).map_or(usize::MAX, |frame| frame.member.offset + limit);
    }

    #[cold]
    fn open_outermost(&mut self) {
        let frame = self.frames[self.opened];
        self.opened += 1;
        self.tree.open(
            &self.text[frame.member.offset..frame.bracket_offset],
            frame.is_object,
            frame.member.position,
        );
        let own = self.frames.get(self.opened).map_or(self.members.len(), |inner| inner.first_member);
        for (range, span) in self.members.drain(..own) {
            self.tree.add_value(&self.text[range], span);
        }
        self.frames[self.opened..].iter_mut().for_each(|inner| inner.first_member -= own);
        self.set_limit();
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

#[inline(always)]
pub(super) fn position(piece: Piece, at: usize) -> Position {
    Position { byte: piece.start.byte + at as u64, ..piece.start }
}
