//! Each part of mixed output is read as what it is.

use headroom::{Filter, Recall};

use super::*;

fn failing_tests(passing: usize) -> String {
    let failure = "test rates::rounds ... FAILED\n\nfailures:\n\nthread 'rates::rounds' panicked at src/rates.rs:9:5:\nassertion failed: fee == 3\n\n";
    lines(passing, |n| format!("test rates::{} ... ok", word(n)))
        + failure
        + &format!("test result: FAILED. {passing} passed; 1 failed\n")
}

fn table(rows: usize) -> String {
    format!("parcel,depot,grams\n{}", lines(rows, |n| format!("{n},north,{}", 100 + n % 90)))
}

fn diff(hunks: usize) -> String {
    "diff --git a/a.rs b/a.rs\n--- a/a.rs\n+++ b/a.rs\n".to_owned()
        + &lines(hunks, |n| format!("@@ -{n},2 +{n},2 @@\n let fee = 1;\n-    pay({n});\n+    refund({n});"))
}

fn hits(count: usize) -> String {
    lines(count, |n| format!("src/billing/{}.rs:{}:    total({n});", word(n / 10), 3 * n + 1))
}

#[test]
fn content_before_or_after_a_failing_run_stays_whole() {
    let sizes = lines(60, |n| format!("{:<20}{n:>6}  {}", word(n), word(n + 99)));
    for content in [table(300), diff(90), source(12), sizes] {
        for input in [failing_tests(900) + &content, content.clone() + &failing_tests(900)] {
            let output = shrunk(&input);
            assert_holds(&output, &[content.trim_end(), "fee == 3"]);
            assert!(output.matches("... ok").count() < 10, "{output}");
        }
    }
}

#[test]
fn what_a_failing_run_quotes_is_part_of_its_log() {
    let output = shrunk(&(failing_tests(20) + &diff(3_000) + &failing_tests(20)));
    assert!(tokens(&output) < 3_000 && output.contains("fee == 3"), "{output}");
}

#[test]
fn a_traced_script_is_one_log() {
    let output = shrunk(&format!("+ list-parcels\n{}+ cargo test\n{}", table(900), failing_tests(900)));
    assert!(tokens(&output) < 3_000 && output.contains("fee == 3"), "{output}");
}

#[test]
fn commands_in_a_row_each_get_their_form() {
    let records = format!(
        "[\n{}  {{\"id\": 0, \"zone\": \"eu\"}}\n]\n",
        lines(80, |n| format!("  {{\"id\": {n}, \"zone\": \"eu\"}},"))
    );
    let paths = lines(80, |n| format!("./src/billing/{}.rs", word(n)));
    let output =
        shrunk(&format!("--- hits\n{}--- zones\n{records}--- files\n{paths}{}", hits(80), source(2)));
    assert_holds(
        &output,
        &[
            "--- hits\nsrc/billing/ba.rs\n1:total(0);",
            "--- zones\n[\n[… columns: id, zone=\"eu\"]",
            "--- files\n./src/billing/{ba.rs, ",
        ],
    );
    assert_holds(&output, &[source(2).trim_end()]);
}

#[test]
fn files_in_a_loop_share_the_page_under_their_own_names() {
    let failed = table(5_000).replace("4321,north", "4321,failed");
    let files = [
        ("jobs.py", source(60)),
        ("north.csv", table(5_000)),
        ("south.csv", failed),
        ("tasks.py", source(60).replace("Job", "Task")),
    ];
    for (options, opening, closing) in [
        (Options::default(), "==> ", " <=="),
        (max_lines(80), "--- ", ""),
        (max_tokens(1_500), "=== ", " ==="),
    ] {
        let input: String =
            files.iter().map(|(name, text)| format!("{opening}{name}{closing}\n{text}")).collect();
        let output = shrunk_with(&input, &options);
        let shown: Vec<&str> = output.split(opening).skip(1).collect();
        assert!(shown.len() == 4 && tokens(&output) < 9_100, "{output}");
        for (shown, wanted) in shown.iter().zip(["class Job", "parcel,depot", "4321,failed", "class Task"]) {
            assert_holds(shown, &[wanted]);
        }
    }
}

#[test]
fn a_document_keeps_what_it_quotes_as_it_is() {
    let prose =
        lines(20, |n| format!("This is one of the things that part {} has to say about it.", word(n)));
    let input = format!("# Notes\n\n{prose}\n{}\n{prose}\n{}\n{prose}", hits(30), table(30));
    assert_eq!(shrunk(&input), input);
}

#[test]
fn content_after_a_long_or_a_slow_run_is_found_however_it_is_chunked() {
    let options = Options::default();
    let (run, content) = (failing_tests(30_000), table(400));
    let mut outputs = [700, 40_000, usize::MAX]
        .map(|chunk_bytes| {
            let (mut filter, mut out) = (Filter::new(&options), Vec::new());
            (run.clone() + &content)
                .as_bytes()
                .chunks(chunk_bytes)
                .for_each(|chunk| filter.push(chunk, &mut out));
            filter.finish(None, &mut out).close(Recall::Off, &mut out);
            String::from_utf8(out).unwrap()
        })
        .to_vec();
    outputs.dedup();
    assert_eq!(outputs.len(), 1);
    assert_holds(&outputs[0], &[&content, "fee == 3"]);

    let (mut filter, mut out) = (Filter::new(&options), Vec::new());
    filter.push(failing_tests(300).as_bytes(), &mut out);
    filter.stall(&mut out);
    filter.push(content.as_bytes(), &mut out);
    filter.finish(None, &mut out).close(Recall::Off, &mut out);
    assert_holds(&String::from_utf8(out).unwrap(), &[&content, "fee == 3"]);
}

#[test]
fn ranges_in_a_later_section_are_those_of_the_input() {
    let input = failing_tests(900) + &table(9_000);
    let output = shrunk(&input);
    let (first, last, _) = *ranges(&output).last().unwrap();
    let source: Vec<&str> = input.lines().collect();
    assert_holds(
        &output,
        &[&format!("\n{}\n[… lines {first}-{last}: ", source[first - 2]), &format!("]\n{}\n", source[last])],
    );
}

#[test]
fn a_message_after_hits_outlasts_their_files() {
    let message = "make: *** [Makefile:3: all] Error 2";
    assert_holds(&shrunk_with(&format!("{}{message}\n", hits(3_000)), &max_tokens(300)), &[message]);
}

#[test]
fn a_failing_run_gets_more_of_a_tight_limit_than_the_listing_before_it() {
    let listing = lines(900, |n| format!("./{}/{}.txt", word(n / 3), word(n)));
    let errors = lines(40, |n| format!("error: cannot find `{}` in {}", word(n), word(n + 50)));
    let output = shrunk_with(&format!("{listing}{errors}{}", failing_tests(300)), &max_tokens(400));
    let listed: String = output.lines().filter(|line| line.starts_with("./")).collect();
    assert!(!listed.is_empty() && tokens(&listed) < 110, "{output}");
    assert_holds(&output, &["fee == 3"]);
}
