//! What a command is, for the wrappers, the ledger and the agents. The engine never asks: it works
//! from the bytes alone.
//!
//! Nothing is run or expanded. A label is made of a program's name and words from our own tables,
//! so it never holds an argument.

mod invocation;
mod launchers;
mod ranges;
mod reads;
mod secrets;
mod shell;
mod tools;
mod usage;
mod words;

use self::invocation::Invocation;
pub use self::reads::{disables_headroom, shown_files};
pub use self::secrets::is_secret_file;
pub use self::tools::usual_programs;

/// The default is the class of a command that we know nothing about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Class {
    /// Such as `git commit`. Empty if no program was found.
    pub label: String,
    /// A build, test or install that ends by itself, which the usual wrappers shrink.
    pub shrinks: bool,
    /// A wrapper that the user asked for by name shrinks it.
    pub shrinks_when_named: bool,
    /// It is a shell that will prompt.
    pub opens_shell: bool,
    /// Its output is plainly secret: it must pass whole and never be stored.
    pub secret: bool,
    /// Its output is our own, as of `headroom show` or `make | headroom`.
    pub is_headroom: bool,
    /// Its output is a range that the caller chose, as of `sed -n 10,50p` or `tail` of a file.
    /// Commands that only look at files may be joined to it.
    pub chosen_range: bool,
    /// It holds a `headroom show`.
    shows_original: bool,
    /// It holds a build, test or install, piped or not.
    builds: bool,
    /// It only looks at files, as `wc` and `git status` do.
    only_looks: bool,
}

impl Class {
    /// Classifies a program with its arguments.
    pub fn of_argv(argv: &[impl AsRef<str>]) -> Self {
        Self::of_pipelines(&[vec![argv.iter().map(|word| word.as_ref().to_owned()).collect()]], 0)
    }

    /// Classifies a line of POSIX shell, with its lists and pipelines.
    pub fn of_command_line(line: &str) -> Self {
        Self::of_pipelines(&shell::split(line), 0)
    }

    /// Whether an agent must get the output as it is.
    pub fn passes_whole(&self) -> bool {
        self.secret || self.is_headroom || self.chosen_range
    }

    fn of_pipelines(pipelines: &[shell::Pipeline], depth: usize) -> Self {
        let (mut secret, mut setup_label) = (secrets::prints_secret_variable(pipelines), None);
        let mut classes = Vec::new();
        for pipeline in pipelines {
            let stages: Vec<_> = pipeline.iter().filter_map(|words| Invocation::find(words)).collect();
            let Some(first) = stages.first() else { continue };
            let class = Self::of_stages(&stages, depth);
            secret |= class.secret;
            if stages.len() == 1 && tools::is_setup(first.program) {
                setup_label.get_or_insert(class.label);
            } else {
                classes.push(class);
            }
        }
        let Some(main) = classes.iter().find(|class| class.builds).or(classes.first()) else {
            return Self { label: setup_label.unwrap_or_default(), secret, ..Self::default() };
        };
        let all = |holds: fn(&Self) -> bool| classes.iter().all(holds);
        let any = |holds: fn(&Self) -> bool| classes.iter().any(holds);
        let is_headroom = all(|class| class.is_headroom);
        let (shows_original, builds) = (any(|class| class.shows_original), any(|class| class.builds));
        // Joined output cannot be told apart. A build's log outweighs the range, and is still shrunk.
        let range_leads = any(|class| class.chosen_range)
            && all(|class| class.chosen_range || class.is_headroom || class.only_looks);
        Self {
            label: main.label.clone(),
            shrinks: all(|class| class.shrinks) && !secret,
            shrinks_when_named: all(|class| class.shrinks_when_named) && !secret,
            secret,
            is_headroom,
            chosen_range: !is_headroom && (range_leads || (shows_original && !builds)),
            shows_original,
            builds,
            opens_shell: main.opens_shell,
            only_looks: all(|class| class.only_looks),
        }
    }

    /// `stages` is not empty.
    fn of_stages(stages: &[Invocation], depth: usize) -> Self {
        let classes: Vec<_> = stages.iter().map(|stage| Self::of_invocation(stage, depth)).collect();
        let (first, later) = (&stages[0], &stages[1..]);
        let reads_file = tools::prints_files(first.program);
        let cuts =
            |stage: &Invocation| ranges::selects_lines(stage) || (reads_file && ranges::takes_an_end(stage));
        Self {
            label: classes[0].label.clone(),
            shrinks: later.is_empty() && classes[0].shrinks,
            shrinks_when_named: later.is_empty() && classes[0].shrinks_when_named,
            secret: classes.iter().any(|class| class.secret),
            is_headroom: classes.iter().any(|class| class.is_headroom),
            chosen_range: classes[0].chosen_range || later.iter().any(cuts),
            shows_original: classes[0].shows_original,
            builds: classes[0].builds,
            opens_shell: classes[0].opens_shell,
            only_looks: classes[0].only_looks,
        }
    }

    fn of_invocation(invocation: &Invocation, depth: usize) -> Self {
        /// Scripts within scripts (`bash -c "sh -c …"`) are followed this far.
        const MAX_DEPTH: usize = 4;
        if let Some(script) = invocation.script().filter(|_| depth < MAX_DEPTH) {
            return Self::of_pipelines(&shell::split(script), depth + 1);
        }
        let usage = usage::usage(invocation);
        let is_secret = |script: &Vec<_>| Self::of_pipelines(script, depth + 1).secret;
        let only_looks = tools::only_looks(&usage.label);
        let is_headroom = invocation.program == "headroom";
        Self {
            label: usage.label,
            shrinks: usage.shrinks,
            shrinks_when_named: usage.shrinks_when_named && !is_headroom,
            secret: secrets::prints_secrets(invocation)
                || (depth < MAX_DEPTH && secrets::relayed_scripts(invocation).iter().any(is_secret)),
            is_headroom,
            chosen_range: ranges::selects_lines(invocation) || ranges::takes_an_end(invocation),
            shows_original: is_headroom && invocation.operands().next() == Some("show"),
            builds: usage.builds,
            opens_shell: usage.opens_shell,
            only_looks,
        }
    }
}

#[cfg(test)]
mod tests;
