//! The filter's flags, as typed.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::values::{Limit, Seconds};
use crate::Format;

// Shared by the pipe and `run`. A doc comment here would become their help text.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Flags {
    /// Only remove colour, redrawn frames and progress lines, line by line
    #[arg(long)]
    pub strip_progress: bool,
    /// Only fold repeated lines and groups of lines, with counts, line by line
    #[arg(long)]
    pub dedupe: bool,
    /// Print at most N lines, markers included; implies --strip-progress and --dedupe
    #[arg(long, value_name = "N")]
    pub summarize: Option<Limit>,
    /// Print at most N estimated tokens, markers included
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<Limit>,
    /// Read the input as this kind of content [default: auto]
    #[arg(long, value_name = "KIND", value_parser = format_parser())]
    pub format: Option<FormatChoice>,
    /// Prefer what matches these words or identifiers; errors still come first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub focus: Option<String>,
    /// Set aside what an earlier run also printed; may be repeated
    #[arg(long, value_name = "FILE|ID|last", value_hint = clap::ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["follow", "strip_progress", "dedupe"])]
    pub since: Vec<OsString>,
    /// Keep the lines that match; may be repeated, and wins over --drop
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub keep: Vec<String>,
    /// Leave out the lines that match; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub drop: Vec<String>,
    /// Pass shorter input through unchanged [default: 2000]
    #[arg(long, value_name = "BYTES")]
    pub threshold: Option<usize>,
    /// Print what is held after this much silence; 0 is off [default: 2, or 0 when CI is set]
    #[arg(long, value_name = "SECS")]
    pub idle: Option<Seconds>,
    /// For endless input: print what is new as it comes
    #[arg(long, conflicts_with_all = ["summarize", "max_tokens"])]
    pub follow: bool,
    /// Print every line, with why it is kept or left out
    #[arg(long, conflicts_with_all = ["follow", "strip_progress", "dedupe"])]
    pub explain: bool,
    /// Do not keep the original for `headroom show`
    #[arg(long)]
    pub no_store: bool,
    /// Print no savings line and no status line
    #[arg(short, long)]
    pub quiet: bool,
}

/// A format, or `None` for `auto`.
type FormatChoice = Option<Format>;

fn format_parser() -> impl TypedValueParser<Value = FormatChoice> {
    PossibleValuesParser::new(["auto"].into_iter().chain(Format::ALL.map(Format::name)))
        .map(|name| Format::ALL.into_iter().find(|format| format.name() == name))
}
