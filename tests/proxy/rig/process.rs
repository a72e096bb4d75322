//! The binary, with an empty environment and a scratch home folder.

use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::Arc;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
use serde_json::Value;
use tempfile::TempDir;

use super::{Message, Wire, wait_until};

#[derive(Clone)]
pub struct Home(Arc<TempDir>);

impl Home {
    pub fn new() -> Self {
        // Tests with hundreds of connections run side by side.
        let limit = getrlimit(Resource::Nofile);
        let current = Some(limit.maximum.unwrap_or(u64::MAX).min(4096));
        setrlimit(Resource::Nofile, Rlimit { current, ..limit }).unwrap();
        Self(tempfile::tempdir().unwrap().into())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn headroom(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
        command.args(arguments).env_clear().env("HOME", self.path());
        command
    }

    /// The upstream is no option here: without one, the proxy would turn to a real provider.
    pub fn proxy(&self, upstream: &str, arguments: &[&str], variables: &[(&str, &str)]) -> Proxy {
        let mut command = self.headroom(&["proxy", "--port", "0", "--upstream", upstream]);
        self.start(command.args(arguments).envs(variables.iter().copied()))
    }

    pub fn start(&self, command: &mut Command) -> Proxy {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut greeting) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut greeting).unwrap();
        let address = greeting.trim_end().split_once("http://").and_then(|(_, address)| address.parse().ok());
        Proxy { address: address.expect(&greeting), home: self.clone(), child, stderr }
    }
}

pub struct Proxy {
    pub address: SocketAddr,
    pub home: Home,
    pub child: Child,
    stderr: BufReader<ChildStderr>,
}

impl Proxy {
    pub fn start(upstream: &str, arguments: &[&str]) -> Self {
        Home::new().proxy(upstream, arguments, &[])
    }

    pub fn connect(&self) -> Wire {
        Wire::connect(self.address)
    }

    /// Sends a request as it is written, and reads the answer.
    pub fn ask(&self, request: &str) -> Message {
        let mut wire = self.connect();
        wire.send(request);
        wire.read_message().unwrap()
    }

    pub fn get(&self, path: &str) -> Message {
        self.ask(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
    }

    /// Sends a request and leaves its answer unread.
    pub fn open(&self, path: &str, headers: &str, body: impl AsRef<[u8]>) -> Wire {
        let mut wire = self.connect();
        wire.send_post(path, headers, body);
        wire
    }

    pub fn post(&self, path: &str, headers: &str, body: impl AsRef<[u8]>) -> Message {
        self.open(path, headers, body).read_message().unwrap()
    }

    pub fn stats(&self) -> Value {
        self.get("/stats").json()
    }

    pub fn wait_until_idle(&self) {
        wait_until("no request is open", || self.stats()["open_requests"] == 0);
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for the end, and returns the rest of stderr too.
    pub fn finish(mut self) -> (ExitStatus, String) {
        wait_until("the proxy exits", || self.child.try_wait().unwrap().is_some());
        (self.child.wait().unwrap(), io::read_to_string(&mut self.stderr).unwrap())
    }

    pub fn stop(self) -> String {
        self.signal(Signal::TERM);
        self.finish().1
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
