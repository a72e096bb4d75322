//! The steps of a CI job that did not fail.

use bstr::ByteSlice;

use super::reason::Fold;
use crate::engine::log::record::Log;
use crate::engine::signal::{Kind, layout};

/// A failed step runs from its command to its verdict. Its own tools may print commands too.
pub(super) fn fold(log: &Log, folds: &mut [Option<Fold>]) {
    const COMPARED_BYTES: usize = 24;
    let mut verdict = None;
    for index in (0..folds.len()).rev() {
        let body = log.body(index);
        match log.kind(index) {
            Kind::StepFailed => verdict = Some(body),
            Kind::StepPassed => verdict = None,
            _ => {}
        }
        if verdict.is_none() && !matches!(folds[index], Some(Fold::Progress | Fold::Passed)) {
            folds[index] = Some(Fold::OtherStep);
        }
        let command = || {
            body.split_once_str(" ")
                .map_or(body, |(_, command)| &command[..command.len().min(COMPARED_BYTES)])
        };
        if log.kind(index) == Kind::Step {
            verdict =
                verdict.filter(|verdict| !layout::opens_group(body) && !verdict.contains_str(command()));
        }
    }
}
