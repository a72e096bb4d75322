//! Output that a command was run for is never deleted to save a few tokens.

use headroom::{Options, Patterns, estimate_tokens};

use crate::harness::*;

fn passes(count: usize) -> String {
    lines(count, |number| format!("tests/a.py::test_{} PASSED [ 10%]", word(number)))
}

#[test]
fn a_passing_run_keeps_all_but_its_known_noise() {
    let prints = lines(40, |number| format!("DEBUG fetched page {number} with {} rows", number * 7));
    let skips = lines(9, |number| format!("SKIPPED [1] tests/b.py:{number}: needs a {}", word(number)));
    let shares =
        lines(30, |number| format!("ok  \tshop/{}\t0.1s\tcoverage: {number}.5% of all", word(number)));
    let output =
        summary([passes(300), prints.clone(), skips.clone(), shares.clone()].concat() + "300 passed\n");
    assert_has(&output, &[&prints, &skips, &shares, "300 passed"]);
    assert!(!output.contains("PASSED"), "{output}");
}

#[test]
fn results_that_start_like_progress_stay_where_no_tool_gives_a_verdict() {
    let results = lines(70, |number| format!("Processing order {number}: total {}.50", number * 13));
    assert_eq!(filtered(&results, &log_options()), results);
}

#[test]
fn an_unknown_output_has_no_cliff() {
    let row =
        |number| format!("{} weighs {} and goes to {}", word(number), word(number * 7), word(number * 13));
    assert_eq!(filtered(lines(450, row), &log_options()), lines(450, row));
    let varied =
        lines(9_000, |number| format!("{} {} {}", word(number), word(number * 7), word(number * 13)));
    for input in [lines(850, row), varied] {
        let tokens = estimate_tokens(filtered(&input, &log_options()).as_bytes());
        assert!((5_000..6_200).contains(&tokens), "{tokens}");
    }
}

#[test]
fn a_few_values_are_listed_and_counts_are_true() {
    let line = |number: usize| match number % 40 {
        0 => format!("10:00:00 ERROR could not post invoice INV-{}: the period is closed", 7_000 + number),
        _ => format!("10:00:00 INFO posted invoice INV-{} in {} ms", 7_000 + number, 20 + number % 9),
    };
    let output = summary(lines(560, line));
    (0..14).for_each(|nth| assert_has(&output, &[&format!("INV-{}", 7_000 + nth * 40)]));
    let like = format!("[… {} more like this", 546 - output.matches("INFO posted").count());
    assert_has(&output, &[&like]);
    assert!(output.lines().count() < 24, "{output}");
}

#[test]
fn a_rare_value_and_a_far_number_get_their_own_line_however_long_the_flood() {
    type Line = fn(usize, bool) -> String;
    let floods: [(Line, &str); 3] = [
        (
            |n, odd| format!("ERROR query {} failed with code {}", n * 7_919, if odd { 1045 } else { 1213 }),
            "code 1045",
        ),
        (
            |n, odd| format!("{} : ok=4 changed={} unreachable={}", word(n), n % 3, u8::from(odd)),
            "unreachable=1",
        ),
        (
            |n, odd| format!("LOG duration: {}.{} ms", if odd { 153 } else { 0 }, 100 + n % 700),
            "duration: 153.",
        ),
    ];
    for (line, odd) in floods {
        for (count, follow) in [(900, false), (60_000, false), (60_000, true)] {
            let input = lines(count, |number| {
                format!("10:00:{:02} {}", number % 60, line(number, number == count / 2))
            });
            let output = filtered(input, &Options { follow, ..log_options() });
            assert_has(&output, &[odd]);
            assert!(output.lines().count() < 40, "{output}");
        }
    }
}

#[test]
fn one_bug_in_many_tests_is_told_once_with_every_name() {
    let failure = |number: usize| {
        let values = format!(
            "        read_test.go:48: position mismatch at field {number};\n            got [2 {number}]"
        );
        format!("    --- FAIL: TestRead/{} (0.00s)\n{values}\n{values}", word(number))
    };
    let output = summary("--- FAIL: TestRead (0.02s)\n".to_owned() + &lines(60, failure) + "FAIL\n");
    (0..60).for_each(|number| assert_has(&output, &[&format!("TestRead/{}", word(number))]));
    assert!(
        output.matches("position mismatch").count() <= 4 && estimate_tokens(output.as_bytes()) < 900,
        "{output}"
    );
}

