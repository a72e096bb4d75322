//! Finds what the input is.

mod recognise;
mod vote;

pub(crate) use self::recognise::recognise;
