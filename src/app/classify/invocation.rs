//! Finds the program that a command really runs, behind `env`, `sudo`, `uv run` and their like.

use super::launchers::LAUNCHERS;
use super::tools;
use super::words::lists;

/// Shell words that stand before a command.
const KEYWORDS: &str = "! { } if then elif else fi while until do done esac";

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// Without its folder or a package's `@version`.
    pub program: &'a str,
    pub arguments: &'a [String],
    /// A launcher was asked to attach a terminal.
    pub wants_terminal: bool,
    /// The launcher whose unknown option leaves it open whether `program` is only an argument.
    guessed_behind: Option<&'a str>,
}

impl<'a> Invocation<'a> {
    pub fn find(words: &'a [String]) -> Option<Self> {
        let mut invocation = Self::at(words)?;
        while let Some(launched) = invocation.launched() {
            invocation = launched;
        }
        Some(invocation)
    }

    /// The name to use in a label instead of `program`, where that may be an argument.
    pub fn stand_in(&self) -> Option<&'a str> {
        self.guessed_behind.filter(|_| !self.is_known())
    }

    fn is_known(&self) -> bool {
        tools::is_known(self.program) || LAUNCHERS.iter().any(|launcher| launcher.is_named(self.program))
    }

    fn at(words: &'a [String]) -> Option<Self> {
        let start = words.iter().position(|word| !is_assignment(word) && !lists(KEYWORDS, word))?;
        let name = words[start].rsplit('/').next()?;
        Some(Self {
            program: name.split('@').next()?,
            arguments: &words[start + 1..],
            wants_terminal: false,
            guessed_behind: None,
        })
    }

    fn launched(&self) -> Option<Self> {
        if self.program.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.') == "python" {
            let options = self.arguments.iter().take_while(|word| word.starts_with('-'));
            let module = options.into_iter().position(|option| option == "-m")? + 1;
            let Self { program, arguments, .. } = Self::at(&self.arguments[module..])?;
            return Some(Self { program, arguments, ..*self });
        }
        if self.program == "command" && self.arguments.first().is_some_and(|option| lists("-v -V", option)) {
            return None;
        }
        let starts =
            LAUNCHERS.iter().find(|launcher| launcher.is_named(self.program))?.starts(self.arguments);
        let readings = || starts.indexes.iter().filter_map(|&start| Self::at(&self.arguments[start..]));
        let launched = readings().find(Self::is_known).or_else(|| readings().next())?;
        let own = &self.arguments[..self.arguments.len() - launched.arguments.len()];
        Some(Self {
            wants_terminal: self.wants_terminal || own.iter().any(|option| lists("-it -ti -t --tty", option)),
            guessed_behind: self.guessed_behind.or((!starts.are_certain).then_some(self.program)),
            ..launched
        })
    }

    /// The script of `bash -c SCRIPT`.
    pub fn script(&self) -> Option<&'a str> {
        let takes_script =
            |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
        let flag = self
            .arguments
            .iter()
            .position(takes_script)
            .filter(|_| lists("sh bash zsh dash ksh", self.program))?;
        self.arguments.get(flag + 1).map(String::as_str)
    }

    /// Whether one of the listed words is an argument, alone or as `word=value`.
    pub fn has_any(&self, list: &str) -> bool {
        self.arguments.iter().any(|argument| lists(list, argument.split('=').next().unwrap_or_default()))
    }

    pub fn operands(&self) -> impl Iterator<Item = &'a str> {
        self.arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-'))
    }
}

/// `env` takes any name, such as `log.dir=/a`.
fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}
