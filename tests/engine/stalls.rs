//! A hung command shows where it hangs, and a slow one gains only a few lines.

use headroom::{Filter, Options, estimate_tokens};

use crate::harness::*;

/// What is printed once `input` has come and the producer has been silent for one period.
fn on_stall(input: &str, options: &Options) -> String {
    let (mut filter, mut out) = (Filter::new(options), Vec::new());
    filter.push(input.as_bytes(), &mut out);
    filter.stall(&mut out);
    String::from_utf8(out).unwrap()
}

/// The output when `input` comes in 51 parts, with `periods` of silence between them.
fn with_stalls(input: &[u8], options: &Options, periods: usize) -> String {
    let lines: Vec<&[u8]> = input.split_inclusive(|&byte| byte == b'\n').collect();
    let (mut filter, mut out) = (Filter::new(options), Vec::new());
    for part in 0..51 {
        filter.push(&lines[lines.len() * part / 51..lines.len() * (part + 1) / 51].concat(), &mut out);
        (0..if part < 50 { periods } else { 0 }).for_each(|_| filter.stall(&mut out));
    }
    close(filter, &mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn a_stall_shows_held_errors_the_latest_line_and_a_prompt() {
    let input = compiling(100)
        + "error: one is broken\n"
        + &compiling(100)
        + "listening on port 80\nOverwrite? [y/N] ";
    for strip_progress in [false, true] {
        let output = on_stall(&input, &Options { strip_progress, ..Options::default() });
        assert_has(&output, &["error: one is broken", "listening on port 80", "Overwrite? [y/N]"]);
        assert!(output.lines().count() < 14, "{output}");
    }
}

#[test]
fn short_input_is_still_byte_for_byte() {
    let input = lines(60, |number| format!("\x1b[1mstep {number}\x1b[0m"));
    assert_eq!(on_stall(&input, &Options::default()), input);
    assert_eq!(with_stalls(input.as_bytes(), &Options::default(), 3), input);
}

#[test]
fn fifty_stalls_keep_the_evidence_in_at_most_twenty_more_lines() {
    let long_build = [compiling(900).into_bytes(), capture("cargo-build-error")].concat();
    for input in
        [capture("cargo-build-error"), long_build, capture("cargo-test-fail"), capture("pytest-verbose-fail")]
    {
        let steady = summary(&input);
        for periods in [1, 3, 30] {
            let stalled = with_stalls(&input, &Options::default(), periods);
            let evidence = steady.lines().filter(|line| {
                ["error", "-->", "E  ", "panicked", "FAILED"].iter().any(|word| line.contains(word))
            });
            assert_has(
                &stalled,
                &evidence
                    .filter(|line| {
                        !line.starts_with('[') && !line.contains("PASSED") && !line.contains("Compiling")
                    })
                    .collect::<Vec<_>>(),
            );
            assert!(
                stalled.lines().count() <= steady.lines().count() + 20,
                "{periods}:\n{stalled}\n{steady}"
            );
        }
    }
}

#[test]
fn hard_limits_hold_across_stalls_and_the_last_error_fits() {
    let input = compiling(600) + "error: the last word\n";
    for periods in [1, 100] {
        let by_lines =
            with_stalls(input.as_bytes(), &Options { max_lines: Some(12), ..Options::default() }, periods);
        let by_tokens =
            with_stalls(input.as_bytes(), &Options { max_tokens: Some(150), ..Options::default() }, periods);
        assert!(
            by_lines.lines().count() <= 12 && estimate_tokens(by_tokens.as_bytes()) <= 150,
            "{by_lines}{by_tokens}"
        );
        [by_lines, by_tokens].iter().for_each(|output| assert_has(output, &["error: the last word"]));
    }
}
