use predicates::prelude::*;
use predicates::str::contains;
use rustix::process::Signal;

use crate::sandbox::{ERROR, Sandbox, build_log, id_in, stdout, wait_until};

fn script(text: &str) -> [&str; 7] {
    ["run", "--idle", "0.05", "--", "sh", "-c", text]
}

#[test]
fn streams_are_merged_in_order_and_arguments_and_stdin_pass() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.headroom(&script(r#"echo one; echo two >&2; cat; printf '<%s>' "$@""#));
    command.args(["sh", "a b", "", "--help", "$x"]).write_stdin("three\n");
    command.assert().success().stdout("one\ntwo\nthree\n<a b><><--help><$x>").stderr("");
}

#[test]
fn the_status_is_kept_and_shown_in_the_last_marker() {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    let output = stdout(
        &sandbox.headroom(&["run", "sh", "-c", "cat log; exit 57"]).assert().code(57).stdout(contains(ERROR)),
    );
    assert!(output.lines().last().unwrap().contains(" 57"), "{output}");
    sandbox.headroom(&["show", &id_in(&output)]).assert().stdout(build_log("a"));
}

#[test]
fn statuses_are_those_of_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", "");
    sandbox.headroom(&script("kill -KILL $$")).assert().code(137);
    sandbox.headroom(&script("exec >&- 2>&-; sleep 0.1; exit 4")).assert().code(4);
    sandbox.headroom(&["run", "--", "no-such-tool"]).assert().code(127).stderr(contains("no-such-tool"));
    sandbox.headroom(&["run", "--", "./plain"]).assert().code(126);
}

#[test]
fn a_prompt_is_shown_and_answered() {
    let sandbox = Sandbox::new();
    let mut live = sandbox.start(&script("printf 'Name? '; read name; echo hello $name"));
    live.expect("Name? ");
    live.send("there\n");
    assert!(live.finish().1.contains("hello there"));
}

#[test]
fn signals_are_forwarded_and_the_last_words_kept() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::USR1] {
        let sandbox = Sandbox::new();
        let mut live = sandbox.start(&script(
            "trap 'echo goodbye; exit 9' TERM INT HUP USR1; echo ready; while :; do sleep 0.05; done",
        ));
        live.expect("ready");
        live.signal(signal);
        let (status, output) = live.finish();
        assert_eq!(status.code(), Some(9));
        assert!(output.contains("goodbye"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_orphan_is_left() {
    let grandchild = "sleep 100 & echo $! > pid; sleep 0.05; echo ready; wait";
    let child = "echo $$ > pid; echo ready; exec sleep 100";
    for (signal, text, code) in [
        (Signal::TERM, grandchild, Some(143)),
        (Signal::INT, grandchild, Some(130)),
        (Signal::KILL, child, None),
    ] {
        let sandbox = Sandbox::new();
        let mut live = sandbox.start(&script(text));
        live.expect("ready");
        live.signal(signal);
        assert_eq!(live.finish().0.code(), code);
        let stat = format!("/proc/{}/stat", sandbox.read("pid").trim());
        wait_until("it is gone", || {
            std::fs::read_to_string(&stat).ok().is_none_or(|stat| stat.contains(") Z "))
        });
    }
}

#[test]
fn a_background_child_neither_hangs_it_nor_dies() {
    let late = "(until [ -e go ]; do sleep 0.02; done; echo late; echo more >&2; touch lived) &";
    for background in [late, "(until [ -e go ]; do echo flood; done; echo late; echo more) &"] {
        let sandbox = Sandbox::new();
        sandbox.install("start", &format!("echo done; {background} exit 3"));
        let piped = "{ headroom run start; echo $? > status; touch go; } | grep -x -e done -e late -e more";
        sandbox.command("sh", &["-c", piped]).assert().stdout("done\nlate\nmore\n");
        assert_eq!(sandbox.read("status"), "3\n");
    }
    let sandbox = Sandbox::new();
    sandbox.install("start", late);
    sandbox.command("sh", &["-c", "headroom run start > file; touch go"]).assert().success().stderr("");
    wait_until("its output is in the file", || sandbox.read("file") == "late\nmore\n");
}

#[test]
fn a_signal_arrives_once_whether_sent_to_us_or_to_the_group() {
    let sandbox = Sandbox::new();
    let count = "n=0; trap 'n=$((n + 1)); echo $n > count' INT TERM; trap 'echo total $n; exit' USR1
        echo ready; while :; do read line; done";
    let mut live = sandbox.start(&script(count));
    live.expect("ready");
    let rounds = [(true, Signal::INT), (false, Signal::INT), (true, Signal::TERM), (false, Signal::TERM)];
    for (round, (to_group, signal)) in rounds.into_iter().enumerate() {
        // Time for a second delivery, and for it not to be taken for the next.
        std::thread::sleep(std::time::Duration::from_millis(300));
        if to_group {
            live.signal_group(signal)
        } else {
            live.signal(signal)
        }
        wait_until("it is counted", || sandbox.read("count").trim().parse().is_ok_and(|n: usize| n > round));
    }
    std::thread::sleep(std::time::Duration::from_millis(300));
    live.signal(Signal::USR1);
    live.expect("total 4");
}

#[test]
fn ctrl_backslash_loses_no_output() {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    sandbox.install("suite", "ulimit -c 0; cat log log; echo ready >/dev/tty; exec sleep 100");
    for script in ["headroom run --idle 0 -q suite", "suite | headroom --idle 0 -q"] {
        let mut live = sandbox.start_in_terminal("sh", &format!("trap : QUIT; {script}; echo status $?"));
        live.expect("ready");
        live.send("\x1c");
        let output = live.finish().1;
        assert!(output.contains(ERROR) && output.contains("status 131"), "{output}");
    }
}

#[test]
fn ctrl_c_reaches_the_command_once_and_its_report_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.install("suite", "trap 'echo report' INT; echo ready; sleep 30; sleep 0.2; exit 2");
    let mut live = sandbox.start_in_terminal("sh", "exec headroom run --idle 0.1 suite");
    live.expect("ready\r\n");
    live.send("\x03");
    let (status, output) = live.finish();
    assert_eq!((status.code(), output.matches("report\r\n").count()), (Some(2), 1), "{output}");
}

#[test]
fn secrets_pass_whole_and_arguments_are_never_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", build_log("a"));
    sandbox.headroom(&["run", "--", "cat", ".env"]).assert().success().stdout(build_log("a"));
    assert!(!sandbox.path(".cache").exists());

    sandbox.install("git", "true");
    sandbox
        .headroom(&["run", "--", "env", "A=1", "git", "-C", "../w", "commit", "-m", "secret"])
        .assert()
        .success();
    let ledger = sandbox.read(".local/state/headroom/ledger-v1.jsonl");
    assert!(contains("\"git commit\"").and(contains("secret").not()).eval(&ledger), "{ledger}");
}

#[test]
fn secrets_from_a_container_or_another_machine_are_not_stored() {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    for command in [&["docker", "compose", "exec", "web", "env"][..], &["ssh", "h", "cat .env"]] {
        sandbox.install(command[0], "cat log");
        sandbox.headroom(&["run", "--"]).args(command).assert().success().stdout(build_log("a"));
    }
    assert!(!sandbox.store_folder().exists());
}
