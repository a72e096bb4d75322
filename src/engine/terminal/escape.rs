//! Splits one line into text and the controls that a terminal would act on.
//!
//! No sequence reaches past its line, and a broken one gives its bytes back as text, so an unterminated
//! escape cannot swallow an error.

use crate::engine::signal;
use crate::engine::text::lanes;

pub(crate) const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    Text(&'a [u8]),
    /// The pen changes. `red` says whether it turns red or stops being so, if it does either.
    Pen {
        parameters: &'a [u8],
        red: Option<bool>,
    },
    /// To a column, counted from 0.
    Column(usize),
    Left(usize),
    Right(usize),
    Up {
        rows: usize,
        to_start: bool,
    },
    Down {
        rows: usize,
        to_start: bool,
    },
    EraseRight,
    EraseLeft,
    EraseRow,
    EraseDown,
    /// A clear screen, or a jump to a fixed place on it.
    NewScreen,
    HideCursor,
    Ignored,
}

/// The first byte that may start a control. GitHub's logs spell an escape as `^[`.
#[inline(always)]
pub(crate) fn find_control(text: &[u8], start: usize) -> Option<usize> {
    lanes::find(text, start, |lane| {
        lanes::between(lane, 0, 0x1f) & !lanes::equal(lane, b'\t') | lanes::equal(lane, b'^')
    })
}

pub(crate) fn tokens(line: &[u8]) -> Tokens<'_> {
    Tokens { line, start: 0 }
}

pub(crate) struct Tokens<'a> {
    line: &'a [u8],
    start: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let rest = &self.line[self.start..];
        let (token, length) = match rest {
            [] => return None,
            [ESCAPE, b'[', tail @ ..] => after(2, sequence(tail)),
            [ESCAPE, tail @ ..] => after(1, short_escape(tail)),
            [b'^', b'[', b'[', tail @ ..] if is_spelled_sequence(tail) => after(3, sequence(tail)),
            [b'\r', ..] => (Token::Column(0), 1),
            [0x08, ..] => (Token::Left(1), 1),
            [0..=0x08 | 0x0a..=0x1f, ..] => {
                (Token::Ignored, rest.iter().take_while(|&&byte| byte == rest[0]).count())
            }
            _ => {
                let length = find_control(self.line, self.start + 1).unwrap_or(self.line.len()) - self.start;
                (Token::Text(&rest[..length]), length)
            }
        };
        self.start += length;
        Some(token)
    }
}

