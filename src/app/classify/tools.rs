//! What we know about programs, as data.

use super::words::lists;

pub struct Tool {
    names: &'static str,
    /// Subcommands or targets that build, test or install. `.` is none at all, `*` is any, and `a/b` is
    /// `b` within `a`.
    pub runs: &'static str,
    /// Further subcommands, which only a label shows.
    pub others: &'static str,
    pub operands: Operands,
    /// The options that leave a run a run. One that ends in `=` takes a value.
    pub options: &'static str,
    /// The same, after `--`.
    pub passed_options: &'static str,
    /// Arguments that make it interactive, endless or a source of data.
    pub unless: &'static str,
}

/// What follows the first operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Operands {
    /// Files, packages or names of tests.
    Subjects,
    /// The same, but `run NAME` and `NAME:variant` are the project's script `NAME`.
    Scripts,
    /// Further tasks, which are all carried out.
    Tasks,
}

const TOOL: Tool = Tool {
    names: "",
    runs: "",
    others: "",
    operands: Operands::Subjects,
    options: "",
    passed_options: "",
    unless: "",
};
const BUILDER: Tool = Tool { operands: Operands::Tasks, ..TOOL };
const PACKAGER: Tool = Tool {
    runs: "install i ci add update rebuild test t build lint typecheck check",
    others: "run start dev init create ls list view info outdated audit publish pack remove uninstall why",
    operands: Operands::Scripts,
    passed_options: JS_TEST_OPTIONS,
    ..TOOL
};

const JS_TEST_OPTIONS: &str = "-t= -g= -c= -b -u --testNamePattern= --testPathPattern= --testPathPatterns= --grep= \
    --config= --project= --selectProjects= --shard= --coverage --no-coverage --ci --bail --verbose --silent --run \
    --runInBand --maxWorkers= --workers= --parallel --retries= --timeout= --testTimeout= --update --updateSnapshot \
    --update-snapshots --passWithNoTests --detectOpenHandles --forceExit --exit --no-cache --onlyChanged --env= \
    --recursive --require= --reporter= --colors --color --fix --mode= --max-warnings= --with-deps";
const PYTHON_INSTALL_OPTIONS: &str = "-q -v -U -r= -e= -c= -i= -f= -t= -d= -w= -p= -C= -E= -G= --quiet --verbose \
    --upgrade --requirement= --editable= --constraint= --index-url= --extra-index-url= --find-links= --target= \
    --prefix= --user --pre --no-deps --no-index --no-cache --no-cache-dir --no-build-isolation --no-binary= \
    --only-binary= --force-reinstall --reinstall --require-hashes --break-system-packages --system --python= \
    --directory= --project= --package= --all-packages --frozen --locked --offline --dev --no-dev --group= \
    --all-groups --extra= --extras= --all-extras --with= --without= --only= --no-root --sync --deploy --wheel --sdist \
    --upgrade-package= --no-interaction";

