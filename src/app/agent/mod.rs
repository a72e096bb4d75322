//! Agents' tool results: the rules for them, which hooks and the proxy share.

mod frame;
pub mod result;
mod tool;
