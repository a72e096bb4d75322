//! The command of `headroom run`, with stdout and stderr on one pipe or terminal.
//!
//! It stays in our process group, so the terminal, job control and a kill of the group treat it as
//! if we were not there.

mod keyboard;
mod pty;
mod supervisor;
mod suspension;
mod tree;
mod witness;

use std::ffi::OsString;
use std::io::{self, IsTerminal, PipeReader};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use libc::SIGINT;
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

pub use self::pty::Asking;
use self::pty::Pty;
use self::supervisor::Exit;
use self::suspension::Suspension;
use super::signals::die_by;
use super::source::{Event, Source};
use super::streams::{read_chunk, wait_readable};

/// How long the output is still read after the command has exited, if something else holds it open.
const LINGER: Duration = Duration::from_millis(100);
/// More than a terminal holds. It admits to only a part of that.
const MAX_BUFFERED_BYTES: u64 = 128 * 1024;
/// How long a command that was told to end has, before what we hold is printed to be safe.
const ALARM_AFTER: Duration = Duration::from_millis(50);
/// Nothing announces a change of a terminal's modes, so we look: more often while a person is waiting.
const LOOK_EVERY: Duration = Duration::from_millis(100);
const LOOK_CLOSELY_EVERY: Duration = Duration::from_millis(15);

pub struct RunningCommand {
    id: u32,
    /// `None` after its end.
    output: Option<OwnedFd>,
    terminal: Option<(Pty, Suspension)>,
    /// Gets a byte when the command is told to end, and closes when it has exited.
    news: PipeReader,
    exits: Receiver<Exit>,
    alarm_at: Option<Instant>,
    exited: Option<Exited>,
}

#[derive(Clone, Copy)]
struct Exited {
    exit: Exit,
    linger_until: Instant,
    /// What may have been waiting at the exit is read however long that takes.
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
    /// The command gets a terminal if our stdout is one, and one can be had.
    pub fn spawn(argv: &[OsString]) -> io::Result<Self> {
        let signals = supervisor::listen()?;
        let (terminal, output, writer) = match io::stdout().is_terminal().then(Pty::open) {
            Some(Ok((pty, writer))) => {
                let output = pty.reader()?;
                (Some((pty, Suspension::new()?)), output, writer)
            }
            _ => io::pipe().map(|(output, writer)| (None, output.into(), writer.into()))?,
        };
        ioctl_fionbio(&output, true)?;
        let (news, announcer) = io::pipe()?;
        let mut command = command(argv);
        command.stdout(writer.try_clone()?).stderr(writer);
        tree::tie_to_this_process(&mut command);
        let child = command.spawn()?;
        let id = child.id();
        let (sender, exits) = channel();
        thread::Builder::new().spawn(move || supervisor::supervise(child, signals, announcer, &sender))?;
        Ok(Self { id, output: Some(output), terminal, news, exits, alarm_at: None, exited: None })
    }

    pub fn has_terminal(&self) -> bool {
        self.terminal.is_some()
    }

    /// Whether the user has typed, or the command has set up its terminal for keys.
    pub fn is_interactive(&self) -> bool {
        self.terminal.as_ref().is_some_and(|(pty, _)| pty.is_interactive())
    }

    pub fn asking(&self) -> Option<Asking> {
        self.terminal.as_ref()?.0.asking()
    }

    /// If the command has left a process behind, has what that writes copied to stdout while it lives.
    pub fn relay_late_output(&mut self) -> io::Result<()> {
        let Some(output) = self.output.take_if(|_| self.exited.is_some()) else { return Ok(()) };
        ioctl_fionbio(&output, false)?;
        let mut relay = Command::new("cat");
        // In a group of its own, it outlasts a Ctrl-C that the writer ignores.
        relay.stdin(output).stderr(Stdio::null()).process_group(0).spawn().map(drop)
    }

