//! What the pipe and `run` have in common about signals.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, setrlimit};

/// How long a stdout that nobody reads can put off our death by a signal.
pub const MAX_FINISH: Duration = Duration::from_secs(2);

/// Notes that a signal came, in place of its usual effect.
#[derive(Default)]
pub struct Flag(Arc<AtomicBool>);

impl Flag {
    pub fn on(signal: c_int) -> io::Result<Self> {
        let flag = Arc::default();
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
        Ok(Self(flag))
    }

    pub fn is_set(&self) -> bool {
        self.0.load(SeqCst)
    }

    pub fn take(&self) -> bool {
        self.0.swap(false, SeqCst)
    }
}

/// Whether our parent had `signal` ignored, as `nohup` does. Such a signal stays ignored.
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

pub fn is_blocked(signal: c_int) -> bool {
    // SAFETY: with no new set, the call only fills in the current one.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::pthread_sigmask(libc::SIG_BLOCK, std::ptr::null(), &mut set);
        libc::sigismember(&set, signal) == 1
    }
}

/// Lets `signal` reach this thread, even if our parent left it blocked.
pub fn unblock(signal: c_int) {
    // SAFETY: the set is initialised by `sigemptyset` before it is used.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
    }
}

/// Ends the process so that its parent sees `signal` as the cause. Safe within a signal handler.
pub fn die_by(signal: c_int) {
    // The crash is not ours, and our core file would replace the command's.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    unblock(signal);
    raise_uncaught(signal);
}

/// Stops the process as Ctrl-Z does, and returns when it is continued.
pub fn stop() {
    raise_uncaught(libc::SIGTSTP);
}

fn raise_uncaught(signal: c_int) {
    // SAFETY: all zeros is the default action, and the one that was there is put back.
    unsafe {
        let (default, mut caught): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        libc::sigaction(signal, &default, &mut caught);
        libc::raise(signal);
        libc::sigaction(signal, &caught, std::ptr::null_mut());
    }
}
