//! Tells a signal that was sent to our process group from one that was sent to us alone.
//!
//! No system says which it was. So an idle shell waits in the group, and is asked whether it got one too.
//! A copy of ourselves would not do, since `pkill headroom` would reach it.

use std::process::{Child, Command, Stdio};

use super::tree;

const SCRIPT: &str = "trap 'exit 1' INT QUIT TERM HUP USR1 USR2; read line; exit 0";

/// Without a shell, every signal counts as sent to us alone.
pub struct Witness(Option<Child>);

impl Witness {
    pub fn start() -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear();
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok())
    }

    /// Closes its input. A signal that is on its way takes effect before it can exit.
    pub fn was_signalled(mut self) -> bool {
        self.0.take().is_some_and(|mut shell| {
            // Ctrl-Z may have stopped it and not the command.
            tree::signal(&[shell.id()], libc::SIGCONT);
            shell.wait().is_ok_and(|status| !status.success())
        })
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}
