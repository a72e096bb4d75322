//! Waits for the command and forwards signals to it, on a thread, so that a blocked stdout delays none.

use std::ffi::c_int;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use super::tree;
use super::witness::Witness;
use crate::app::unix::signals::{MAX_FINISH, die_by, is_ignored, unblock};
use crate::app::unix::streams::is_in_foreground;

/// Some senders, such as `timeout`, signal us first and then the group.
const SENDING_TIME: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct Exit {
    pub status: ExitStatus,
    /// The whole group got a SIGINT, as from Ctrl-C.
    pub interrupted: bool,
}

impl Exit {
    /// As a shell gives it.
    pub fn code(self) -> i32 {
        self.status.code().or(self.status.signal().map(|signal| 128 + signal)).unwrap_or(1)
    }
}

/// Catches the signals that [`supervise`] acts on.
pub fn listen() -> io::Result<Signals> {
    let forwarded = [SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2];
    Signals::new(forwarded.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGCHLD]))
}

/// `announcer` gets a byte when the command is told to end, and closes when it has exited.
pub fn supervise(mut child: Child, mut signals: Signals, mut announcer: PipeWriter, exits: &Sender<Exit>) {
    unblock(SIGCHLD);
    let is_sent = |signal: &c_int| *signal != SIGCHLD;
    let mut witness = Witness::start();
    let (mut interrupted, mut ended_by, mut told) = (false, None, Vec::new());
    let status = loop {
        let mut received: Vec<c_int> = signals.wait().filter(is_sent).collect();
        let mut reached_group = false;
        if !received.is_empty() {
            thread::sleep(SENDING_TIME);
            received.extend(signals.pending().filter(is_sent));
            received.sort_unstable();
            received.dedup();
            reached_group = std::mem::replace(&mut witness, Witness::start()).was_signalled();
        }
        let reached_command = reached_group && tree::is_in_our_group(child.id());
        for signal in received {
            let asks_to_end = !matches!(signal, SIGUSR1 | SIGUSR2);
            if !reached_command {
                told = if asks_to_end { tree::members(child.id()) } else { vec![child.id()] };
                tree::signal(&told, signal);
            }
            interrupted |= reached_group && signal == SIGINT;
            // A person waits for the command's last words. A program may follow up with SIGKILL.
            let is_key = reached_group && matches!(signal, SIGINT | SIGQUIT) && is_in_foreground();
            if asks_to_end && !is_key && ended_by.replace(signal).is_none() {
                let _ = announcer.write(&[0]);
            }
        }
        if let Ok(Some(status)) = child.try_wait() {
            break status;
        }
    };
    // A shell's background jobs ignore these two, and would be left behind.
    if matches!(ended_by, Some(SIGINT | SIGQUIT)) {
        told.retain(|&id| tree::is_in_our_group(id));
        tree::signal(&told, SIGTERM);
    }
    witness.dismiss();
    let _ = exits.send(Exit { status, interrupted });
    drop(announcer);
    // From here on, only a stdout that nobody reads can keep the process alive.
    if let Some(signal) = ended_by.or_else(|| signals.forever().find(is_sent)) {
        thread::sleep(MAX_FINISH);
        die_by(signal);
    }
}
