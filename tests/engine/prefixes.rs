//! A prefix on each line changes nothing, but the reader still sees the source and the time.

use headroom::{Options, estimate_tokens};
use proptest::prelude::*;

use crate::cases;
use crate::harness::*;

/// A time of some form, a source of some form, or both. `#` stands for the seconds.
fn prefix_form() -> impl Strategy<Value = String> {
    let times =
        ["", "10:00:# ", "[10:00:#] ", "2027-01-02T10:00:#.123456Z ", "Jan  2 10:00:# ", "[ 1#.250000] "];
    let sources = prop_oneof![
        "[g-z]{3,8}[-_.][1-9] {1,4}\\| ",
        "\\[[g-z]{3,8}(/[g-z]{3,8})?\\] ",
        "@?[g-z]{3,8}/[g-z]{3,8}:[g-z]{4}: ",
        "[g-z]{4,8} [g-z]{3,8}\\[[1-9]{4}\\]: ",
    ];
    (prop::sample::select(times.to_vec()), prop::option::weighted(0.8, sources))
        .prop_map(|(time, source)| time.to_owned() + &source.unwrap_or_default())
        .prop_filter("no prefix", |form| !form.is_empty())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_prefix_keeps_the_evidence_in_a_quarter_more_tokens(form in prefix_form(), choice in any::<prop::sample::Index>()) {
        let names = ["cargo-build-error", "cargo-test-fail", "jest-fail", "pytest-verbose-fail", "pytest-same-failure", "maven-surefire-fail", "rspec-fail", "java-caused-by", "eslint-warnings"];
        let case = cases::load(format!("tests/fixtures/logs/{}", choice.get(&names))).remove(0);
        let text = String::from_utf8_lossy(&case.input);
        let prefixed = |(number, line): (usize, &str)| form.replace('#', &format!("{:02}", (number / 40).min(59))) + line + "\n";
        let output = summary(text.lines().enumerate().map(prefixed).collect::<String>());
        prop_assert!(case.lost(&output).iter().all(|label| !label.critical), "{output}");
        let usual = estimate_tokens(summary(&case.input).as_bytes());
        prop_assert!(estimate_tokens(output.as_bytes()) <= usual * 5 / 4 + 60, "{usual}:\n{output}");
        prop_assert!(output.contains(form.rsplit('#').next().unwrap()), "{output}");
    }
}

#[test]
fn interleaved_sources_are_read_apart_and_named() {
    let trace = [
        "Traceback (most recent call last):",
        "  File \"/app/job.py\", line 9, in run",
        "    charge(order)",
        "KeyError: 'plan'",
    ];
    let line = |number: usize| match number {
        400..408 if number.is_multiple_of(2) => format!("worker-1  | {}", trace[(number - 400) / 2]),
        _ => format!("web-1     | INFO | served {}", word(number)),
    };
    let output = filtered(lines(900, line), &Options::default());
    let mut source = "";
    let mut of_worker = Vec::new();
    for line in output.lines().filter(|line| !headroom::is_marker(line.as_bytes())) {
        let (prefix, text) = if line.contains("-1  ") { line.split_at(12) } else { (source, line) };
        source = prefix;
        of_worker.extend(source.starts_with("worker").then_some(text));
    }
    assert_eq!(of_worker, trace, "{output}");
    assert!(output.lines().count() < 30, "{output}");
}

#[test]
fn a_pause_shows_its_time() {
    let seconds = |number| if number < 30 { 0 } else { 45 };
    let report = |number| {
        format!("10:00:{:02}  {}the {} step", seconds(number), "  ".repeat(number % 3), word(number))
    };
    let output = filtered(lines(60, report).repeat(2), &log_options());
    assert_has(&output, &["10:00:00  the q step", &format!("10:00:45  the {} step", word(30))]);
    assert!(output.matches("10:00:").count() <= 4, "{output}");
}

#[test]
fn sources_are_told_apart_without_a_bar_or_a_blank_line() {
    let trace =
        ["Traceback (most recent call last):", "  File \"job.py\", line 9, in run", "KeyError: 'plan'"];
    for [web, worker] in
        [["web01: ", "job01: "], ["[0] ", "[1] "], ["web-7d9f-x2k web ", "job-7d9f-m4n job "]]
    {
        let line = |number: usize| match number {
            400 | 402 | 404 => format!("{worker}{}", trace[(number - 400) / 2]),
            _ if number.is_multiple_of(2) => format!("{worker}job {number} done"),
            _ => format!("{web}served {}", word(number)),
        };
        assert_has(&summary(lines(1_900, line)), &[&trace.map(|line| format!("{worker}{line}\n")).concat()]);
    }
}
