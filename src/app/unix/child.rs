//! The command of `headroom run`, with stdout and stderr on one pipe.
//!
//! It stays in our process group, so the terminal, job control and a kill of the group treat it as
//! if we were not there. A thread forwards other signals, so that a blocked stdout delays none.

use std::ffi::{OsString, c_int};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use super::signals::{MAX_FINISH, die_by, is_ignored, unblock};
use super::streams::{is_in_foreground, read_chunk, wait_readable};
use super::tree;
use crate::app::pump::{Event, Source};

/// How long the pipe is still read after the command has exited, if something else holds it open.
const LINGER: Duration = Duration::from_millis(100);
/// How long a command that was told to end has, before what we hold is printed to be safe.
const ALARM_AFTER: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
struct Exit {
    status: ExitStatus,
    /// Ctrl-C was pressed.
    interrupted: bool,
}

impl Exit {
    /// As a shell gives it.
    fn code(self) -> i32 {
        self.status.code().or(self.status.signal().map(|signal| 128 + signal)).unwrap_or(1)
    }
}

pub struct RunningCommand {
    /// `None` after its end.
    output: Option<PipeReader>,
    /// Gets a byte when the command is told to end, and closes when it has exited.
    news: PipeReader,
    exits: Receiver<Exit>,
    alarm_at: Option<Instant>,
    exited: Option<Exited>,
}

struct Exited {
    exit: Exit,
    linger_until: Instant,
    /// What was in the pipe at the exit is read however long that takes.
    unread_bytes: u64,
}

fn command(argv: &[OsString]) -> Command {
    let mut command = Command::new(argv.first().map(OsString::as_os_str).unwrap_or_default());
    command.args(argv.iter().skip(1));
    command
}

/// Becomes the command. Returns only if that fails.
pub fn exec(argv: &[OsString], merges_stderr: bool) -> io::Error {
    let mut command = command(argv);
    if merges_stderr {
        command.stderr(io::stdout());
    }
    command.exec()
}

impl RunningCommand {
    pub fn spawn(argv: &[OsString]) -> io::Result<Self> {
        let forwarded = [SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2]
            .into_iter()
            .filter(|&signal| !is_ignored(signal));
        let signals = SignalsInfo::new(forwarded.chain([SIGCHLD]))?;
        let ((output, writer), (news, announcer)) = (io::pipe()?, io::pipe()?);
        let mut command = command(argv);
        command.stdout(writer.try_clone()?).stderr(writer);
        tree::tie_to_this_process(&mut command);
        let child = command.spawn()?;
        let (sender, exits) = channel();
        thread::Builder::new().spawn(move || supervise(child, signals, announcer, &sender))?;
        Ok(Self { output: Some(output), news, exits, alarm_at: None, exited: None })
    }

    /// Stops reading, waits for the command and returns its status as a shell would give it.
    pub fn wait(mut self) -> u8 {
        self.output = None;
        let Some(exit) = self.exited.map(|exited| exited.exit).or_else(|| self.exits.recv().ok()) else {
            return 1;
        };
        // A shell stops a script or a loop at Ctrl-C only if its child died of it.
        if exit.interrupted && exit.status.signal() == Some(SIGINT) {
            die_by(SIGINT);
        }
        exit.code() as u8
    }

    fn take_news(&mut self) -> io::Result<()> {
        if let Event::End(_) = read_chunk(&self.news, &mut Vec::with_capacity(16))? {
            let exit = self.exits.recv().map_err(io::Error::other)?;
            let unread_bytes = self.output.as_ref().map_or(Ok(0), rustix::io::ioctl_fionread)?;
            self.exited = Some(Exited { exit, linger_until: Instant::now() + LINGER, unread_bytes });
        } else {
            self.alarm_at = Some(Instant::now() + ALARM_AFTER);
        }
        Ok(())
    }

    fn read_output(&mut self, buffer: &mut Vec<u8>) -> io::Result<Event> {
        match self.output.as_ref().map(|output| read_chunk(output, buffer)).transpose()? {
            Some(Event::Data) => return Ok(Event::Data),
            Some(Event::End(_)) => self.output = None,
            _ => {}
        }
        Ok(Event::Silence)
    }
}

impl Source for RunningCommand {
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event> {
        let now = Instant::now();
        if let Some(exited) = &mut self.exited {
            let left = exited.linger_until.saturating_duration_since(now);
            let Some(output) = self.output.as_ref().filter(|_| exited.unread_bytes > 0 || !left.is_zero())
            else {
                return Ok(Event::End(Some(exited.exit.code())));
            };
            if wait_readable([output.as_fd()], Some(left))? == [false] {
                return Ok(Event::Silence);
            }
            let event = read_chunk(output, buffer)?;
            exited.unread_bytes = exited.unread_bytes.saturating_sub(buffer.len() as u64);
            return Ok(if let Event::End(_) = event { Event::End(Some(exited.exit.code())) } else { event });
        }
        if self.alarm_at.take_if(|at| *at <= now).is_some() {
            return Ok(Event::Alarm);
        }
        let timeout = timeout.into_iter().chain(self.alarm_at.map(|at| at - now)).min();
        let output = self.output.as_ref().unwrap_or(&self.news);
        match wait_readable([self.news.as_fd(), output.as_fd()], timeout)? {
            [true, _] => self.take_news().map(|()| Event::Silence),
            [false, true] => self.read_output(buffer),
            [false, false] => Ok(Event::Silence),
        }
    }
}

fn supervise(
    mut child: Child,
    mut signals: SignalsInfo<WithRawSiginfo>,
    mut announcer: PipeWriter,
    exits: &Sender<Exit>,
) {
    unblock(SIGCHLD);
    let mut signals = signals.forever();
    let (mut interrupted, mut ended_by) = (false, None::<c_int>);
    let mut told = Vec::new();
    for info in &mut signals {
        // SAFETY: the field is a plain number. It is 0 for the terminal, and for a sender outside our container.
        let from_terminal = || unsafe { info.si_pid() } == 0 && is_in_foreground();
        match info.si_signo {
            SIGCHLD => {}
            // The terminal has sent it to the whole group.
            SIGINT | SIGQUIT if from_terminal() => interrupted = true,
            signal @ (SIGUSR1 | SIGUSR2) => tree::signal(&[child.id()], signal),
            signal => {
                told = tree::members(child.id());
                tree::signal(&told, signal);
                if ended_by.replace(signal).is_none() {
                    let _ = announcer.write(&[0]);
                }
            }
        }
        if let Ok(Some(status)) = child.try_wait() {
            // A shell's background jobs ignore these two, and would be left behind.
            if matches!(ended_by, Some(SIGINT | SIGQUIT)) {
                tree::signal(&tree::still_in_our_group(told), SIGTERM);
            }
            let _ = exits.send(Exit { status, interrupted });
            break;
        }
    }
    drop(announcer);
    // From here on, only a stdout that nobody reads can keep the process alive.
    if let Some(signal) =
        ended_by.or_else(|| signals.map(|info| info.si_signo).find(|&signal| signal != SIGCHLD))
    {
        thread::sleep(MAX_FINISH);
        die_by(signal);
    }
}
