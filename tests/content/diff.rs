//! What a diff gives up, and in which order.

use super::*;

fn file(name: &str, hunks: usize) -> String {
    let hunk = |n: usize| {
        let context = lines(3, |line| format!("     let {} = unchanged(&ledger, {line});", word(n)));
        format!(
            "@@ -{0},7 +{0},7 @@\n{context}--- old {name} {n}\n+error: new {name} {n}\n{1}",
            n * 20 + 1,
            context.trim_end()
        )
    };
    format!(
        "diff --git a/{name} b/{name}\nindex 1a2b3c4..5d6e7f8 100644\n--- a/{name}\n+++ b/{name}\n{}",
        lines(hunks, hunk)
    )
}

fn changes(diff: &str) -> Vec<&str> {
    diff.lines().filter(|line| line.starts_with("--- old") || line.starts_with("+error")).collect()
}

#[test]
fn under_the_ceiling_it_is_untouched() {
    let input = file("a.rs", 90);
    assert_eq!(shrunk(&input), input);
}

#[test]
fn context_goes_first_with_or_without_colour() {
    let input = file("a.rs", 80) + &file("Cargo.lock", 80);
    let output = shrunk(&input);
    assert!(changes(&output) == changes(&input) && output.matches("unchanged").count() < 300, "{output}");
    let coloured: String = input.lines().map(|line| format!("\x1b[32m{line}\x1b[m\n")).collect();
    assert_eq!(shrunk(&coloured), output);
}

#[test]
fn a_lock_file_goes_next() {
    let code = file("a.rs", 60);
    let output = shrunk(&(file("Cargo.lock", 2_000) + &code));
    assert_eq!(changes(&output), changes(&code));
    assert_holds(&output, &["b/Cargo.lock [… lines 2-18004: generated, +2000 -2000 lines]"]);
}

#[test]
fn every_file_is_named_to_the_last() {
    let input: String = (0..80).map(|n| file(&format!("{}.rs", word(n)), 100)).collect();
    for output in [shrunk(&input), shrunk_with(&input, &max_lines(100))] {
        assert_eq!(output.matches("diff --git").count(), 80, "{output}");
    }
}

#[test]
fn an_error_after_the_diff_survives() {
    assert_holds(
        &shrunk(&(file("a.rs", 3_000) + "fatal: unable to read tree\n")),
        &["fatal: unable to read tree"],
    );
}

#[test]
fn a_gap_over_other_files_is_not_counted_as_one_files() {
    let input: String = (0..80).map(|n| file(&format!("{}.rs", word(n)), 10)).collect();
    let output = shrunk_with(&input, &max_lines(12));
    assert_holds(&output, &["b/ba.rs [… lines 2-94: +10 -10 lines]\n", "+710 -710 lines, 70 more files]"]);
}

#[test]
fn a_kept_line_brings_its_hunk_and_file() {
    let input: String = (0..80).map(|n| file(&format!("{}.rs", word(n)), 10)).collect();
    let output = shrunk_with(&input, &Options { max_lines: Some(12), ..rules(&["new niba.rs 7"], &[]) });
    assert_holds(&output, &["b/niba.rs", "@@ -141,7", "+error: new niba.rs 7"]);
}
