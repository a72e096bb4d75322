//! Splits HTML into tags and text as it streams by, and skips comments, scripts and styles unread.
//!
//! The tokenizers of libraries pull their input and hold a whole script or attribute. This one is pushed
//! to, and holds at most `MAX_TAG_BYTES`.

use memchr::{memchr, memchr3, memmem};

/// The rest of a longer tag, such as an image's inline data, is skipped.
const MAX_TAG_BYTES: usize = 4 * 1024;
/// Elements whose contents are not markup and are never shown.
const OPAQUE: [&str; 2] = ["script", "style"];

/// The text between `<` and `>`.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    /// In lower case, and empty if it is too long to be a standard one.
    pub name: &'a [u8],
    pub is_end: bool,
    pub attributes: &'a [u8],
}

impl<'a> Tag<'a> {
    pub(super) fn attribute(self, name: &[u8]) -> Option<&'a [u8]> {
        self.attributes().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The names and values of the attributes.
    pub(super) fn attributes(self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let mut rest = self.attributes;
        std::iter::from_fn(move || {
            rest = Some(rest.trim_ascii_start()).filter(|rest| !rest.is_empty())?;
            let (name, after) =
                rest.split_at(rest.iter().take_while(|&&byte| byte > b' ' && byte != b'=').count().max(1));
            let (value, closer) = match after {
                [b'=', quote @ (b'"' | b'\''), value @ ..] => (value, *quote),
                [b'=', value @ ..] => (value, b' '),
                _ => {
                    rest = after;
                    return Some((name, &[][..]));
                }
            };
            let end = memchr(closer, value).unwrap_or(value.len());
            rest = value.get(end + 1..).unwrap_or_default();
            Some((name, &value[..end]))
        })
    }
}

pub(super) enum Token<'a> {
    Text(&'a [u8]),
    Tag(Tag<'a>),
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Tag {
        quote: Option<u8>,
    },
    Comment,
    Opaque(&'static str),
}

#[derive(Default)]
pub(super) struct Scanner {
    state: State,
    /// The start of a tag that began in an earlier piece.
    tag: Vec<u8>,
    /// The end of the piece before, where the end of a comment or a script may have begun.
    seam: Vec<u8>,
}

impl Scanner {
    /// Calls `each` with every token of a piece of a line, and its offset. A line's end is the text `\n`.
    #[inline]
    pub(super) fn read(&mut self, text: &[u8], ends_line: bool, mut each: impl FnMut(Token, usize)) {
        let mut at = 0;
        while at < text.len() {
            let rest = &text[at..];
            at += match self.state {
                State::Text => {
                    let length = memchr(b'<', rest).unwrap_or(rest.len());
                    if length > 0 {
                        each(Token::Text(&rest[..length]), at);
                    }
                    match &rest[length..] {
                        [] => {}
                        [_, b'!', b'-', b'-', ..] => self.state = State::Comment,
                        [_, b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!' | b'?', ..] => {
                            self.state = State::Tag { quote: None }
                        }
                        [_] if !ends_line => self.state = State::Tag { quote: None },
                        _ => each(Token::Text(b"<"), at + length),
                    }
                    length + 1
                }
                State::Tag { quote } => self.tag(rest, quote, |tag| each(Token::Tag(tag), at)),
                State::Comment | State::Opaque(_) => self.skip(rest, ends_line),
            };
        }
        match self.state {
            State::Text if ends_line => each(Token::Text(b"\n"), text.len()),
            State::Tag { .. } if ends_line && self.tag.len() < MAX_TAG_BYTES => self.tag.push(b' '),
            _ => {}
        }
    }

    /// Reads on in a tag, and returns how much of `text` that took.
    #[inline(always)]
    fn tag(&mut self, text: &[u8], mut quote: Option<u8>, each: impl FnOnce(Tag)) -> usize {
        let mut at = 0;
        let end = loop {
            let found = quote
                .map_or_else(|| memchr3(b'>', b'"', b'\'', &text[at..]), |quote| memchr(quote, &text[at..]));
            let Some(stop) = found.map(|found| at + found) else { break None };
            let before = text[..stop].trim_ascii_end().last().or(self.tag.last());
            match text[stop] {
                _ if quote.is_some() => quote = None,
                b'>' => break Some(stop),
                mark => quote = (before == Some(&b'=')).then_some(mark),
            }
            at = stop + 1;
        };
        let mut inner = &text[..end.unwrap_or(text.len())];
        if end.is_none() || !self.tag.is_empty() {
            self.tag
                .extend_from_slice(&inner[..inner.len().min(MAX_TAG_BYTES.saturating_sub(self.tag.len()))]);
            inner = &self.tag;
        }
        let Some(end) = end else {
            self.state = State::Tag { quote };
            return text.len();
        };
        let (is_end, inner) = inner.strip_prefix(b"/").map_or((false, inner), |inner| (true, inner));
        let (name, attributes) =
            inner.split_at(inner.iter().take_while(|&&byte| byte > b' ' && byte != b'/').count());
        let mut folded = [0; 12];
        let name = folded.get_mut(..name.len()).map_or(&[][..], |folded| {
            folded.iter_mut().zip(name).for_each(|(folded, byte)| *folded = byte.to_ascii_lowercase());
            folded
        });
        let opaque = OPAQUE
            .into_iter()
            .find(|opaque| !is_end && opaque.as_bytes() == name && !attributes.ends_with(b"/"));
        self.state = opaque.map_or(State::Text, State::Opaque);
        each(Tag { name, is_end, attributes });
        self.tag.clear();
        end + 1
    }

    /// Skips to the end of a comment, or past the name in the end tag of a script.
    fn skip(&mut self, text: &[u8], ends_line: bool) -> usize {
        const SEAM_BYTES: usize = 8;
        let state = self.state;
        let find_end = |text: &[u8]| match state {
            State::Opaque(name) => memchr::memchr_iter(b'<', text).find_map(|at| {
                let tag = text[at + 1..].strip_prefix(b"/")?.get(..name.len())?;
                tag.eq_ignore_ascii_case(name.as_bytes()).then_some(at + 2 + name.len())
            }),
            _ => memmem::find(text, b"-->").map(|at| at + 3),
        };
        let held = self.seam.len();
        let across = (held > 0).then(|| {
            self.seam.extend_from_slice(&text[..text.len().min(SEAM_BYTES)]);
            find_end(&self.seam).map(|end| end.saturating_sub(held))
        });
        self.seam.clear();
        let Some(end) = across.flatten().or_else(|| find_end(text)) else {
            if !ends_line {
                self.seam.extend_from_slice(&text[text.len().saturating_sub(SEAM_BYTES)..]);
            }
            return text.len();
        };
        self.state = if matches!(state, State::Comment) { State::Text } else { State::Tag { quote: None } };
        end
    }
}
