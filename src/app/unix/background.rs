//! What a shell's `&` means for a process that one of its functions has started.

use libc::SIGINT;
use rustix::process::{getpgid, getpgrp, getppid};

use super::signals::is_blocked;
use super::streams::is_in_foreground;

/// With job control, fish gives such a job a group that lacks the terminal. Without, it blocks SIGINT.
pub fn is_background_job() -> bool {
    is_blocked(SIGINT) || (getpgid(getppid()) != Ok(getpgrp()) && !is_in_foreground())
}

/// On Linux, has our parent's death send SIGTERM to us, or to a command that we become.
pub fn end_with_parent() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::TERM));
}
