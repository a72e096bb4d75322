//! Agents' tool results: the rules for them, which hooks and the proxy share, and the adapters that
//! bring them here from each host.

mod dropped;
mod frame;
pub mod hook;
pub mod result;
mod saved;
pub mod setup;
mod tool;
