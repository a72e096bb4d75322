//! Search hits, listings, tables, source and prose.

use super::*;

#[test]
fn every_hit_keeps_its_path_and_number() {
    let input =
        lines(120, |n| format!("var/run-14:30:{:02}.log:{}:12:00:01 timeout {}", n / 10, n + 1, word(n % 5)));
    let output = shrunk(&input);
    let (mut path, mut hits) = ("", Vec::new());
    for line in output.lines().filter(|line| !headroom::is_marker(line.as_bytes())) {
        match line.split_once(':').filter(|_| !line.starts_with("var/")) {
            Some((numbers, text)) => {
                hits.extend(numbers.split(',').map(|number| format!("{path}:{number}:{text}")))
            }
            None => path = line,
        }
    }
    let mut wanted: Vec<&str> = input.lines().collect();
    hits.sort();
    wanted.sort();
    assert_eq!(hits, wanted);
    assert_eq!(output.matches("var/").count(), 12);
}

#[test]
fn coloured_hits_read_as_plain_ones() {
    let plain = lines(200, |n| format!("src/{}.rs:{}:    total({n})", word(n / 20), n + 1));
    let coloured =
        plain.replace("src", "\x1b[35m\x1b[Ksrc").replace(':', "\x1b[m\x1b[K\x1b[36m\x1b[K:\x1b[m\x1b[K");
    assert_eq!(shrunk(&coloured), shrunk(&plain));
}

#[test]
fn past_the_budget_every_file_keeps_its_count() {
    let hits = |files: usize| {
        lines(files * 500, |n| {
            format!("src/{}.rs:{}:    call({n}, &ledger, &rates, &mut totals)", word(n / 500), n % 500 + 1)
        })
    };
    assert_eq!(shrunk(&hits(20)).matches(" more hits]").count(), 20);
    assert_eq!(shrunk(&hits(250)).matches(": 500 hits]").count(), 250);
    assert_holds(
        &shrunk_with(&hits(250), &max_lines(12)),
        &["src/ba.rs [… lines 1-500: 500 hits]", "120000 hits in 240 files]"],
    );
}

#[test]
fn a_minified_hit_is_clipped() {
    let output =
        shrunk(&format!("src/a.js:3:pay()\ndist/a.js:1:{}\nsrc/b.js:9:pay(2)\n", "var a=1;".repeat(20_000)));
    assert!(
        output.len() < 1_000 && output.contains("dist/a.js:1:var") && output.contains("src/b.js:9:pay(2)"),
        "{output}"
    );
}

/// The paths that the braces of a listing stand for.
fn expanded(output: &str) -> Vec<String> {
    let (mut blocks, mut paths) = (Vec::new(), Vec::new());
    for line in output.lines().filter(|line| !headroom::is_marker(line.as_bytes())).map(str::trim) {
        match line.split_once('{').unwrap_or(("", line)) {
            (_, "}") => _ = blocks.pop(),
            (prefix, "") => blocks.push(prefix),
            (prefix, names) => paths
                .extend(names.trim_end_matches('}').split(", ").map(|name| blocks.concat() + prefix + name)),
        }
    }
    paths
}

