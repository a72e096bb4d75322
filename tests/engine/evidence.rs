//! What counts as evidence, on logs made to hide it.

use headroom::{Options, Patterns, estimate_tokens};

use crate::harness::*;

#[test]
fn a_flood_of_one_error_never_pushes_out_another() {
    let floods: [&dyn Fn(usize) -> String; 3] = [
        &|number| format!("ERROR pool: connection {number} was refused"),
        &|number| format!("ERROR pool: user {} was denied access", word(number)),
        &|number| format!("2027-01-02 10:00:00 ERROR pool: user {} was denied access", word(number)),
    ];
    for flood in floods {
        for place in [3, 20_000, 59_000] {
            let other =
                flood(0).split("pool:").next().unwrap().to_owned() + "pool: the disk has no space left";
            let output =
                summary(lines(60_000, |number| if number == place { other.clone() } else { flood(number) }));
            assert_has(&output, &["the disk has no space left"]);
            assert!(estimate_tokens(output.as_bytes()) < 1_600, "{output}");
        }
    }
}

#[test]
fn an_error_keeps_its_block_however_much_follows() {
    let block = "____ test_total ____\n\n    total = add(2, 2)\nE   assert 5 == 4\n\ntests/test_sum.py:9: AssertionError\n";
    let noise = |offset: usize| {
        lines(40_000, |number| {
            format!("{} {} {}", word(number + offset), word(number * 7), word(number * 13))
        })
    };
    assert_has(&summary(noise(0) + block + &noise(50_000)), &[block]);
}

#[test]
fn errors_that_do_not_fit_are_counted() {
    let input =
        lines(3_000, |number| format!("error: {} {} {}", word(number), word(number * 7), word(number * 13)));
    let output = summary(input);
    assert!(output.contains("more error lines]") && estimate_tokens(output.as_bytes()) < 6_100, "{output}");
}

#[test]
fn a_cause_needs_no_error_word() {
    let passes = |from: usize| lines(300, |number| format!("copying {} to the image", word(from + number)));
    let rare = passes(0) + "die Platte ist voll\n" + &passes(300);
    assert_has(&summary(rare), &["die Platte ist voll"]);

    let varied = |from: usize| {
        lines(300, |number| format!("{} {} {}", word(from + number), word(number * 7), word(number * 13)))
    };
    assert_has(
        &summary(varied(0) + "\x1b[31mディスクがいっぱいです\x1b[0m\n" + &varied(300)),
        &["ディスクがいっぱいです"],
    );
    let step =
        varied(0) + "the licence ran out\n##[error]Process completed with exit code 1.\n" + &varied(300);
    assert_has(&summary(step), &["the licence ran out"]);
}

#[test]
fn passing_tests_fold_even_when_named_after_errors() {
    let tests = lines(200, |number| format!("test fails_with_error_{} ... ok", word(number)));
    let output = summary(tests + "test result: ok. 200 passed; 0 failed\n");
    assert_has(&output, &["[… lines 1-200: passed or skipped]", "200 passed; 0 failed"]);
    assert!(output.lines().count() < 8, "{output}");
}

#[test]
fn failures_alike_but_for_a_name_are_one_body() {
    let output = summary(capture("pytest-same-failure"));
    assert_eq!(output.matches("def label(parcel):").count(), 1, "{output}");
    let input = String::from_utf8(capture("pytest-same-failure")).unwrap();
    let names = input.lines().filter_map(|line| line.strip_prefix("FAILED ")?.split([':', ' ']).nth(2));
    assert_eq!(names.filter(|name| output.contains(name)).count(), 40, "{output}");
}

#[test]
fn different_assertions_are_all_shown() {
    let failure = |number: usize| {
        format!("____ test_{} ____\n\n    check()\nE   assert {number} == 99\n", word(number))
    };
    let output = summary(compiling(200) + &lines(6, failure));
    (0..6).for_each(|number| assert_has(&output, &[&format!("E   assert {number} == 99")]));
}

#[test]
fn lint_is_each_message_once_with_every_place() {
    let file = |number: usize| {
        let error = if number == 17 { "  9:2  error  'x' is not defined  no-undef\n" } else { "" };
        format!(
            "src/{}.js\n  {number}:1  warning  Unexpected var, use let or const instead  no-var\n  70:5  warning  Missing a semicolon at the end  semi\n{error}",
            word(number)
        )
    };
    let output = summary(lines(60, file));
    assert_has(
        &output,
        &[
            &format!("src/{}.js\n", word(17)),
            "  9:2  error  'x' is not defined",
            "no-var [… 59 more like this: ",
        ],
    );
    (1..60).for_each(|number| assert_has(&output, &[&format!("src/{}.js:{number}", word(number))]));
    assert!(output.lines().count() < 12, "{output}");
}

#[test]
fn a_trace_keeps_the_users_frames_and_the_root_cause() {
    let output = summary(capture("java-caused-by"));
    assert_has(
        &output,
        &["Importer$Parcel.setShipped", "Caused by: java.time.DateTimeException", "library frames]"],
    );
    assert!(output.matches("at com.fasterxml").count() < 12, "{output}");
}

