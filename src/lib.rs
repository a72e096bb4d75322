//! Shrinks build, test and CI output to the lines that matter.

#[doc(hidden)]
pub mod app;
mod engine;

pub use engine::*;
