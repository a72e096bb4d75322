//! The promises of the filter, tested through the library.
#![allow(clippy::unwrap_used)]

mod answers;
mod bad_input;
mod captures;
#[path = "../fixtures/cases.rs"]
mod cases;
mod evidence;
mod following;
mod harness;
mod prefixes;
mod promises;
mod reader;
mod stalls;
mod streaming;
mod terminal;
