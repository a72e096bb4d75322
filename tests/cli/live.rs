//! Input that stalls, never ends or is cut off by a signal.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{BINARY, ERROR, Live, Sandbox, build_log, id_in, noise};

/// More than a pipe holds, so once it is sent the filter is running.
fn long_log() -> String {
    build_log("a-crate-with-a-rather-long-name")
}

fn started(sandbox: &Sandbox, arguments: &[&str]) -> Live {
    let mut live = sandbox.start(arguments);
    live.send(&long_log());
    live
}

#[test]
fn a_stall_shows_the_error_and_the_prompt() {
    let sandbox = Sandbox::new();
    let mut live = started(&sandbox, &["--idle", "0.05"]);
    live.send("Retry? [y/N] ");
    live.expect(ERROR);
    live.expect("Retry? [y/N]");
}

#[test]
fn a_producer_that_is_never_quiet_shows_its_ready_line_and_its_error() {
    let sandbox = Sandbox::new();
    sandbox.install(
        "server",
        "echo listening on port 80; n=0
        while echo GET /health 200; do n=$((n + 1)); [ $n = 40 ] && echo 'error: disk full'; sleep 0.01; done",
    );
    for script in ["server | headroom --idle 0.3 | cat", "headroom run --idle 0.3 server | cat"] {
        let mut live = sandbox.start_in_terminal("sh", script);
        live.expect("listening on port 80");
        live.expect("error: disk full");
        live.signal_group(Signal::TERM);
    }
}

#[test]
fn a_file_is_never_reported_on_early() {
    let sandbox = Sandbox::new();
    sandbox.write("log", long_log().repeat(5));
    let output = |idle| sandbox.headroom(&["--idle", idle, "log"]).output().unwrap().stdout;
    assert_eq!(output("0.000001"), output("0"));
}

#[test]
fn streaming_does_not_wait_for_the_end_even_with_idle_off() {
    for flag in ["--dedupe", "--strip-progress", "--follow"] {
        let sandbox = Sandbox::new();
        let mut live = sandbox.start(&[flag, "--idle", "0"]);
        live.send("listening on port 80\n");
        live.expect("listening on port 80");
    }
}

#[test]
fn follow_stores_segments_that_add_up_to_the_input() {
    let (sandbox, log) = (Sandbox::new(), format!("{}\n", "the same line again ".repeat(20)).repeat(22_000));
    let output = crate::sandbox::stdout(&sandbox.filter(&["--follow"], log.clone()).success());
    let ids: Vec<_> = output.lines().filter(|line| line.contains("headroom show")).map(id_in).collect();
    assert!(ids.len() >= 2, "{output}");
    let segments = ids.iter().flat_map(|id| sandbox.headroom(&["show", id]).output().unwrap().stdout);
    assert!(segments.eq(log.bytes()));
}

#[test]
fn a_killed_filter_loses_nothing_and_dies_by_the_signal() {
    for signal in [Signal::TERM, Signal::HUP, Signal::QUIT] {
        let sandbox = Sandbox::new();
        let live = started(&sandbox, &["--idle", "0"]);
        live.signal(signal);
        let (status, output) = live.finish();
        assert_eq!(status.signal(), Some(signal.as_raw()));
        assert!(output.contains(ERROR));
        sandbox.headroom(&["show", &id_in(&output)]).assert().stdout(long_log());
    }
}

#[test]
fn the_first_interrupt_reads_on_to_the_end() {
    let sandbox = Sandbox::new();
    let mut live = started(&sandbox, &["--idle", "0"]);
    live.signal(Signal::INT);
    live.send(&(long_log() + "error: interrupted after 3 tests\n"));
    live.close_input();
    let (status, output) = live.finish();
    assert_eq!(status.signal(), Some(libc::SIGINT));
    assert!(output.contains("interrupted after 3 tests"));
}

#[test]
fn the_second_interrupt_finishes_at_once() {
    let sandbox = Sandbox::new();
    let mut live = started(&sandbox, &["--idle", "0"]);
    live.signal(Signal::INT);
    live.send(&long_log());
    live.signal(Signal::INT);
    let (status, output) = live.finish();
    assert_eq!(status.signal(), Some(libc::SIGINT));
    assert!(output.contains(ERROR));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = Sandbox::new();
    let script = "trap '' HUP; sh -c 'echo $$ > pid; exec headroom' < fifo & exec > fifo; cat log; kill -HUP $(cat pid); exec >&-; wait $!";
    sandbox.write("log", long_log());
    sandbox.command("mkfifo", &["fifo"]).assert().success();
    sandbox.command("sh", &["-c", script]).assert().success();
}

#[test]
fn a_stdout_that_nobody_reads_does_not_make_it_unkillable() {
    let sandbox = Sandbox::new();
    sandbox.write("log", noise("a", 900_000));
    let mut child =
        sandbox.program(BINARY).args(["--strip-progress", "log"]).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
}
