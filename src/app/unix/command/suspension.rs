//! Ctrl-Z stops us only once the command has stopped, since it may first hand back the screen, or refuse.

use std::io;
use std::time::{Duration, Instant};

use libc::{SIGCONT, SIGTSTP};

use super::tree;
use crate::app::unix::signals::{Flag, is_ignored, stop};

/// A command that runs on for this long may not have had the signal.
const FORWARD_AFTER: Duration = Duration::from_millis(500);

pub struct Suspension {
    asked: Flag,
    state: State,
}

enum State {
    Running,
    Asked(Instant),
    Forwarded,
    Due,
}

impl Suspension {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            asked: if is_ignored(SIGTSTP) { Flag::default() } else { Flag::on(SIGTSTP)? },
            state: State::Running,
        })
    }

    /// If it says yes, the next [`Self::stop_if_due`] stops us.
    pub fn falls_due(&mut self, command: u32, is_drained: impl Fn() -> bool) -> bool {
        if self.asked.take() {
            self.state = State::Asked(Instant::now());
        }
        match self.state {
            State::Asked(_) | State::Forwarded if tree::is_stopped(command) && is_drained() => {
                self.state = State::Due
            }
            State::Asked(at) if at.elapsed() > FORWARD_AFTER => {
                tree::signal(&tree::members(command), SIGTSTP);
                self.state = State::Forwarded;
            }
            _ => {}
        }
        matches!(self.state, State::Due)
    }

    pub fn is_asked(&self) -> bool {
        self.asked.is_set() || matches!(self.state, State::Asked(_))
    }

    pub fn stop_if_due(&mut self, command: u32) {
        if let State::Due = self.state {
            stop();
            self.state = State::Running;
            if tree::is_stopped(command) {
                tree::signal(&tree::members(command), SIGCONT);
            }
        }
    }
}
