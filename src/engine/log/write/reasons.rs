//! Why each row stays or goes, for `--explain`.

use super::choice::Choice;
use crate::engine::log::keep::Claim;
use crate::engine::log::record::Log;
use crate::engine::page::Reason;

/// `estimates` are empty where the ranker was not asked.
pub(in crate::engine::log) fn reasons(
    log: &Log,
    choice: &Choice,
    claims: &[Claim],
    estimates: &[f32],
    price: f32,
) -> Vec<Reason> {
    let reason = |&index: &usize| {
        let (row, claim, stays) = (&log.rows[index], claims[index], choice.is_shown[index]);
        let worth = estimates.get(index).map(|estimate| estimate / price);
        let why = match (stays, choice.folds[index], worth) {
            (true, _, _) if claim.price >= price => format!("keep: {}", claim.rule),
            (true, _, None | Some(..4.0)) => "context: a heading, or cheaper than a gap".to_owned(),
            (false, Some(fold), _) => format!("fold: {}", words(fold)),
            (false, _, _) if claim.price > 0.0 => format!("no room: {}", claim.rule),
            (_, _, worth) => format!("rank: worth {:.0} tokens", worth.unwrap_or(0.0)),
        };
        Reason { line: row.line, copies: row.copies.into(), stays, kind: words(row.kind()), why }
    };
    log.order.iter().map(reason).collect()
}

/// `LibraryFrame` as `library frame`.
fn words(name: impl std::fmt::Debug) -> String {
    let spaced = |letter: char| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase());
    format!("{name:?}").chars().flat_map(spaced).skip(1).collect()
}
