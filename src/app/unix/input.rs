//! The pipe's input, which a signal ends in good order.
//!
//! Ctrl-C reaches the producer too, which may have a last report to write, so the first SIGINT
//! changes nothing. A second one, SIGQUIT, SIGTERM or SIGHUP ends the input after what is already waiting.

use std::ffi::c_int;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::low_level::register;

use super::signals::{MAX_FINISH, die_by, is_ignored};
use super::source::{Event, Source};
use super::streams::{read_chunk, wait_readable};

/// How long a producer that keeps writing is still read, once we are told to stop.
const MAX_DRAIN: Duration = Duration::from_millis(20);

static LAST_SIGNAL: AtomicI32 = AtomicI32::new(0);
static STOPPING: AtomicBool = AtomicBool::new(false);
/// Written once, to end a wait that began just after `STOPPING` was last checked.
static WAKER: OnceLock<PipeWriter> = OnceLock::new();

/// There is one in a process, as there is one set of signal handlers.
pub struct InterruptibleInput {
    file: File,
    woken: PipeReader,
    drain_until: Option<Instant>,
}

impl InterruptibleInput {
    pub fn new(file: File) -> io::Result<Self> {
        let (woken, waker) = io::pipe()?;
        let _ = WAKER.set(waker);
        for signal in [SIGINT, SIGQUIT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)) {
            // SAFETY: the handler uses only atomics and calls that are safe within one.
            unsafe { register(signal, move || on_signal(signal)) }?;
        }
        Ok(Self { file, woken, drain_until: None })
    }

    pub fn switch_to(&mut self, file: File) -> &mut Self {
        self.file = file;
        self
    }

    /// Lets the shell see the signal, if one came, so that a script stops as it would without us.
    pub fn die_if_signalled(&self) {
        if LAST_SIGNAL.load(SeqCst) != 0 {
            die_by_last_signal(SIGALRM);
        }
    }
}

impl Source for InterruptibleInput {
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event> {
        let [readable, woken] = wait_readable([self.file.as_fd(), self.woken.as_fd()], timeout)?;
        if woken {
            let until = *self.drain_until.get_or_insert_with(|| Instant::now() + MAX_DRAIN);
            if !readable || Instant::now() > until {
                return Ok(Event::End(None));
            }
        }
        if readable { read_chunk(&self.file, buffer) } else { Ok(Event::Silence) }
    }

    fn is_live(&self) -> bool {
        !self.file.metadata().is_ok_and(|file| file.is_file())
    }
}

fn on_signal(signal: c_int) {
    let is_first_interrupt = LAST_SIGNAL.swap(signal, SeqCst) == 0 && signal == SIGINT;
    if is_first_interrupt || STOPPING.swap(true, SeqCst) {
        return;
    }
    if let Some(waker) = WAKER.get() {
        let _ = rustix::io::write(waker, &[0]);
    }
    // SAFETY: both calls are safe within a handler, and so is the handler that they set up.
    unsafe {
        libc::signal(SIGALRM, die_by_last_signal as extern "C" fn(c_int) as libc::sighandler_t);
        libc::alarm(MAX_FINISH.as_secs() as u32);
    }
}

extern "C" fn die_by_last_signal(_: c_int) {
    die_by(LAST_SIGNAL.load(SeqCst));
}
