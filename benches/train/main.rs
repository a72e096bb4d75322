//! Trains the ranker, after scoring it on projects that it has not seen.
//!
//! `cargo bench --features train --bench train -- [OPTIONS] CASES...`
#![allow(clippy::unwrap_used)]

#[path = "../../tests/fixtures/cases.rs"]
mod cases;
mod examples;
mod fit;

use std::collections::BTreeMap;
use std::path::PathBuf;

use cases::Case;
use clap::Parser;
use headroom::training::Ranker;
use headroom::{Baseline, BaselineRun, Filter, Options, Recall};

const FOLDS: usize = 5;
const TIGHT_TOKENS: usize = 600;

#[derive(Parser)]
struct Arguments {
    /// Folders or `.tar.zst` archives of labelled cases
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// Then train on all cases, and write the model here
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// Show each feature's share of the gain in each forest
    #[arg(long)]
    features: bool,
    /// Hide the features with this in their name, to see what they are worth held out
    #[arg(long, value_name = "TEXT")]
    without: Vec<String>,
    /// Keep the model of each fold in this folder, or use those that are there
    #[arg(long, value_name = "FOLDER")]
    folds: Option<PathBuf>,
    /// Write each held-out summary to this folder
    #[arg(long, value_name = "FOLDER")]
    summaries: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let mut cases: Vec<Case> = arguments.cases.iter().flat_map(cases::load).collect();
    cases.retain(|case| group(case).is_some());
    let cases: Vec<&Case> = cases.iter().collect();
    let mut scores = Scores::default();
    for (fold, (held_out, others)) in folds(&cases, FOLDS).into_iter().enumerate() {
        let file = arguments.folds.as_ref().map(|folder| folder.join(format!("{fold}.bin")));
        let kept = file.as_ref().and_then(|file| std::fs::read(file).ok()).map(|bytes| Ranker(bytes.into()));
        let ranker = kept.unwrap_or_else(|| fit::ranker(&others, &arguments.without).0);
        file.into_iter().for_each(|file| std::fs::write(file, &ranker.0).unwrap());
        held_out.into_iter().for_each(|case| scores.add(case, &ranker, &arguments));
    }
    scores.print();
    if arguments.write.is_some() || arguments.features {
        let (ranker, gains) = fit::ranker(&cases, &arguments.without);
        arguments.write.iter().for_each(|file| std::fs::write(file, &ranker.0).unwrap());
        for (name, [quick, first, second]) in gains.into_iter().filter(|_| arguments.features) {
            println!("{name:40} {:6.2}% {:6.2}% {:6.2}%", quick * 100.0, first * 100.0, second * 100.0);
        }
    }
}

/// The kinds of case that are read as logs.
fn group(case: &Case) -> Option<&str> {
    match &case.kind[..] {
        "ci" | "service" => Some(&case.kind),
        "build" | "test" | "install" | "lint" | "runtime" | "progress" => Some("command"),
        _ => None,
    }
}

/// Each fold's cases, and all the others. Projects are dealt out in the order of their names.
fn folds<'a>(cases: &[&'a Case], count: usize) -> Vec<(Vec<&'a Case>, Vec<&'a Case>)> {
    let mut projects: Vec<_> = cases.iter().map(|case| (case.kind != "ci", case.project())).collect();
    projects.sort_unstable();
    projects.dedup();
    let fold_of =
        |case: &Case| projects.iter().position(|project| project.1 == case.project()).unwrap() % count;
    (0..count).map(|fold| cases.iter().partition(|case| fold_of(case) == fold)).collect()
}

/// For each group and setting, each case's share of critical labels kept, and its tokens.
#[derive(Default)]
struct Scores(BTreeMap<String, Vec<(f64, usize)>>);

impl Scores {
    fn add(&mut self, case: &Case, ranker: &Ranker, arguments: &Arguments) {
        let usual = Options { ranker: ranker.clone(), ..Options::default() };
        let mut settings = vec![
            (String::new(), usual.clone()),
            (
                format!(" --max-tokens {TIGHT_TOKENS}"),
                Options { max_tokens: Some(TIGHT_TOKENS), ..usual.clone() },
            ),
        ];
        if let Some(pass) = &case.pass {
            let mut run = BaselineRun::new(Baseline::default());
            run.push(pass);
            settings.push((" paired".into(), usual.clone()));
            settings.push((" paired --since".into(), Options { since: run.finish(), ..usual }));
        }
        for (setting, options) in settings {
            let (mut filter, mut output) = (Filter::new(&options), Vec::new());
            filter.push(&case.input, &mut output);
            filter.finish(None, &mut output).close(Recall::Saved("3f9a1c2e07b4"), &mut output);
            let output = String::from_utf8_lossy(&output);
            if let Some(folder) = &arguments.summaries {
                std::fs::write(folder.join(case.name.clone() + &setting.replace(' ', "")), output.as_bytes())
                    .unwrap();
            }
            let lost = case.lost(&output).iter().filter(|label| label.critical).count();
            let labels = case.keep.iter().filter(|label| label.critical).count().max(1);
            let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(&output).len();
            let row = self.0.entry(format!("{}{setting}", group(case).unwrap())).or_default();
            row.push((1.0 - lost as f64 / labels as f64, tokens));
        }
    }

    fn print(&self) {
        println!("{:28} cases  critical  tokens", "held out by project");
        for (name, scores) in &self.0 {
            let mean = |sum: f64| sum / scores.len() as f64;
            let critical = mean(scores.iter().map(|score| score.0 * 100.0).sum());
            let tokens = mean(scores.iter().map(|score| score.1 as f64).sum());
            println!("{name:28} {:5} {critical:8.1}% {tokens:7.0}", scores.len());
        }
    }
}
