//! A focus raises what matches it, within the same budget.

use headroom::Focus;

use super::*;

fn focused(input: &str, text: &str) -> String {
    shrunk_with(input, &Options { focus: Focus::new(text), ..Options::default() })
}

/// `wanted` is there with the focus, and only with it.
#[track_caller]
fn assert_raises(input: &str, text: &str, wanted: &str) {
    let output = focused(input, text);
    assert!(!shrunk(input).contains(wanted) && tokens(&output) < 8_100);
    assert_holds(&output, &[wanted]);
}

#[test]
fn a_file_shows_whole_bodies_that_match_and_the_outline_of_the_rest() {
    let body = "    # Rounds half to even.\n    @cached\n    def settle_invoice(self):\n        due = self.total()\n\n        return round(due)\n";
    let input = format!("{}class Till:\n{body}{}", source(36), source(10));
    assert_raises(&input, "why does settleInvoice round down?", &format!("class Till:\n{body}"));
    let output = focused(&input, "settle_invoice");
    assert!(output.matches("def run_").count() == 138 && tokens(&output) > 5_800, "{output}");
}

#[test]
fn a_method_matches_by_the_name_of_its_class() {
    assert_raises(&source(50), "Jobgula is slow", "return cefoni_done");
}

#[test]
fn rows_items_entries_hits_and_hunks_match() {
    // The long ones are past what is held.
    for (count, at) in [(6_000, 4_321), (40_000, 36_321)] {
        let name = |n: usize| if n == at { "walrus".to_owned() } else { word(n) };
        let hunk = |n: usize| format!("@@ -{0} +{0} @@\n-old\n+new {1}", n + 1, name(n));
        for input in [
            format!("id,name,town\n{}", lines(count, |n| format!("{n},{},north", name(n)))),
            format!(
                "{{\"rows\":[{}{{}}]}}",
                lines(count, |n| format!("{{\"id\":{n},\"name\":\"{}\"}},", name(n)))
            ),
            lines(count, |n| format!("./src/{}/{}.rs", word(n / 500), name(n))),
            lines(count, |n| format!("src/{}.rs:{}:    {}(1);", word(n / 500), n % 500 * 3 + 1, name(n))),
            format!("--- a/x\n+++ b/x\n{}", lines(count, hunk)),
        ] {
            assert_raises(&input, "walruses", "walrus");
        }
    }
}

#[test]
fn a_focus_never_displaces_an_error() {
    let row = |n: usize| {
        format!(
            "{n},{},{}",
            if n.is_multiple_of(9) { "moon" } else { "north" },
            if n == 3_001 { "failed" } else { "landed" }
        )
    };
    let options = Options { focus: Focus::new("moon"), ..max_lines(14) };
    assert_holds(
        &shrunk_with(&format!("id,town,status\n{}", lines(5_000, row)), &options),
        &["3001,north,failed", "9,moon"],
    );
}

#[test]
fn a_match_in_a_huge_listing_stands_under_its_own_directory() {
    let name = |n, file| if (n, file) == (20_123, 2) { "walrus".to_owned() } else { word(n * 4 + file) };
    let input = lines(24_000, |n| format!("./a/{}:\n{}", word(n), lines(4, |file| name(n, file) + ".txt")));
    assert_raises(&input, "walrus", "walrus.txt");
    let output = focused(&input, "walrus");
    let heading =
        output.lines().take_while(|line| *line != "walrus.txt").filter(|line| line.ends_with(':')).last();
    assert_eq!(heading, Some("./a/dibacedifo:"));
}
