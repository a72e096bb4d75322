//! Watches the user's terminal without reading it, so that keys go to whoever would get them without us:
//! the command, a password prompt, or the shell afterwards.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use libc::{SIGCONT, SIGIO};
use rustix::fs::{Mode, OFlags, fcntl_setfl, open};
use rustix::stdio::stdout;
use rustix::termios::ttyname;

use crate::app::unix::signals::Flag;
use crate::app::unix::streams::has_foreground;

pub const OPEN_FLAGS: OFlags = OFlags::RDWR.union(OFlags::NOCTTY).union(OFlags::CLOEXEC);

pub struct Keyboard {
    /// Opened afresh, as the flags of an inherited descriptor are shared with the shell.
    device: OwnedFd,
    input_came: Flag,
    continued: Flag,
    was_ours: bool,
}

impl Keyboard {
    pub fn watch() -> io::Result<Self> {
        let flags = OPEN_FLAGS | OFlags::NONBLOCK;
        // After `su`, the terminal's own name is closed to us.
        let device = ttyname(stdout(), [])
            .and_then(|name| open(name, flags, Mode::empty()))
            .or_else(|_| open("/dev/tty", flags, Mode::empty()))?;
        let (input_came, continued) = (Flag::on(SIGIO)?, Flag::on(SIGCONT)?);
        // Linux would send SIGIO to the whole group, and kill it. Elsewhere the signal is harmless.
        #[cfg(target_os = "linux")]
        // SAFETY: the descriptor is open, and the argument is a plain number.
        if unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(&device), libc::F_SETOWN, libc::getpid()) }
            < 0
        {
            return Err(io::Error::last_os_error());
        }
        fcntl_setfl(&device, OFlags::NONBLOCK | OFlags::ASYNC)?;
        Ok(Self { was_ours: has_foreground(&device), device, input_came, continued })
    }

    /// Whether the user typed since the last call. What they typed at the shell, such as `fg`, does not count.
    pub fn was_used(&mut self) -> bool {
        let (input_came, continued) = (self.input_came.take(), self.continued.take());
        let was_ours = std::mem::replace(&mut self.was_ours, has_foreground(&self.device));
        input_came && !continued && was_ours && self.was_ours
    }

    /// Whether keys are meant for our job.
    pub fn is_ours(&self) -> bool {
        has_foreground(&self.device)
    }
}

impl AsFd for Keyboard {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.device.as_fd()
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        // macOS keeps the flag with the terminal.
        let _ = fcntl_setfl(&self.device, OFlags::empty());
    }
}
