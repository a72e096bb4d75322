//! How `--since` finds earlier runs. What it makes of them is tested with the engine.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, stdout};

/// A failed test run, and the same with one more failure.
fn runs() -> [String; 2] {
    let old = std::fs::read_to_string("tests/fixtures/logs/pytest-verbose-fail/input.log").unwrap();
    let new = format!("error: the ledger is out of balance\n{old}");
    [old, new]
}

fn output(sandbox: &Sandbox, arguments: &[&str]) -> String {
    stdout(&sandbox.headroom(arguments).assert().success())
}

#[test]
fn a_baseline_is_a_file_an_id_or_a_compressed_file_and_may_be_repeated() {
    let (sandbox, [old, new]) = (Sandbox::new(), runs());
    sandbox.write("old", &old);
    sandbox.write("old.zst", zstd::encode_all(old.as_bytes(), 1).unwrap());
    sandbox.write("empty", "");
    sandbox.write("new", new);
    let compared = output(&sandbox, &["--since", "old", "new"]);
    assert!(
        compared.contains("out of balance") && compared.len() < output(&sandbox, &["new"]).len(),
        "{compared}"
    );
    let id = sandbox.store(old);
    for name in ["old.zst", &id, &id[..7]] {
        assert_eq!(output(&sandbox, &["--since", "empty", "--since", name, "new"]), compared);
    }
    for name in ["missing.log", "abc", "."] {
        let refused = sandbox.headroom(&["run", "--since", name, "--", "cat", "new"]).assert();
        refused.code(2).stdout("").stderr(contains(format!("--since {name}: ")));
    }
}

#[test]
fn last_is_the_previous_run_of_that_command_in_that_folder() {
    let (sandbox, [old, new]) = (Sandbox::new(), runs());
    sandbox.write("old", &old);
    sandbox.write("log", &new);
    sandbox.write("elsewhere/log", &new);
    let compared = output(&sandbox, &["run", "--since", "old", "--", "cat", "log"]);
    let alone = output(&sandbox, &["run", "--", "cat", "log"]);
    sandbox.write("log", &old);
    output(&sandbox, &["run", "--", "cat", "log"]);
    sandbox.write("log", &new);

    let mut elsewhere = sandbox.headroom(&["run", "-q", "--since", "last", "--", "cat", "log"]);
    elsewhere.current_dir(sandbox.path("elsewhere")).assert().stdout(alone.clone()).stderr("");
    assert_eq!(output(&sandbox, &["run", "--since", "last", "--", "cat", "./log"]), alone);
    assert_eq!(output(&sandbox, &["run", "--since", "last", "--", "cat", "log"]), compared);
}

#[test]
fn a_short_run_is_the_last_one_too() {
    let (sandbox, [_, new]) = (Sandbox::new(), runs());
    let run = |flags: &[&str], log: &str| {
        sandbox.write("log", log);
        output(&sandbox, &[&["run"], flags, &["--", "cat", "log"]].concat())
    };
    let short = "error: the cache is cold\n";
    sandbox.write("short", short);
    let (alone, compared) = (run(&[], &new), run(&["--since", "short"], &new));
    assert!(compared.contains("the cache is cold"), "{compared}");
    run(&["--since", "last"], short);
    assert_eq!(run(&["--since", "last"], &new), compared);
    // Nobody asked to keep this one, but the run before it is no longer the last.
    run(&[], short);
    assert_eq!(run(&["--since", "last"], &new), alone);
}

#[test]
fn a_pipe_is_compared_with_the_last_that_asked_and_needs_the_store() {
    let (sandbox, [old, new]) = (Sandbox::new(), runs());
    let without_store = sandbox.filter(&["--since", "last", "--no-store"], &*old);
    without_store.success().stderr(contains("store is off"));
    sandbox.write("old", &old);
    sandbox.filter(&["--since", "last"], old).success().stderr(contains("warning").not());
    let compared = stdout(&sandbox.filter(&["--since", "old"], &*new));
    sandbox.filter(&["--since", "last"], new).stdout(compared);
}

#[test]
fn each_of_several_files_has_its_own_last() {
    let (sandbox, [old, new]) = (Sandbox::new(), runs());
    sandbox.write("a", old);
    sandbox.write("b", new);
    assert_eq!(output(&sandbox, &["--since", "last", "a", "b"]), output(&sandbox, &["a", "b"]));
    let [a, b] = ["a", "b"].map(|name| output(&sandbox, &["--since", name, name]));
    assert_eq!(output(&sandbox, &["--since", "last", "a", "b"]), format!("==> a <==\n{a}\n==> b <==\n{b}"));
}
