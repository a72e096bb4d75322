//! Fits the three forests, and lays their trees out as the engine reads them.

use forust_ml::gradientbooster::{GradientBooster, ImportanceMethod};
use forust_ml::{Matrix, tree::Tree};
use headroom::training::{self, DEPTH, Ranker, SCORE_PARTS, TREE_BYTES};

use crate::cases::Case;
use crate::examples::Examples;

/// The trees and the learning rate of each forest.
const QUICK: (usize, f32) = (12, 0.7);
const FIRST: (usize, f32) = (130, 0.12);
const SECOND: (usize, f32) = (80, 0.12);
/// A score of 0 stands for these log odds.
const BASE_SCORE: f64 = -6.0;
/// The second forest must learn from first estimates of projects that the first has not seen.
const INNER_FOLDS: usize = 2;

/// Each feature's share of the gain in each forest.
pub type Gains = Vec<(&'static str, [f32; 3])>;

pub fn ranker(cases: &[&Case], hidden: &[String]) -> (Ranker, Gains) {
    let examples = |cases: &[&Case], rows: &dyn Fn(&[u8]) -> _| {
        let mut examples = Examples::default();
        cases.iter().for_each(|case| examples.add(case, rows(&case.input)));
        examples
    };
    let (quick, quick_gains) = forest(examples(cases, &training::quick), QUICK, hidden);
    let first_forest = |cases: &[&Case]| {
        forest(examples(cases, &|input| training::full(input, &quick, None)), FIRST, hidden)
    };
    let mut stacked = Examples::default();
    for (held_out, others) in crate::folds(cases, INNER_FOLDS) {
        let (first, _) = first_forest(&others);
        held_out.iter().for_each(|case| stacked.add(case, training::full(&case.input, &quick, Some(&first))));
    }
    let names = stacked.names.clone();
    let ((first, first_gains), (second, second_gains)) =
        (first_forest(cases), forest(stacked, SECOND, hidden));
    let gains = |feature: usize| {
        [&quick_gains, &first_gains, &second_gains].map(|gains| gains.get(feature).copied().unwrap_or(0.0))
    };
    (
        Ranker::of([&quick, &first, &second]),
        names.into_iter().enumerate().map(|(feature, name)| (name, gains(feature))).collect(),
    )
}

fn forest(mut examples: Examples, (trees, rate): (usize, f32), hidden: &[String]) -> (Vec<u8>, Vec<f32>) {
    for (name, column) in examples.names.iter().zip(&mut examples.columns) {
        if hidden.iter().any(|text| name.contains(text)) {
            column.fill(0.0);
        }
    }
    let mut booster = GradientBooster::default()
        .set_iterations(trees)
        .set_learning_rate(rate)
        .set_max_depth(DEPTH)
        .set_max_delta_step(0.99 / rate.max(0.5))
        .set_l2(50.0)
        .set_min_leaf_weight(10.0)
        .set_colsample_bytree(if trees > QUICK.0 { 0.25 } else { 1.0 })
        .set_initialize_base_score(false)
        .set_base_score(BASE_SCORE)
        .set_parallel(false)
        .set_seed(7);
    let values = examples.columns.concat();
    let matrix = Matrix::new(&values, examples.targets.len(), examples.columns.len());
    booster.fit(&matrix, &examples.targets, &examples.weights, None).unwrap();
    let gains = booster.calculate_feature_importance(ImportanceMethod::TotalGain, true);
    let bytes = booster.trees.iter().flat_map(|tree| {
        let mut bytes = [0; TREE_BYTES];
        lay_out(tree, 0, 0, &mut bytes);
        bytes
    });
    (
        bytes.collect(),
        (0..examples.columns.len()).map(|feature| gains.get(&feature).copied().unwrap_or(0.0)).collect(),
    )
}

/// Puts `node` at `place` of the heap. A leaf that is too high fills all the places under it.
fn lay_out(tree: &Tree, node: usize, place: usize, bytes: &mut [u8; TREE_BYTES]) {
    const SPLITS: usize = TREE_BYTES / 3;
    let (index, node) = (node, &tree.nodes[node]);
    if place >= SPLITS {
        bytes[SPLITS + place] = (node.weight_value * SCORE_PARTS).round() as i8 as u8;
        return;
    }
    if !node.is_leaf {
        (bytes[place], bytes[SPLITS + place]) =
            (node.split_feature as u8, node.split_value.ceil() as i8 as u8);
    }
    lay_out(tree, if node.is_leaf { index } else { node.left_child }, 2 * place + 1, bytes);
    lay_out(tree, if node.is_leaf { index } else { node.right_child }, 2 * place + 2, bytes);
}
