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
            self.weights.push(weight);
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
    for label in &case.keep {
        let peers = case.keep.iter().filter(|other| other.critical == label.critical).count();
        let row_at = |at: usize| ends.partition_point(|&end| end <= at);
        let holders =
            label.any.iter().map(|text| plain(text)).filter(|text| !text.is_empty()).flat_map(|text| {
                all.match_indices(&text)
                    .map(|(at, text)| row_at(at)..=row_at(at + text.len() - 1))
                    .collect::<Vec<_>>()
            });
        let holders: Vec<_> = holders.collect();
        let share = if label.critical { 1.0 } else { OTHER_LABELS } / (peers * holders.len()) as f64;
        holders.into_iter().flatten().for_each(|row| shares[row] += share);
    }
    shares
}
