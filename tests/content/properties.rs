//! What holds for any input: however it is chunked, damaged, limited or misnamed.

use headroom::{Filter, Focus, Format, Recall};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::captures::CAPTURES;
use super::*;

const DEBRIS: [&str; 16] = [
    "\n",
    "\r\n",
    "\"",
    "\\",
    "{",
    "]",
    ",",
    ":",
    "\x1b[31m",
    "<p>",
    "<script>",
    "@@ -1 +1 @@\n",
    "é",
    "\t",
    "/",
    "error: no\n",
];

fn config() -> Config {
    Config { cases: 96, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

/// A capture, perhaps as one line, with debris put in and its end cut off.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..DEBRIS.len()), 0..12);
    (0..CAPTURES.len(), prop::bool::weighted(0.2), edits, 0..300_usize).prop_map(
        |(capture, is_one_line, edits, cut)| {
            let mut input = fixture(CAPTURES[capture].0, "input.log").into_bytes();
            input.retain(|&byte| !is_one_line || byte != b'\n');
            for (at, debris) in edits {
                let at = at.index(input.len());
                input.splice(at..at, DEBRIS[debris].bytes());
            }
            input.truncate(input.len() - cut);
            input
        },
    )
}

fn format() -> impl Strategy<Value = Option<Format>> {
    prop::option::of(prop::sample::select(&Format::ALL[1..]))
}

fn json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        any::<u64>().prop_map(Value::from),
        "[a-z\"\\\\é,:{\\]\n ]{0,12}".prop_map(Value::from),
        Just(Value::Null)
    ];
    scalar.prop_recursive(4, 200, 12, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..12).prop_map(Value::from),
            prop::collection::vec(("[a-d]", inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(members) => members.values().flat_map(scalars).collect(),
        scalar => vec![scalar.to_string()],
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn chunking_changes_nothing(input in damaged(), format in format(), chunk_bytes in 1..70_000_usize) {
        // Past what the filter holds, chunks reach the reader as they come.
        let input = input.repeat(if chunk_bytes % 8 == 0 { 600_000 / input.len() } else { 1 });
        let options = Options { format, ..Options::default() };
        let (mut filter, mut out) = (Filter::new(&options), Vec::new());
        input.chunks(chunk_bytes).for_each(|chunk| filter.push(chunk, &mut out));
        filter.finish(None, &mut out).close(Recall::Off, &mut out);
        prop_assert!(!out.is_empty() && out == shrink(&input, &options).0);
    }

    #[test]
    fn hard_limits_hold(input in damaged(), format in format(), lines in 1..120_usize, tokens in 30..3_000_usize) {
        let options = Options { format, max_lines: Some(lines), max_tokens: Some(tokens), ..Options::default() };
        let out = shrink(&input, &options).0;
        prop_assert!(out.split_inclusive(|&byte| byte == b'\n').count() <= lines && estimate_tokens(&out) <= tokens);
    }

    #[test]
    fn a_mix_keeps_the_limits_and_names_only_ranges_that_exist(
        parts in prop::collection::vec(damaged(), 2..4),
        max_lines in prop::option::of(1..200_usize),
        focus in "(order|src|error|total){0,1}",
    ) {
        let input = parts.join(&b"\n==> next.txt <==\n"[..]);
        let out = shrink(&input, &Options { max_lines, focus: Focus::new(&focus), ..Options::default() }).0;
        let count = |text: &[u8]| text.split_inclusive(|&byte| byte == b'\n').count();
        prop_assert!(count(&out) <= max_lines.unwrap_or(usize::MAX));
        for (first, last, is_bytes) in ranges(&String::from_utf8_lossy(&out)) {
            let end = if is_bytes { input.len() } else { count(&input) };
prop_assert!(first <= last && last <= end);
        }
    }

    #[test]
    fn every_json_value_survives_under_the_ceiling(values in prop::collection::vec(json(), 8..16)) {
        let value = Value::from(values);
        let options = Options { content_tokens: 100_000, threshold_bytes: 0, ..Options::default() };
        let output = shrunk_with(&serde_json::to_string_pretty(&value).unwrap(), &options);
        for scalar in scalars(&value) {
            prop_assert!(output.contains(&scalar), "{scalar} is missing from {output}");
        }
    }

    #[test]
    fn each_line_of_source_is_shown_or_in_one_range(limit in 8..300_usize) {
        let output = shrunk_with(&fixture("source-python", "input.log"), &max_lines(limit));
        let mut next = 1;
        for line in output.lines().filter(|line| !line.starts_with("[headroom")) {
            next += usize::from(!line.starts_with("[… "));
            for (first, last, _) in ranges(line) {
                prop_assert!(first == next || (first + 1 == next && line.contains("( [… ")), "{line}");
                next = last + 1;
            }
        }
        prop_assert_eq!(next, 851);
    }
}
