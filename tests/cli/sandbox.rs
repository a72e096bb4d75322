//! A scratch home folder, and ways to run programs in it.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use assert_cmd::assert::Assert;
use rustix::process::{Pid, Signal};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

pub const BINARY: &str = env!("CARGO_BIN_EXE_headroom");
pub const ERROR: &str = "error: linking with `cc` failed";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// A build log of 2,001 lines that ends in [`ERROR`].
pub fn build_log(name: impl std::fmt::Display) -> String {
    (1..=2000).map(|step| format!("   Compiling {name}-{step} v1.0.{step}\n")).collect::<String>()
        + ERROR
        + "\n"
}

/// About `bytes` of lines that hardly compress below half.
pub fn noise(seed: &str, bytes: usize) -> String {
    (0..bytes / 80)
        .map(|line| format!("fetched object {}\n", blake3::hash(format!("{seed}{line}").as_bytes())))
        .collect()
}

pub fn stdout(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into_owned()
}

/// The id in the last marker.
pub fn id_in(output: &str) -> String {
    output.rsplit_once("headroom show ").unwrap_or_else(|| panic!("no id in: {output}")).1[..12].to_owned()
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), contents).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_default()
    }

    /// Puts a shell script on the sandbox's PATH.
    pub fn install(&self, name: &str, script: &str) {
        self.write("script", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir_all(self.path("bin")).unwrap();
        // Another test's fork could inherit our open file, which would make the script "busy".
        assert!(self.program("cp").args(["script", &format!("bin/{name}")]).status().unwrap().success());
    }

    pub fn program(&self, program: &str) -> Command {
        let folders = [self.path("bin"), Path::new(BINARY).parent().unwrap().to_owned()];
        let inherited = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", self.0.path())
            .env("PATH", path)
            .env("TZ", "UTC0")
            .current_dir(self.0.path());
        let restore_signals = || {
            for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGHUP] {
                // SAFETY: this call is safe between fork and exec.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: as above. Tests that run in the background or under `nohup` inherit ignored signals.
        unsafe { command.pre_exec(restore_signals) };
        command
    }

    /// Says so if `program` is missing, for a test that is then skipped.
    pub fn has(&self, program: &str) -> bool {
        let is_installed = self.program(program).arg("--version").output().is_ok();
        if !is_installed {
            eprintln!("skipped: {program} is not installed");
        }
        is_installed
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::from_std(self.program(program));
        command.args(arguments).timeout(PATIENCE);
        command
    }

    pub fn headroom(&self, arguments: &[&str]) -> assert_cmd::Command {
        self.command(BINARY, arguments)
    }

    pub fn filter(&self, arguments: &[&str], input: impl Into<Vec<u8>>) -> Assert {
        self.headroom(arguments).write_stdin(input).assert()
    }

    /// Shrinks `input` and returns its id.
    pub fn store(&self, input: impl Into<Vec<u8>>) -> String {
        id_in(&stdout(&self.filter(&["--summarize", "5"], input).success()))
    }

    pub fn store_folder(&self) -> PathBuf {
        self.path(".cache/headroom/originals-v1")
    }

    pub fn stats(&self, arguments: &[&str]) -> serde_json::Value {
        serde_json::from_str(&stdout(&self.headroom(&["stats", "--json"]).args(arguments).assert().success()))
            .unwrap()
    }

    /// Starts headroom on pipes.
    pub fn start(&self, arguments: &[&str]) -> Live {
        let mut command = self.program(BINARY);
        let mut child = command
            .args(arguments)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        Live::new(child, input, output)
    }

    /// Starts a shell script on a terminal of its own.
    pub fn start_in_terminal(&self, shell: &str, script: &str) -> Live {
        let controller = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        rustix::io::fcntl_setfd(&controller, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&controller).and_then(|()| pty::unlockpt(&controller)).unwrap();
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let terminal =
            rustix::fs::open(pty::ptsname(&controller, []).unwrap(), flags, rustix::fs::Mode::empty())
                .unwrap();
        tcsetwinsize(&terminal, size(101)).unwrap();
        let stream = || terminal.try_clone().unwrap();
        let mut command = self.program(shell);
        command.args(["-c", script]).env("TERM", "xterm").stdin(stream()).stdout(stream()).stderr(stream());
        let take_terminal = || {
            Ok(rustix::process::setsid()
                .and_then(|_| rustix::process::ioctl_tiocsctty(rustix::stdio::stdin()))?)
        };
        // SAFETY: two system calls, which are safe between fork and exec.
        unsafe { command.pre_exec(take_terminal) };
        let end = || controller.try_clone().unwrap();
        let mut live = Live::new(command.spawn().unwrap(), end(), end());
        live.terminal = Some(controller);
        live
    }
}

fn size(columns: u16) -> Winsize {
    Winsize { ws_row: 33, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }
}

/// A process that a test talks to while it runs.
pub struct Live {
    child: Child,
    input: Option<Box<dyn Write>>,
    terminal: Option<File>,
    chunks: Receiver<Vec<u8>>,
    output: Vec<u8>,
}

impl Live {
    fn new(child: Child, input: impl Write + 'static, mut output: impl Read + Send + 'static) -> Self {
        let (sender, chunks) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { child, input: Some(Box::new(input)), terminal: None, chunks, output: Vec::new() }
    }

    pub fn send(&mut self, text: &str) {
        self.input.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn resize(&self, columns: u16) {
        tcsetwinsize(self.terminal.as_ref().unwrap(), size(columns)).unwrap();
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn signal(&self, signal: Signal) {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn signal_group(&self, signal: Signal) {
        rustix::process::kill_process_group(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn expect(&mut self, text: &str) {
        while !self.text().contains(text) {
            let chunk = self
                .chunks
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no {text:?} in {:?}", self.text()));
            self.output.extend(chunk);
        }
    }

    /// Waits for the end, with the input still open unless it was closed.
    pub fn finish(mut self) -> (ExitStatus, String) {
        loop {
            match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => self.output.extend(chunk),
                Err(RecvTimeoutError::Disconnected) => return (self.child.wait().unwrap(), self.text()),
                Err(RecvTimeoutError::Timeout) => panic!("still running after {:?}", self.text()),
            }
        }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
