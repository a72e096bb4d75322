//! What the pipe and `run` have in common about signals.

use std::ffi::c_int;
use std::time::Duration;

/// How long a stdout that nobody reads can put off our death by a signal.
pub const MAX_FINISH: Duration = Duration::from_secs(2);

/// Whether our parent had `signal` ignored, as `nohup` does. Such a signal stays ignored.
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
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
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}
