//! Turns errors into messages and exit statuses, in one place.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

/// A mistake in flags, variables or the config file, which exits with status 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Prints one line on stderr, in one write. A closed stderr is no reason to fail.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("headroom: {message}\n").as_bytes());
}

/// Whether `error` only says that the reader of our output has left.
pub fn is_closed_output(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub(super) fn report(error: &anyhow::Error) -> ExitCode {
    if is_closed_output(error) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("{error:#}"));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}
