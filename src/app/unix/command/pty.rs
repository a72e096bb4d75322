//! A terminal for the command's output, which stands in for the user's.
//!
//! The user's terminal remains the command's stdin and its controlling terminal, so keys, job control and
//! password prompts do not pass through us. Only what a program does to its output's terminal is carried
//! over: curses sets the modes there, and `less` reads its keys from there too.

use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};

use libc::SIGWINCH;
use rustix::fs::{Mode, OFlags, open};
use rustix::io::{Errno, FdFlags, fcntl_setfd, ioctl_fionread, read, write};
use rustix::process::{Signal, kill_current_process_group};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{
    LocalModes, OptionalActions, OutputModes, Termios, tcgetattr, tcgetwinsize, tcsetattr, tcsetwinsize,
};

use super::keyboard::{Keyboard, OPEN_FLAGS};
use crate::app::unix::signals::Flag;

/// How the command waits for the user.
#[derive(Clone, Copy, PartialEq)]
pub enum Asking {
    /// It reads the terminal, which a few builds do all the while.
    Keys,
    Password,
}

pub struct Pty {
    controller: OwnedFd,
    name: CString,
    keyboard: Keyboard,
    /// Only there to end a wait.
    _resized: Flag,
    first_modes: Termios,
    /// The user's own modes, while the command's are in force.
    displaced_modes: Option<Termios>,
    modes: Termios,
    is_interactive: bool,
}

impl Pty {
    /// Returns the end that the command writes to as well.
    pub fn open() -> io::Result<(Self, OwnedFd)> {
        let (keyboard, _resized) = (Keyboard::watch()?, Flag::on(SIGWINCH)?);
        let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&controller, FdFlags::CLOEXEC)?;
        grantpt(&controller).and_then(|()| unlockpt(&controller))?;
        let name = ptsname(&controller, [])?;
        let device = open(&name, OPEN_FLAGS, Mode::empty())?;
        // In the background, the modes are those of the shell's line editor.
        let mut modes = tcgetattr(if keyboard.is_ours() { keyboard.as_fd() } else { device.as_fd() })?;
        // The bytes stay as the command wrote them. The user's terminal adds the carriage returns.
        modes.output_modes -= OutputModes::OPOST;
        tcsetattr(&device, OptionalActions::Now, &modes)?;
        tcsetwinsize(&device, tcgetwinsize(&keyboard)?)?;
        let modes = tcgetattr(&device)?;
        let (first_modes, displaced_modes) = (modes.clone(), None);
        let pty = Self {
            controller,
            name,
            keyboard,
            _resized,
            first_modes,
            displaced_modes,
            modes,
            is_interactive: false,
        };
        Ok((pty, device))
    }

    pub fn reader(&self) -> io::Result<OwnedFd> {
        self.controller.try_clone()
    }

    /// Whether the user has typed, or the command has set up its output's terminal for keys.
    pub fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    pub fn asking(&self) -> Option<Asking> {
        let modes = tcgetattr(&self.keyboard).ok().filter(|_| self.keyboard.is_ours())?.local_modes;
        // An editor's shell buffer has its echo off from the start.
        let hides_keys = self.first_modes.local_modes.difference(modes).contains(LocalModes::ECHO);
        match modes.contains(LocalModes::ICANON) {
            true if hides_keys => Some(Asking::Password),
            true if !is_being_read(&self.keyboard) => None,
            _ => Some(Asking::Keys),
        }
    }

    /// Brings the two terminals into step. A terminal that is gone needs nothing.
    pub fn synchronise(&mut self) {
        self.is_interactive |= self.keyboard.was_used();
        let _ = self.copy_size().and_then(|()| self.copy_modes());
    }

    fn copy_size(&self) -> Result<(), Errno> {
        let size = tcgetwinsize(&self.keyboard)?;
        if size != tcgetwinsize(&self.controller)? {
            tcsetwinsize(&self.controller, size)?;
            // The command had the terminal's own signal before the new size was here.
            kill_current_process_group(Signal::WINCH)?;
        }
        Ok(())
    }

    fn copy_modes(&mut self) -> Result<(), Errno> {
        let mut modes = tcgetattr(&self.controller)?;
        if are_alike(&modes, &self.modes) {
            return Ok(());
        }
        self.modes = modes.clone();
        if are_alike(&modes, &self.first_modes) {
            let Some(own) = self.displaced_modes.take() else { return Ok(()) };
            return tcsetattr(&self.keyboard, OptionalActions::Now, &own);
        }
        self.is_interactive = true;
        let own = self.displaced_modes.get_or_insert(tcgetattr(&self.keyboard)?);
        modes.output_modes |= own.output_modes & OutputModes::OPOST;
        tcsetattr(&self.keyboard, OptionalActions::Now, &modes)
    }

    /// Hands keys that nobody has taken to a command that waits for them on its output's terminal.
    pub fn relay_keys(&self) -> Result<(), Errno> {
        if !(self.is_interactive && self.keyboard.is_ours() && ioctl_fionread(&self.keyboard)? > 0) {
            return Ok(());
        }
        let is_awaited = if cfg!(target_os = "linux") {
            is_being_read(open(&self.name, OPEN_FLAGS | OFlags::NONBLOCK, Mode::empty())?)
        } else {
            self.displaced_modes.is_some()
        };
        if is_awaited {
            let mut keys = [0; 256];
            let length = read(&self.keyboard, &mut keys)?;
            write(&self.controller, &keys[..length])?;
        }
        Ok(())
    }
}

fn are_alike(one: &Termios, other: &Termios) -> bool {
    (one.input_modes, one.output_modes, one.local_modes)
        == (other.input_modes, other.output_modes, other.local_modes)
}

/// Linux lets one process read a terminal at a time, and turns away even an empty read meanwhile.
/// Other systems never say yes.
fn is_being_read(non_blocking: impl AsFd) -> bool {
    read(non_blocking, &mut [0_u8; 0]) == Err(Errno::AGAIN)
}