#[test]
fn each_distinct_error_comes_before_a_second_helping() {
    let leak = |number| {
        format!(
            "==7== {number} bytes are definitely lost\n==7==    at 0x48: malloc (vg.c:3)\n==7==    by 0x1{number}: grow (list.c:9)\n==7== "
        )
    };
    let overrun = "==7== Conditional jump depends on an uninitialised value\n==7==    at 0x22: parse (read.c:40)\n==7== \n";
    let input =
        lines(150, leak) + overrun + &lines(150, leak) + "==7== ERROR SUMMARY: 301 errors from 2 contexts\n";
    let output = filtered(input, &Options { max_tokens: Some(300), ..log_options() });
    assert_has(&output, &["definitely lost", "Conditional jump", "parse (read.c:40)", "301 errors"]);
}

#[test]
fn a_projects_internal_folder_is_no_library() {
    let findings =
        lines(60, |number| format!("internal/{0}/a.go:{number}:2: {0} passes a lock by value", word(number)));
    let output = summary(compiling(100) + &findings);
    assert!(output.contains("internal/q/a.go:0:2") && !output.contains("library"), "{output}");
}

#[test]
fn a_failing_test_keeps_what_it_printed() {
    let test = |number: usize| {
        let result = if number == 150 { "1)" } else { "✔" };
        format!("cookie {} is {}\n    {result} sets {}", word(number * 7), word(number * 13), word(number))
    };
    let output = summary(lines(300, test) + "\n  1 failing\n\n  1) sets it:\n     TypeError: null\n");
    assert_has(&output, &[&format!("cookie {} is", word(150 * 7)), "TypeError: null"]);
}

#[test]
fn a_step_that_passed_is_left_out_whatever_its_words() {
    let step = |command: &str, output: &str, status: u8| {
        format!("$ {command}\n{output}The command \"{command}\" exited with {status}.\n")
    };
    let harmless =
        lines(80, |number| format!("error: no optional {} for {}", word(number), word(number * 7)));
    let output = summary(
        step("probe", &harmless, 0) + &step("make", &(compiling(50) + "error: no rule for app\n"), 2),
    );
    assert_has(&output, &["error: no rule for app", "\"make\" exited with 2"]);
    assert!(output.matches("no optional").count() <= 1, "{output}");
}

#[test]
fn lines_that_keep_has_no_room_for_are_counted() {
    let input = lines(50_000, |number| format!("BENCH {} took {number} ns", word(number)));
    let output = filtered(input, &Options { keep: Patterns::new(&["^BENCH"]).unwrap(), ..log_options() });
    let lost = |line: &str| {
        line.strip_suffix(" more lines that --keep matches]")?.rsplit(' ').next()?.parse::<usize>().ok()
    };
    let kept = output.lines().filter(|line| line.starts_with("BENCH")).count();
    assert_eq!(kept + output.lines().filter_map(lost).sum::<usize>(), 50_000);
}

#[test]
fn a_verb_with_a_result_is_no_progress_however_many_there_are() {
    let days = |number: usize| if number == 1_500 { 2 } else { 200 + number % 90 };
    let input = lines(3_000, |number| {
        format!("Checking {}.example ... expires in {} days", word(number), days(number))
    });
    let output = filtered(input + "3000 hosts checked successfully\n", &log_options());
    assert!(output.contains("in 2 days") && output.lines().count() < 40, "{output}");
}

#[test]
fn a_failure_that_the_run_mentions_three_times_is_named_once() {
    let name = |number| format!("test_tax[{}]", 100 + number);
    let results = lines(40, |number| format!("shop.py::{} FAILED [ 50%]", name(number)));
    let report = |number| {
        format!("____ {} ____\n    tax({number})\nE   NameError: no RATE\nshop.py:2: NameError", name(number))
    };
    let list = lines(40, |number| format!("FAILED shop.py::{} - NameError: no RATE", name(number)));
    let output = summary(results + &lines(40, report) + "=== short summary ===\n" + &list + "40 failed\n");
    (2..39).for_each(|number| assert_eq!(output.matches(&name(number)).count(), 1, "{output}"));
}

