//! `--follow`.

use headroom::{Filter, Options, Recall};

use crate::harness::*;

fn requests(count: usize) -> String {
    lines(count, |number| format!("10:00:00 GET /users/{} served to {}", number, word(number)))
}

fn pushed(filter: &mut Filter, input: &str) -> String {
    let mut out = Vec::new();
    filter.push(input.as_bytes(), &mut out);
    String::from_utf8(out).unwrap()
}

fn at_checkpoint(filter: &mut Filter) -> String {
    let mut out = Vec::new();
    filter.checkpoint(&mut out).map(|ending| ending.close(Recall::Saved(ID), &mut out));
    String::from_utf8(out).unwrap()
}

#[test]
fn news_prints_at_once_and_repeats_become_counts() {
    let options = Options { follow: true, ..Options::default() };
    let mut filter = Filter::new(&options);
    assert!(pushed(&mut filter, &requests(500)).lines().count() < 8);
    let error = "10:00:01 ERROR the cache is gone\nTraceback (most recent call last):\n  File \"app.py\", line 3, in get\n";
    assert!(pushed(&mut filter, error).ends_with(error));
    assert_eq!(pushed(&mut filter, "10:00:02 reloading the settings\n"), "10:00:02 reloading the settings\n");
    assert_has(&at_checkpoint(&mut filter), &["more like \"10:00:00 GET /users/", "504 lines → ", ID]);
    assert_eq!(at_checkpoint(&mut filter), "");
}

#[test]
fn each_segment_counts_its_lines_from_one_and_an_error_is_news_again() {
    let options = Options { follow: true, ..Options::default() };
    let mut filter = Filter::new(&options);
    let input = requests(50) + &"10:00:01 ERROR the cache is gone\n".repeat(50);
    pushed(&mut filter, &input);
    at_checkpoint(&mut filter);
    let second = pushed(&mut filter, &input);
    assert!(second.starts_with("[… lines 1-50]\n10:00:01 ERROR") && second.lines().count() < 5, "{second}");
}

#[test]
fn more_kinds_than_the_tables_hold_are_still_printed() {
    let options = Options { follow: true, ..Options::default() };
    let input =
        lines(2_000, |number| format!("{} {} {}", word(number), word(number + 5_000), word(number + 10_000)));
    assert_eq!(filtered(&input, &options), input);
}
