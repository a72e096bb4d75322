//! From bytes to lines of text: decoding, splitting, terminal replay and measuring.

pub(crate) mod decode;
pub(crate) mod escape;
pub(crate) mod lanes;
pub(crate) mod lines;
pub(crate) mod screen;
mod terminal;
pub(crate) mod tokens;
