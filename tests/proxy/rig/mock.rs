//! An upstream on loopback.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use super::{Message, PATIENCE, Wire};

pub const ANSWER: &str = r#"{"from": "upstream"}"#;

pub struct Mock<T = ()> {
    pub address: SocketAddr,
    received: Receiver<T>,
}

impl<T: Send + 'static> Mock<T> {
    /// Runs `serve` on a thread for each connection. What it reports is what [`Self::next`] gives.
    pub fn new(serve: impl Fn(Wire, &dyn Fn(T)) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, serve, (sender, received)) =
            (listener.local_addr().unwrap(), Arc::new(serve), channel());
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (serve, sender) = (Arc::clone(&serve), sender.clone());
                thread::spawn(move || serve(Wire::over(socket), &|report| drop(sender.send(report))));
            }
        });
        Self { address, received }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn next(&self) -> T {
        self.received.recv_timeout(PATIENCE).unwrap()
    }

    pub fn is_untouched(&self) -> bool {
        self.received.try_recv().is_err()
    }
}

impl Mock<Message> {
    /// Reports each request and answers it with [`ANSWER`].
    pub fn recording() -> Self {
        Self::new(|mut wire, report| {
            while let Ok(request) = wire.read_message() {
                report(request);
                wire.send_answer("200 OK", "", ANSWER);
            }
        })
    }
}

impl Mock<Wire> {
    /// Reads one request, and leaves the answer to the test.
    pub fn manual() -> Self {
        Self::new(|mut wire, report| {
            if wire.read_message().is_ok() {
                report(wire);
            }
        })
    }
}
