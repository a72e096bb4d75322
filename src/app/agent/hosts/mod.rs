//! One module for each host, with its descriptor and whatever else is particular to it.

pub mod claude_code;
mod codex;
mod copilot;
mod gemini;
mod opencode;
mod others;
mod pi;

use clap::builder::PossibleValue;

use super::descriptor::Dialect;
pub use super::descriptor::Host;

pub static HOSTS: [&Host; 6] =
    [&claude_code::HOST, &copilot::HOST, &gemini::HOST, &opencode::KILO, &opencode::HOST, &pi::HOST];

/// The proxy is not told who speaks, so results are read in all of them.
pub(super) fn dialects() -> impl Iterator<Item = &'static Dialect> + Clone {
    [&others::DIALECT, &others::EDITOR, &codex::DIALECT]
        .into_iter()
        .chain(HOSTS.iter().map(|host| host.dialect))
}

impl clap::ValueEnum for &'static Host {
    fn value_variants<'a>() -> &'a [Self] {
        &HOSTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}
