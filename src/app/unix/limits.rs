//! The limits that `ulimit` sets.

use libc::SIGXFSZ;

use super::signals::is_ignored;

/// Makes a write past `ulimit -f` fail, instead of ending the process with its output still held.
pub fn survive_file_size_limit() {
    extern "C" fn carry_on(_: libc::c_int) {}
    // Commands that we start would inherit an ignored signal, but inherit no handler.
    if !is_ignored(SIGXFSZ) {
        // SAFETY: the handler does nothing.
        unsafe { libc::signal(SIGXFSZ, carry_on as extern "C" fn(libc::c_int) as libc::sighandler_t) };
    }
}

/// Raises the limit on open files toward `wanted`, and says how many of those may be open.
#[cfg(feature = "proxy")]
pub fn raise_open_file_limit(wanted: u32) -> u32 {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Nofile);
    let [current, maximum] =
        [limit.current, limit.maximum].map(|files| files.unwrap_or(u64::MAX).min(wanted.into()));
    let is_raised =
        current < maximum && setrlimit(Nofile, Rlimit { current: Some(maximum), ..limit }).is_ok();
    (if is_raised { maximum } else { current }) as u32
}
