//! Scores evidence kept against tokens spent: `cargo bench --bench evidence [-- FOLDER [COMMAND...]]`.
//!
//! FOLDER holds labelled cases, and is `tests/fixtures` by default. COMMAND is another filter to score.
#![allow(clippy::unwrap_used)]

#[path = "../tests/fixtures/cases.rs"]
mod cases;

use std::collections::BTreeMap;

use cases::Case;

#[derive(Default)]
struct Totals {
    cases: f64,
    critical: f64,
    all: f64,
    whole: f64,
    tokens_in: f64,
    tokens_out: f64,
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let own = [env!("CARGO_BIN_EXE_headroom").to_owned()];
    let command = arguments.get(1..).filter(|command| !command.is_empty()).unwrap_or(&own);
    let home = tempfile::tempdir().unwrap();

    let mut by_kind: BTreeMap<String, Totals> = BTreeMap::new();
    let mut total = Totals::default();
    for case in cases::load(arguments.first().map_or("tests/fixtures", String::as_str)) {
        let mut filter = assert_cmd::Command::new(&command[0]);
        filter.args(&command[1..]).env("HOME", home.path()).write_stdin(&case.input[..]);
        for folder in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"] {
            filter.env_remove(folder);
        }
        let output = String::from_utf8_lossy(&filter.output().unwrap().stdout).into_owned();
        for label in case.lost(&output).iter().filter(|label| label.critical) {
            eprintln!("{} lost {:?}", case.name, label.any[0]);
        }
        let score = Totals::of(&case, &output);
        by_kind.entry(case.kind).or_default().add(&score);
        total.add(&score);
    }
    println!("{:10} cases  critical      all    whole  tokens in  tokens out", "kind");
    by_kind.iter().for_each(|(kind, totals)| totals.print(kind));
    total.print("total");
}

impl Totals {
    fn of(case: &Case, output: &str) -> Self {
        let tokens = |text: &str| tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len() as f64;
        let lost = case.lost(output);
        let lost_critical = lost.iter().filter(|label| label.critical).count();
        let kept = |lost: usize, labels: usize| 1.0 - lost as f64 / labels.max(1) as f64;
        Self {
            cases: 1.0,
            critical: kept(lost_critical, case.keep.iter().filter(|label| label.critical).count()),
            all: kept(lost.len(), case.keep.len()),
            whole: f64::from(lost_critical == 0),
            tokens_in: tokens(&String::from_utf8_lossy(&case.input)),
            tokens_out: tokens(output),
        }
    }

    fn add(&mut self, other: &Self) {
        self.cases += other.cases;
        self.critical += other.critical;
        self.all += other.all;
        self.whole += other.whole;
        self.tokens_in += other.tokens_in;
        self.tokens_out += other.tokens_out;
    }

    fn print(&self, name: &str) {
        let [critical, all, whole] =
            [self.critical, self.all, self.whole].map(|sum| sum * 100.0 / self.cases);
        let [tokens_in, tokens_out] = [self.tokens_in, self.tokens_out].map(|sum| sum / self.cases);
        println!(
            "{name:10} {:5} {critical:8.1}% {all:7.1}% {whole:7.1}% {tokens_in:10.0} {tokens_out:11.0}",
            self.cases
        );
    }
}
