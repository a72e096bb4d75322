//! What an agent's command says about how its output is to be read.

use super::invocation::Invocation;
use super::words::lists;
use super::{shell, tools};

/// The files that `line` shows whole, as `cat` and `nl` do. Empty if it prints anything else.
pub fn shown_files(line: &str) -> Vec<String> {
    let mut files = Vec::new();
    for pipeline in shell::split(line) {
        let stages: Vec<_> = pipeline.iter().filter_map(|words| Invocation::find(words)).collect();
        let before = files.len();
        match stages[..] {
            [] => continue,
            [only] if tools::is_setup(only.program) => continue,
            [only] if only.script().is_some_and(|script| !script.contains(" -c ")) => {
                files.extend(only.script().into_iter().flat_map(shown_files));
            }
            _ if stages.iter().all(|stage| lists("cat nl bat", stage.program)) => {
                files.extend(stages[0].operands().map(str::to_owned));
            }
            _ => {}
        }
        if files.len() == before {
            return Vec::new();
        }
    }
    files
}

/// Whether `line` sets `HEADROOM_DISABLE`, for one of its commands or for all.
pub fn disables_headroom(line: &str) -> bool {
    const ASSIGNMENT: &str = "HEADROOM_DISABLE=";
    let sets_it = |word: &String| {
        word.strip_prefix(ASSIGNMENT)
            .is_some_and(|value| !value.is_empty() && !lists("0 false no off", value))
    };
    let in_command = |words: &Vec<String>| {
        let invocation = Invocation::find(words);
        let arguments =
            invocation.filter(|found| found.program != "export").map_or(&[][..], |found| found.arguments);
        words[..words.len() - arguments.len()].iter().any(sets_it)
            || invocation.and_then(|found| found.script()).is_some_and(disables_headroom)
    };
    line.contains(ASSIGNMENT) && shell::split(line).iter().flatten().any(in_command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_shown_only_if_nothing_else_is() {
        for (line, files) in [
            ("cd site && cat -n index.html", "index.html"),
            ("bash -lc 'nl -ba a.py; echo ---; cat < b.py | cat -n'", "a.py b.py"),
            ("cat a.log | grep x", ""),
            ("cat a; make", ""),
            ("cat > a <<END\nx\nEND\ncat a", ""),
            ("curl x | cat", ""),
        ] {
            assert_eq!(shown_files(line).join(" "), files, "{line}");
        }
    }

    #[test]
    fn only_an_assignment_disables() {
        for line in [
            "cd a && env HEADROOM_DISABLE=1 make",
            "export HEADROOM_DISABLE=true; make",
            "sh -c 'HEADROOM_DISABLE=1 make'",
        ] {
            assert!(disables_headroom(line), "{line}");
        }
        for line in ["HEADROOM_DISABLE=0 make", "HEADROOM_DISABLE= make", "grep -r HEADROOM_DISABLE=1 docs"] {
            assert!(!disables_headroom(line), "{line}");
        }
    }
}
