//! Memory does not grow with the input. The benchmark has the figures of a release build.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Stdio;

use crate::sandbox::{BINARY, Sandbox};

/// Past every buffer that is filled once.
const SMALL_BYTES: usize = 3_000_000;
/// A tenth of what the input grows by.
const SLACK_KB: usize = 2_700;

/// A different word for each number, since lines that differ only in digits count as one.
fn word(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
}

fn check(arguments: &[&str], part: fn(usize) -> String) {
    let sandbox = Sandbox::new();
    let mut command = sandbox.program(BINARY);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let (mut input, mut parts) = (child.stdin.take().unwrap(), (0..).map(part));
    let [small_kb, large_kb] = [SMALL_BYTES, 9 * SMALL_BYTES].map(|bytes| {
        let mut text = String::new();
        while text.len() < bytes {
            text.extend(parts.next());
        }
        input.write_all(text.as_bytes()).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap()
    });
    drop(input);
    assert!(child.wait().unwrap().success());
    assert!(large_kb < small_kb + SLACK_KB, "{small_kb} kB grew to {large_kb} kB");
}

#[test]
fn a_log_of_different_errors() {
    check(&[], |n| format!("error: {} in {}\n", word(n), word(n * 7).repeat(30)));
}

#[test]
fn one_line_through_run() {
    check(&["run", "--", "cat"], |n| format!("item {} is {n}, ", word(n)));
}

#[test]
fn a_json_array() {
    check(&[], |n| {
        format!("{}{{\"id\": {n}, \"text\": \"{}\"}}\n", if n == 0 { '[' } else { ',' }, word(n).repeat(30))
    });
}
