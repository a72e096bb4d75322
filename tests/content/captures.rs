//! Real tools' output keeps its labelled evidence, whatever its line ends.

use super::{cases, fixture, kind, shrunk};

pub const CAPTURES: [(&str, &str); 13] = [
    ("cargo-message-json", "json"),
    ("find", "list"),
    ("git-status", "list"),
    ("go-test-json", "json"),
    ("grep-rn", "search"),
    ("json-array-log", "json"),
    ("ls-lR-german", "list"),
    ("pino-jsonl", "json"),
    ("ps-aux", "table"),
    ("rg-context", "search"),
    ("rg-heading", "search"),
    ("source-python", "code"),
    ("tree", "list"),
];

#[test]
fn every_label_survives_in_every_spelling() {
    for (name, format) in CAPTURES {
        let clean = fixture(name, "input.log");
        let case = cases::load(format!("tests/fixtures/content/{name}")).remove(0);
        for input in
            [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.trim_end().to_owned(), clean]
        {
            assert_eq!(kind(&input), format, "{name}");
            let lost = case.lost(&shrunk(&input));
            assert!(lost.is_empty(), "{name} lost {lost:?}");
        }
    }
}

#[test]
fn outputs_are_as_reviewed() {
    for name in
        ["cargo-message-json", "find", "git-status", "json-array-log", "pino-jsonl", "source-python", "tree"]
    {
        let output = shrunk(&fixture(name, "input.log"));
        insta::with_settings!({ snapshot_path => "../../snapshots/content", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, output);
        });
    }
}
