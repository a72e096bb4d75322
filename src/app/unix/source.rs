//! Live input, and what can happen while waiting for it.

use std::io;
use std::time::Duration;

pub enum Event {
    /// The buffer holds new bytes.
    Data,
    /// Nothing came in the time given, or the wait was interrupted.
    Silence,
    /// What is held should be printed now, as the process may stop or not live to finish.
    Alarm,
    /// A person deals with the producer from here on, starting with what the buffer holds.
    Handover,
    /// The input is over. With it comes the producer's exit status, where that is known.
    End(Option<i32>),
}

pub trait Source {
    /// Waits at most `timeout` for input, and reads it into the spare capacity of `buffer`.
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event>;

    /// Whether the input is still being produced, as that of a file is not.
    fn is_live(&self) -> bool {
        true
    }
}
