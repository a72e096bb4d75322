//! The filter itself. It takes bytes and touches no file, clock, environment or process.

mod options;

pub use options::{Format, Options, Patterns};
