//! A proxy process between a client and a mock upstream, all on loopback. The benchmark uses it too.

pub mod bodies;
mod mock;
mod process;
mod wire;

use std::time::{Duration, Instant};

pub use self::mock::{ANSWER, Mock};
pub use self::process::{Home, Proxy};
pub use self::wire::{Message, Wire};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
