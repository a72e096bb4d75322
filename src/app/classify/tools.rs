//! What we know about programs, as data. Lists are words with spaces between.

use super::invocation::{Invocation, lists, skip_options};

struct Tool {
    names: &'static str,
    /// Options before the subcommand that take a value.
    values: &'static str,
    /// Subcommands or targets that build, test or install. `.` is none at all, and `*` is any.
    shrunk: &'static str,
    /// Further subcommands, which only a label shows.
    others: &'static str,
    /// Arguments that make it interactive, endless or a source of data.
    unless: &'static str,
}

const TOOL: Tool = Tool { names: "", values: "", shrunk: "", others: "", unless: "" };

#[rustfmt::skip]
const TOOLS: &[Tool] = &[
    Tool { names: "cargo", values: "--color --config -C -Z",
        shrunk: "build b check c test t clippy doc bench install fetch update nextest",
        others: "run r fmt metadata tree add remove publish package clean new init watch search",
        unless: "list --open --unit-graph" },
    Tool { names: "go", values: "-C", shrunk: "build test vet install get generate",
        others: "run mod list env fmt doc tool", unless: "-json -list -n" },
    Tool { names: "npm pnpm yarn bun", values: "--prefix -C --dir --cwd --filter -F --workspace -w",
        shrunk: "install i ci add update rebuild test t build lint typecheck check",
        others: "run start dev init create ls list view info outdated audit publish pack remove uninstall why",
        unless: "--latest" },
    Tool { names: "deno", shrunk: "test check lint install", others: "run task fmt", ..TOOL },
    Tool { names: "pip pip3", shrunk: "install download wheel", others: "list freeze show uninstall check",
        unless: "--report", ..TOOL },
    Tool { names: "uv poetry pipenv pdm", values: "--directory --project -C", shrunk: "sync install add lock build",
        others: "pip run tree export venv show init", ..TOOL },
    Tool { names: "pytest py.test unittest tox nox mypy", shrunk: "*",
        unless: "--trace --pdbcls --collect-only --co --fixtures --markers --looponfail -f", ..TOOL },
    Tool { names: "jest mocha rspec phpunit ctest", shrunk: "*",
        unless: "--listTests --showConfig --show-only -N", ..TOOL },
    Tool { names: "tsc", shrunk: "*", unless: "-w --init --showConfig --listFiles --listFilesOnly", ..TOOL },
    Tool { names: "vitest", shrunk: "run", ..TOOL },
    Tool { names: "playwright", shrunk: "test install", unless: "--debug", ..TOOL },
    Tool { names: "make gmake ninja", values: "-C -f -j -l -I --directory --file",
        shrunk: ". all build test tests check install lint",
        unless: "-n -p -t --just-print --print-data-base", ..TOOL },
    Tool { names: "cmake", shrunk: "*", unless: "-E -P -L -LA -LH -LAH --system-information run", ..TOOL },
    Tool { names: "meson", shrunk: "setup compile test install", unless: "--gdb", ..TOOL },
    Tool { names: "mvn mvnw", values: "-f -pl -P -T -s", shrunk: "clean compile test package verify install", ..TOOL },
    Tool { names: "gradle gradlew", values: "-p -x", shrunk: "clean build test check assemble",
        unless: "-t --continuous --debug-jvm bootRun", ..TOOL },
    Tool { names: "bazel bazelisk", shrunk: "build test", others: "run query", ..TOOL },
    Tool { names: "dotnet", shrunk: "build test restore publish", others: "run watch", unless: "--list-tests", ..TOOL },
    Tool { names: "swift zig", shrunk: "build test", others: "run", ..TOOL },
    Tool { names: "mix", shrunk: "compile test deps.get", ..TOOL },
    Tool { names: "bundle composer", shrunk: "install update", ..TOOL },
    Tool { names: "docker podman", values: "-H --host -c --context --config", shrunk: "build pull",
        others: "run ps logs images inspect compose buildx push", unless: "-q --quiet -o --output" },
    Tool { names: "git", values: "-C -c --git-dir --work-tree --namespace --config-env",
        others: "add am apply bisect blame branch checkout cherry-pick clean clone commit config diff fetch grep init \
            log ls-files merge mergetool mv pull push rebase reflog remote reset restore revert rev-parse rm show \
            stash status submodule switch tag worktree", unless: "-i -e --edit --patch", ..TOOL },
    Tool { names: "gh", values: "-R --repo", others: "api auth issue pr release repo run workflow", ..TOOL },
    Tool { names: "kubectl", values: "-n --namespace --context --kubeconfig",
        others: "apply config delete describe edit get logs port-forward rollout top", unless: "-w", ..TOOL },
    Tool { names: "terraform tofu", others: "apply console destroy init output plan show validate", ..TOOL },
    Tool { names: "apt apt-get dnf brew", others: "install update upgrade remove list search", ..TOOL },
];

/// Programs that only launch others, which may be worth shrinking.
const WRAPPED_LAUNCHERS: &str = "npx bunx uvx python python3";
const ALWAYS_UNLESS: &str = "-h --help --version --json --message-format --list --dry-run --interactive -it -ti \
    --tty --pdb --inspect --inspect-brk --ui --watch --watchAll --follow";
/// As a subcommand, a target or part of a script's name, these run until they are stopped.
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
const INTERACTIVE_PROGRAMS: &str =
    "vi vim nvim nano emacs less more man top htop watch tmux screen gdb lldb pdb";
/// These prompt when they are given nothing to do.
const PROMPTS: &str = "python python3 node ruby irb sh bash zsh fish psql mysql sqlite3";
const SETUP_PROGRAMS: &str = "cd pushd popd export unset set source . echo printf true false : test [ [[ sleep mkdir \
    for case exit wait trap umask";
