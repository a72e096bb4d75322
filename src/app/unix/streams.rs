//! The standard streams as descriptors.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, fstat};
use rustix::io::Errno;
use rustix::stdio::{stderr, stdin, stdout};
use rustix::termios::{LocalModes, OutputModes, tcgetattr, tcgetpgrp, tcgetwinsize};

use super::source::Event;

/// Unbuffered stdout. It waits for a slow reader even if a parent made the pipe non-blocking.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match rustix::io::write(stdout(), bytes) {
                Err(Errno::AGAIN) => poll(&mut [PollFd::from_borrowed_fd(stdout(), PollFlags::OUT)], None)?,
                written => return Ok(written?),
            };
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn stdin_file() -> io::Result<File> {
    Ok(stdin().try_clone_to_owned()?.into())
}

pub fn stdout_is_pipe() -> bool {
    fstat(stdout())
        .is_ok_and(|stat| matches!(FileType::from_raw_mode(stat.st_mode), FileType::Fifo | FileType::Socket))
}

pub fn stderr_is_stdout() -> bool {
    identity(stderr()) == identity(stdout())
}

pub fn stdout_identity() -> String {
    identity(stdout())
}

pub fn stderr_identity() -> String {
    identity(stderr())
}

/// Equal for two descriptors that lead to the same file, pipe or terminal.
fn identity(stream: BorrowedFd) -> String {
    fstat(stream).map(|stat| format!("{}:{}", stat.st_dev, stat.st_ino)).unwrap_or_default()
}

/// Whether we are in the foreground of stderr's terminal, and nobody has turned its echo off.
pub fn terminal_is_ours() -> bool {
    has_foreground(stderr())
        && tcgetattr(stderr()).is_ok_and(|terminal| terminal.local_modes.contains(LocalModes::ECHO))
}

/// Whether stdout is a terminal on which a newline no longer goes back to the first column.
pub fn stdout_is_raw() -> bool {
    tcgetattr(stdout())
        .is_ok_and(|modes| !modes.output_modes.contains(OutputModes::OPOST | OutputModes::ONLCR))
}

/// The width of stdout's terminal, if that takes a line without showing it, as for a password.
pub fn columns_at_hidden_input() -> Option<usize> {
    let modes = tcgetattr(stdout()).ok()?.local_modes & (LocalModes::ICANON | LocalModes::ECHO);
    Some(tcgetwinsize(stdout()).ok()?.ws_col.into())
        .filter(|&columns| columns > 0 && modes == LocalModes::ICANON)
}

/// A terminal that does not control us has no other job to be in its foreground.
pub(super) fn has_foreground(terminal: impl AsFd) -> bool {
    tcgetpgrp(terminal).ok().is_none_or(|group| group == rustix::process::getpgrp())
}

/// Whether keys such as Ctrl-C signal our process group.
pub(super) fn is_in_foreground() -> bool {
    File::open("/dev/tty").is_ok_and(has_foreground)
}

/// Waits until one of `streams` can be read, and says which can. A signal ends the wait early.
pub(super) fn wait_readable<const N: usize>(
    streams: [BorrowedFd; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut polled = streams.map(|stream| PollFd::from_borrowed_fd(stream, PollFlags::IN));
    match poll(&mut polled, timeout.and_then(|timeout| Timespec::try_from(timeout).ok()).as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(polled.map(|stream| !stream.revents().is_empty())),
        Err(error) => Err(error.into()),
    }
}

/// Reads once into the spare capacity of `buffer`, which thus need not be zeroed first.
pub(super) fn read_chunk(stream: impl AsFd, buffer: &mut Vec<u8>) -> io::Result<Event> {
    match rustix::io::read(stream, rustix::buffer::spare_capacity(buffer)) {
        Ok(0) => Ok(Event::End(None)),
        Ok(_) => Ok(Event::Data),
        Err(Errno::AGAIN | Errno::INTR) => Ok(Event::Silence),
        Err(error) => Err(error.into()),
    }
}
