//! Gives the trainer the very features that the ranker will see.

use super::intake::Intake;
use super::pool::Row;
use super::rank;
pub use super::rank::forest::{DEPTH, Features, SCORE_PARTS, TREE_BYTES};
use super::record::{Log, Moment};
use crate::engine::Options;
pub use crate::engine::ranker::Ranker;
use crate::engine::signal::Kind;
use crate::engine::text::lines::Position;

/// The rows of a log as thinning sees them: the text of each, and their features.
pub fn quick(input: &[u8]) -> (Vec<Vec<u8>>, Features) {
    let (mut rows, mut texts) = (Vec::<Row>::new(), Vec::new());
    let options = Options { ranker: Ranker::of([&[]; 3]), ..Options::default() };
    let mut intake = Intake::new(input.len(), input, Position::START, &options);
    intake.witness = Some(Box::new(|row, text| {
        rows.push(*row);
        texts.push(text.to_vec());
    }));
    intake.push(input);
    intake.finish();
    drop(intake);
    (texts, rank::quick_features(&rows))
}

/// The same for the rows that `quick_trees` leave, with the second pass's features if `first_trees` are given.
pub fn full(input: &[u8], quick_trees: &[u8], first_trees: Option<&[u8]>) -> (Vec<Vec<u8>>, Features) {
    let options = Options { ranker: Ranker::of([quick_trees, &[], &[]]), ..Options::default() };
    let mut intake = Intake::new(input.len(), input, Position::START, &options);
    intake.push(input);
    intake.finish();
    let log = Log::new(&intake.pool, Moment::End);
    let features = rank::first_features(&log);
    let texts = log.rows.iter().map(|row| intake.pool.text[row.text()].to_vec()).collect();
    (
        texts,
        if let Some(trees) = first_trees { rank::second_features(&log, features, trees) } else { features },
    )
}

/// Whether this value of the first feature, a row's kind, is that of an alarm.
pub fn is_alarm(kind: i8) -> bool {
    kind >= Kind::Warning as i8
}