#[test]
fn a_listing_expands_to_its_input() {
    let nested = lines(400, |n| {
        format!("/srv/warehouse/{}/packages/internal/{}/{}.rs", word(n / 90), word(n / 7), word(n))
    });
    for input in [fixture("find", "input.log"), nested] {
        let output = shrunk(&input);
        assert!(percent_saved(&input, &output) > 25);
        assert_eq!(expanded(&output), input.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_huge_listing_shows_each_top_directory_and_its_errors() {
    let part = lines(40_000, |n| format!("./top{}/{}/{}.rs", word(n / 4_000), word(n / 40), word(n)));
    let output = shrunk(&format!("{part}find: './vault': Permission denied\n{part}"));
    (0..10).for_each(|n| assert_holds(&output, &[&format!("./top{}/", word(n)), "Permission denied"]));
}

#[test]
fn a_kept_entry_brings_its_heading() {
    let input =
        lines(900, |n| format!("./{}:\n{}", word(n), lines(9, |file| format!("{}_{file}.txt", word(n)))));
    let output = shrunk_with(&input, &Options { max_lines: Some(20), ..rules(&["pobani_4"], &[]) });
    assert_holds(&output, &["./pobani:", "pobani_4.txt"]);
}

#[test]
fn a_table_keeps_its_header_and_what_stands_out() {
    for separator in [",", "\t", ";", "   "] {
        let row = |n: usize| {
            let (status, grams) = (
                if n == 20_000 { "failed" } else { "landed" },
                if n == 31_000 { 999_999 } else { 100_000 + n % 900 },
            );
            [
                format!("{n:06}"),
                (if n == 9_000 { "moon " } else { "north" }).to_owned(),
                grams.to_string(),
                status.to_owned(),
            ]
            .join(separator)
        };
        let header = ["PARCEL", "DEPOT", "WEIGHT", "STATUS"].join(separator);
        let input = format!("{header}\n{}{TRACEBACK}", lines(40_000, row));
        let output = shrunk(&input);
        assert!(kind(&input) == "table" && output.starts_with(&header), "{output}");
        assert_holds(&output, &[&row(0), &row(9_000), &row(20_000), &row(31_000), "No space left on device"]);
    }
}

#[test]
fn a_quoted_cell_stays_with_its_row() {
    let row = |n| {
        if n == 2_000 {
            format!("{n},failed,\"wet,\nand torn\"")
        } else {
            format!("{n},landed,\"dry, whole\"")
        }
    };
    assert_holds(
        &shrunk(&format!("id,status,remark\n{}", lines(4_000, row))),
        &["2000,failed,\"wet,\nand torn\"\n"],
    );
}

#[test]
fn source_under_the_ceiling_is_never_folded() {
    let input = format!("fn main() {{\n{}}}\n", "    step();\n".repeat(400));
    assert_eq!(shrunk(&input), input);
}

#[test]
fn an_outline_leads_to_the_right_lines() {
    let input = fixture("source-python", "input.log");
    let source: Vec<&str> = input.lines().collect();
    for (options, least_percent) in [(max_tokens(2_500), 60), (max_lines(100), 85)] {
        let output = shrunk_with(&input, &options);
        assert!(output.len() * 100 <= input.len() * (100 - least_percent), "{} bytes", output.len());
        let entries: Vec<_> =
            output.lines().filter_map(|line| Some((line.split_once(" [… ")?.0, ranges(line)[0].0))).collect();
        assert!(entries.len() > 50);
        for (entry, first) in entries {
            assert!(source[first - 2] == entry || source[first - 1].starts_with(entry), "{entry} at {first}");
        }
    }
}

#[test]
fn a_gutter_does_not_hide_the_outline() {
    let source = fixture("source-python", "input.log");
    let input: String = source.lines().zip(1..).map(|(line, n)| format!("{n:6}\t{line}\n")).collect();
    assert_holds(&shrunk_with(&input, &max_tokens(3_000)), &["\tclass OrderBook: [… "]);
}

#[test]
fn long_prose_keeps_its_headings() {
    let section = |n| {
        format!(
            "## {}\n\n```\n# no heading\n```\n{}",
            word(n),
            lines(60, |line| format!("{} is one of the many things that this part is about.", word(line)))
        )
    };
    let output = shrunk(&format!("# Manual\n\n{}", lines(40, section)));
    assert!(output.matches("\n## ").count() == 40 && output.matches("# no heading").count() < 10, "{output}");
}

#[test]
fn hits_under_a_heading_with_a_label_all_stay() {
    let file =
        |n| format!("/app/src/{}.ts:\n  Line {}: total({n});\n  Line 900: return null;\n", word(n), n + 1);
    let input = lines(60, file);
    for format in [None, Some(headroom::Format::Search)] {
        let output = shrunk_with(&input, &Options { format, ..Options::default() });
        (0..60)
            .for_each(|n| assert_holds(&output, &[&format!("{}.ts:\n{}:total({n});\n900:", word(n), n + 1)]));
    }
}

#[test]
fn what_is_called_a_search_but_is_none_stays_whole() {
    let input = lines(200, |n| format!("match number {n} in {}", word(n)));
    assert_eq!(
        shrunk_with(&input, &Options { format: Some(headroom::Format::Search), ..Options::default() }),
        input
    );
}

#[test]
fn a_gap_of_overlong_lines_starts_where_its_first_line_does() {
    let line = |n| format!("{}: {}", word(n), "a ".repeat(50_000));
    let input = lines(20, line);
    let output = shrunk_with(&input, &Options { format: Some(headroom::Format::Code), ..max_lines(6) });
    for (first, ..) in ranges(&output).into_iter().filter(|range| range.2) {
        assert!(input.as_bytes()[first - 2..first].contains(&b'\n'), "{first} in:\n{output}");
    }
    assert!(!ranges(&output).is_empty());
}

#[test]
fn source_approaches_the_ceiling_without_a_cliff() {
    for classes in (10..60).step_by(4) {
        let input = source(classes);
        let output = shrunk(&input);
        match tokens(&input) {
            ..=9_000 => assert_eq!(output, input),
            _ => assert!((5_800..6_100).contains(&tokens(&output)), "{} tokens", tokens(&output)),
        }
    }
}

#[test]
fn rows_fill_the_ceiling_only_while_they_say_something_new() {
    let table = |row: fn(usize) -> String| format!("id,name,town\n{}", lines(6_000, row));
    assert!(tokens(&shrunk(&table(|n| format!("{n},{}son,north", word(n))))) > 5_800);
    assert!(tokens(&shrunk(&table(|n| format!("{n},user{n},north")))) < 1_100);
}

#[test]
fn no_gap_costs_more_than_it_hides() {
    let input = lines(700, |n| format!("fn {0}() {{\n    {0}();\n}}\n", word(n)));
    let source: Vec<&str> = input.lines().collect();
    let gaps = ranges(&shrunk_with(&input, &max_tokens(3_000)));
    assert!(
        !gaps.is_empty()
            && gaps.iter().all(|&(first, last, _)| tokens(&source[first - 1..last].join("\n")) > 8)
    );
}

#[test]
fn a_time_is_not_a_line_number() {
    let output = shrunk(&lines(120, |n| format!("app.log:{}:{:02}:00 login ok", 10 + n / 60, n % 60)));
    (0..120).for_each(|n| assert_holds(&output, &[&format!("{}:{:02}:00 login ok\n", 10 + n / 60, n % 60)]));
}

#[test]
fn whole_files_through_grep_keep_their_nesting() {
    let input = lines(200, |n| format!("deploy/values.yaml:{}:{}key: 1", n + 1, "  ".repeat(n % 3)));
    assert_holds(&shrunk(&input), &["\n1:key: 1\n2:  key: 1\n3:    key: 1\n"]);
}

#[test]
fn no_hit_moves_above_the_title_of_its_search() {
    let search = |title: &str| {
        format!("{title}\n{}", lines(60, |n| format!("src/{title}/{}.rs:7:    close(handle);", word(n))))
    };
    let output = shrunk(&(search("before") + &search("after")));
    let (before, after) = output.split_once("\nafter\n").unwrap();
    assert!(!before.contains("src/after") && after.matches("src/after").count() == 60, "{output}");
}

#[test]
fn line_numbers_lose_their_padding_only_past_the_ceiling() {
    let numbered = |classes, width: usize| -> String {
        source(classes).lines().zip(1..).map(|(line, n)| format!("{n:width$}\t{line}\n")).collect()
    };
    assert_eq!(shrunk(&numbered(12, 6)), numbered(12, 6));
    assert!(shrunk(&numbered(24, 6)).starts_with(&(numbered(24, 1) + "[headroom")));
}

#[test]
fn paths_with_counts_are_a_listing() {
    for (before, after) in [(":", ""), (" (", " matches)")] {
        let input = lines(90, |n| format!("/srv/shop/src/billing/{}.rs{before}{n}{after}", word(n)));
        assert_holds(
            &shrunk(&input),
            &[&format!("/billing/{{ba.rs{before}0{after}, ce.rs{before}1{after}, ")],
        );
    }
}
