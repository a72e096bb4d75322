//! What a use of a program is: its label, and whether it is known to be a build, test or install.
//!
//! A use with an option or a task that our tables lack is not, as that may be what makes it interactive,
//! endless or a source of data.

use super::invocation::Invocation;
use super::tools::{self, INTERACTIVE_PROGRAMS, Operands, PROMPTS, Tool};
use super::words::lists;

const ALWAYS_UNLESS: &str = "-h --help --version --json --message-format --list --dry-run --interactive -it -ti \
    --tty --pdb --inspect --inspect-brk --ui --watch --watchAll --follow";
/// As a part of a script's name, these run until they are stopped.
const ENDLESS_WORDS: &str = "watch dev serve server start run debug ui open repl shell console";
const INTERACTIVE_LABELS: &[&str] = &[
    "git add",
    "git commit",
    "git merge",
    "git mergetool",
    "git rebase",
    "git revert",
    "git tag",
    "gh auth",
    "kubectl edit",
    "kubectl port-forward",
    "terraform console",
    "tofu console",
];
/// As an option's value, these ask for output that a program will read.
const DATA_VALUES: &str = "- /dev/stdout j json json-stream rawjson xml junit xunit tap";
const MAX_PROGRAM_BYTES: usize = 32;

pub struct Usage {
    pub label: String,
    /// Its task is to build, test or install.
    pub builds: bool,
    /// And no option changes that.
    pub shrinks: bool,
    pub shrinks_when_named: bool,
    /// It is a shell that will prompt.
    pub opens_shell: bool,
}

pub fn usage(invocation: &Invocation) -> Usage {
    let Invocation { program, arguments, wants_terminal, .. } = *invocation;
    let tool = tools::find(program);
    let (operands, knows_options) = read_arguments(tool, arguments);
    let subcommand = operands.first().copied().unwrap_or(".");
    let is_known =
        !lists(". *", subcommand) && (lists(tool.runs, subcommand) || lists(tool.others, subcommand));
    let label = match (is_plain_name(program), is_known && !subcommand.contains('/')) {
        (false, _) => "other".to_owned(),
        (true, false) => program.to_owned(),
        (true, true) => format!("{program} {subcommand}"),
    };
    let prompts =
        lists(PROMPTS, program) && (invocation.operands().next().is_none() || invocation.has_any("-i"));
    let left_alone = wants_terminal
        || prompts
        || invocation.has_any(ALWAYS_UNLESS)
        || invocation.has_any(tool.unless)
        || lists(INTERACTIVE_PROGRAMS, program)
        || INTERACTIVE_LABELS.contains(&label.as_str())
        || (lists("tail journalctl", program) || subcommand == "logs") && invocation.has_any("-f -F");
    let builds = !left_alone && (is_run(tool, &operands) || (program == "yarn" && operands.is_empty()));
    let shrinks = builds && knows_options;
    Usage {
        label: invocation.stand_in().map_or(label, str::to_owned),
        builds,
        shrinks,
        shrinks_when_named: shrinks || (!left_alone && tool.runs.is_empty()),
        opens_shell: prompts && program.ends_with("sh"),
    }
}

/// The operands, and whether all options are known to leave a run a run.
fn read_arguments<'a>(tool: &Tool, arguments: &'a [String]) -> (Vec<&'a str>, bool) {
    let (mut operands, mut knows_options, mut known) = (Vec::new(), true, tool.options);
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if word == "--" {
            known = tool.passed_options;
        } else if word.starts_with('-') {
            let value =
                read_option(known, word).map(|value| value.or_else(|| words.next()).unwrap_or_default());
            knows_options &= value.is_some_and(|value| !lists(DATA_VALUES, value));
        // Not `cargo +nightly`, `make V=1` or the number in `make -j 8`.
        } else if !(word.starts_with('+') || word.contains('=') || word.parse::<u32>().is_ok()) {
            operands.push(word);
        }
    }
    (operands, knows_options)
}

/// The value within a `known` option, or `Some(None)` if that is the next word.
fn read_option<'a>(known: &str, word: &'a str) -> Option<Option<&'a str>> {
    let takes_value = |name: &str| {
        let mut options = known.split_ascii_whitespace();
        options.find(|option| option.trim_end_matches('=') == name).map(|option| option.ends_with('='))
    };
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    if let Some(takes_value) = takes_value(name) {
        return Some(value.or((!takes_value).then_some("")));
    }
    // Letters that share a dash, as in `-xvk name`, `-j8` and `-DskipTests`.
    let letters = word.strip_prefix('-').filter(|letters| !letters.is_empty())?;
    for (index, letter) in letters.trim_end_matches(|last: char| last.is_ascii_digit()).char_indices() {
        if takes_value(&format!("-{letter}"))? {
            return Some(Some(&letters[index + 1..]).filter(|value| !value.is_empty()));
        }
    }
    Some(Some(""))
}

fn is_run(tool: &Tool, operands: &[&str]) -> bool {
    let runs = |task: &str| tool.runs == "*" || lists(tool.runs, task);
    match (tool.operands, operands) {
        (_, []) => runs("."),
        // Gradle puts the project first, as in `:app:test`.
        (Operands::Tasks, tasks) => tasks.iter().all(|task| {
            runs(task.strip_prefix(':').and_then(|path| path.rsplit(':').next()).unwrap_or(task))
        }),
        (Operands::Scripts, ["run", script, ..] | [script, ..]) => {
            script.split(':').next().is_some_and(runs)
                && !script.split([':', '-', '_']).any(|part| lists(ENDLESS_WORDS, part))
        }
        (Operands::Subjects, [task, rest @ ..]) => {
            runs(task) || runs(&format!("{task}/{}", rest.first().unwrap_or(&".")))
        }
    }
}

fn is_plain_name(program: &str) -> bool {
    (1..=MAX_PROGRAM_BYTES).contains(&program.len())
        && program.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
}
