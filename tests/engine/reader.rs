//! What the reader knows and wants: `since`, `focus` and `explain`.

use headroom::{Baseline, BaselineRun, Focus, Options, estimate_tokens};

use crate::harness::*;

fn since(runs: &[&str]) -> Options {
    let add = |baseline, text: &&str| {
        let mut run = BaselineRun::new(baseline);
        text.as_bytes().chunks(1_000).for_each(|chunk| run.push(chunk));
        run.finish()
    };
    Options { since: runs.iter().fold(Baseline::default(), add), ..log_options() }
}

fn test_run(failing: &[usize], seconds: usize) -> String {
    let failure = |number: &usize| {
        let (name, source) =
            (word(*number), lines(6, |step| format!("    cart.add({})", word(number * 50 + step))));
        format!("____ test_{name} ____\n\n{source}E   assert {name}(0x7f{seconds}ab) == 3\n\n")
    };
    let passes = lines(120, |number| format!("tests/a.py::test_x{} PASSED", word(number)));
    passes
        + &failing.iter().map(failure).collect::<String>()
        + &format!("== {} failed in {seconds}.1s ==\n", failing.len())
}

#[test]
fn what_a_good_run_also_printed_is_set_aside_whatever_its_times_ids_and_order() {
    let chatter = |number: usize, run: usize| {
        format!("10:0{run}:00 error: probe {} of {} refused, id 9f{run}3c", word(number), word(number * 7))
    };
    let green = lines(90, |number| chatter(number, 1)) + "Build succeeded.\n";
    let red = lines(90, |number| chatter(89 - number, 2)) + "error: the linker is missing\n1 failed\n";
    let output = filtered(&red, &since(&[&green]));
    assert_has(&output, &["as in the earlier run]", "the linker is missing", "1 failed"]);
    assert!(!output.contains("probe") && !output.contains("no longer"), "{output}");
    assert_has(&summary(&red), &["probe"]);
}

#[test]
fn a_new_failure_is_whole_an_old_one_is_named_and_so_is_one_that_is_gone() {
    let output = filtered(test_run(&[2, 3], 9), &since(&[&test_run(&[1, 2], 4)]));
    assert_has(
        &output,
        &[
            "[… failing as in the earlier run: test_qi]",
            "____ test_qj ____",
            "assert qj(",
            "[… no longer in the output: test_qh]",
            "2 failed",
        ],
    );
    assert!(!output.contains("assert qi(") && !output.contains("fixed"), "{output}");
}

#[test]
fn a_failure_whose_values_changed_is_whole() {
    let output = filtered(test_run(&[1], 4).replace("== 3", "== 4"), &since(&[&test_run(&[1], 4)]));
    assert!(output.contains("== 4") && !output.contains("no longer"), "{output}");
}

#[test]
fn an_unchanged_run_costs_its_names_and_its_verdict() {
    let run = String::from_utf8(capture("pytest-verbose-fail")).unwrap();
    let output = filtered(&run, &since(&["one run\n", &run]));
    assert_has(&output, &["test_pays_in_francs", "3 failed"]);
    assert!(estimate_tokens(output.as_bytes()) * 2 < estimate_tokens(summary(&run).as_bytes()), "{output}");
}

#[test]
fn a_focus_raises_what_matches_and_never_displaces_an_error() {
    let line = |number: usize| match number {
        9_000 => "loaded the refund_policy of the shop".to_owned(),
        _ => format!("loaded the {} of the {}", word(number), word(number * 7)),
    };
    let input = lines(30_000, line) + "error: the disk is full\n1 failed\n";
    let focused = |text, max_tokens| {
        filtered(&input, &Options { focus: Focus::new(text), max_tokens, ..log_options() })
    };
    assert!(!filtered(&input, &log_options()).contains("refund_policy"));
    assert_has(&focused("why is the RefundPolicy stale?", None), &["refund_policy", "the disk is full"]);
    assert_has(&focused("loaded refund_policy", Some(80)), &["the disk is full"]);
}

#[test]
fn explain_gives_every_line_its_fate_and_agrees_with_the_summary() {
    for name in ["cargo-test-fail", "pytest-same-failure"] {
        let input = String::from_utf8(capture(name)).unwrap();
        let (explained, output) =
            (filtered(&input, &Options { explain: true, ..Options::default() }), summary(&input));
        assert_eq!(explained.lines().count(), input.lines().count() + 1);
        for (line, text) in explained.lines().zip(input.lines()) {
            assert!(
                line.ends_with(text) && (line.starts_with("- ") || output.contains(text.trim_end())),
                "{line}"
            );
        }
        assert_has(&explained, &["fold: ", "keep: "]);
    }
}
