//! Finds the program that a command really runs, behind `env`, `sudo`, `uv run` and their like.

/// A launcher's words, its options that take a value, and how many operands of its own follow.
type Launcher = (&'static [&'static str], &'static str, usize);

const UV_VALUES: &str = "--with --with-requirements --with-editable --python -p --project --directory --package \
    --extra --group --env-file --from --index";
const CONTAINER_VALUES: &str = "-e --env --env-file -u --user -w --workdir";

const LAUNCHERS: &[Launcher] = &[
    (&["env"], "-u --unset -C --chdir", 0),
    (&["command"], "", 0),
    (&["builtin"], "", 0),
    (&["exec"], "-a", 0),
    (&["sudo"], "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U", 0),
    (&["doas"], "-u -C", 0),
    (&["time"], "-f --format -o --output", 0),
    (&["timeout"], "-k --kill-after -s --signal", 1),
    (&["nice"], "-n --adjustment", 0),
    (&["nohup"], "", 0),
    (&["stdbuf"], "-i -o -e", 0),
    (&["uv", "run"], UV_VALUES, 0),
    (&["uvx"], UV_VALUES, 0),
    (&["poetry", "run"], "", 0),
    (&["pipenv", "run"], "", 0),
    (&["pdm", "run"], "", 0),
    (&["bundle", "exec"], "", 0),
    (&["npx"], "-p --package -w --workspace -c --call", 0),
    (&["bunx"], "-p --package", 0),
    (&["npm", "exec"], "--package -w --workspace -c --call", 0),
    (&["pnpm", "exec"], "", 0),
    (&["pnpm", "dlx"], "--package", 0),
    (&["yarn", "dlx"], "-p --package", 0),
    (&["docker", "exec"], CONTAINER_VALUES, 1),
    (&["podman", "exec"], CONTAINER_VALUES, 1),
    (&["kubectl", "exec"], "-n --namespace -c --container", 1),
];

/// Shell words that stand before a command.
const KEYWORDS: &str = "! { } if then elif else fi while until do done esac";

pub fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// Without its folder or a package's `@version`.
    pub program: &'a str,
    pub arguments: &'a [String],
    /// A launcher was asked to attach a terminal.
    pub wants_terminal: bool,
}

impl<'a> Invocation<'a> {
    pub fn find(words: &'a [String]) -> Option<Self> {
        let mut invocation = Self::at(words, false)?;
        while let Some(launched) = invocation.launched() {
            invocation = launched;
        }
        Some(invocation)
    }

    fn at(words: &'a [String], wants_terminal: bool) -> Option<Self> {
        let start = words.iter().position(|word| !is_assignment(word) && !lists(KEYWORDS, word))?;
        let name = words[start].rsplit('/').next()?;
        Some(Self { program: name.split('@').next()?, arguments: &words[start + 1..], wants_terminal })
    }

    fn launched(&self) -> Option<Self> {
        if self.program.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.') == "python" {
            let options = self.arguments.iter().take_while(|word| word.starts_with('-'));
            let module = options.into_iter().position(|option| option == "-m")? + 1;
            return Self::at(&self.arguments[module..], self.wants_terminal);
        }
        if self.program == "command" && self.arguments.first().is_some_and(|option| lists("-v -V", option)) {
            return None;
        }
        let (words, values, operands) = LAUNCHERS.iter().find(|(words, ..)| {
            words[0] == self.program
                && words.get(1).is_none_or(|word| self.arguments.first().is_some_and(|first| first == word))
        })?;
        let mut rest = skip_options(&self.arguments[words.len() - 1..], values);
        if *operands > 0 {
            rest = skip_options(rest.get(*operands..)?, values);
        }
        let own = &self.arguments[..self.arguments.len() - rest.len()];
        Self::at(rest, self.wants_terminal || own.iter().any(|option| lists("-it -ti -t --tty", option)))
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

/// Skips leading options, and the values of those listed. `+nightly` is an option too.
pub fn skip_options<'a>(mut words: &'a [String], with_values: &str) -> &'a [String] {
    while let Some((option, rest)) = words.split_first().filter(|(word, _)| word.starts_with(['-', '+'])) {
        words = if lists(with_values, option) { rest.get(1..).unwrap_or_default() } else { rest };
    }
    words
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+".contains(&byte))
    })
}
