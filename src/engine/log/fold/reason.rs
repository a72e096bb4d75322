//! The reasons for which a row may go.

/// The earlier in this list, the sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::engine::log) enum Fold {
    Dropped,
    /// The run that `--since` names printed it too.
    Unchanged,
    /// The runner says that another step failed.
    OtherStep,
    Progress,
    Passed,
    LibraryFrame,
    Aside,
    /// It is part of a failing test with the very message of many others.
    Same,
    /// It is worded like progress or a pass, in output that nothing else marks as a tool's run.
    Presumed,
    /// All that stands under it is a repeat.
    Heading,
    /// It is part of an alarm like an earlier one.
    Repeat,
    /// It is one of many like lines.
    Flood,
}