#[rustfmt::skip]
const TOOLS: &[Tool] = &[
    Tool { names: "cargo",
        runs: "build b check c test t clippy doc bench install fetch update nextest/run nextest/r",
        others: "run r nextest fmt metadata tree add remove publish package clean new init watch search",
        options: "-q -v -r -f -p= -j= -F= -E= -P= -C= -Z= --quiet --verbose --release --profile= --package= --workspace \
            --all --exclude= --lib --bins --bin= --examples --example= --tests --test= --benches --bench= --doc \
            --all-targets --features= --all-features --no-default-features --target= --target-dir= --manifest-path= \
            --jobs= --locked --frozen --offline --color= --config= --keep-going --no-fail-fast --no-run --no-deps \
            --document-private-items --fix --allow-dirty --allow-staged --timings --path= --git= --branch= --tag= \
            --rev= --root= --force --precise= --no-capture --retries=",
        passed_options: "-q -D= -W= -A= --deny= --warn= --allow= --nocapture --no-capture --show-output --ignored \
            --include-ignored --exact --skip= --test-threads= --quiet --color=", ..TOOL },
    Tool { names: "go", runs: "build test vet install get generate", others: "run mod list env fmt doc tool",
        options: "-v -x -a -u -t -c -C= -o= -p= -run= -skip= -count= -race -short -failfast -shuffle= -timeout= \
            -parallel= -cpu= -bench= -benchmem -benchtime= -cover -coverprofile= -covermode= -coverpkg= -tags= -mod= \
            -vet= -ldflags= -gcflags= -trimpath -buildvcs -buildmode=", ..TOOL },
    Tool { names: "npm",
        options: "-g -D -E -O -P -S -f -s -C= -w= --prefix= --workspace= --workspaces --if-present --global --save \
            --save-dev --save-exact --no-save --omit= --include= --production --legacy-peer-deps --force --no-audit \
            --no-fund --ignore-scripts --foreground-scripts --offline --prefer-offline --package-lock-only \
            --registry= --loglevel= --verbose --silent", ..PACKAGER },
    // These hand a script all options that follow its name.
    Tool { names: "pnpm yarn bun",
        options: "-g -D -E -r -C= -F= --dir= --cwd= --filter= --recursive --parallel --if-present --global --dev \
            --save-dev --save-exact --exact --prod --production --frozen-lockfile --no-frozen-lockfile --immutable \
            --force --ignore-scripts --offline --prefer-offline --registry= --verbose --silent --coverage --ci --bail \
            --run --runInBand --fix", ..PACKAGER },
    Tool { names: "deno", runs: "test check lint install", others: "run task fmt",
        options: "-A -q -c= --allow-all --allow-read --allow-write --allow-net --allow-env --allow-run --config= \
            --filter= --parallel --fail-fast --coverage --doc --no-check --frozen --quiet", ..TOOL },
    Tool { names: "pip pip3", runs: "install download wheel", others: "list freeze show uninstall check",
        options: PYTHON_INSTALL_OPTIONS, ..TOOL },
    Tool { names: "uv poetry pipenv pdm", runs: "sync install add lock build pip/install pip/sync",
        others: "pip run tree export venv show init", options: PYTHON_INSTALL_OPTIONS, ..TOOL },
    Tool { names: "pytest py.test", runs: "*",
        options: "-q -v -x -s -l -k= -m= -n= -p= -r= -c= -o= -W= --quiet --verbose --exitfirst --maxfail= --lf --ff \
            --nf --sw --last-failed --failed-first --stepwise --tb= --showlocals --full-trace --capture= --color= \
            --durations= --durations-min= --no-header --disable-warnings --strict-markers --strict-config --ignore= \
            --ignore-glob= --deselect= --rootdir= --basetemp= --import-mode= --pyargs --doctest-modules --runxfail \
            --cache-clear --junitxml= --junit-xml= --log-level= --log-cli-level= --cov --no-cov --cov-report= \
            --cov-config= --cov-branch --cov-append --cov-fail-under= --numprocesses= --dist= --timeout= --reruns= \
            --asyncio-mode= --reuse-db --create-db --ds=", ..TOOL },
    Tool { names: "unittest", runs: "*", options: "-q -v -f -b -c -k= -s= -p= -t= --verbose --failfast --buffer", ..TOOL },
    Tool { names: "tox nox", runs: ". run r run-parallel p", others: "list config exec devenv",
        options: "-q -v -r -R -p -e= -s= -f= -m= -k= -t= -c= --recreate --parallel --session= --sessions=", ..TOOL },
    Tool { names: "mypy", runs: "*",
        options: "-p= -m= --strict --pretty --ignore-missing-imports --check-untyped-defs --show-error-codes \
            --config-file= --python-version= --exclude= --no-incremental", ..TOOL },
    Tool { names: "jest mocha", runs: "*", options: JS_TEST_OPTIONS, unless: "init inspect", ..TOOL },
    Tool { names: "vitest", runs: "run", options: JS_TEST_OPTIONS, ..TOOL },
    Tool { names: "playwright", runs: "test install", options: JS_TEST_OPTIONS, ..TOOL },
    Tool { names: "tsc", runs: "*",
        options: "-b -p= --build --project= --noEmit --pretty --strict --incremental --skipLibCheck --declaration \
            --outDir= --target= --module= --force --verbose", ..TOOL },
    Tool { names: "rspec", runs: "*",
        options: "-b -e= -t= -f= -r= -I= --backtrace --example= --tag= --format= --require= --fail-fast --seed= \
            --order= --only-failures --next-failure --profile --color", ..TOOL },
    Tool { names: "phpunit", runs: "*",
        options: "-c= -d= --configuration= --filter= --group= --exclude-group= --testsuite= --testdox --colors \
            --stop-on-failure --coverage-text --no-coverage", ..TOOL },
    Tool { names: "ctest", runs: "*",
        options: "-V -Q -j -R= -E= -L= -C= --verbose --parallel --output-on-failure --rerun-failed --stop-on-failure \
            --test-dir= --preset= --build-config= --timeout= --repeat= --progress", ..TOOL },
    Tool { names: "make gmake", runs: ". all build test tests check install lint clean",
        options: "-j -l -k -s -B -i -r -w -O -C= -f= -I= --jobs --keep-going --silent --always-make --directory= \
            --file= --output-sync --no-print-directory", ..BUILDER },
    Tool { names: "ninja", runs: ". all test check install clean", options: "-v -C= -f= -j= -k= -l= --verbose",
        ..BUILDER },
    Tool { names: "cmake", runs: "*",
        options: "-v -j -t -S= -B= -G= -D= -U= -A= -T= -Wno-dev --build --install --preset= --target --config= \
            --parallel --prefix= --toolchain= --fresh --clean-first --verbose",
        passed_options: "-j -k", unless: "run help edit_cache", ..TOOL },
    Tool { names: "meson", runs: "setup compile test install",
        options: "-v -q -C= -D= -j= --buildtype= --prefix= --reconfigure --wipe --suite= --print-errorlogs --verbose",
        ..TOOL },
    Tool { names: "mvn mvnw", runs: "clean validate compile test-compile test package verify install",
        options: "-B -q -e -o -U -X -am -amd -fae -ff -ntp -D= -P= -T= -f= -s= -pl= -rf= --batch-mode --quiet --errors \
            --offline --update-snapshots --also-make --fail-at-end --no-transfer-progress --projects= --file=",
        ..BUILDER },
    Tool { names: "gradle gradlew", runs: "clean build test check assemble",
        options: "-q -i -s -D= -P= -p= -x= --quiet --info --stacktrace --continue --parallel --offline --no-daemon \
            --build-cache --no-build-cache --rerun-tasks --refresh-dependencies --console= --warning-mode= --tests=",
        ..BUILDER },
    Tool { names: "bazel bazelisk", runs: "build test", others: "run query",
        options: "-k -c= -j= --keep_going --config= --jobs= --verbose_failures --test_output= --test_filter= \
            --nocache_test_results --runs_per_test= --define= --platforms=", ..TOOL },
    Tool { names: "dotnet", runs: "build test restore publish", others: "run watch",
        options: "-c= -f= -r= -o= -v= -p= -l= --configuration= --framework= --runtime= --output= --verbosity= \
            --filter= --logger= --collect= --no-build --no-restore --nologo --self-contained", ..TOOL },
    Tool { names: "swift", runs: "build test", others: "run",
        options: "-v -c= --configuration= --filter= --parallel --product= --target= --package-path=", ..TOOL },
    Tool { names: "zig", runs: "test build/. build/test build/install", others: "build run",
        options: "-D= -O= -j -p= --prefix= --release --summary= --test-filter=", ..TOOL },
    Tool { names: "mix", runs: "compile test deps.get",
        options: "--force --warnings-as-errors --cover --trace --failed --stale --only= --exclude= --seed=", ..TOOL },
    Tool { names: "bundle composer", runs: "install update",
        options: "-n -o -v -W -j= --jobs= --retry= --local --verbose --no-dev --no-interaction --no-progress \
            --no-scripts --prefer-dist --optimize-autoloader", ..TOOL },
    Tool { names: "docker podman", runs: "build pull buildx/build compose/build compose/pull",
        others: "run ps logs images inspect compose buildx push",
        options: "-H= -c= -t= -f= -p= --host= --context= --config= --tag= --file= --build-arg= --target= --platform= \
            --label= --secret= --ssh= --network= --progress= --cache-from= --cache-to= --no-cache --pull --load --rm \
            --profile=", ..TOOL },
    Tool { names: "git", options: "-C= -c= --git-dir= --work-tree= --namespace= --config-env=",
        others: "add am apply bisect blame branch checkout cherry-pick clean clone commit config diff fetch grep init \
            log ls-files merge mergetool mv pull push rebase reflog remote reset restore revert rev-parse rm show \
            stash status submodule switch tag worktree", unless: "-i -e --edit --patch", ..TOOL },
    Tool { names: "gh", options: "-R= --repo=", others: "api auth issue pr release repo run workflow", ..TOOL },
    Tool { names: "kubectl", options: "-n= --namespace= --context= --kubeconfig=",
        others: "apply config delete describe edit get logs port-forward rollout top", unless: "-w", ..TOOL },
    Tool { names: "terraform tofu", others: "apply console destroy init output plan show validate", ..TOOL },
    Tool { names: "apt apt-get dnf brew", others: "install update upgrade remove list search", ..TOOL },
];

