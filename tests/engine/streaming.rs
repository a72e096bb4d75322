//! `--strip-progress` and `--dedupe` on their own.

use headroom::{Filter, Options};

use crate::harness::*;

fn body(input: &str, strip_progress: bool, dedupe: bool) -> String {
    let output = filtered(input, &Options { strip_progress, dedupe, ..Options::default() });
    output.split("[headroom").next().unwrap().to_owned()
}

#[test]
fn stripping_folds_progress_and_nothing_else() {
    let input = "\x1b[1mstart\x1b[0m\n".to_owned()
        + &compiling(40)
        + "same\nsame\n 10%|#  |\r100%|###|\ncovered: 85%\n";
    let expected = "start\n[… lines 2-41: 40 lines like \"Compiling qzh v1.0.39\"]\nsame\nsame\n100%|###|\ncovered: 85%\n";
    assert_eq!(body(&input, true, false), expected);
}

#[test]
fn dedupe_folds_runs_groups_and_copies() {
    assert_eq!(body(&"a\n".repeat(9), false, true), "a\n[… lines 2-9: the line above, 8 more times]\n");
    assert_eq!(
        body(&"connect\nrefused\n".repeat(9), false, true),
        "connect\nrefused\n[… lines 3-18: lines 1-2, 8 more times]\n"
    );
    let block = lines(5, |number| format!("    at frame_{} (src/module.js:1:2)", word(number)));
    assert_eq!(
        body(&format!("one\n{block}two\n{block}"), false, true),
        format!("one\n{block}two\n[… lines 8-12: 5 lines, the same as lines 2-6]\n")
    );
}

#[test]
fn dedupe_leaves_all_else_byte_for_byte() {
    let input = format!("\x1b[31mred\x1b[0m\r\n}}\n}}\n{}\n10%\r20%\nno newline", "long ".repeat(20_000));
    assert_eq!(filtered(&input, &Options { dedupe: true, ..Options::default() }), input);
}

#[test]
fn lines_come_out_as_they_come_in() {
    let options = Options { strip_progress: true, dedupe: true, ..Options::default() };
    let (mut filter, mut out) = (Filter::new(&options), Vec::new());
    filter.push(b"\x1b[32mfirst\x1b[0m\nsec", &mut out);
    assert_eq!(out, b"first\n");
}

#[test]
fn naming_all_three_is_the_same_as_summarize() {
    let summarize = Options { max_lines: Some(30), ..Options::default() };
    let all_three = Options { strip_progress: true, dedupe: true, ..summarize.clone() };
    for input in [capture("cargo-build-tty"), "again and again\n".repeat(100).into()] {
        assert_eq!(filtered(&input, &summarize), filtered(&input, &all_three));
    }
}

#[test]
fn an_overlong_line_is_dropped_whole() {
    let input = format!("one\nSECRET {}\ntwo\n", "x ".repeat(50_000));
    let options =
        Options { dedupe: true, drop: headroom::Patterns::new(&["SECRET"]).unwrap(), ..Options::default() };
    assert!(filtered(input, &options).starts_with("one\n[… line 2: dropped]\ntwo\n"));
}
