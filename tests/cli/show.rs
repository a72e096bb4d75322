use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, build_log};

fn numbered_lines(ending: &str) -> String {
    (1..=500).map(|number| format!("line {number}{ending}")).collect()
}

#[test]
fn parts_of_an_original() {
    let sandbox = Sandbox::new();
    let id = sandbox.store(numbered_lines("\n") + "last");
    for (arguments, expected) in [
        (&["2-3"][..], "line 2\nline 3\n"),
        (&["9", "2-3", "3-4", "-n"], "2:line 2\n3:line 3\n4:line 4\n9:line 9\n"),
        (&["500-"], "line 500\nlast"),
        (&["501-9999"], "last"),
        (&["--bytes", "6-11"], "1\nline"),
        (&["--grep", "^line 4.7$", "-n", "400-420"], "407:line 407\n417:line 417\n"),
    ] {
        sandbox.headroom(&["show", &id]).args(arguments).assert().success().stdout(expected).stderr("");
    }
    sandbox.headroom(&["show", &id, "600-700"]).assert().stdout("").stderr(contains("ends before"));
    sandbox
        .headroom(&["show", &id, "--grep", "absent"])
        .assert()
        .stdout("")
        .stderr(contains("no line matches"));
}

#[test]
fn utf16_comes_back_as_it_was_and_its_parts_as_text() {
    let sandbox = Sandbox::new();
    let original: Vec<u8> =
        format!("\u{feff}{}", numbered_lines("\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let id = sandbox.store(original.clone());
    sandbox.headroom(&["show", &id]).assert().stdout(original);
    sandbox.headroom(&["show", &id, "--grep", "e 7$", "-n"]).assert().stdout("7:line 7\r\n");
}

#[test]
fn grep_searches_lines_longer_than_its_window() {
    let sandbox = Sandbox::new();
    let filler = "x".repeat(1_200_000);
    let long_line = format!("a{filler}needle{filler}z\n");
    let id = sandbox.store(format!("{}{long_line}needle\n", numbered_lines("\n")));
    let found = |pattern| sandbox.headroom(&["show", &id, "-n", "--grep", pattern]).output().unwrap().stdout;
    assert!(found("needle") == format!("501:{long_line}502:needle\n").as_bytes());
    assert!(found("^x|x$").is_empty());
}

#[test]
fn bad_ids_and_ranges_are_usage_errors() {
    let id = "0123456789ab";
    for arguments in
        [&["../../passwd"][..], &["+123456789ab"], &[], &[id, "0-4"], &[id, "9-2"], &[id, "--grep", "("]]
    {
        Sandbox::new().headroom(&["show"]).args(arguments).assert().code(2);
    }
    Sandbox::new().headroom(&["show", id]).assert().code(1).stderr(contains("unknown id"));
}

#[test]
fn originals_are_listed_and_cleared() {
    let sandbox = Sandbox::new();
    let id = sandbox.store(build_log("a"));
    let row = contains(id.as_str()).and(contains("57,818"));
    sandbox.headroom(&["show", "--list"]).assert().success().stdout(row);
    sandbox.headroom(&["show", "--clear"]).assert().success().stdout("Originals deleted: 1\n");
    sandbox.headroom(&["show", "--list"]).assert().success().stdout("No originals are stored.\n");
    sandbox.headroom(&["show", &id]).assert().code(1).stderr(contains("--clear"));
}