#[test]
fn a_line_brings_its_heading() {
    let suite = |name: &str, failure: &str| {
        format!("{name}\n{}{failure}", lines(150, |number| format!("  ✓ handles {}", word(number))))
    };
    let output = summary(suite("cart", "") + &suite("checkout", "  ✕ adds the tax\n") + &suite("login", ""));
    let heading =
        output[..output.find("✕").unwrap()].lines().rfind(|line| line.starts_with(char::is_alphabetic));
    assert_eq!(heading, Some("checkout"), "{output}");
}

#[test]
fn the_users_rules_keep_and_drop_and_keep_wins() {
    let input = compiling(300) + "error: secret one\nerror: secret two\nerror: plain\n";
    let (keep, drop) = (Patterns::new(&["v1.0.150$", "two"]).unwrap(), Patterns::new(&["secret"]).unwrap());
    for strip_progress in [false, true] {
        let output = filtered(
            &input,
            &Options { keep: keep.clone(), drop: drop.clone(), strip_progress, ..Options::default() },
        );
        assert_has(&output, &["v1.0.150\n", "secret two", "error: plain"]);
        assert!(!output.contains("secret one"), "{output}");
    }
}

#[test]
fn a_repeated_line_is_counted_in_place() {
    assert_has(
        &summary("start\n".to_owned() + &"error: lock is held\n".repeat(500)),
        &["error: lock is held\n[… lines 3-501: the line above, 499 more times]"],
    );
}

#[test]
fn the_odd_row_of_a_table_is_kept() {
    let row = |number: usize| {
        format!("{:9}.ts | {}", word(number), if number == 70 { "18.4 | 31-118" } else { " 100 |" })
    };
    let output = filtered(lines(200, row) + "ERROR: coverage is under the threshold\n", &log_options());
    assert_has(&output, &["18.4 | 31-118"]);
}

#[test]
fn an_error_that_differs_from_a_flood_only_in_a_number_is_kept() {
    let errno = |number| if number == 30_000 { 24 } else { 111 };
    let input = lines(50_000, |number| {
        format!("10:00:{:02} ERROR connect failed: errno {}", number % 60, errno(number))
    });
    for follow in [false, true] {
        assert_has(&filtered(&input, &Options { follow, ..Options::default() }), &["errno 111", "errno 24"]);
    }
}

#[test]
fn later_failures_of_one_form_keep_their_values() {
    let passes = |from: usize| lines(20, |number| format!("ok {} - fine", from * 21 + number));
    let failure = |number| {
        format!(
            "{}not ok {number} - {}\n#   Failed test\n#        got: '{number}0'\n#   expected: '{number}1'",
            passes(number),
            word(number)
        )
    };
    let output = summary(lines(15, failure));
    (0..15)
        .for_each(|number| assert_has(&output, &[&format!("got: '{number}0'\n#   expected: '{number}1'")]));
}

#[test]
fn one_failed_request_stands_out_from_an_access_log() {
    let line =
        |number| format!("10:00:00 | {} | {number}µs | GET \"/cart\"", if number == 700 { 500 } else { 200 });
    assert_has(&summary(lines(1_500, line)), &["| 500 | 700µs", "[… 1497 more like this]", "1499µs"]);
}

#[test]
fn compiler_warnings_are_grouped_across_their_snippets_and_commands() {
    let warning = |number| {
        let name = word(number);
        format!(
            "cc -c {name}.c\n{name}.c: In function ‘f’:\n{name}.c:1:9: warning: unused variable ‘{name}’\n    1 | int {name};\n      |     ^~~"
        )
    };
    let output = summary(lines(40, warning));
    assert_has(
        &output,
        &[
            "unused variable ‘q’\n    1 | int q;",
            "[… 39 more like this: ",
            &format!("{0}.c:1 (‘{0}’)", word(39)),
        ],
    );
    assert_eq!(
        (output.matches("warning").count(), output.matches("In function").count()),
        (1, 1),
        "{output}"
    );
}

#[test]
fn a_status_counts_whatever_the_first_line_of_its_shape_had() {
    for first in [0, 199] {
        let status =
            |number| [(0, first), (700, 500)].iter().find(|pair| pair.0 == number).map_or(200, |pair| pair.1);
        assert_has(
            &summary(lines(1_500, |number| format!("GET /items/{number} {} 3ms", status(number)))),
            &["700 500"],
        );
        assert_has(
            &summary(lines(1_500, |number| format!("job {number} status={}", status(number)))),
            &["700 status=500"],
        );
    }
}

#[test]
fn no_default_budget_limits_what_the_user_keeps() {
    let input = lines(1_500, |number| {
        format!("BENCH {} took {number} ns\n   Compiling {} v1.0", word(number), word(number))
    });
    let output = filtered(
        input + &compiling(3_000),
        &Options { keep: Patterns::new(&["^BENCH"]).unwrap(), ..log_options() },
    );
    assert_eq!(output.matches("BENCH").count(), 1_500);
}
