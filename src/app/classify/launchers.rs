//! Programs that run another, and where in their arguments that other one starts.

use std::collections::BTreeSet;

use super::words::lists;

/// Lists are words with spaces between.
pub struct Launcher {
    names: &'static str,
    /// The subcommands and operands before the command. Each is a list, or `*` for any word.
    steps: &'static [&'static str],
    /// Options that take a value.
    values: &'static str,
    /// Options that take none. One that is in neither list may do either.
    flags: &'static str,
}

const PLAIN: Launcher = Launcher { names: "", steps: &[], values: "", flags: "" };

const UV_VALUES: &str = "--with --with-requirements --with-editable --python -p --project --directory --package \
    --extra --group --env-file --from --index";
const UV_FLAGS: &str = "-q --quiet --frozen --locked --no-sync --isolated --all-extras --no-project -m";
const CONTAINER_VALUES: &str = "-e --env --env-file -u --user -w --workdir";
const CONTAINER_FLAGS: &str = "-i -t -it -ti -T -d --tty --interactive --rm";

#[rustfmt::skip]
pub const LAUNCHERS: &[Launcher] = &[
    Launcher { names: "env", values: "-u --unset -C --chdir", flags: "- -i --ignore-environment", ..PLAIN },
    Launcher { names: "command builtin nohup", flags: "-p", ..PLAIN },
    Launcher { names: "exec", values: "-a", ..PLAIN },
    Launcher { names: "sudo", values: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U",
        flags: "-E -H -n -S -i", ..PLAIN },
    Launcher { names: "doas", values: "-u -C", flags: "-n", ..PLAIN },
    Launcher { names: "time", values: "-f --format -o --output", flags: "-p -v", ..PLAIN },
    Launcher { names: "timeout", steps: &["*"], values: "-k --kill-after -s --signal",
        flags: "--foreground --preserve-status" },
    Launcher { names: "nice", values: "-n --adjustment", ..PLAIN },
    Launcher { names: "stdbuf", values: "-i -o -e", flags: "-oL -eL -o0 -e0", ..PLAIN },
    Launcher { names: "uv", steps: &["run"], values: UV_VALUES, flags: UV_FLAGS },
    Launcher { names: "uvx", values: UV_VALUES, flags: UV_FLAGS, ..PLAIN },
    Launcher { names: "poetry pipenv pdm", steps: &["run"], ..PLAIN },
    Launcher { names: "bundle", steps: &["exec"], ..PLAIN },
    Launcher { names: "npx bunx", values: "-p --package -w --workspace -c --call",
        flags: "-y --yes --no-install -q --quiet --bun", ..PLAIN },
    Launcher { names: "npm", steps: &["exec"], values: "--package -w --workspace -c --call", flags: "-y --yes" },
    Launcher { names: "pnpm", steps: &["exec dlx"], values: "--package", ..PLAIN },
    Launcher { names: "yarn", steps: &["dlx"], values: "-p --package", ..PLAIN },
    Launcher { names: "docker podman", steps: &["exec", "*"], values: CONTAINER_VALUES, flags: CONTAINER_FLAGS },
    Launcher { names: "kubectl", steps: &["exec", "*"], values: "-n --namespace -c --container",
        flags: CONTAINER_FLAGS },
];

/// These keep their own label and treatment, as what follows may be arguments for an image's entry
/// point. They are seen through only to find secrets.
#[rustfmt::skip]
pub const REMOTE_LAUNCHERS: &[Launcher] = &[
    Launcher { names: "ssh", steps: &["*"], values: "-p -i -l -o -F -J", flags: "-t -T -q -n -A" },
    Launcher { names: "docker podman docker-compose podman-compose", steps: &["run exec", "*"],
        values: CONTAINER_VALUES, flags: CONTAINER_FLAGS },
    Launcher { names: "docker podman", steps: &["compose container", "run exec", "*"],
        values: CONTAINER_VALUES, flags: CONTAINER_FLAGS },
];

/// Further readings of a command with many unknown options are not looked at.
const MAX_READINGS: usize = 4;

/// Where a launcher's command may start.
pub struct Starts {
    /// Indexes into the arguments, in rising order.
    pub indexes: Vec<usize>,
    /// No option was met that may or may not take a value.
    pub are_certain: bool,
}

impl Launcher {
    pub fn is_named(&self, program: &str) -> bool {
        lists(self.names, program)
    }

    pub fn starts(&self, arguments: &[String]) -> Starts {
        let mut starts = Starts { indexes: Vec::new(), are_certain: true };
        // Each reading is at an argument, and has taken some steps. Readings that meet go on as one.
        let mut readings = BTreeSet::from([(0, 0)]);
        while let Some((index, taken)) = readings.pop_first().filter(|_| starts.indexes.len() < MAX_READINGS)
        {
            let Some(word) = arguments.get(index) else { break };
            if lists(self.values, word) {
                readings.insert((index + 2, taken));
            } else if word.starts_with(['-', '+']) {
                readings.insert((index + 1, taken));
                let holds_its_value = word.starts_with("--") && word.contains('=');
                if !(word == "--" || holds_its_value || lists(self.flags, word)) {
                    readings.insert((index + 2, taken));
                    starts.are_certain = false;
                }
            } else if let Some(step) = self.steps.get(taken) {
                readings.extend((*step == "*" || lists(step, word)).then_some((index + 1, taken + 1)));
            } else {
                starts.indexes.push(index);
            }
        }
        starts
    }
}
