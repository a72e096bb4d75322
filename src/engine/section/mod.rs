//! Finds the sections of the input, and has each read as what it is.
//!
//! Real output is a mix: a table after a test run, files in a loop, three commands joined by `&&`. `runs`
//! and `edges` propose where one kind ends, `recognise` names what lies between, and `split` joins what
//! belongs together. `share` divides the page among the sections, and `streamed` reads an input that is
//! too long to hold.

mod edges;
mod numbered;
mod recognise;
mod repaint;
mod runs;
mod share;
mod split;
mod streamed;
mod vote;

pub(crate) use self::recognise::recognise;
pub(crate) use self::share::{Reading, has_room_for, main_format};
pub(crate) use self::split::{Section, split};
pub(crate) use self::streamed::Streamed;
