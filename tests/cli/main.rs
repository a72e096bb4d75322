//! The binary, as users run it. Each test has a home folder of its own.

#![allow(clippy::unwrap_used)]

mod attended;
mod config;
mod generated;
mod live;
mod memory;
mod pipe;
mod run;
mod sandbox;
mod secrets;
mod show;
mod since;
mod stats;
mod store;
mod stored;
mod terminal;
mod wrappers;
