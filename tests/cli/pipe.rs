use std::io::Read;

use predicates::prelude::*;
use predicates::str::{contains, is_match};

use crate::sandbox::{ERROR, Sandbox, build_log, id_in, stdout};

#[test]
fn a_log_is_shrunk_and_can_be_read_back() {
    let (sandbox, log) = (Sandbox::new(), build_log("a"));
    let savings = is_match(r"^headroom: ~\d+,\d{3} → ~\d+ tokens \(-9\d%\)\n$").unwrap();
    let output = stdout(&sandbox.filter(&[], log.clone()).success().stdout(contains(ERROR)).stderr(savings));
    assert!(output.lines().count() < 100);
    sandbox.headroom(&["show", &id_in(&output)]).assert().success().stdout(log);
}

#[test]
fn short_and_empty_input_pass_silently_and_are_not_stored() {
    let sandbox = Sandbox::new();
    for input in [&b"caf\xe9\r\n\x1b[31mno newline"[..], b""] {
        sandbox.filter(&[], input).success().stdout(input).stderr("");
    }
    assert!(!sandbox.path(".cache").exists());
}

#[test]
fn a_file_reads_like_stdin() {
    let sandbox = Sandbox::new();
    sandbox.write("build.log", build_log("a"));
    let piped = stdout(&sandbox.filter(&["-"], build_log("a")));
    sandbox.headroom(&["-q", "build.log"]).assert().success().stdout(piped).stderr("");
}

#[test]
fn several_files_are_shrunk_each_under_its_name() {
    let sandbox = Sandbox::new();
    let alone = ["a", "b"].map(|name| {
        sandbox.write(name, build_log(name));
        format!("==> {name} <==\n{}", stdout(&sandbox.headroom(&[name]).assert()))
    });
    sandbox.headroom(&["a", "b"]).assert().success().stdout(alone.join("\n"));
    let with_a_gap = sandbox.headroom(&["a", "missing", "b"]).assert();
    with_a_gap.code(1).stdout(alone.join("\n")).stderr(contains("cannot read missing"));
}

#[test]
fn compressed_input_reads_as_its_text_and_damage_is_named() {
    let (sandbox, log) = (Sandbox::new(), build_log("a"));
    let plain = stdout(&sandbox.filter(&[], log.repeat(2)));
    let mut gzip = Vec::new();
    flate2::read::GzEncoder::new(log.as_bytes(), flate2::Compression::fast()).read_to_end(&mut gzip).unwrap();
    for member in [gzip, zstd::encode_all(log.as_bytes(), 1).unwrap()] {
        let packed = member.repeat(2);
        sandbox.write("packed", &packed);
        sandbox.headroom(&["packed"]).assert().success().stdout(plain.clone());
        let slowly = "{ head -c 1 packed; sleep 0.1; tail -c +2 packed; } | headroom";
        sandbox.command("sh", &["-c", slowly]).assert().success().stdout(plain.clone());
        let cut = sandbox.filter(&[], &packed[..member.len() + 20]);
        cut.code(1).stdout(contains(ERROR)).stderr(contains("does not decompress"));
    }
    sandbox.filter(&[], "(").success().stdout("(");
}

#[test]
fn unreadable_input_exits_1_and_is_named() {
    for name in ["missing.log", "."] {
        Sandbox::new()
            .headroom(&[name])
            .assert()
            .code(1)
            .stdout("")
            .stderr(contains(format!("cannot read {name}")));
    }
}

#[test]
fn bad_flags_exit_2_and_are_named() {
    for arguments in [
        &["--nonsense"][..],
        &["--keep", "("],
        &["--drop", "[", "--keep", "fine"],
        &["--summarize", "0"],
        &["--max-tokens", "many"],
        &["--idle", "nan"],
        &["--format", "yaml"],
        &["--follow", "--summarize", "9"],
    ] {
        Sandbox::new().headroom(arguments).assert().code(2).stdout("").stderr(contains(arguments[0]));
    }
}

#[test]
fn flags_reach_the_engine() {
    let sandbox = Sandbox::new();
    let filtered = |arguments| stdout(&sandbox.filter(arguments, build_log("a")).success());
    assert!(filtered(&["--summarize", "3"]).lines().count() <= 3);
    assert!(headroom::estimate_tokens(filtered(&["--max-tokens", "60"]).as_bytes()) <= 60);
    assert!(filtered(&["--format", "auto", "--keep", "a-777 "]).contains("a-777 "));
    assert!(!filtered(&["--drop", "^error"]).contains(ERROR));
    assert_eq!(filtered(&["--threshold", "1000000"]), build_log("a"));
}

#[test]
fn no_store_keeps_nothing_and_prints_no_id() {
    let sandbox = Sandbox::new();
    sandbox
        .filter(&["--no-store"], build_log("a"))
        .stdout(contains(ERROR).and(contains("headroom show").not()));
    assert!(!sandbox.path(".cache").exists());
}

#[test]
fn a_secret_file_passes_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", build_log("a"));
    sandbox.headroom(&[".env"]).assert().success().stdout(build_log("a"));
    assert!(!sandbox.path(".cache").exists());
}

#[test]
fn a_closed_stdout_ends_the_filter_quietly() {
    let sandbox = Sandbox::new();
    let script =
        "awk 'BEGIN { for (;;) print i++ }' | { headroom --strip-progress; echo $? > status; } | head -n 1";
    sandbox.command("sh", &["-c", script]).assert().stdout("0\n").stderr("");
    assert_eq!(sandbox.read("status"), "0\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_exits_1() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("sh", &["-c", "echo text | headroom > /dev/full"]);
    command.assert().code(1).stderr(contains("cannot write to stdout"));
}

#[test]
fn help_tells_of_the_store_and_of_each_command() {
    Sandbox::new()
        .headroom(&["--help"])
        .assert()
        .success()
        .stdout(contains(".cache/headroom").and(contains("secrets")).and(contains("Print an original")));
}

#[test]
fn the_readme_shows_what_its_sample_gives() {
    let sample = std::fs::read("tests/fixtures/logs/ctest-fail/input.log").unwrap();
    let output = stdout(&Sandbox::new().filter(&[], sample));
    assert!(include_str!("../../README.md").contains(&format!("```\n{output}```")), "{output}");
}
