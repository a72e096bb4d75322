//! What a caller can ask of the filter.

use regex::bytes::Regex;

use super::baseline::Baseline;
use super::focus::Focus;
use super::ranker::Ranker;

/// The kinds of input that get a treatment of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Output of a build, a test run, an installer or a service.
    Log,
    /// A JSON document or JSON Lines.
    Json,
    /// A unified diff.
    Diff,
    /// Hits of `grep` or `rg`.
    Search,
    /// A listing of files.
    List,
    /// Source code or configuration.
    Code,
    /// CSV, TSV or aligned columns.
    Table,
    /// A web page.
    Html,
    /// Prose.
    Text,
}

impl Format {
    /// Every format, in the order of the manual.
    pub const ALL: [Self; 9] = [
        Self::Log,
        Self::Json,
        Self::Diff,
        Self::Search,
        Self::List,
        Self::Code,
        Self::Table,
        Self::Html,
        Self::Text,
    ];

    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Json => "json",
            Self::Diff => "diff",
            Self::Search => "search",
            Self::List => "list",
            Self::Code => "code",
            Self::Table => "table",
            Self::Html => "html",
            Self::Text => "text",
        }
    }
}

/// Regular expressions, of which any one may match a line. The default matches nothing.
#[derive(Clone, Debug, Default)]
pub struct Patterns(Vec<Regex>);

impl Patterns {
    /// Compiles `patterns`, in the syntax of the `regex` crate.
    pub fn new(patterns: &[impl AsRef<str>]) -> Result<Self, regex::Error> {
        patterns.iter().map(|pattern| Regex::new(pattern.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    /// Whether there is no pattern at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any pattern matches somewhere in `line`.
    #[inline(always)]
    pub fn matches(&self, line: &[u8]) -> bool {
        !self.0.is_empty() && self.0.iter().any(|pattern| pattern.is_match(line))
    }

    /// Where the first pattern that matches does so.
    pub(crate) fn find(&self, line: &[u8]) -> Option<usize> {
        self.0.iter().find_map(|pattern| pattern.find(line)).map(|found| found.start())
    }
}

/// Settings of one run. The default recognises the content and applies all that suits it.
#[derive(Clone, Debug)]
pub struct Options {
    /// Read the input as this format, whatever it looks like.
    pub format: Option<Format>,
    /// Only replay the terminal and fold progress, line by line. A limit overrides "only".
    pub strip_progress: bool,
    /// Only fold repeats, line by line. A limit overrides "only".
    pub dedupe: bool,
    /// For endless input: print what is new as it comes, and count the rest.
    pub follow: bool,
    /// A hard limit on lines out, markers included.
    pub max_lines: Option<usize>,
    /// A hard limit on estimated tokens out, markers included.
    pub max_tokens: Option<usize>,
    /// The tokens that a log summary aims to stay under. Distinct errors may go past it.
    pub log_tokens: usize,
    /// The tokens up to which content other than logs stays complete.
    pub content_tokens: usize,
    /// Lines to keep before all others. Wins over `drop`.
    pub keep: Patterns,
    /// Lines to leave out.
    pub drop: Patterns,
    /// What the reader is after. Text that matches is kept before other text, but not before an error.
    pub focus: Focus,
    /// Earlier runs. What a log shares with them is set aside, but for its verdict and the names of failures.
    pub since: Baseline,
    /// Print each line with whether it stays and why, instead of the summary.
    pub explain: bool,
    /// The trainer tries models of its own.
    #[doc(hidden)]
    pub ranker: Ranker,
    /// Shorter input comes out byte for byte, unless that would break a hard limit.
    pub threshold_bytes: usize,
    /// The lines that stay keep their colours, for a terminal. The same lines stay either way.
    pub colours: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            strip_progress: false,
            dedupe: false,
            follow: false,
            max_lines: None,
            max_tokens: None,
            log_tokens: 2_400,
            content_tokens: 6_000,
            keep: Patterns::default(),
            drop: Patterns::default(),
            focus: Focus::default(),
            since: Baseline::default(),
            explain: false,
            ranker: Ranker::default(),
            threshold_bytes: 2_000,
            colours: false,
        }
    }
}

impl Options {
    /// Whether output is printed line by line, instead of once the input has ended.
    pub fn streams(&self) -> bool {
        !self.explain && (self.follow || ((self.strip_progress || self.dedupe) && !self.has_limit()))
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.max_lines.is_some() || self.max_tokens.is_some()
    }

    /// Whether the user's rules leave `line` out.
    #[inline]
    pub(crate) fn drops(&self, line: &[u8]) -> bool {
        self.drop.matches(line) && !self.keep.matches(line)
    }
}
