//! What a single line says about itself: an error, a passing test, a stack frame, a progress bar.
//!
//! Tools' wording is the data in `rules`, and the forms of their lines are in `layout`. The rest is grammar.

pub(crate) mod census;
mod classify;
mod family;
mod keywords;
pub(crate) mod layout;
pub(crate) mod likeness;
mod mention;
mod rules;
mod tally;
mod values;
pub(crate) mod words;

pub(crate) use classify::{classify, is_level, may_be_progress};
pub(crate) use mention::for_each_alarm;
pub(crate) use rules::DETAILS;
pub(crate) use rules::content as wording;

/// The part that a line plays in a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Blank,
    /// Bookkeeping of a CI runner, or binary bytes.
    Noise,
    Progress,
    /// A test that passed or was skipped, and no more is said of it.
    Pass,
    /// A template note or an echoed compiler command.
    Aside,
    LibraryFrame,
    #[default]
    Plain,
    Frame,
    /// A banner over a test or a section.
    Heading,
    /// The command that starts a step of a job.
    Step,
    StepPassed,
    /// A tool's summary of a good run.
    Verdict,
    Warning,
    /// Words that often mean trouble, or a message about a place in a file.
    Doubt,
    Error,
    /// A tool's summary of a bad run.
    Failure,
    /// A CI runner's word that a step failed.
    StepFailed,
}

impl Kind {
    pub(crate) fn is_error(self) -> bool {
        matches!(self, Self::Error | Self::Failure | Self::StepFailed)
    }

    /// Whether the line may report trouble of any degree.
    pub(crate) fn is_alarm(self) -> bool {
        self.is_error() || matches!(self, Self::Warning | Self::Doubt)
    }

    /// Whether the line tells of work going as it should.
    pub(crate) fn is_routine(self) -> bool {
        matches!(self, Self::Noise | Self::Progress | Self::Pass)
    }
}