const FILE_PRINTERS: &str = "cat bat nl tac head tail less more sort uniq cut tr strings xxd od base64 diff";
const LOOKERS: &str = "wc ls tree find fd stat file du df pwd date which type command basename dirname realpath \
    readlink grep egrep rg sed awk jq yq cmp md5sum sha256sum whoami uname";
const GIT_LOOKERS: &str = "status diff log show branch blame grep ls-files rev-parse remote";
const MAX_PROGRAM_BYTES: usize = 32;

pub struct Usage {
    pub label: String,
    pub shrinks: bool,
    pub shrinks_when_named: bool,
}

/// The programs that `headroom init` wraps unless it is given names.
pub fn usual_programs() -> impl Iterator<Item = &'static str> {
    let tools = TOOLS.iter().filter(|tool| !tool.shrunk.is_empty()).map(|tool| tool.names);
    tools.chain([WRAPPED_LAUNCHERS]).flat_map(str::split_ascii_whitespace)
}

pub fn usage(invocation: &Invocation) -> Usage {
    let Invocation { program, arguments, wants_terminal, .. } = *invocation;
    let tool = TOOLS.iter().find(|tool| lists(tool.names, program)).unwrap_or(&TOOL);
    let mut rest = skip_options(arguments, tool.values);
    // `make V=1 test`
    while rest.first().is_some_and(|word| word.contains('=')) {
        rest = skip_options(&rest[1..], tool.values);
    }
    let subcommand = rest.first().map_or(".", String::as_str);
    let is_known =
        !lists(". *", subcommand) && (lists(tool.shrunk, subcommand) || lists(tool.others, subcommand));
    let label = match (is_plain_name(program), is_known) {
        (false, _) => "other".to_owned(),
        (true, false) => program.to_owned(),
        (true, true) => format!("{program} {subcommand}"),
    };
    let left_alone = wants_terminal
        || invocation.has_any(ALWAYS_UNLESS)
        || invocation.has_any(tool.unless)
        || lists(INTERACTIVE_PROGRAMS, program)
        || INTERACTIVE_LABELS.contains(&label.as_str())
        || (lists(PROMPTS, program) && (invocation.operands().next().is_none() || invocation.has_any("-i")))
        || (lists("tail journalctl", program) || subcommand == "logs") && invocation.has_any("-f -F");
    let shrinks = !left_alone && does_routine_work(tool, program, rest);
    let label = invocation.stand_in().map_or(label, str::to_owned);
    Usage { label, shrinks, shrinks_when_named: shrinks || (!left_alone && tool.shrunk.is_empty()) }
}

/// `words` start at the subcommand.
fn does_routine_work(tool: &Tool, program: &str, words: &[String]) -> bool {
    let is_endless = |word: &str| word.split([':', '-', '_']).any(|part| lists(ENDLESS_WORDS, part));
    let runs_scripts = lists("npm pnpm yarn bun", program);
    let task = match words {
        [] => return program == "yarn" || lists(tool.shrunk, ".") || tool.shrunk == "*",
        [run, script, ..] if runs_scripts && run == "run" => script,
        [group, task, ..] if lists("pip compose buildx", group) => task,
        [task, ..] => task,
    };
    // `make build run` and `mvn compile quarkus:dev` do every task that they name.
    if lists("make gmake ninja mvn mvnw gradle gradlew zig", program)
        && words.iter().any(|word| !word.starts_with('-') && is_endless(word))
    {
        return false;
    }
    // `npm run test:unit`
    let stem = task.split(':').next().filter(|_| runs_scripts && !is_endless(task)).unwrap_or(task);
    tool.shrunk == "*" || lists(tool.shrunk, stem)
}

fn is_plain_name(program: &str) -> bool {
    (1..=MAX_PROGRAM_BYTES).contains(&program.len())
        && program.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
}

/// Whether our tables name `program`. Words such as `test` and `set` are as likely an option's value.
pub fn is_known(program: &str) -> bool {
    let others = [INTERACTIVE_PROGRAMS, PROMPTS, FILE_PRINTERS, "printenv headroom grep rg sed awk jq"];
    TOOLS.iter().map(|tool| tool.names).chain(others).any(|names| lists(names, program))
}

/// Whether `program` prepares for other commands and prints next to nothing.
pub fn is_setup(program: &str) -> bool {
    lists(SETUP_PROGRAMS, program)
}

pub fn prints_files(program: &str) -> bool {
    lists(FILE_PRINTERS, program)
}

/// Whether the command with this label reports on files, rather than doing work that has a log.
pub fn only_looks(label: &str) -> bool {
    lists(LOOKERS, label)
        || prints_files(label)
        || label.strip_prefix("git ").is_some_and(|task| lists(GIT_LOOKERS, task))
}

pub fn takes_an_end(invocation: &Invocation) -> bool {
    // `tail -n +1` names no amount.
    let is_open_ended = |word: &String| word.trim_start_matches("-n").starts_with('+');
    lists("head tail", invocation.program) && !invocation.arguments.iter().any(is_open_ended)
}

/// `sed -n 10,50p` and `awk 'NR>=10 && NR<=50'`.
pub fn selects_lines(invocation: &Invocation) -> bool {
    let by_number = |script: &str| {
        script.ends_with(['p', 'q']) && script.starts_with(|first: char| first.is_ascii_digit())
    };
    match invocation.program {
        "sed" => invocation.has_any("-n -ne --quiet") && invocation.operands().any(by_number),
        "awk" => invocation
            .operands()
            .any(|script| ["NR<", "NR=="].iter().any(|test| script.replace(' ', "").contains(test))),
        _ => false,
    }
}
