//! One line of the ledger.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
/// A longer session id is counted under its start.
const MAX_SESSION_CHARS: usize = 64;

/// The way by which text reached the filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interface {
    Pipe,
    Run,
    Hook,
    Proxy,
    /// Not a run of the filter: `tokens_after` were read back from an original.
    Show,
}

impl Interface {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pipe => "pipe",
            Self::Run => "run",
            Self::Hook => "hook",
            Self::Proxy => "proxy",
            Self::Show => "show",
        }
    }

    /// How a run is listed: by its `command`, or else by the way it came.
    pub fn label(self, command: &str) -> String {
        if command.is_empty() { format!("({})", self.name()) } else { command.into() }
    }
}

/// The counts of one run, or the sums of several alike. It never holds arguments or output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record<'a> {
    /// Stays the first field: a reader finds the start of a record by it.
    #[serde(rename = "v")]
    pub version: u32,
    /// Seconds since 1970, of the latest run.
    pub time: i64,
    pub interface: Interface,
    /// The classifier's label, or empty.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub command: Cow<'a, str>,
    /// The agent session, or empty.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub session: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub kind: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub strategy: Cow<'a, str>,
    pub runs: u64,
    /// The runs whose output differed from their input. For `show`, those that were the first to read
    /// their original.
    pub shrunk: u64,
    #[serde(rename = "before")]
    pub tokens_before: u64,
    #[serde(rename = "after")]
    pub tokens_after: u64,
    /// Our own time, without the wait for input.
    pub micros: u64,
}

impl<'a> Record<'a> {
    /// One run that ends now, with no labels or tokens yet.
    pub fn new(interface: Interface, session: Option<&'a str>, own_time: Duration) -> Self {
        Self {
            version: VERSION,
            time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64,
            interface,
            command: "".into(),
            session: session_key(session.unwrap_or_default()).into(),
            kind: "".into(),
            strategy: "".into(),
            runs: 1,
            shrunk: 0,
            tokens_before: 0,
            tokens_after: 0,
            micros: own_time.as_micros() as u64,
        }
    }

    pub fn is_in_session(&self, session: &str) -> bool {
        self.session == session_key(session)
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.time = self.time.max(other.time);
        self.runs = self.runs.saturating_add(other.runs);
        self.shrunk = self.shrunk.saturating_add(other.shrunk);
        self.tokens_before = self.tokens_before.saturating_add(other.tokens_before);
        self.tokens_after = self.tokens_after.saturating_add(other.tokens_after);
        self.micros = self.micros.saturating_add(other.micros);
    }
}

fn session_key(session: &str) -> &str {
    session.char_indices().nth(MAX_SESSION_CHARS).map_or(session, |(end, _)| &session[..end])
}
