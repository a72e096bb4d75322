//! What must never reach the disk. Every credential here is made up.

use std::fs::{self, File};

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, build_log, id_in, noise, stdout};

fn token() -> String {
    format!("ghp_{}", "q7Zp".repeat(9))
}

#[test]
fn credentials_are_masked_in_the_store_alone_and_ranges_still_hold() {
    for filler in [build_log("a"), noise("a", 1_500_000)] {
        let sandbox = Sandbox::new();
        let log = |password: &str, token: &str| {
            format!("DB_PASSWORD={password}\n{filler}error: {token} was refused\n")
        };
        let output = stdout(&sandbox.filter(&[], log("swordfish", &token())).stdout(contains(token())));
        let (id, masked) = (id_in(&output), log("*********", &format!("ghp_{}", "*".repeat(36))));
        let file = File::open(sandbox.store_folder().join(format!("{id}.zst"))).unwrap();
        assert!(zstd::decode_all(file).unwrap() == masked.as_bytes());

        let show = |range| sandbox.headroom(&["show", &id, range]).assert().success();
        show("1").stdout("DB_PASSWORD=*********\n").stderr(contains("credentials"));
        show("2").stdout(format!("{}\n", filler.lines().next().unwrap())).stderr("");
        // An id that depended on the password would let a reader test guesses.
        assert_eq!(sandbox.store(log("sailboats", &token())), id);
    }
}

#[test]
fn stars_of_the_input_are_not_called_masks() {
    let sandbox = Sandbox::new();
    let id = sandbox.store(build_log("a") + "make: *** [all] Error 1\ntoken: ***\n");
    sandbox.headroom(&["show", &id]).assert().success().stderr("");
}

#[test]
fn the_list_has_labels_and_no_content() {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    sandbox.install("cargo", "cat log");
    sandbox.headroom(&["run", "--", "cargo", "build", "--offline"]).assert().success();
    sandbox.store(build_log("b"));
    let rows = contains("  cargo build\n").and(contains("  (pipe)\n")).and(contains("Compiling").not());
    sandbox.headroom(&["show", "--list"]).assert().success().stdout(rows);
}

#[test]
fn neither_focus_nor_arguments_are_stored() {
    let sandbox = Sandbox::new();
    sandbox.write("okapi", build_log("a"));
    sandbox
        .headroom(&["run", "--focus", "zebra", "--since", "last", "--", "cat", "okapi"])
        .assert()
        .success();
    let search = "grep -rla -e zebra -e okapi .cache .local; find .cache .local | grep -e zebra -e okapi";
    sandbox.command("sh", &["-c", search]).assert().stdout("").stderr("");
}

#[test]
fn a_token_pasted_as_a_command_is_no_label() {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    sandbox.install(&token(), "cat log");
    sandbox.headroom(&["run", "--", &token()]).assert().success();
    sandbox.headroom(&["show", "--list"]).assert().stdout(contains("ghp_").not());
    let ledger = fs::read_to_string(sandbox.path(".local/state/headroom/ledger-v1.jsonl")).unwrap();
    assert!(!ledger.contains("ghp_"), "{ledger}");
}
