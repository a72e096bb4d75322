//! Turns labelled cases into weighted examples.
//!
//! Every row is a negative example. A row that holds a label is also a positive one, weighted by its share
//! of the case's evidence, so the odds that a forest learns are a row's expected share.

use headroom::training::Features;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::cases::{Case, plain};

/// What all the critical labels of a case weigh, and the others beside them.
const CASE_WEIGHT: f64 = 8.0;
const OTHER_LABELS: f64 = 0.3;
/// Of the rows far from any label, about this many of a case are drawn, and weighted to stand for all.
const DRAWN_ROWS: usize = 250;
/// Rules decide most of a single command's summary, so it teaches less than a CI job.
const COMMAND_WEIGHT: f64 = 0.25;
/// How far the rows of a sampled passage are drawn to their mean.
const SMOOTHING: f64 = 0.7;
const MIN_SAMPLE_LABELS: usize = 6;
const MAX_PASSAGE_ROWS: usize = 300;
const NEAR_ROWS: usize = 12;

#[derive(Default)]
pub struct Examples {
    pub names: Vec<&'static str>,
    pub columns: Vec<Vec<f64>>,
    pub targets: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Examples {
    pub fn add(&mut self, case: &Case, (texts, features): (Vec<Vec<u8>>, Features)) {
        let shares = shares(case, &texts);
        self.columns.resize(features.names.len(), Vec::new());
        self.names.clone_from(&features.names);
        let mut push = |row: usize, target: f64, weight: f64| {
            for (feature, column) in self.columns.iter_mut().enumerate() {
                column.push(features.column(feature)[row].into());
            }
            self.targets.push(target);
            self.weights.push(weight * if case.kind == "ci" { 1.0 } else { COMMAND_WEIGHT });
        };
        for (row, &share) in shares.iter().enumerate() {
            let near = &shares[row.saturating_sub(NEAR_ROWS)..shares.len().min(row + NEAR_ROWS)];
            let one_in = match features.column(0)[row] {
                _ if near.iter().any(|&share| share > 0.0) => 1,
                // Alarms are few, and the hardest to tell from evidence.
                kind if headroom::training::is_alarm(kind) => 1 + shares.len() / DRAWN_ROWS / 4,
                _ => 1 + shares.len() / DRAWN_ROWS,
            };
            if xxh3_64_with_seed(case.name.as_bytes(), row as u64).is_multiple_of(one_in as u64) {
                push(row, 0.0, one_in as f64);
            }
            if share > 0.0 {
                push(row, 1.0, share * CASE_WEIGHT);
            }
        }
    }
}

/// Each row's share of the evidence. A label that several rows hold is split among them.
fn shares(case: &Case, texts: &[Vec<u8>]) -> Vec<f64> {
    let mut all = String::new();
    let mut add = |text: &Vec<u8>| {
        all.extend([&plain(&String::from_utf8_lossy(text)), " "]);
        all.len()
    };
    let ends: Vec<usize> = texts.iter().map(&mut add).collect();
    let mut shares = vec![0.0; texts.len()];
    let row_at = |at: usize| ends.partition_point(|&end| end <= at);
    let mut sure_rows = Vec::new();
    for label in &case.keep {
        let peers = case.keep.iter().filter(|other| other.critical == label.critical).count();
        // Any one wording will do, and the first that occurs is the best.
        let holders = |text: String| {
            all.match_indices(&text)
                .map(|(at, text)| row_at(at)..=row_at(at + text.len() - 1))
                .collect::<Vec<_>>()
        };
        let mut wordings =
            label.any.iter().map(|text| plain(text)).filter(|text| !text.is_empty()).map(holders);
        let holders = wordings.find(|holders| !holders.is_empty()).unwrap_or_default();
        let share = if label.critical { 1.0 } else { OTHER_LABELS } / (peers * holders.len()) as f64;
        sure_rows.extend(
            holders.first().filter(|_| holders.len() == 1 && label.critical).map(|rows| *rows.start()),
        );
        holders.into_iter().flatten().for_each(|row| shares[row] += share);
    }
    // Many labels close together are a sample of a passage, all of which is evidence.
    if let (Some(&first), Some(&last)) = (sure_rows.iter().min(), sure_rows.iter().max())
        && sure_rows.len() >= MIN_SAMPLE_LABELS
        && last - first < MAX_PASSAGE_ROWS
    {
        let mean = shares[first..=last].iter().sum::<f64>() / (last - first + 1) as f64;
        shares[first..=last].iter_mut().for_each(|share| *share += (mean - *share) * SMOOTHING);
    }
    shares
}
