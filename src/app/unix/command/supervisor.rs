//! Waits for the command and forwards signals to it, on a thread, so that a blocked stdout delays none.

use std::ffi::c_int;
use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::SignalOnly;

use super::tree;
use super::witness::Witness;
use crate::app::unix::signals::{MAX_FINISH, die_by, is_ignored, unblock};
use crate::app::unix::streams::{is_in_foreground, wait_readable};

/// Some senders, such as `timeout`, signal us first and then the group.
const SENDING_TIME: Duration = Duration::from_millis(20);
/// A command that ends sooner is spared the time that starting a witness takes.
const WITNESS_AFTER: Duration = Duration::from_millis(2);

type Signals = SignalDelivery<UnixStream, SignalOnly>;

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
    let caught = forwarded.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGCHLD]);
    let (reader, writer) = UnixStream::pair()?;
    Signals::with_pipe(reader, writer, SignalOnly, caught)
}

/// Waits for any signal, and returns those that somebody sent.
fn receive(signals: &mut Signals, timeout: Option<Duration>) -> Vec<c_int> {
    let _ = wait_readable([signals.get_read().as_fd()], timeout);
    signals.pending().filter(|&signal| signal != SIGCHLD).collect()
}

fn may_be_key(signal: c_int) -> bool {
    matches!(signal, SIGINT | SIGQUIT) && is_in_foreground()
}

/// `announcer` gets a byte when the command is told to end, and closes when it has exited.
pub fn supervise(mut child: Child, mut signals: Signals, mut announcer: PipeWriter, exits: &Sender<Exit>) {
    unblock(SIGCHLD);
    let mut witness = None;
    let (mut interrupted, mut ended_by, mut told) = (false, None, Vec::new());
    let status = loop {
        let mut received = receive(&mut signals, witness.is_none().then_some(WITNESS_AFTER));
        let mut reached_group = false;
        if !received.is_empty() {
            thread::sleep(SENDING_TIME);
            received.extend(receive(&mut signals, Some(Duration::ZERO)));
            received.sort_unstable();
            received.dedup();
            reached_group = witness
                .replace(Witness::start())
                .map_or_else(|| received.iter().all(|&signal| may_be_key(signal)), Witness::was_signalled);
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
            let is_key = reached_group && may_be_key(signal);
            if asks_to_end && !is_key && ended_by.replace(signal).is_none() {
                let _ = announcer.write(&[0]);
            }
        }
        if let Ok(Some(status)) = child.try_wait() {
            break status;
        }
        witness.get_or_insert_with(Witness::start);
    };
    // A shell's background jobs ignore these two, and would be left behind.
    if matches!(ended_by, Some(SIGINT | SIGQUIT)) {
        told.retain(|&id| tree::is_in_our_group(id));
        tree::signal(&told, SIGTERM);
    }
    drop(witness);
    let _ = exits.send(Exit { status, interrupted });
    drop(announcer);
    // From here on, only a stdout that nobody reads can keep the process alive.
    let signal = loop {
        if let Some(signal) = ended_by.or_else(|| receive(&mut signals, None).pop()) {
            break signal;
        }
    };
    thread::sleep(MAX_FINISH);
    die_by(signal);
}