    /// Stops reading, waits for the command and returns its status as a shell would give it.
    /// With `shares_death`, a signal that killed the command kills us.
    pub fn wait(mut self, shares_death: bool) -> u8 {
        (self.output, self.terminal) = (None, None);
        let Some(exit) = self.exited.map(|exited| exited.exit).or_else(|| self.exits.recv().ok()) else {
            return 1;
        };
        // A shell stops a script or a loop at Ctrl-C only if its child died of it.
        let is_shared = |&signal: &_| shares_death || (exit.interrupted && signal == SIGINT);
        if let Some(signal) = exit.status.signal().filter(is_shared) {
            die_by(signal);
        }
        exit.code() as u8
    }

    fn take_news(&mut self) -> io::Result<()> {
        if let Event::End(_) = read_chunk(&self.news, &mut Vec::with_capacity(16))? {
            let exit = self.exits.recv().map_err(io::Error::other)?;
            let waiting = self.output.as_ref().map_or(Ok(0), ioctl_fionread)?;
            let unread_bytes = waiting.max(MAX_BUFFERED_BYTES);
            self.exited = Some(Exited { exit, linger_until: Instant::now() + LINGER, unread_bytes });
        } else {
            self.alarm_at = Some(Instant::now() + ALARM_AFTER);
        }
        Ok(())
    }

    /// Reads all that is waiting and fits, since a terminal gives little at a time.
    fn read_output(&mut self, buffer: &mut Vec<u8>) -> io::Result<Event> {
        let length = buffer.len();
        while let Some(output) = self.output.as_ref().filter(|_| buffer.len() < buffer.capacity()) {
            match read_chunk(output, buffer) {
                Ok(Event::Data) if self.terminal.is_some() => {}
                Ok(Event::End(_)) => self.output = None,
                // On Linux, this is how a terminal ends.
                Err(error) if Errno::from_io_error(&error) == Some(Errno::IO) => self.output = None,
                Err(error) => return Err(error),
                Ok(_) => break,
            }
        }
        Ok(if buffer.len() > length { Event::Data } else { Event::Silence })
    }

    fn next_after_exit(&mut self, mut exited: Exited, buffer: &mut Vec<u8>) -> io::Result<Event> {
        let left = exited.linger_until.saturating_duration_since(Instant::now());
        let mut event = Event::End(Some(exited.exit.code()));
        if let Some(output) = self.output.as_ref().filter(|_| exited.unread_bytes > 0 || !left.is_zero())
            && (wait_readable([output.as_fd()], Some(left))? == [true] || !left.is_zero())
        {
            event = self.read_output(buffer)?;
            exited.unread_bytes = exited.unread_bytes.saturating_sub(buffer.len() as u64);
        }
        self.exited = Some(exited);
        Ok(event)
    }

    fn next_while_running(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event> {
        let now = Instant::now();
        if self.alarm_at.take_if(|at| *at <= now).is_some() {
            return Ok(Event::Alarm);
        }
        let look_in = self.terminal.as_mut().map(|(pty, suspension)| {
            suspension.stop_if_due(self.id);
            if pty.is_interactive() || suspension.is_asked() { LOOK_CLOSELY_EVERY } else { LOOK_EVERY }
        });
        let timeout = [timeout, self.alarm_at.map(|at| at - now), look_in].into_iter().flatten().min();
        let output = self.output.as_ref().map_or(self.news.as_fd(), AsFd::as_fd);
        match wait_readable([self.news.as_fd(), output], timeout)? {
            [true, _] => self.take_news().map(|()| Event::Silence),
            [false, true] => self.read_output(buffer),
            [false, false] => {
                let Some((pty, suspension)) = &mut self.terminal else { return Ok(Event::Silence) };
                let _ = pty.relay_keys();
                // The command may have written more just before it stopped.
                let is_drained =
                    || wait_readable([output], Some(Duration::ZERO)).is_ok_and(|ready| ready == [false]);
                Ok(if suspension.falls_due(self.id, is_drained) { Event::Alarm } else { Event::Silence })
            }
        }
    }
}

impl Source for RunningCommand {
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event> {
        let event = match self.exited {
            Some(exited) => self.next_after_exit(exited, buffer),
            None => self.next_while_running(buffer, timeout),
        };
        if let Some((pty, _)) = &mut self.terminal {
            pty.synchronise();
        }
        event
    }
}
