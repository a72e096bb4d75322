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
