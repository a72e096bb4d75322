//! From bytes to lines of text: decoding, splitting and measuring.

pub(crate) mod blocks;
pub(crate) mod decode;
pub(crate) mod lanes;
pub(crate) mod lines;
pub(crate) mod tokens;
