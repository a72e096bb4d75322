//! Estimates how likely the reader is to need each row, with a small trained model.
//!
//! A first forest judges each row by its `features`, and a second sees what the first made of its
//! neighbours. A third, far smaller, serves thinning. `cargo bench --bench train` makes all three.

mod features;
pub mod forest;

use self::forest::{Features, SCORE_PARTS};
use super::pool::Row;
use super::record::Log;
use crate::engine::ranker::Ranker;

/// About e to the power of `score`. Unlike `exp` it is quick, and the same on every platform.
fn odds(score: i32) -> f32 {
    // The bits of a float are a piecewise linear logarithm of it.
    const BITS_PER_PART: f32 = (1 << 23) as f32 * std::f32::consts::LOG2_E / SCORE_PARTS;
    f32::from_bits((1.0_f32.to_bits() as i32 + score.clamp(-4_000, 4_000) * BITS_PER_PART as i32) as u32)
}

pub(super) fn quick_features(rows: &[Row]) -> Features {
    features::quick(rows, 0)
}

/// For thinning: 12 more is twice as likely, and 110 is about one in a thousand.
pub(super) fn quick(rows: &[Row], ranker: &Ranker) -> impl Iterator<Item = u8> + use<> {
    let scores = quick_features(rows).scores(ranker.forests()[0]);
    scores.into_iter().map(|score| (100 + i32::from(score) * 2 / 15).clamp(0, 254) as u8)
}

pub(super) fn first_features(log: &Log) -> Features {
    features::all(log)
}

/// Adds what the first forest makes of each row and its neighbours.
pub(super) fn second_features(log: &Log, mut features: Features, first_trees: &[u8]) -> Features {
    let scores = features.scores(first_trees);
    let odds: Vec<f32> = scores.iter().map(|&score| odds(score.into())).collect();
    features::add_first_pass(&mut features, log, &odds);
    features
}

/// Each row's expected share of the evidence, up to a factor. Of rows with one text, the best has it all.
pub(super) fn shares(log: &Log, ranker: &Ranker) -> Vec<f32> {
    const COPY_SHARE: f32 = 0.02;
    let [_, first, second] = ranker.forests();
    let scores = second_features(log, first_features(log), first).scores(second);
    let mut best = vec![(i16::MIN, 0); scores.len()];
    for (index, &score) in scores.iter().enumerate().rev() {
        let best = &mut best[log.alike[index].text as usize];
        *best = if score >= best.0 { (score, index) } else { *best };
    }
    let share = |(index, &score): (usize, &i16)| {
        odds(score.into()) * if best[log.alike[index].text as usize].1 == index { 1.0 } else { COPY_SHARE }
    };
    scores.iter().enumerate().map(share).collect()
}
