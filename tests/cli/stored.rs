//! What version 1 left in a user's folders must open in every later release. Never regenerate these files.

use std::fs;

use predicates::str::contains;

use crate::sandbox::{Sandbox, stdout};

fn home_of_version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    for (fixture, folder, file) in [
        ("cache", ".cache", "originals-v1/7e485edd8b7a.zst"),
        ("cache", ".cache", "originals-v1/removed"),
        ("cache", ".cache", "originals-v1/tally"),
        ("config", ".config", "config.toml"),
        ("state", ".local/state", "ledger-v1.jsonl"),
    ] {
        let contents = fs::read(format!("tests/fixtures/stored-v1/{fixture}/{file}")).unwrap();
        sandbox.write(&format!("{folder}/headroom/{file}"), contents);
    }
    sandbox
}

#[test]
fn its_originals_open_whole() {
    let sandbox = home_of_version_1();
    let original = fs::read("tests/fixtures/logs/cargo-build-error/input.log").unwrap();
    sandbox.headroom(&["show", "7e485edd8b7a"]).assert().success().stdout(original);
    sandbox.headroom(&["show", "db4b31fbd6ae"]).assert().code(1).stderr(contains("clear"));
}

#[test]
fn its_ledger_keeps_its_totals() {
    let stats = home_of_version_1().stats(&["--session", "first"]);
    let totals = ["runs", "tokens_before", "tokens_after", "tokens_read_back"]
        .map(|field| stats[field].as_u64().unwrap());
    assert_eq!(totals, [4, 5766, 1805, 63]);
}

#[test]
fn its_config_applies() {
    let log: String = (0..60).map(|n| format!("   Compiling part{n} v1.0\n")).collect();
    let filtered = home_of_version_1().filter(&[], log + "noise: an error\n").stderr("");
    let output = stdout(&filtered);
    assert!(
        output.contains("part7 ") && !output.contains("noise") && output.contains("headroom show"),
        "{output}"
    );
}