fn after(introducer_bytes: usize, (token, length): (Token<'_>, usize)) -> (Token<'_>, usize) {
    (token, introducer_bytes + length)
}

fn is_spelled_sequence(tail: &[u8]) -> bool {
    matches!(tail.iter().find(|byte| !matches!(byte, b'0'..=b'9' | b';')), Some(b'm' | b'K'))
}

fn short_escape(tail: &[u8]) -> (Token<'static>, usize) {
    match tail {
        [b']' | b'P' | b'_', body @ ..] => {
            let end = memchr::memchr2(0x07, ESCAPE, body)
                .filter(|&end| body[end] == 0x07 || body.get(end + 1) == Some(&b'\\'));
            (Token::Ignored, end.map_or(1, |end| end + 2 + usize::from(body[end] == ESCAPE)))
        }
        _ if starts_with_alarm(tail) => (Token::Ignored, 0),
        [b'(' | b')', b'0'..=b'Z', ..] => (Token::Ignored, 2),
        [b'M', ..] => (Token::Up { rows: 1, to_start: false }, 1),
        [b'c', ..] => (Token::NewScreen, 1),
        [b'7' | b'8' | b'=' | b'>', ..] => (Token::Ignored, 1),
        _ => (Token::Ignored, 0),
    }
}

fn starts_with_alarm(text: &[u8]) -> bool {
    let mut found = false;
    signal::for_each_alarm(&text[..text.len().min(12)], |at, _| found |= at == 0);
    found
}

/// Reads a control sequence after its `ESC [`.
#[inline(always)]
fn sequence(tail: &[u8]) -> (Token<'_>, usize) {
    let pen = |length: usize, red| (Token::Pen { parameters: &tail[..length], red }, length + 1);
    // The commonest few need no parsing.
    match tail {
        [b'0', b'm', ..] => pen(1, Some(false)),
        [b'1' | b'2', b'm', ..] => pen(1, None),
        [b'3', colour @ (b'0'..=b'7' | b'9'), b'm', ..] => pen(2, Some(*colour == b'1')),
        [b'0', b'K', ..] => (Token::EraseRight, 2),
        _ => parse_sequence(tail),
    }
}

fn parse_sequence(tail: &[u8]) -> (Token<'_>, usize) {
    let length = tail.iter().take_while(|byte| (b'0'..=b'?').contains(byte)).count();
    let parameters = &tail[..length];
    let first = || numbers(parameters).next().unwrap_or(0);
    let token = match tail.get(length) {
        Some(b'm') if parameters == b"8" => return (Token::Ignored, 2 + concealed_bytes(&tail[2..])),
        Some(b'm') => Token::Pen { parameters, red: turns_red(parameters) },
        Some(b'K') => [Token::EraseRight, Token::EraseLeft, Token::EraseRow][first().min(2)],
        // A sequence that was cut off must not take the first letter of `Error` as its end.
        Some(b'@'..=b'~') if starts_with_alarm(&tail[length..]) => return (Token::Ignored, length),
        Some(end @ (b'A' | b'F')) => Token::Up { rows: first().max(1), to_start: *end == b'F' },
        Some(end @ (b'B' | b'E')) => Token::Down { rows: first().max(1), to_start: *end == b'E' },
        Some(b'C') => Token::Right(first().max(1)),
        Some(b'D') => Token::Left(first().max(1)),
        Some(b'G') => Token::Column(first().saturating_sub(1)),
        Some(b'J') if first() == 0 => Token::EraseDown,
        Some(b'J' | b'H' | b'f') => Token::NewScreen,
        Some(b'l') if parameters == b"?25" => Token::HideCursor,
        Some(b'@'..=b'~') => Token::Ignored,
        _ => return (Token::Ignored, length),
    };
    (token, length + 1)
}

fn numbers(parameters: &[u8]) -> impl Iterator<Item = usize> {
    let number = |digits: &[u8]| {
        digits.iter().fold(0, |number, digit| (number * 10 + usize::from(digit & 0xf)).min(9999))
    };
    parameters.split(|byte| matches!(byte, b';' | b':')).map(number)
}

/// The length of text that is hidden until a reset, as Jenkins hides its notes.
fn concealed_bytes(text: &[u8]) -> usize {
    let is_reset =
        |end: &usize| [&b"[0m"[..], b"[m", b"[28m"].iter().any(|reset| text[end + 1..].starts_with(reset));
    memchr::memchr(ESCAPE, text).filter(is_reset).unwrap_or(0)
}

fn turns_red(parameters: &[u8]) -> Option<bool> {
    let mut red = None;
    let mut codes = numbers(parameters);
    while let Some(code) = codes.next() {
        match code {
            31 | 91 | 41 | 101 => red = Some(true),
            0 | 30..=37 | 39 | 49 | 90..=97 if red != Some(true) || code == 0 => red = Some(false),
            38 | 48 => {
                let mut next = || codes.next().unwrap_or(0);
                let is_red = match next() {
                    5 => matches!(next(), 1 | 9 | 124 | 160 | 196 | 203),
                    _ => matches!([next(), next(), next()], [160..256, 0..100, 0..100]),
                };
                red = if code == 38 || is_red { Some(is_red) } else { red };
            }
            _ => {}
        }
    }
    red
}

/// Whether `sample` ever moves the cursor up.
pub(crate) fn moves_up(sample: &[u8]) -> bool {
    memchr::memchr_iter(ESCAPE, sample).any(|at| match &sample[at + 1..] {
        [b'[', tail @ ..] => matches!(tail.iter().find(|byte| !byte.is_ascii_digit()), Some(b'A' | b'F')),
        tail => tail.starts_with(b"M"),
    })
}
