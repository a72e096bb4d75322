//! The wording of particular tools. A test classifies the example of each rule.

pub(crate) mod content;

use super::Kind;

/// What a word or phrase suggests. `classify` weighs it by its place in the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// Names a failure, or counts failures.
    Error,
    /// Means a failure wherever it stands.
    Fatal,
    Doubt,
    Warning,
    /// A log level that makes later error words harmless.
    Calm,
    /// Names a success, or counts successes.
    Passed,
    /// Names a test that was not run, perhaps with the reason.
    Skipped,
    /// Sums up a good run.
    Verdict,
    /// Is followed by an exit status.
    Exit,
    /// Is followed by an HTTP status.
    Status,
    /// Starts an HTTP request, whose status stands alone in the line.
    Method,
    /// Is part of a path or a name that belongs to a library.
    Library,
    Aside,
    /// Makes a percentage or a size a report of progress.
    Rate,
}

pub(super) struct Rule<T> {
    pub text: &'static str,
    pub meaning: T,
    #[cfg(test)]
    pub example: &'static str,
}

macro_rules! rules {
    ($($meaning:expr => { $($text:literal: $example:literal,)* })*) => {
        &[$($(Rule { text: $text, meaning: $meaning, #[cfg(test)] example: $example },)*)*]
    };
}

/// Lower-case words and phrases of three bytes or more, matched in any case and with the usual endings.
pub(super) const WORDS: &[Rule<Signal>] = rules! {
    Signal::Error => {
        "error": "error[E0308]: mismatched types",
        "err": "npm ERR! code ERESOLVE",
        "fail": "--- FAIL: TestRead (0.00s)",
        "fatal": "fatal: not a git repository",
        "exception": "java.lang.IllegalStateException: closed",
        "panic": "panic: assignment to entry in nil map",
        "crit": "2027/01/02 10:00:00 [crit] 7#7: accept4() refused",
        "critical": "CRITICAL worker lost",
        "emerg": "nginx: [emerg] bind() to port 80 refused",
        "severe": "SEVERE: context did not start",
        "abort": "Aborted (core dumped)",
        "fehler": "main.c:3:1: Fehler: unbekannter Typname",
        "erreur": "main.c:3:1: erreur: nom de type inconnu",
    }
    Signal::Fatal => {
        "traceback (": "Traceback (most recent call last):",
        "panicked at": "thread 'main' panicked at src/main.rs:4:5:",
        "caused by": "Caused by: the disk is gone",
        "segmentation fault": "sh: line 1: 412 Segmentation fault ./app",
        "undefined reference": "main.o: undefined reference to `run'",
        "command not found": "sh: 1: gulp: command not found",
        "no such file": "cat: notes.txt: No such file or directory",
        "permission denied": "mkdir: /srv: Permission denied",
        "out of memory": "kernel: Out of memory",
        "data race": "WARNING: DATA RACE",
    }
    Signal::Doubt => {
        "cannot": "cannot find package in any of:",
        "can't": "can't locate Foo.pm",
        "could not": "Could not resolve host",
        "couldn't": "Couldn't open the socket",
        "unable to": "Unable to lock the directory",
        "not found": "Package vips was not found",
        "does not": "the file does not exist",
        "did not": "the server did not answer",
        "invalid": "invalid reference format",
        "illegal": "Illegal option -j",
        "unknown": "unknown flag --fast",
        "undefined": "undefined method `size' for nil",
        "unexpected": "unexpected end of input",
        "expected": "Expected: 4",
        "assert": "assert 1 == 2",
        "missing": "missing separator",
        "denied": "access denied for user",
        "refused": "connection refused",
        "reject": "the push was rejected",
        "conflict": "the requirements conflict",
        "timed out": "the request timed out",
        "timeout": "gave up after a timeout",
        "killed": "Killed",
        "crash": "the worker crashed",
    }
    Signal::Warning => {
        "warn": "warning: unused variable",
        "deprecated": "this call is deprecated",
    }
    Signal::Calm => {
        "info": "10:00:01 INFO the first try failed",
        "debug": "[debug] the probe failed",
    }
    Signal::Passed => {
        "pass": "tests/test_a.py::test_error PASSED [ 10%]",
        "success": "[INFO] Core ........ SUCCESS [  1.7 s]",
        "ok  ": " 31/100 invoice.fails_cleanly   OK   0.00s",
        "done": "#9 DONE 0.4s",
    }
    Signal::Skipped => {
        "skip": "tests/test_a.py::test_b SKIPPED",
        "xfail": "tests/test_a.py::test_c XFAIL",
    }
    Signal::Verdict => {
        "build success": "[INFO] BUILD SUCCESS",
        "build succeeded": "Build succeeded.",
        "successfully": "Successfully installed flask-3.0.3",
        "newly installed": "0 upgraded, 3 newly installed, 0 to remove",
        "built in": "✓ built in 2.1s",
    }
    Signal::Exit => {
        "exit code": "Command ended with exit code 2.",
        "exit status": "exit status 1",
        "exited with": "the child exited with 137",
    }
    Signal::Status => {
        "http/": "< HTTP/1.1 500",
        "status": "method=GET status=503 took=4ms",
    }
    Signal::Method => {
        "get": "GET /cart 500 3.1 ms",
        "post": "10:02:30 | 502 | 4ms | POST \"/cart\"",
        "put": "PUT /cart -> 503",
        "patch": "PATCH /cart 500",
        "delete": "DELETE /cart 500",
    }
    Signal::Library => {
        "site-packages": "  File \"/v/site-packages/flask/app.py\", line 9, in run",
        "lib/python": "  File \"/opt/lib/python3.11/runpy.py\", line 8, in run",
        "frozen ": "  File \"<frozen runpy>\", line 88, in _run_code",
        "node_modules": "    at run (/app/node_modules/mocha/lib/runner.js:1:2)",
        "node:": "    at Module._load (node:internal/modules/cjs/loader:1:2)",
        "internal/modules": "    at Module._load (internal/modules/cjs/loader.js:1:2)",
        "internal/process": "    at runNextTicks (internal/process/task_queues.js:1:2)",
        "gems/": "\tfrom /opt/gems/rake-13/lib/rake.rb:1:in `run'",
        "usr/l": "\t/usr/local/go/src/testing/testing.go:1595 +0xff",
        "usr/include": "/usr/include/c++/12/bits/vector.h:12:3: in expansion of a macro",
        "usr/share": "\tfrom /usr/share/ruby/irb.rb:1:in `run'",
        "pkg/mod/": "\t/go/pkg/mod/example.com/lib@v1.0.0/run.go:15 +0xff",
        "rustc/": "             at /rustc/5980/library/core/src/ops.rs:250:5",
        "registry/src": "             at /c/registry/src/tokio/src/task.rs:1:2",
        "std::": "   3: std::rt::lang_start",
        "core::": "   4: core::ops::function::FnOnce::call_once",
        "java.": "\tat java.lang.Thread.run(Thread.java:840)",
        "sun.": "\tat sun.reflect.NativeMethodAccessorImpl.invoke0(Native Method)",
        "org.junit": "\tat org.junit.Assert.fail(Assert.java:89)",
        "org.apache": "\tat org.apache.catalina.Valve.invoke(Valve.java:9)",
        "org.spring": "\tat org.springframework.Boot.run(Boot.java:9)",
        "org.gradle": "\tat org.gradle.Worker.run(Worker.java:9)",
        "com.fasterxml": "\tat com.fasterxml.jackson.Mapper.read(Mapper.java:9)",
        "io.netty": "\tat io.netty.Channel.read(Channel.java:9)",
        "jdk.": "\tat jdk.internal.Accessor.invoke(Unknown Source)",
        "scala.": "\tat scala.collection.Iterator.foreach(Iterator.scala:9)",
        "system.": "   at System.Threading.Tasks.Task.Wait()",
    }
    Signal::Aside => {
        "note: candidate": "/usr/include/c++/12/ostream:108:7: note: candidate: 'operator<<'",
        "required from": "main.cpp:9:3:   required from 'void sort(T)'",
        "note:   ": "/usr/include/c++/12/ostream:108:36: note:   no known conversion",
    }
    Signal::Rate => {
        "eta": "45% done, eta 12s",
        "progress": "Sync progress 45%",
        "kb/s": "45% 1.2 kB/s",
        "mb/s": "45% 1.2 MB/s",
        "mib/s": "45% 1.2 MiB/s",
        "it/s": "45% 120 it/s",
    }
};

/// How a line starts, after its indent and any prefix of a runner or a logger.
pub(super) const STARTS: &[Rule<Kind>] = rules! {
    Kind::Noise => {
        "travis_": "travis_fold:end:install",
        "##[endgroup]": "##[endgroup]",
        "[command]": "[command]/usr/bin/git version",
        "section_": "section_start:1700000000:step_script",
    }
    Kind::Step => {
        "##[group]Run ": "##[group]Run cargo test",
        "Post job cleanup.": "Post job cleanup.",
        "$ ": "$ make check",
    }
    Kind::StepFailed => {
        "##[error]": "##[error]Process completed with exit code 1.",
        "The command \"": "The command \"make\" exited with 2.",
        "ERROR: Job failed": "ERROR: Job failed: exit code 1",
        "No output has been received": "No output has been received in the last 10m0s",
    }
    Kind::Heading => {
        "##[group]": "##[group]Fetching the repository",
        "TASK [": "TASK [copy the unit file] ****",
        "> Task ": "> Task :app:compileJava",
    }
    Kind::Pass => {
        "✓": "  ✓ reports an error (3 ms)",
        "✔": "  ✔ fails on bad input",
        "√": "  √ throws",
        "[+] ": "  [+] throws on error 12ms",
        "ok ": "ok 12 - fails cleanly",
        "[       OK ]": "[       OK ] Parser.Error (0 ms)",
        "Passed ": "  Passed Shop.Tests.ErrorPage [2 ms]",
    }
    Kind::Error => {
        "✗": "  ✗ adds two numbers",
        "✘": "  ✘ adds two numbers",
        "✖": "  ✖ adds two numbers",
        "✕": "  ✕ adds two numbers (3 ms)",
        "×": " × adds two numbers",
        "❌": "❌ the target has no sources",
        "● ": "  ● cart › adds two numbers",
        "[-] ": "  [-] adds two numbers 12ms",
        "not ok ": "not ok 3 - adds two numbers",
        "E  ": "E       assert 3 == 4",
        "E: ": "E: Package 'libfoo' has no installation candidate",
        "! ": "! Undefined control sequence.",
        "** (": "** (Mix) The task could not be found",
    }
    Kind::Verdict => {
        "Finished ": "    Finished `dev` profile in 2.1s",
        "Ran ": "Ran 12 tests in 0.1s",
        "OK (": "OK (12 tests, 30 assertions)",
        "added ": "added 303 packages in 4s",
    }
    // Quoted source, whose words say nothing about the run.
    Kind::Plain => {
        "if ": "        if check() is FAILED:",
        "except ": "    except TypeError:",
        "raise ": "        raise ValueError",
        "def ": "    def on_failure(error):",
        "echo ": "  echo \"error: no input\"",
    }
    Kind::Aside => {
        "In file included from": "In file included from main.cpp:2:",
    }
    Kind::Progress => {
        "=== RUN": "=== RUN   TestError",
        "=== PAUSE": "=== PAUSE TestError",
        "=== CONT": "=== CONT  TestError",
        "[ RUN ": "[ RUN      ] Parser.Error",
        "Running unittests": "     Running unittests src/lib.rs (target/debug/deps/shop-1f)",
        "Running tests/": "     Running tests/cart.rs (target/debug/deps/cart-1f)",
        "# Subtest: ": "# Subtest: adds two numbers",
        "Doc-tests ": "   Doc-tests shop",
        "running ": "running 12 tests",
        "Updating ": "    Updating git repository",
        "Locking ": "     Locking 12 packages to latest compatible versions",
        "platform ": "platform linux -- Python 3.11.7, pytest-9.2.0",
        "cachedir: ": "cachedir: .pytest_cache",
        "rootdir: ": "rootdir: /app",
        "configfile: ": "configfile: pyproject.toml",
        "testpaths: ": "testpaths: tests",
        "plugins: ": "plugins: cov-7.1.0",
        "Compiling ": "   Compiling thiserror v2.0.1",
        "Checking ": "    Checking serde v1.0.217",
        "Building ": "[12/80] Building C object error.c.o",
        "Linking ": "[34/34] Linking C executable app",
        "Processing ": "Processing triggers for man-db (2.11.2) ...",
        "Download": "  Downloaded anyhow v1.0.95",
        "go: downloading": "go: downloading example.com/errors v0.9.1",
        "Fetching ": "Fetching rake 13.0.6",
        "Installing ": "Installing rake 13.0.6",
        "Progress: ": "Progress: resolved 22, reused 0, downloaded 8",
        "Collecting ": "Collecting exceptiongroup",
        "Using ": "  Using cached six-1.16.0.whl",
        "Requirement already": "Requirement already satisfied: six",
        "Get:": "Get:4 http://example.com stable/main libgpg-error0",
        "Selecting previously": "Selecting previously unselected package jq.",
        "Preparing to unpack": "Preparing to unpack .../jq_1.6.deb ...",
        "Unpacking ": "Unpacking jq (1.6) ...",
        "Setting up ": "Setting up jq (1.6) ...",
        "checking ": "checking for error_at_line... no",
    }
};

/// How a line ends.
pub(super) const ENDS: &[Rule<Kind>] = rules! {
    Kind::Pass => {
        ". ok": "test parse::error_cases ... ok",
        " ✔": "   ├─ throwsOnError() ✔",
        " ✓": "  throws on error ✓",
        ": OK": "./errors.tar: OK",
        "... OK": "Running the error cases ... OK",
        "... ignored": "test slow::failure ... ignored",
    }
};

/// Words that say of some work only how far it is.
pub(super) const ENDS_OF_WORK: &[&str] =
    &["done", "ok", "complete", "completed", "finished", "started", "of"];

/// Log levels.
pub(super) const LEVELS: &[&str] = &[
    "trace", "debug", "dbg", "info", "inf", "log", "notice", "note", "warn", "warning", "wrn", "error",
    "err", "fatal",
];

/// What some tools put before every line of a message, beside a word in brackets.
pub(super) const TAGS: &[&str] = &["E ", "npm ERR!", "npm error", "npm WARN", "npm warn"];

/// How a line starts that adds to the diagnostic above it.
pub(super) const NOTES: &[&str] = &["note: ", "help: ", "hint: "];

/// What stands beside the name of a failing test, and whether it does so only there.
pub(super) const TEST_RESULTS: &[(&str, bool)] = &[("FAIL", true), ("ERROR", false)];

/// How the details of a test open and close.
pub(crate) const DETAILS: [&str; 2] = ["---", "..."];

/// How a CI runner starts the group that echoes a step's script.
pub(super) const GROUP: &str = "##[";

/// What stands between the place and the quoted function of a frame that starts with its path.
pub(super) const FRAME_CALL: &str = ":in ";

/// How a frame of a stack trace starts, and what it must also hold. A leading space stands for any indent.
pub(super) const FRAMES: &[(&str, &[&str])] = &[
    ("at ", &["(", ":"]),
    (" by 0x", &[": "]),
    (" from ", &[":in "]),
    ("# .", &[":in "]),
    ("# /", &[":in "]),
    (" /", &[".go:"]),
    ("File \"", &["\", line "]),
];
