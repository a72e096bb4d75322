//! Content that speaks of errors is not a log, and a log that quotes content stays one.

use super::{TRACEBACK, kind, lines, word};

fn passing_tests(count: usize) -> String {
    lines(count, |n| format!("test rates::{} ... ok", word(n))) + "test result: ok. 300 passed; 0 failed\n"
}

#[test]
fn content_that_speaks_of_errors_is_not_a_log() {
    let cases = [
        ("search", lines(90, |n| format!("logs/{}.log:{}:ERROR connection failed", word(n / 9), n + 1))),
        ("search", lines(90, |n| format!("src/{}.py:    raise ValueError('failed')", word(n)))),
        ("code", lines(60, |n| format!("fn {}() {{\n    panic!(\"error: test failed\");\n}}", word(n)))),
        ("code", lines(60, |n| format!("{}:\n  on_error: fail\n  retries: {n}", word(n)))),
        (
            "text",
            lines(60, |n| {
                format!("{} says that an error is raised when the build has failed.", word(n + 10))
            }),
        ),
        (
            "diff",
            format!(
                "--- a/t.log\n+++ b/t.log\n@@ -0,0 +1,90 @@\n{}",
                lines(90, |n| format!("+12:00:01 ERROR job {n} failed"))
            ),
        ),
        (
            "text",
            lines(600, |n| format!("## Step {n}\n\nAsk the user which of the {n} accounts is meant.\n")),
        ),
        ("table", format!("id;status\n{}", lines(300, |n| format!("{n};failed")))),
        ("text", lines(90, |n| format!("9fceb02{} (dev 2026-03-04 10:15:00 +0000 {n}) fail();", n % 3))),
        ("text", lines(200, |n| format!("  {n} src/errors/{}.rs", word(n)))),
        ("table", format!("id\tstatus\tnote\n{}", lines(300, |n| format!("p{n}\tfailed\t")))),
        ("list", lines(200, |n| format!("./errors/{}.txt", word(n)))),
    ];
    for (expected, input) in cases {
        assert_eq!(kind(&input), expected, "{}", &input[..200]);
    }
}

#[test]
fn a_log_stays_a_log_whatever_it_starts_with() {
    let openings = [
        "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n".to_owned(),
        "{\n  \"seed\": 4,\n  \"jobs\": 2\n}\n".to_owned(),
        format!("name,ms\n{}", lines(10, |n| format!("{},{n}", word(n)))),
    ];
    for opening in openings {
        assert_eq!(kind(&(opening.clone() + &passing_tests(300))), "log", "{opening}");
    }
}

#[test]
fn diagnostics_and_service_logs_are_logs() {
    for input in [
        lines(90, |n| format!("src/{}.c:{}:5: warning: unused variable", word(n / 9), n + 1)),
        lines(90, |n| format!("src/{}.py:{}: error: Missing return statement", word(n / 9), n + 1)),
        lines(90, |n| format!("2026-03-04 10:15:{:02},120,INFO,stored batch {n}", n % 60)),
        lines(90, |n| format!("712:M 04 Mar 2026 10:15:{:02}.120 * Saving snapshot", n % 60)),
        lines(200, |n| format!("exported part {n}")) + TRACEBACK,
    ] {
        assert_eq!(kind(&input), "log", "{}", &input[..200]);
    }
}

#[test]
fn messages_under_a_file_a_level_or_a_host_are_logs() {
    let message =
        |n| if n == 400 { "Two-argument open used" } else { ["No return at end", "Flag /x missing"][n % 2] };
    for input in [
        lines(900, |n| format!("lib/{}.pm: {} at line {n}, column 1.", word(n), message(n))),
        lines(900, |n| format!("src/{}.php: line {n}, col 3, {}", word(n), message(n))),
        lines(900, |n| format!("W: {}-tools: {}", word(n), message(n))),
        lines(900, |n| format!("{}.x86_64: {} /usr/lib/{}", word(n / 9), message(n), word(n))),
    ] {
        assert_eq!(kind(&input), "log", "{}", &input[..200]);
        super::assert_holds(&super::shrunk(&input), &["Two-argument open used"]);
    }
}

#[test]
fn results_that_look_like_hits_tables_or_prose_are_logs() {
    for input in [
        lines(300, |n| format!("@shop/{}:build: compiled {}.ts in {n}ms", word(n % 20), word(n)))
            + " ERROR  run failed: command exited (1)\n",
        lines(300, |n| format!("//{}/{}:all_test      (cached) PASSED in 5.0s", word(n % 20), word(n))),
        lines(300, |n| format!("{} adds the tax to the total of a cart\n  # ./spec/cart.rb:{n}", word(n))),
        lines(300, |n| format!("./{}.tar: OK", word(n))),
        lines(300, |n| format!("ok  \texample.com/{}\t0.00{n}s", word(n))),
        lines(99, |n| {
            format!(
                "# Subtest: it\nok {n} - the cart adds the tax to a total\n  ---\n  duration_ms: 1\n  ..."
            )
        }),
    ] {
        assert_eq!(kind(&input), "log", "{}", &input[..200]);
    }
}

#[test]
fn plain_diffs_and_symbol_lists_stay_whole() {
    for input in [
        lines(80, |n| format!("{n}c{n}\n< raise Error({n})\n---\n> raise Failure({n})")),
        "*** a\n--- b\n".to_owned()
            + &lines(80, |n| format!("*** {n},9 ****\n! fail({n})\n--- {n},9 ----\n! pass({n})")),
        lines(150, |n| {
            if n % 4 == 0 { format!("{:17}U {}", "", word(n)) } else { format!("{n:016x} T {}", word(n)) }
        }),
    ] {
        assert_eq!(super::shrunk(&input), input);
    }
}

#[test]
fn a_long_xml_report_keeps_its_failure() {
    let cases = lines(900, |n| format!("  <testcase name=\"{}\" time=\"0.01\"/>", word(n)));
    let failure = "  <testcase name=\"rounds\">\n    <failure message=\"expected 3\"/>\n";
    let input =
        format!("<?xml version=\"1.0\"?>\n<testsuite>\n{cases}{failure}  </testcase>\n{cases}</testsuite>\n");
    super::assert_holds(&super::shrunk(&input), &[failure]);
}

#[test]
fn a_table_with_classic_mac_line_ends_stays_whole() {
    let input = format!("id,status\n{}", lines(400, |n| format!("{n},booked"))).replace('\n', "\r");
    assert_eq!(super::shrunk(&input), input);
}

#[test]
fn a_body_after_curls_meter_or_trace_is_json() {
    let body = format!("[\n{}  {{}}\n]\n", lines(99, |n| format!("  {{\n    \"id\": {n}\n  }},")));
    let meter = "  % Total    % Received\n                 Dload\n\r  0     0 --:--:--\r100  6784 --:--:--\n";
    for preface in [
        meter,
        "*   Trying 127.0.0.1:80...\n> GET / HTTP/1.1\n> \n< HTTP/1.1 200 OK\n< \n{ [99 bytes data]\n",
    ] {
        assert_eq!(kind(&format!("{preface}{body}")), "json");
    }
}

#[test]
fn a_dependency_tree_stays_whole() {
    let tree = lines(60, |n| {
        format!("[INFO] +- org.{0}:core:jar:1.{n}\n[INFO] |  \\- org.{0}:api:jar:1.{n}", word(n))
    });
    let input = tree + "[INFO] BUILD SUCCESS\n";
    assert_eq!(super::shrunk(&input), input);
}