#[test]
fn the_details_of_a_passing_test_fold_with_it() {
    let test = |number| {
        format!("# Subtest: {0}\nok {number} - {0}\n  ---\n  duration_ms: 0.{number}\n  ...", word(number))
    };
    let output = summary(lines(120, test) + "# pass 120\n# fail 0\n");
    assert!(output.contains("# pass 120") && estimate_tokens(output.as_bytes()) < 200, "{output}");
}

#[test]
fn a_place_that_comes_before_its_message_stays_with_it() {
    let diagnostic = |name: &str, message: &str| {
        format!("{name}.f90:6:24:\n\n    6 |  print *, x\n      |     1\n{message}")
    };
    let warnings = lines(80, |number| diagnostic(&word(number), "Warning: Unused variable at (1)"));
    let output = summary(warnings + &diagnostic("solver", "Error: Symbol has no type\n"));
    assert_has(&output, &[&diagnostic("solver", "Error: Symbol has no type")]);
}

#[test]
fn a_trace_whose_frames_start_with_their_path_is_no_search() {
    let frames = lines(60, |number| format!("/app/lib/{}.rb:{number}:in `run'", word(number / 9)));
    assert_has(
        &summary("undefined method `value' for nil\n".to_owned() + &frames),
        &["/app/lib/q.rb:0:in `run'"],
    );
}

#[test]
fn a_repeated_error_takes_its_snippet_and_its_trace_with_it() {
    let underlined = |number| {
        format!(
            "a.ts:{number}:5 - error TS2304: Cannot find name 'util'.\n\n{number}   {}(util);\n        ~~~~\n",
            word(number)
        )
    };
    let traced = |number| {
        format!(
            "ERROR: test_{0} (a.T.test_{0})\n--------\nTraceback (most recent call last):\n  File \"a.py\", line 9, in run\nValueError: too large\n",
            word(number)
        )
    };
    assert!(summary(lines(90, underlined)).matches("(util)").count() <= 2);
    let output = summary(lines(30, traced) + "FAILED (errors=30)\n");
    assert!(
        output.matches("too large").count() == 1 && output.contains(&format!("test_{}", word(29))),
        "{output}"
    );
}

#[test]
fn a_trace_of_library_frames_keeps_where_it_was_thrown() {
    let frames = lines(60, |number| {
        format!("  File \"/v/site-packages/{0}.py\", line 9, in run\n    {0}()", word(number))
    });
    let output = summary(
        "Traceback (most recent call last):\n".to_owned() + &frames + "pack.InvalidSpecifier: '=>3'\n",
    );
    assert_has(
        &output,
        &[&format!("{0}.py\", line 9, in run\n    {0}()\npack.Invalid", word(59)), "library frames]"],
    );
    let frames = lines(60, |number| format!("/opt/gems/lint/{}.rb:{number}:in `run'", word(number)));
    assert_has(&summary("no such method\n".to_owned() + &frames), &["q.rb:0:in", "library frames]"]);
}

#[test]
fn a_servers_log_shows_each_of_its_routes() {
    let request =
        |number: usize| format!("10:00:00 GET /{}/{number} 200 {} ms", word(number % 24), number % 9);
    let output = summary(lines(2_400, request));
    (0..24).for_each(|route| assert_has(&output, &[&format!("GET /{}/", word(route))]));
    assert!(output.lines().count() < 32, "{output}");
}

#[test]
fn traces_that_start_alike_are_told_apart_by_their_errors() {
    let entry = |number: usize| {
        let error = if number == 150 {
            "OperationalError: no such table".into()
        } else {
            format!("KeyError: {number}")
        };
        format!(
            "10:00:00 ERROR request failed\nTraceback (most recent call last):\n  File \"app.py\", line 7, in view\n{error}"
        )
    };
    let output = summary(lines(300, entry));
    assert!(
        output.contains("in view\nOperationalError: no such table") && output.lines().count() < 40,
        "{output}"
    );
}
