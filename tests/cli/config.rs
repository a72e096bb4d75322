use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{ERROR, Sandbox, build_log, stdout};

const CONFIG: &str = ".config/headroom/config.toml";

#[test]
fn flags_win_over_variables_which_win_over_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "\u{feff}threshold = 1_000_000\r\n");
    let is_shrunk = |arguments: &[&str], variable| {
        let assert = sandbox
            .headroom(arguments)
            .env("HEADROOM_THRESHOLD", variable)
            .write_stdin(build_log("a"))
            .assert();
        stdout(&assert.success()) != build_log("a")
    };
    assert!(!is_shrunk(&[], ""));
    assert!(is_shrunk(&[], "10"));
    assert!(!is_shrunk(&["--threshold", "999999"], "10"));
}

#[test]
fn rules_from_all_three_add_up() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "keep = ['a-555 ']");
    let assert = sandbox
        .headroom(&["--keep", "a-777 "])
        .env("HEADROOM_KEEP", "a-666 ")
        .write_stdin(build_log("a"))
        .assert();
    assert.stdout(contains("a-555 ").and(contains("a-666 ")).and(contains("a-777 ")));
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let manual = include_str!("../../docs/configuration.md");
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0);
    sandbox.filter(&[], build_log("a")).success().stdout(contains(ERROR));
}

#[test]
fn mistakes_name_the_file_the_line_and_the_remedy() {
    for (line, remedy) in [
        ("treshold = 1", "`threshold`"),
        ("threshold = -1", "a whole number"),
        ("mode = 'loud'", "`quiet`"),
        ("idle = 'soon'", "a number"),
        ("drop = ['(']", "backslash"),
        ("store.max_mb = 0", "at least 1"),
        ("agents.limits = { read = 'all' }", "at least 1"),
        ("agents.toasts = 1", "`toast_every`"),
        ("keep = [", "correct or remove"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(CONFIG, format!("# mine\n{line}"));
        sandbox.headroom(&[]).assert().code(2).stderr(contains("config.toml:2: ").and(contains(remedy)));
    }
    let assert = Sandbox::new().headroom(&[]).env("HEADROOM_MODE", "loud").current_dir("/").assert();
    assert.code(2).stderr(contains("HEADROOM_MODE=loud: expected normal, quiet or silent"));
}

#[test]
fn a_checkout_cannot_configure_it() {
    let sandbox = Sandbox::new();
    for path in [
        "repo/config.toml",
        "repo/.headroom.toml",
        "repo/headroom/config.toml",
        "repo/.config/headroom/config.toml",
    ] {
        sandbox.write(path, "drop = ['error']");
    }
    let mut command = sandbox.headroom(&[]);
    command.current_dir(sandbox.path("repo")).env("XDG_CONFIG_HOME", ".").write_stdin(build_log("a"));
    command.assert().stdout(contains(ERROR));
}

#[test]
fn silent_mode_drops_warnings_too() {
    let sandbox = Sandbox::new();
    sandbox.write(".cache", "");
    let run = |mode| {
        sandbox.headroom(&[]).env("HEADROOM_MODE", mode).write_stdin(build_log("a")).assert().success()
    };
    run("quiet").stderr(contains("warning").and(contains("tokens").not()));
    run("silent").stderr("");
}

#[test]
fn disabling_passes_everything_through_even_with_a_broken_config() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "broken");
    sandbox.write("log", build_log("a"));
    for arguments in [&["--summarize", "5", "log"][..], &["run", "--", "cat", "log"]] {
        sandbox
            .headroom(arguments)
            .env("HEADROOM_DISABLE", "1")
            .assert()
            .success()
            .stdout(build_log("a"))
            .stderr("");
    }
    assert!(!sandbox.path(".local").exists());
}
