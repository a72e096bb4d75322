//! What each row is worth in tokens: by the ranker, less for saying nothing new, more for matching the focus.

use super::fold::Fold;
use super::rank;
use super::record::{Log, Outcome};
use crate::engine::Options;
use crate::engine::signal::Kind;

/// All the evidence of a CI job is worth this many tokens. Elsewhere rules find most of it.
const JOB_TOKENS: f32 = 55_000.0;
const FAILURE_TOKENS: f32 = 12_000.0;
const LONG_LINES: f32 = 500.0;
const OTHER_TOKENS: f32 = 2_000.0;
const OTHER_STEPS_TOKENS: f32 = 60.0;
/// The same for all that matches the focus, and the most for one row, which never outbids an error.
const FOCUS_TOKENS: f32 = 6_000.0;
const MAX_FOCUS_TOKENS: f32 = 300.0;

pub(super) fn of(log: &Log, folds: &[Option<Fold>], options: &Options) -> Vec<f32> {
    let mut worths = rank::shares(log, &options.ranker);
    let is_job = log.outcome == Outcome::FailedJob;
    let tokens = match log.outcome {
        Outcome::FailedJob => JOB_TOKENS,
        Outcome::Failed | Outcome::Troubled => {
            // A long log is likely a job whose runner we do not know.
            (FAILURE_TOKENS * log.pool.last_line as f32 / LONG_LINES).clamp(FAILURE_TOKENS, JOB_TOKENS)
        }
        _ => OTHER_TOKENS,
    };
    // An earlier run rules out so much that less need be spent on doubt.
    let scale = if options.since.is_empty() { tokens } else { tokens / 2.0 } / worths.iter().sum::<f32>();
    let mut repeats = Vec::new();
    for (index, worth) in worths.iter_mut().enumerate() {
        *worth *= scale * folds[index].map_or(1.0, |fold| share_left(fold, log.outcome));
        repeats.extend(
            (*worth > 1.0 && matches!(folds[index], Some(Fold::Same | Fold::Repeat | Fold::Flood)))
                .then_some(index),
        );
    }
    // Of many like rows, each further one is worth less.
    repeats.sort_by_key(|&index| std::cmp::Reverse(worths[index].to_bits()));
    let mut better = vec![0.0; log.groups.len()];
    for index in repeats {
        let better = &mut better[log.alike[index].group as usize];
        let fade = 1.0 + *better * if is_job { 0.1 } else { 1.0 };
        worths[index] /= fade * fade;
        *better += 1.0;
    }
    // Where the failed step has an error of its own, the others are worth a line or two in all.
    let is_other = |index: &usize| folds[*index] == Some(Fold::OtherStep);
    if (0..folds.len()).any(|index| folds[index].is_none() && log.kind(index) == Kind::Error) {
        let total: f32 = (0..folds.len()).filter(is_other).map(|index| worths[index]).sum();
        let cap =
            if log.count(Kind::StepFailed) == 1 { OTHER_STEPS_TOKENS } else { 50.0 * OTHER_STEPS_TOKENS };
        (0..folds.len()).filter(is_other).for_each(|index| worths[index] *= cap / total.max(cap));
    }
    if !options.focus.is_empty() {
        add_focus(log, options, &mut worths);
    }
    worths
}

/// Labels cannot say that a line is tiresome, so a fold holds the ranker back, but least in a CI job.
fn share_left(fold: Fold, outcome: Outcome) -> f32 {
    match fold {
        Fold::Dropped | Fold::Unchanged => 0.02,
        Fold::Passed | Fold::Progress => 0.1,
        Fold::OtherStep => 0.5,
        Fold::Presumed => 1.0,
        Fold::Flood if outcome.is_failure() => 1.0,
        _ if outcome == Outcome::FailedJob => 1.0,
        Fold::Heading | Fold::Repeat | Fold::Flood => 0.2,
        Fold::Same => 0.0,
        Fold::LibraryFrame | Fold::Aside => 0.1,
    }
}

fn add_focus(log: &Log, options: &Options, worths: &mut [f32]) {
    let matches = options.focus.scores((0..worths.len()).map(|index| log.body(index)));
    let scale = FOCUS_TOKENS / matches.iter().map(|score| score * score).sum::<f32>().max(4.0);
    for record in &log.records {
        for index in record.rows.clone() {
            // A record comes with its head.
            let score = matches[index].max(matches[record.head()] * 0.7);
            worths[index] += (score * score * scale).min(MAX_FOCUS_TOKENS);
        }
    }
}
