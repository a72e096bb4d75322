//! Reaches the processes that a command has started, so that ending it leaves no orphan.
//! Where there is no `/proc`, only the command itself is reached.

use std::ffi::c_int;
use std::fs;
use std::process::Command;

use bstr::ByteSlice;
use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};

/// `root` and those of its descendants that have not left for a process group of their own.
pub fn members(root: u32) -> Vec<u32> {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let parents: Vec<(u32, u32)> = processes
        .filter_map(|process| {
            let id = process.file_name().to_str()?.parse().ok()?;
            // The line reads `id (any name) state parent …`.
            let stat = fs::read(process.path().join("stat")).ok()?;
            Some((id, stat.rsplit_once_str(")")?.1.fields().nth(1)?.to_str().ok()?.parse().ok()?))
        })
        .collect();
    let mut members = vec![root];
    let mut visited = 0;
    while let Some(&member) = members.get(visited).filter(|_| visited <= parents.len()) {
        members.extend(still_in_our_group(
            parents.iter().filter(|(_, parent)| *parent == member).map(|(id, _)| *id),
        ));
        visited += 1;
    }
    members
}

pub fn still_in_our_group(ids: impl IntoIterator<Item = u32>) -> Vec<u32> {
    ids.into_iter().filter(|&id| pid(id).is_some_and(|pid| getpgid(Some(pid)) == Ok(getpgrp()))).collect()
}

pub fn signal(ids: &[u32], signal: c_int) {
    for (pid, signal) in ids.iter().filter_map(|&id| pid(id).zip(Signal::from_named_raw(signal))) {
        // It may have exited by now.
        let _ = kill_process(pid, signal);
    }
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}

/// Has the command killed if we are, since SIGKILL cannot be forwarded.
#[cfg(target_os = "linux")]
pub fn tie_to_this_process(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let tie = || {
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        Ok(())
    };
    // SAFETY: one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(tie) };
}

#[cfg(not(target_os = "linux"))]
pub fn tie_to_this_process(_: &mut Command) {}
