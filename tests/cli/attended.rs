//! `run` on a terminal, with a person at it.

use crate::sandbox::{ERROR, Live, Sandbox, build_log, id_in, wait_until};

const MARKER: &str = "headroom show";

fn with_tool(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    sandbox.install("tool", script);
    sandbox
}

/// Stalls are off, so whatever shows early was not waited for.
fn start(sandbox: &Sandbox, afterwards: &str) -> Live {
    sandbox.start_in_terminal("sh", &format!("headroom run -q --idle 0 tool; {afterwards}"))
}

fn start_in_bash(sandbox: &Sandbox) -> Live {
    let mut live = sandbox.start_in_terminal("sh", "exec bash --norc -i");
    live.send("headroom run -q --idle 0 tool\n");
    live
}

#[test]
fn the_command_has_a_terminal_of_the_same_size_only_if_we_have_one() {
    let sandbox = with_tool("[ -t 1 ] && [ -t 2 ] && stty size <&1 || echo none");
    assert_eq!(start(&sandbox, "").finish().1, "33 101\r\n");
    assert_eq!(sandbox.start_in_terminal("sh", "headroom run -q tool | cat").finish().1, "none\r\n");
}

#[test]
fn the_original_is_stored_as_it_was_written() {
    let sandbox = with_tool("cat log log log; printf unfinished");
    let output = start(&sandbox, "").finish().1;
    assert!(output.contains(ERROR) && output.lines().count() < 30, "{output}");
    sandbox.headroom(&["show", &id_in(&output)]).assert().stdout(build_log("a").repeat(3) + "unfinished");
}

#[test]
fn a_new_size_reaches_the_command() {
    let sandbox =
        with_tool("trap 'stty size <&2 > size' WINCH; echo ready >/dev/tty; while :; do sleep 0.02; done");
    let mut live = start(&sandbox, "");
    live.expect("ready");
    live.resize(57);
    wait_until("it has the new size", || sandbox.read("size") == "33 57\n");
    live.send("\x03");
}

#[test]
fn typing_shows_what_is_held_and_ends_the_filtering() {
    let sandbox =
        with_tool("cat log; sleep 0.3; echo ready >/dev/tty; read a; sleep 0.3; cat log; read b; exit 4");
    let mut live = start(&sandbox, "echo status $?");
    live.expect("ready");
    live.send("\n");
    live.expect(&build_log("a").replace('\n', "\r\n"));
    live.send("\n");
    let output = live.finish().1;
    let (held, _) = output.split_once(MARKER).unwrap();
    assert!(held.contains(ERROR) && held.lines().count() < 30 && output.ends_with("status 4\r\n"), "{held}");
}

#[test]
fn a_prompt_shows_at_once_and_after_the_summary() {
    let sandbox = with_tool("cat log; stty -icanon -echo; printf '(debug) '; read step; echo did $step");
    let mut live = start(&sandbox, "");
    live.expect("(debug) ");
    live.send("next\n");
    let output = live.finish().1;
    assert!(output.contains(ERROR) && output.ends_with("\r\n(debug) did next\r\n"), "{output}");
}

#[test]
fn a_password_is_neither_shown_nor_lost() {
    for stream in ["/dev/tty", "/dev/stderr"] {
        let sandbox = with_tool(&format!(
            "stty -echo; printf Password > {stream}; read word </dev/tty; stty echo; echo $word > word"
        ));
        let mut live = start(&sandbox, "");
        live.expect("Password");
        live.send("hunter2\n");
        assert_eq!((live.finish().1, sandbox.read("word")), ("Password".into(), "hunter2\n".into()));
    }
}

#[test]
fn held_lines_go_above_a_password_prompt() {
    let sandbox = with_tool("echo connecting; stty -echo; printf Password: >/dev/tty; read word; stty echo");
    let mut live = start(&sandbox, "");
    live.expect("\x1b7\x1b[1L\rconnecting\x1b8");
    live.send("\n");
}

#[test]
fn an_interactive_shell_keeps_its_job_control() {
    let sandbox = Sandbox::new();
    if sandbox.has("bash") {
        let mut live = sandbox.start_in_terminal("sh", "headroom run -- bash --norc");
        live.send("echo $- > options; exit\n");
        live.finish();
        assert!(sandbox.read("options").contains('m'));
    }
}

#[test]
fn keys_that_the_command_does_not_read_are_left_for_the_shell() {
    let sandbox = with_tool("echo ready >/dev/tty; sleep 0.5");
    let mut live = start(&sandbox, "read next; echo next is $next");
    live.expect("ready");
    live.send("ls\n");
    live.expect("next is ls");
}

#[test]
fn a_command_that_takes_the_screen_gets_it_byte_for_byte() {
    let sandbox = with_tool(r"cat log; printf '\033[?1049h\033[5;5H'; cat log; read key");
    let mut live = start(&sandbox, "");
    live.expect(&format!("\n\x1b[?1049h\x1b[5;5H{}", build_log("a").replace('\n', "\r\n")));
    live.send("\n");
    let output = live.finish().1;
    let (before, _) = output.split_once("\x1b[?1049h").unwrap();
    assert!(before.contains(ERROR) && before.contains(MARKER) && before.lines().count() < 30, "{before}");
}

#[test]
fn modes_that_are_set_on_the_output_apply_to_the_keys() {
    // curses reads stdin, and less reads the terminal of stderr.
    for keys in [0, 2] {
        let sandbox = with_tool(&format!(
            "old=$(stty -g <&2); stty -icanon -echo <&2; echo ready; dd bs=1 count=1 of=key <&{keys} 2>&-
            stty $old <&2"
        ));
        let script = "stty -g > before; headroom run -q --idle 0 tool; stty -g > after";
        let mut live = sandbox.start_in_terminal("sh", script);
        live.expect("ready");
        live.send("q");
        assert_eq!((live.finish().1, sandbox.read("key")), ("ready\r\n".into(), "q".into()));
        assert_eq!(sandbox.read("after"), sandbox.read("before"));
    }
}

#[test]
fn ctrl_z_stops_the_job_after_its_last_words_and_fg_goes_on_filtering() {
    let sandbox = with_tool(
        "trap 'echo tidied up; trap - TSTP; kill -TSTP $$; touch resumed' TSTP; echo ready >/dev/tty
        until [ -e resumed ]; do sleep 0.02 & wait; done; sleep 0.3; cat log",
    );
    if sandbox.has("bash") {
        let mut live = start_in_bash(&sandbox);
        live.expect("ready");
        live.send("\x1a");
        live.expect("Stopped");
        live.send("echo stop $?; fg; exit\n");
        let output = live.finish().1;
        assert!(output.find("tidied up").unwrap() < output.find("Stopped").unwrap(), "{output}");
        let status = format!("stop {}", 128 + libc::SIGTSTP);
        assert!(output.contains(&status) && output.contains(ERROR) && output.contains(MARKER), "{output}");
    }
}

#[test]
fn the_shell_sees_a_crash_and_puts_the_terminal_in_order() {
    for (victim, report) in [("-SEGV $$", "Segmentation fault"), ("-KILL $PPID", "Killed")] {
        let sandbox = with_tool(&format!("ulimit -c 0; stty -g > before; stty raw -echo; kill {victim}"));
        if sandbox.has("bash") {
            let mut live = start_in_bash(&sandbox);
            live.expect(report);
            live.send("stty -g > after; exit\n");
            live.finish();
            assert_eq!(sandbox.read("after"), sandbox.read("before"));
        }
    }
}
