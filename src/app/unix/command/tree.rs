//! Reaches the processes that a command has started, so that ending it leaves no orphan.
//! Where there is no `/proc`, only the command itself is reached.

use std::ffi::c_int;
use std::fs;
use std::process::Command;

use bstr::ByteSlice;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpgid, getpgrp, kill_process, waitid};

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
        let children = parents.iter().filter(|(_, parent)| *parent == member).map(|(id, _)| *id);
        members.extend(children.filter(|&id| group(id) == group(root)));
        visited += 1;
    }
    members
}

pub fn is_in_our_group(id: u32) -> bool {
    group(id) == Some(getpgrp())
}

/// `child` is one of our own.
pub fn is_stopped(child: u32) -> bool {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    pid(child).is_some_and(|pid| matches!(waitid(WaitId::Pid(pid), options), Ok(Some(_))))
}

pub fn signal(ids: &[u32], signal: c_int) {
    for (pid, signal) in ids.iter().filter_map(|&id| pid(id).zip(Signal::from_named_raw(signal))) {
        // It may have exited by now.
        let _ = kill_process(pid, signal);
    }
}

fn group(id: u32) -> Option<Pid> {
    getpgid(Some(pid(id)?)).ok()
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
