//! Past the ceiling, odd entries come first, whatever the kind, and under their own headings.

use super::*;

fn pod(n: usize, odd: usize) -> String {
    let (phase, restarts) = (if n == odd { "Evicted" } else { "Running" }, if n == odd / 2 { 41 } else { 0 });
    let name = format!("web-{}", word(n));
    format!(
        "- apiVersion: v1\n  kind: Pod\n  metadata:\n    labels:\n      app: web\n    name: {name}\n  spec:\n    containers:\n    \
         - image: web:4\n      name: app\n  status:\n    containerStatuses:\n    - name: app\n      restartCount: {restarts}\n    \
         phase: {phase}"
    )
}

/// The last line that starts with `heading` above the first that holds `text`.
fn heading_of<'o>(output: &'o str, text: &str, heading: &str) -> &'o str {
    let above = &output[..output.find(text).unwrap_or_else(|| panic!("{text:?} is missing from:\n{output}"))];
    above.lines().rfind(|line| line.starts_with(heading)).unwrap_or_default()
}

#[test]
fn an_odd_record_of_yaml_is_shown_with_its_own_name() {
    for (count, odd) in [(400, 322), (5_000, 4_602)] {
        let input = format!("apiVersion: v1\nitems:\n{}kind: List\n", lines(count, |n| pod(n, odd)));
        for options in [Options::default(), max_lines(40), max_tokens(500)] {
            let output = shrunk_with(&input, &options);
            for (text, n) in [("phase: Evicted", odd), ("restartCount: 41", odd / 2)] {
                assert_eq!(
                    heading_of(&output, text, "    name: ").split(' ').nth(5),
                    Some(&*format!("web-{}", word(n)))
                );
            }
        }
    }
}

#[test]
fn an_odd_record_says_what_kind_it_is() {
    let input = lines(400, |n| pod(n, 322)).replace("Pod\n", "Pod\n  owner: web\n  zone: eu\n  tier: 1\n");
    let output = shrunk_with(&input, &max_tokens(900));
    assert!(output.matches("kind: Pod").count() >= 3, "{output}");
}

#[test]
fn no_field_stands_under_another_records_name() {
    let record = |n: usize| {
        let state = if n % 97 == 50 { "failed" } else { "active" };
        format!("Name: unit-{n}\nLoad: loaded\nState: {state}\nSerial: {n}\nRestart: always\n")
    };
    let input = lines(2_000, record);
    for limit in (6..90).step_by(7) {
        let output = shrunk_with(&input, &max_lines(limit));
        let mut unit = 0;
        for line in output
            .lines()
            .map(|line| line.split(" [… ").next().unwrap())
            .filter(|line| !line.is_empty() && !line.starts_with('['))
        {
            unit = line.strip_prefix("Name: unit-").map_or(unit, |n| n.parse().unwrap());
            assert!(record(unit).lines().any(|own| own == line), "{line} in:\n{output}");
        }
        assert!(limit < 20 || output.contains("State: failed"), "{output}");
    }
}

#[test]
fn a_plan_shows_what_differs_from_its_other_changes() {
    let change = |n: usize| {
        let (verb, sign) =
            if n == 170 { ("must be replaced", "-/+") } else { ("will be updated in-place", "  ~") };
        let extra = if n == 222 { "      ~ public = false -> true\n" } else { "" };
        format!(
            "  # bucket.{0} {verb}\n{sign} resource \"bucket\" \"{0}\" {{\n        id     = \"{n}\"\n{extra}      ~ tags   = {{\n          \
             + team = \"data\"\n        }}\n    }}\n",
            word(n)
        )
    };
    let output = shrunk(&format!("{}Plan: 1 to add, 299 to change, 1 to destroy.\n", lines(300, change)));
    assert_holds(&output, &["bucket.ceniba must be replaced", "Plan: 1 to add"]);
    assert_holds(heading_of(&output, "false -> true", "  ~ resource"), &["\"dididi\""]);
}

#[test]
fn the_largest_entries_of_a_listing_are_shown() {
    let size = |n: usize, sizes: [&str; 2]| match n {
        2_500 => sizes[0].to_owned(),
        3_100 => sizes[1].to_owned(),
        _ => (10 + n * 7 % 900).to_string(),
    };
    for input in [
        lines(4_000, |n| format!("{}\tbuild/{}", size(n, ["9000000", "8000"]), word(n))),
        lines(4_000, |n| {
            format!("{}K\tbuild/{}", size(n, ["1.5G", "80M"]), word(n)).replace("GK", "G").replace("MK", "M")
        }),
        lines(4_000, |n| {
            format!("-rw-r--r-- 1 dev dev {:>7} Mar  4 10:15 {}", size(n, ["9000000", "8000"]), word(n))
        }),
    ] {
        assert_holds(&shrunk(&input), &["dilababa", "focebaba"]);
    }
}

#[test]
fn a_failed_row_is_found_among_decimal_commas_and_drawn_cells() {
    let state = |n| if n == 2_345 { "failed" } else { "landed" };
    for input in [
        format!("id;amount;status\n{}", lines(4_000, |n| format!("{n};{},{};{}", n % 900, n % 7, state(n)))),
        format!(
            "┌────┬────┐\n│ id │ state │\n├────┼────┤\n{}└────┴────┘\n",
            lines(4_000, |n| format!("│ {n} │ {} │", state(n)))
        ),
        lines(4_000, |n| format!("2026-03-01 10:{:02}:00,{n},{}", n % 60, state(n))),
    ] {
        let output = shrunk(&input);
        assert!(
            kind(&input) == "table"
                && output.lines().any(|row| row.contains("2345") && row.contains("failed")),
            "{output}"
        );
    }
}

