//! Real tools' output. Each case lists the text that a reader must still see.

use headroom::{Options, estimate_tokens, is_marker};

use crate::cases::{self, Case};
use crate::harness::*;

fn cases() -> Vec<Case> {
    cases::load("tests/fixtures/logs")
}

#[test]
fn critical_evidence_survives() {
    let with_flags =
        Options { strip_progress: true, dedupe: true, max_lines: Some(100), ..Options::default() };
    for case in cases() {
        for options in [&Options::default(), &with_flags] {
            let output = filtered(&case.input, options);
            let lost = case.lost(&output);
            assert!(lost.iter().all(|label| !label.critical), "{}: lost {lost:?} in:\n{output}", case.name);
        }
    }
}

#[test]
fn summaries_read_as_reviewed() {
    for case in cases() {
        insta::with_settings!({snapshot_path => "../../snapshots/logs", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(case.name.as_str(), summary(&case.input));
        });
    }
}

#[test]
fn a_service_log_shows_most_kinds_of_message() {
    for case in cases().iter().filter(|case| case.kind == "service") {
        let output = summary(&case.input);
        assert!(case.lost(&output).len() * 4 <= case.keep.len(), "{}", case.name);
        assert!(
            estimate_tokens(output.as_bytes()) <= 3_000 && output.contains(" more like this]"),
            "{}",
            case.name
        );
    }
}

#[test]
fn a_clean_pass_is_its_verdict() {
    let tokenizer = tiktoken_rs::o200k_base_singleton();
    let output = summary(capture("cargo-test-pass"));
    assert!(tokenizer.encode_ordinary(&output).len() <= 200, "{output}");
    assert_has(&output, &["200 passed; 0 failed"]);
}

#[test]
fn an_install_keeps_what_it_installed_and_no_progress() {
    let output = summary(capture("pip-install-ok")) + &summary(capture("apt-get-install"));
    assert_has(&output, &["jinja2-3.1.6", "newly installed"]);
    assert!(
        ["Downloading", "Unpacking", "Setting up"].iter().all(|word| output.matches(word).count() < 2),
        "{output}"
    );
}

#[test]
fn markers_are_under_a_tenth_of_the_output() {
    let outputs: String = cases().iter().map(|case| summary(&case.input)).collect();
    let markers: String = outputs.split_inclusive('\n').filter(|line| is_marker(line.as_bytes())).collect();
    assert!(estimate_tokens(markers.as_bytes()) * 10 < estimate_tokens(outputs.as_bytes()));
}

#[test]
fn the_token_estimate_is_within_a_tenth_on_average() {
    let tokenizer = tiktoken_rs::o200k_base_singleton();
    let error = |case: &Case| {
        let text = String::from_utf8_lossy(&case.input[..case.input.len().min(8_000)]);
        (estimate_tokens(text.as_bytes()) as f64 / tokenizer.encode_ordinary(&text).len() as f64 - 1.0).abs()
    };
    let errors: Vec<f64> = cases().iter().map(error).collect();
    assert!(errors.iter().sum::<f64>() / (errors.len() as f64) < 0.1, "{errors:?}");
}

#[test]
fn line_endings_and_encodings_change_nothing() {
    let clean = String::from_utf8(capture("cargo-test-fail")).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{}", clean.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants: [Vec<u8>; 4] = [
        clean.replace('\n', "\r\n").into(),
        format!("\u{feff}{clean}").into(),
        clean.trim_end().into(),
        utf16,
    ];
    for variant in variants {
        assert_eq!(summary(&variant), summary(&clean));
    }
}
