//! Commands that print a part of a file that the caller chose.

use super::invocation::Invocation;
use super::words::lists;

pub fn takes_an_end(invocation: &Invocation) -> bool {
    // `tail -n +1` names no amount.
    let is_open_ended = |word: &String| word.trim_start_matches("-n").starts_with('+');
    lists("head tail", invocation.program) && !invocation.arguments.iter().any(is_open_ended)
}

/// `sed -n 10,50p` and `awk 'NR>=10 && NR<=50'`.
pub fn selects_lines(invocation: &Invocation) -> bool {
    let by_number = |script: &str| {
        script.ends_with(['p', 'q']) && script.starts_with(|first: char| first.is_ascii_digit())
    };
    match invocation.program {
        "sed" => invocation.has_any("-n -ne --quiet") && invocation.operands().any(by_number),
        "awk" => invocation
            .operands()
            .any(|script| ["NR<", "NR=="].iter().any(|test| script.replace(' ', "").contains(test))),
        _ => false,
    }
}
