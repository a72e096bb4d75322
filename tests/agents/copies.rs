//! Claude Code's long failures, with a shell started as it starts one.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::json;

use crate::result;
use crate::sandbox::{ERROR, Sandbox, build_log};

const FAILURE: &str = "cat log; sh -c 'exit 3'";

fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.headroom(&["install", "claude-code"]).assert().success();
    sandbox.write("log", build_log("part"));
    sandbox
}

impl Sandbox {
    /// Its status and its output.
    fn run_as_claude(&self, shell: &str, setup: &str, command: &str) -> Option<(i32, String)> {
        let quoted = command.replace('\'', r#"'"'"'"#);
        let script = format!("{setup}\n: && eval '{quoted}' < /dev/null && pwd -P >| cwd");
        let output = File::create(self.path("output")).unwrap();
        let mut shell = self.program(shell);
        shell.args(["-c", &script]).env("CLAUDE_CODE_SESSION_ID", "s");
        let status = shell.stdout(output.try_clone().unwrap()).stderr(output).status().ok()?;
        Some((status.code()?, self.read("output")))
    }

    fn trap(&self) -> String {
        self.read(".claude/skills/headroom/hooks/trap.sh")
    }

    fn run_with_trap(&self, command: &str) -> String {
        self.run_as_claude("bash", &self.trap(), command).unwrap().1
    }

    /// What the model gets of a failure.
    fn failure(&self, command: &str, output: &str) -> String {
        let cut = format!(
            "Exit code 3\n{}\n\n... [20012 characters truncated] ...\n\n{}",
            &output[..4988],
            &output[25_000..30_000]
        );
        let mut request = result("Bash", json!({ "command": command }), &cut);
        (request["session"], request["may_have_copy"]) = (json!("s"), json!(true));
        self.shrunk(&request).unwrap()
    }

    fn copies(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(".cache/headroom/failures")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }
}

#[test]
fn the_end_comes_back_from_a_private_copy_that_is_then_deleted() {
    for shell in ["bash", "zsh"] {
        let sandbox = installed();
        let Some((_, output)) = sandbox.run_as_claude(shell, &sandbox.trap(), FAILURE) else { continue };
        assert_eq!(sandbox.copies()[0].metadata().unwrap().permissions().mode() & 0o077, 0);
        let text = sandbox.failure(FAILURE, &output);
        assert!(
            text.starts_with("Exit code 3\n") && text.contains(ERROR) && !text.contains("dropped"),
            "{text}"
        );
        assert!(sandbox.copies().is_empty() && sandbox.failure(FAILURE, &output).contains("dropped the end"));
    }
}

#[test]
fn a_command_prints_and_ends_as_it_would_without_the_trap() {
    let sandbox = installed();
    for shell in ["bash", "zsh"] {
        for (setup, command) in [
            ("", FAILURE),
            ("", "set -eu; cat log; false"),
            ("", "cat log; exit 7"),
            ("", "trap 'echo own $?' EXIT; cat log; false"),
            ("trap 'echo earlier' EXIT", FAILURE),
            ("", "PATH=/nowhere; exit 2"),
            ("", "PS4=+; set -x; cat log; false"),
        ] {
            let with_trap = sandbox.run_as_claude(shell, &format!("{setup}\n{}", sandbox.trap()), command);
            assert!(with_trap == sandbox.run_as_claude(shell, setup, command), "{shell}: {command}");
        }
    }
}

#[test]
fn nothing_is_copied_of_a_success_a_short_failure_or_a_secret() {
    let sandbox = installed();
    for command in ["cat log", "echo short; false", "cat log .env"] {
        sandbox.run_with_trap(command);
        assert!(sandbox.copies().is_empty(), "{command}");
    }
}

#[test]
fn a_copy_holds_no_credential_and_goes_with_the_store() {
    let sandbox = installed();
    sandbox.write("log", format!("DB_PASSWORD=made-up-9f3k2\n{}", build_log("part")));
    let output = sandbox.run_with_trap(FAILURE);
    assert!(!fs::read_to_string(&sandbox.copies()[0]).unwrap().contains("9f3k2"));
    assert!(sandbox.failure(FAILURE, &output).contains(ERROR));
    sandbox.run_with_trap(FAILURE);
    sandbox.headroom(&["show", "--clear"]).assert().success();
    assert!(sandbox.copies().is_empty());
}

#[test]
fn a_result_never_gets_another_calls_end() {
    let (sandbox, other) = (installed(), "cat log; echo error: another; false");
    let (output, _) = (sandbox.run_with_trap(FAILURE), sandbox.run_with_trap(other));
    assert!(!sandbox.failure(FAILURE, &output).contains("another"));
    assert!(sandbox.failure(other, &output).contains("another"));

    sandbox.run_with_trap(FAILURE);
    sandbox.write("log", build_log("part") + "error: later\n");
    sandbox.run_with_trap(FAILURE);
    assert!(sandbox.failure(FAILURE, &output).contains("dropped the end") && sandbox.copies().is_empty());
}

#[test]
fn a_copy_that_no_result_claims_is_swept() {
    let sandbox = installed();
    sandbox.run_with_trap(FAILURE);
    File::open(&sandbox.copies()[0]).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    sandbox.hook(&json!({ "v": 1, "event": "settings" }));
    assert!(sandbox.copies().is_empty());
}
