//! Finds where source or prose meets a log, when neither has a fixed form.
//!
//! Each end of a text is walked inward for as long as the votes of its lines keep up.

use super::numbered::Numbered;
use super::runs::MIN_LINES;
use super::vote::Vote;
use crate::engine::signal::{Kind, classify};

/// The score that an edge must reach: a dozen lines of code, or eight of a log.
const LEAST_SCORE: i32 = 24;
/// The walk ends this far below its best score, or this many lines past it.
const SETBACK: i32 = 18;
const PATIENCE_LINES: usize = 24;

/// The number of `lines` at which the running sum of their `score` is highest, if it gets high enough.
fn best_length(text: &Numbered, lines: impl Iterator<Item = usize>, score: fn(Vote) -> i32) -> usize {
    let (mut sum, mut best, mut length) = (0, 0, 0);
    for (walked, number) in lines.enumerate() {
        sum += score(Vote::of(&text.line(number)));
        if sum > best {
            (best, length) = (sum, walked + 1);
        } else if sum < best - SETBACK || walked > length + PATIENCE_LINES {
            break;
        }
    }
    if best >= LEAST_SCORE { length } else { 0 }
}

/// How many of `lines` are a log, counted from the first.
pub(super) fn logged(text: &Numbered, lines: impl Iterator<Item = usize>) -> usize {
    best_length(text, lines, |vote| match vote {
        Vote::Log | Vote::Report => 3,
        Vote::Code | Vote::Prose => -3,
        Vote::Setting => -1,
        Vote::Comment | Vote::Unclear => 0,
    })
}

/// How many of `lines` someone wrote, counted from the first. Unclear lines next to them count too.
pub(super) fn written(text: &Numbered, lines: impl Iterator<Item = usize> + Clone) -> usize {
    let length = best_length(text, lines.clone(), |vote| match vote {
        Vote::Log | Vote::Report => -SETBACK,
        Vote::Code | Vote::Prose => 2,
        Vote::Setting => 1,
        Vote::Comment | Vote::Unclear => 0,
    });
    let is_logged = |number: usize| Vote::of(&text.line(number)).is_logged();
    // A run that quotes source says something of its own first.
    if length == 0 || lines.clone().take(MIN_LINES).any(is_logged) {
        return 0;
    }
    length + lines.skip(length).take(PATIENCE_LINES).take_while(|&number| !is_logged(number)).count()
}

/// How many of the last lines follow a tool's verdict, and so are the next command's. `lines` go backwards.
pub(super) fn after_verdict(text: &Numbered, lines: impl Iterator<Item = usize>) -> usize {
    const MAX_LINES: usize = 200;
    for (after, number) in lines.take(MAX_LINES).enumerate() {
        let line = text.line(number);
        let vote = Vote::of(&line);
        // What follows a failing test's name is its report, and not another command's output.
        if vote.is_logged() || vote == Vote::Comment {
            let sums_up =
                matches!(classify(&line).kind, Kind::Verdict | Kind::Failure) && !line.starts_with(b" ");
            return if sums_up && after >= MIN_LINES { after } else { 0 };
        }
    }
    0
}
