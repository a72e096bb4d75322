//! JSON documents and JSON Lines.

use super::*;

fn record(n: usize) -> String {
    let (level, message) = match n {
        _ if n % 997 == 500 => ("error", format!("lost {}", word(n))),
        _ => ("info", "served".to_owned()),
    };
    let (zone, ms) = (if n == 7_001 { "moon" } else { "eu" }, if n == 8_002 { 90_000 } else { n % 100 });
    format!(r#"{{"id":{n},"level":"{level}","zone":"{zone}","ms":{ms},"msg":"{message}"}}"#)
}

fn array(count: usize, separator: &str) -> String {
    format!("[{}]", (0..count).map(record).collect::<Vec<_>>().join(separator))
}

#[test]
fn a_log_of_400_rows_shrinks_by_nine_tenths() {
    let input = fixture("json-array-log", "input.log");
    let output = shrunk(&input);
    assert!(percent_saved(&input, &output) >= 90);
    assert_eq!(output.matches("\"error\"").count(), input.matches("\"error\"").count());
}

#[test]
fn values_keep_their_spelling_and_keys_their_order() {
    let row = |n| format!(r#"  {{ "z": 9007199254740{n:03}, "unit": "\u20ac", "a": 1.50E+{n} }}"#);
    let output = shrunk(&format!("[\n{}\n]", (0..80).map(row).collect::<Vec<_>>().join(",\n")));
    assert_holds(
        &output,
        &[r#"[… columns: z, unit="\u20ac", a]"#, "\n9007199254740079,1.50E+79\n", "nothing left out"],
    );
}

#[test]
fn errors_rare_values_and_outliers_survive_any_length() {
    for input in [array(30_000, ","), array(30_000, ",\n"), lines(30_000, record)] {
        let output = shrunk(&input);
        assert_eq!(output.matches("\"error\"").count(), 30, "{output}");
        assert_holds(&output, &["\n0,", "\n29999,", "\"moon\"", "90000"]);
    }
}

#[test]
fn gaps_in_one_long_line_are_byte_ranges_of_whole_rows() {
    let input = array(30_000, ",");
    let gaps = ranges(&shrunk(&input));
    assert!(gaps.len() > 10);
    for (first, last, is_bytes) in gaps {
        assert!(
            is_bytes
                && serde_json::from_str::<serde_json::Value>(&format!("[{}]", &input[first - 1..last]))
                    .is_ok()
        );
    }
}

#[test]
fn a_flood_of_errors_is_counted() {
    let output = shrunk(&lines(20_000, |n| format!(r#"{{"id":{n},"level":"error","msg":"refused"}}"#)));
    assert_holds(&output, &["with errors]"]);
}

#[test]
fn a_large_document_keeps_its_outline() {
    let members: Vec<String> =
        (0..12).map(|n| format!(r#""{}":{{"rows":{}}}"#, word(n), array(4_000, ","))).collect();
    let output = shrunk(&format!(r#"{{{},"next":"page-2"}}"#, members.join(",")));
    (0..12).for_each(|n| assert_holds(&output, &[&format!("\"{}\":", word(n)), "\"next\":\"page-2\""]));
}

#[test]
fn no_gap_names_a_whole_long_line() {
    let tree = (0..5)
        .fold(array(20, ","), |inner, _| format!(r#"{{"a":{inner},"b":{inner},"c":{inner},"d":{inner}}}"#));
    let gaps = ranges(&shrunk(&tree));
    assert!(!gaps.is_empty() && gaps.iter().all(|&(_, _, is_bytes)| is_bytes), "{gaps:?}");
}

#[test]
fn a_fence_or_a_nan_does_not_hide_a_document() {
    let pretty = fixture("json-array-log", "input.log");
    for input in [format!("```json\n{pretty}```\n"), pretty.replacen("200", "NaN", 1)] {
        assert_holds(&shrunk(&input), &["[… columns", "disk quota exceeded"]);
    }
}

#[test]
fn a_huge_string_is_cut_and_what_follows_is_read() {
    let output = shrunk(&format!(r#"{{"blob":"{}","name":"after"}}"#, "é\\\"x ".repeat(300_000)));
    assert_holds(&output, &["[… bytes ", r#""name":"after""#]);
}

#[test]
fn small_broken_or_deep_input_comes_out_as_it_came() {
    let pretty = fixture("json-array-log", "input.log");
    let deep = format!("{}1{}\n", "[\n".repeat(700), "\n]".repeat(700));
    for input in [
        &pretty[..5_000],
        &pretty[..5_000].replacen("\"info\"", "info", 9).replacen("info", "\"info\"", 8),
        &deep,
    ] {
        assert_eq!(shrunk(input), input);
    }
}

#[test]
fn an_error_after_the_data_survives() {
    let whole = array(20_000, ",\n");
    let log = lines(5_000, |n| format!("retrying part {n}"));
    for data in [format!("{whole}\n"), whole[..whole.len() - 9].to_owned(), lines(20_000, record)] {
        for rest in [TRACEBACK.to_owned(), format!("{log}{TRACEBACK}{log}")] {
            assert_holds(&shrunk(&format!("{data}{rest}")), &["No space left on device", "\"moon\""]);
        }
    }
}

#[test]
fn plain_lines_among_records_stay_in_place() {
    let input = format!(
        "> node serve.js\n{}[1] worker restarted\n{{\"id\":5,\"cut\n{}",
        lines(900, record),
        lines(900, record)
    );
    assert_holds(&shrunk(&input), &["> node serve.js\n", "\n[1] worker restarted\n{\"id\":5,\"cut\n"]);
}

#[test]
fn colour_is_layout() {
    let plain = array(400, ",\n");
    let coloured = plain.replace('{', "\x1b[1;39m{\x1b[0m").replace("\"id\"", "\x1b[34;1m\"id\"\x1b[0m");
    assert_eq!(shrunk(&coloured), shrunk(&plain));
}

#[test]
fn the_users_rules_choose_rows() {
    let output = shrunk_with(&array(3_000, ",\n"), &rules(&[r#""id":1234,"#], &["error"]));
    assert!(output.contains("\n1234,") && !output.contains("\"error\""), "{output}");
}

#[test]
fn a_broken_escape_takes_no_part_of_what_follows() {
    let records = lines(400, |n| format!("{{\"id\":{n},\"state\":\"ok\"}}"));
    assert_holds(&shrunk(&format!("{records} \x1b[╵ one\n \x1b[31error: two\n")), &["╵ one", "error: two"]);
}
