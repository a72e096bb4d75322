use headroom::app::store::Id;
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
        (&["--grep", "^LINE 1$", "-i", "-B", "5", "-A1"], "line 1\nline 2\n"),
        (
            &["--grep", "^line 50$|last", "-nC1", "-A", "0"],
            "49-line 49\n50:line 50\n--\n500-line 500\n501:last",
        ),
        (
            &["--grep", "^line [236]$", "-nC1"],
            "1-line 1\n2:line 2\n3:line 3\n4-line 4\n5-line 5\n6:line 6\n7-line 7\n",
        ),
        (&["--grep", "e 500", "-nA", "18446744073709551615"], "500:line 500\n501-last"),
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
fn grep_sees_through_colours() {
    let (sandbox, coloured) = (Sandbox::new(), "\x1b[1;31merror\x1b[0m: no input\n");
    let id = sandbox.store(numbered_lines("\n") + coloured);
    sandbox.headroom(&["show", &id, "--grep", "^error: no"]).assert().stdout(coloured);
}

#[test]
fn an_original_is_named_by_its_first_digits_or_as_the_last() {
    let sandbox = Sandbox::new();
    let first_line = |name: &str| sandbox.headroom(&["show", name, "1"]).assert();
    first_line("last").code(1).stderr(contains("no originals"));
    let log = |number| format!("run {number}\n{}", numbered_lines("\n"));
    let id = sandbox.store(log(0));
    let twin = (1..).find(|&number| Id::of(log(number).as_bytes()).to_string()[..1] == id[..1]).unwrap();
    sandbox.store(log(twin));
    first_line("last").stdout(format!("run {twin}\n"));
    first_line(&id[..6].to_uppercase()).stdout("run 0\n");
    first_line(&id[..1]).code(1).stderr(contains(&id).and(contains("more digits")));
    first_line("00000").code(1).stderr(contains("no id starts"));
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
    for arguments in [
        &["../../passwd"][..],
        &["+123456789ab"],
        &[],
        &[id, "0-4"],
        &[id, "9-2"],
        &[id, "--grep", "("],
        &[id, "-C1"],
    ] {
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
