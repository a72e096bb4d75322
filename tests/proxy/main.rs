//! `headroom proxy`, driven over loopback against a mock upstream.
#![allow(clippy::unwrap_used)]

mod budget;
mod forwarding;
mod guards;
mod lifecycle;
mod rewriting;
mod rig;
mod state;
mod streams;
mod tls;
