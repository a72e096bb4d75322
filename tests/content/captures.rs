//! Real tools' output keeps its labelled evidence, whatever its line ends.

use super::{fixture, kind, shrunk};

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

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_label_survives_in_every_spelling() {
    for (name, format) in CAPTURES {
        let clean = fixture(name, "input.log");
        let case: serde_json::Value = serde_json::from_str(&fixture(name, "case.json")).unwrap();
        for input in
            [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.trim_end().to_owned(), clean]
        {
            assert_eq!(kind(&input), format, "{name}");
            let output = squeezed(&shrunk(&input));
            for label in case["keep"].as_array().unwrap() {
                let is_there = |text: &serde_json::Value| output.contains(&squeezed(text.as_str().unwrap()));
                assert!(label["any"].as_array().unwrap().iter().any(is_there), "{name} lost {label}");
            }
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
