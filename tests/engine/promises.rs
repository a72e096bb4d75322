//! Properties that hold for any input.

use headroom::{Options, estimate_tokens, is_marker};
use proptest::prelude::*;

use crate::harness::*;

/// Lines of every kind that a log has. Each ends in its own number, so it can be found again.
fn numbered_log() -> impl Strategy<Value = Vec<String>> {
    let line = prop_oneof![
        4 => "[a-z]{3,9}( [a-z]{2,9}){1,8}",
        4 => "   Compiling [a-z]{3,9} v1",
        3 => "test [a-z]{3,9} PASSED",
        1 => "(error|warning): [a-z]{3,9}( [a-z]{2,9}){1,4}",
        1 => "    at [a-z]{3,9} \\(/app/(node_modules|src)/a\\.js:1:2\\)",
        1 => "(\\$ make|##\\[error\\]gone|____ name ____|3 failed,)",
        1 => Just(String::new()),
    ];
    let numbered = |lines: Vec<(String, usize)>| {
        let repeated = lines.into_iter().flat_map(|(line, times)| std::iter::repeat_n(line, times));
        repeated
            .zip(1..)
            .map(|(line, number)| if line.is_empty() { line } else { format!("{line} @{number}") })
            .collect()
    };
    prop::collection::vec((line, prop_oneof![5 => Just(1), 1 => 2..30_usize]), 40..160).prop_map(numbered)
}

/// Text, escapes, controls and broken bytes in any order.
fn messy_bytes() -> impl Strategy<Value = Vec<u8>> {
    let fixed = [
        "\n",
        "\n",
        "\n",
        "\r\n",
        "\r",
        "\x1b[2K",
        "\x1b[2A",
        "\x1b[31m",
        "\x1b[",
        "\x08",
        "\0",
        "45%|##  | ",
        "é🦀",
        "same\nsame\n",
        "error: ",
        "a.c:1:2: warning: x\n",
    ];
    let part = prop_oneof![
        6 => prop::sample::select(fixed.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
        4 => "[a-z0-9 ]{1,60}".prop_map(String::into_bytes),
        1 => prop::collection::vec(any::<u8>(), 1..4),
    ];
    prop::collection::vec(part, 0..700).prop_map(|parts| parts.concat())
}

fn any_mode() -> impl Strategy<Value = Options> {
    (any::<[bool; 3]>(), 0..6).prop_map(|([strip_progress, dedupe, as_log], choice)| Options {
        strip_progress: strip_progress && choice < 4,
        dedupe: dedupe && choice < 4,
        follow: choice == 0,
        max_lines: (choice == 1).then_some(20),
        ..if as_log { log_options() } else { Options::default() }
    })
}

fn marked_range(marker: &str) -> Option<(usize, usize)> {
    let range = marker.strip_prefix("[… line")?.split_once(' ')?.1.split([':', ']', ',']).next()?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((first.parse().ok()?, last.parse().ok()?))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_chunking_gives_the_same_output(input in messy_bytes(), options in any_mode(), chunk_bytes in 1..300_usize) {
        prop_assert_eq!(in_chunks(&input, &options, chunk_bytes), in_chunks(&input, &options, usize::MAX));
    }

    #[test]
    fn limits_hold_with_markers_counted(input in messy_bytes(), max_lines in prop::option::of(1..40_usize), max_tokens in prop::option::of(prop_oneof![1..4_usize, 4..400_usize])) {
        let output = in_chunks(&input, &Options { max_lines, max_tokens, ..log_options() }, usize::MAX);
        prop_assert!(output.split_inclusive(|&byte| byte == b'\n').count() <= max_lines.unwrap_or(usize::MAX));
        prop_assert!(estimate_tokens(&output) <= max_tokens.unwrap_or(usize::MAX));
        prop_assert_eq!(output.is_empty(), input.is_empty());
        prop_assert!(max_tokens.is_some_and(|tokens| tokens < 20) || !output.ends_with(b"...\n"), "the id was lost");
    }

    #[test]
    fn the_output_is_never_larger_and_passes_a_second_filter_unchanged(input in messy_bytes()) {
        let output = in_chunks(&input, &Options::default(), usize::MAX);
        prop_assert!(output == input || (input.len() >= 2_000 && output.len() < input.len()));
        prop_assert_eq!(&in_chunks(&output, &Options::default(), usize::MAX), &output);
    }

    #[test]
    fn kept_lines_and_marked_ranges_account_for_the_input(input in numbered_log(), max_lines in prop::option::of(12..80_usize), streams in any::<bool>()) {
        let output = filtered(input.join("\n") + "\n", &Options { max_lines, strip_progress: streams, dedupe: streams, ..log_options() });
        let mut is_covered: Vec<bool> = input.iter().map(String::is_empty).collect();
        let mut previous = 0;
        for line in output.lines().filter(|line| !line.is_empty()) {
            if let Some((first, last)) = marked_range(line) {
                prop_assert!(first > previous && first <= last, "{line} in:\n{output}");
                is_covered[first - 1..last].fill(true);
            } else if !is_marker(line.as_bytes()) {
                let line = line.split(" [… ").next().unwrap();
                let number: usize = line.rsplit('@').next().unwrap().parse().unwrap();
                prop_assert!(number > previous && input[number - 1] == line, "{line} in:\n{output}");
                (is_covered[number - 1], previous) = (true, number);
            }
        }
        prop_assert_eq!(is_covered.iter().position(|covered| !covered), None, "{}", output);
    }
}

#[test]
fn chunking_changes_nothing_past_the_held_start_either() {
    let input =
        ["tqdm-tty", "postgresql", "cargo-build-tty", "pytest-verbose-fail"].map(capture).concat().repeat(9);
    assert!(input.len() > 2 << 20);
    let whole = in_chunks(&input, &log_options(), usize::MAX);
    for chunk_bytes in [1_000, 65_536] {
        assert_eq!(in_chunks(&input, &log_options(), chunk_bytes), whole);
    }
}

#[test]
fn short_input_comes_out_byte_for_byte() {
    let input = "\x1b[31msame\x1b[0m\r\n".repeat(100);
    assert_eq!(summary(&input), input);
    assert_ne!(filtered(&input, &Options { threshold_bytes: 0, ..Options::default() }), input);
}

#[test]
fn the_tightest_limits_still_show_the_error() {
    let input = capture("cargo-build-error");
    let two_lines = filtered(&input, &Options { max_lines: Some(2), ..Options::default() });
    assert!(two_lines.starts_with("error") && two_lines.lines().count() == 2, "{two_lines}");
    assert_has(&filtered(&input, &Options { max_tokens: Some(40), ..Options::default() }), &["error", ID]);
}

#[test]
fn a_tight_limit_goes_to_the_errors_before_their_snippets() {
    let input = capture("cargo-build-error");
    for options in [
        Options { max_tokens: Some(220), ..Options::default() },
        Options { max_lines: Some(14), ..Options::default() },
    ] {
        assert_has(
            &filtered(&input, &options),
            &["no field `per_kilo`", "src/rates.rs:10:21", "mismatched types", "due to 3 previous errors"],
        );
    }
}