/// Programs that only launch others, which may be worth shrinking.
const WRAPPED_LAUNCHERS: &str = "npx bunx uvx";
/// `$(command -v NAME)` goes into shebang lines and options, so it must stay a path.
const INTERPRETERS: &str = "bun deno";
pub const INTERACTIVE_PROGRAMS: &str =
    "vi vim nvim nano emacs less more man top htop watch tmux screen gdb lldb pdb";
/// These prompt when they are given nothing to do.
pub const PROMPTS: &str = "python python3 node ruby irb sh bash zsh fish psql mysql sqlite3";
const SETUP_PROGRAMS: &str = "cd pushd popd export unset set source . echo printf true false : test [ [[ sleep mkdir \
    for case exit wait trap umask";
const FILE_PRINTERS: &str = "cat bat nl tac head tail less more sort uniq cut tr strings xxd od base64 diff";
const LOOKERS: &str = "wc ls tree find fd stat file du df pwd date which type command basename dirname realpath \
    readlink grep egrep rg sed awk jq yq cmp md5sum sha256sum whoami uname";
const GIT_LOOKERS: &str = "status diff log show branch blame grep ls-files rev-parse remote";

/// An unknown program gets an empty entry.
pub fn find(program: &str) -> &'static Tool {
    TOOLS.iter().find(|tool| lists(tool.names, program)).unwrap_or(&TOOL)
}

/// The programs that `headroom init` wraps unless it is given names.
pub fn usual_programs() -> impl Iterator<Item = &'static str> {
    let tools = TOOLS.iter().filter(|tool| !tool.runs.is_empty()).map(|tool| tool.names);
    tools
        .chain([WRAPPED_LAUNCHERS])
        .flat_map(str::split_ascii_whitespace)
        .filter(|name| !lists(INTERPRETERS, name))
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