#[test]
fn an_odd_hit_among_many_alike_is_shown() {
    let input = lines(9_000, |n| {
        format!(
            "deploy/{}.yaml:{}:  replicas: {}",
            word(n / 300),
            n % 300 + 1,
            if n == 4_490 { 0 } else { 3 }
        )
    });
    assert_holds(&shrunk_with(&input, &max_tokens(1_500)), &["291:  replicas: 0"]);
}

#[test]
fn a_line_of_a_thread_brings_its_author() {
    let post = |n: usize| {
        let text = lines(12, |line| {
            format!("{} is what post {n} has to say about {} and the rest.", word(n * 12 + line), word(line))
        });
        format!("author:\t{}\n--\n{text}--", word(n))
    };
    let output =
        shrunk_with(&lines(200, post), &Options { max_lines: Some(30), ..rules(&["post 150 .* fo "], &[]) });
    assert!(heading_of(&output, "post 150", "author:").starts_with("author:\tcelaba"), "{output}");
    assert!(heading_of(&output, "post 199", "author:").starts_with("author:\tceruru"), "{output}");
}

#[test]
fn the_last_marker_suggests_the_gap_with_errors() {
    let input = format!(
        "id,status\n{}",
        lines(9_000, |n| format!("{n},{}", if (8_000..8_100).contains(&n) { "failed" } else { "landed" }))
    );
    let options = max_lines(20);
    let (mut filter, mut out) = (headroom::Filter::new(&options), Vec::new());
    filter.push(input.as_bytes(), &mut out);
    filter.finish(None, &mut out).close(headroom::Recall::Saved("0123456789ab"), &mut out);
    assert_holds(&String::from_utf8(out).unwrap(), &["0123456789ab 80"]);
}

#[test]
fn records_without_blank_lines_are_told_by_their_titles_or_names() {
    for title in ["segment of unit-", "name: unit-"] {
        let record = |n| {
            format!(
                "{title}{n}\nsize: {} kB\nlocked: no\nshared: no\ndirty: no\nswapped: no",
                if n == 1_234 { 90_000 } else { 4 }
            )
        };
        let output = shrunk(&format!("version: 3\n{}", lines(2_000, record)));
        assert_holds(heading_of(&output, "90000 kB", title), &["unit-1234"]);
    }
}

#[test]
fn records_of_any_notation_show_their_odd_value_under_their_name() {
    for (record, heading) in [
        ("---\nkind: Job\nmetadata:\n  name: unit-N\nspec:\n  user: deploy\n  port: V", "  name: "),
        ("Name:     unit-N\nParts:\n  app:\n    User:   deploy\n    Port:   V\n", "Name: "),
        ("-[ RECORD N ]---\nname     | unit-N\nuser     | deploy\nshell    | sh\nport     | V", "name "),
        (" name = unit-N\n user = deploy\nshell = sh\n port = V\n", " name = "),
        ("*** N. row ***\n name: unit-N\n user: deploy\nshell: sh\n port: V", " name: "),
        ("id = unit-N\nname = app-N\nuser = deploy\nport = V\n", "id = "),
        ("[unit-N]\nuser = deploy\nshell = sh\nport = V\n", "[unit"),
    ] {
        let input = lines(1_500, |n| {
            record.replace("-N", &format!("-{n}")).replace('V', if n == 1_234 { "telnet" } else { "ssh" })
        });
        assert_holds(heading_of(&shrunk(&input), "telnet", heading), &["unit-1234"]);
    }
}

#[test]
fn an_odd_cell_is_found_where_all_cells_differ() {
    let row = |n: usize| format!("{n},{},sent to {} by {}", 100 + n * 37 % 800, word(n), word(n + 7));
    for odd in [
        "77,500,ERROR pool exhausted",
        "77,500,Connection refused",
        "77,NaN,sent to ba by ce",
        "77,,sent to ba by ce",
        "77,-212,sent to ba by ce",
        "77,500",
        "77,500,sent to ba, ce and di",
    ] {
        let input =
            format!("id,price,text\n{}", lines(3_000, |n| if n == 1_700 { odd.into() } else { row(n) }));
        assert_eq!(kind(&input), "table");
        assert_holds(&shrunk(&input), &[&format!("\n{odd}\n")]);
    }
    let price = |n: usize| if n == 20 { "null".to_owned() } else { (n * 37).to_string() };
    let input = lines(3_000, |n| format!("{{\"id\":{n},\"price\":{}}}", price(n)));
    assert_holds(&shrunk_with(&input, &max_lines(14)), &["null"]);
}

#[test]
fn an_error_in_capitals_is_kept_in_a_column_of_free_text() {
    let text = |n| {
        if n == 1_700 { "ERROR pool exhausted".to_owned() } else { format!("{} {}", word(n), word(n + 1)) }
    };
    let input = format!("id|text|ms\n{}", lines(3_000, |n| format!("{n}|{}|{}", text(n), n % 90)));
    assert_holds(&shrunk_with(&input, &max_lines(6)), &["1700|ERROR pool exhausted"]);
}

#[test]
fn an_odd_value_is_found_where_each_key_is_a_name() {
    for (separator, usual, odd) in
        [(": ", "enabled", "masked"), ("=", "on", "off"), (": ", "PNG image", "HTML")]
    {
        let input =
            lines(4_000, |n| format!("{}{separator}{}", word(n), if n == 2_345 { odd } else { usual }));
        assert_holds(&shrunk(&input), &[&format!("{}{separator}{odd}", word(2_345))]);
    }
}
