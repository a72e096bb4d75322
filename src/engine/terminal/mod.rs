//! Replays what a program drew, and gives the lines that a person would have seen.
//!
//! `screen` passes plain lines straight on. The others go through the `emulator`, which follows `escape`
//! sequences over a few `row`s, with a `pen` for their `styles`.

mod emulator;
pub(crate) mod escape;
mod line;
mod pen;
mod row;
mod screen;
mod styles;

pub(crate) use self::line::Line;
pub(crate) use self::screen::{Screen, returns_end_lines, timestamp_bytes};
pub(crate) use self::styles::Styles;
