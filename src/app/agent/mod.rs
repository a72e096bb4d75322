//! Agents' tool results: the rules for them, which hooks and the proxy share, and the adapters that
//! bring them here from each host.
//!
//! ```text
//! hook ─> result ─> focus, plan ─> tool, frame ─┬─> hosts ─> descriptor ─> conversation
//! setup ────────────────────────────────────────┘
//! ```

pub mod conversation;
mod descriptor;
mod focus;
mod frame;
pub mod hook;
pub mod hosts;
mod plan;
pub mod result;
mod script;
pub mod setup;
mod tool;
