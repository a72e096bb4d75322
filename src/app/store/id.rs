//! The name of an original.

use std::fmt::{self, Display};
use std::str::FromStr;

const DIGITS: usize = 12;

/// The first 48 bits of a BLAKE3 hash. Being a number, it cannot name a path outside the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    /// The id that `original` has, or would have once saved.
    pub fn of(original: &[u8]) -> Self {
        let mut masked = original.to_vec();
        super::mask::mask(&mut masked);
        blake3::hash(&masked).into()
    }
}

impl From<blake3::Hash> for Id {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.as_bytes()[..DIGITS / 2].iter().fold(0, |id, &byte| id << 8 | u64::from(byte)))
    }
}

impl Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:0DIGITS$x}", self.0)
    }
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let well_formed = text.len() == DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(text, 16).ok().filter(|_| well_formed).map(Self).ok_or("an id is 12 hex digits")
    }
}

/// How a user names an original.
#[derive(Clone)]
pub enum Name {
    Last,
    /// The first digits of an id, or all of them.
    Digits(String),
}

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "last" => Ok(Self::Last),
            _ if (1..=DIGITS).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Ok(Self::Digits(text.to_ascii_lowercase()))
            }
            _ => Err("expected an id of up to 12 hex digits, or `last`"),
        }
    }
}
