//! Which results change, and what stays of them.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::CONFIG;
use crate::sandbox::{ERROR, Sandbox, build_log, stdout};

fn result(tool: &str, arguments: Value, text: &str) -> Value {
    json!({ "v": 1, "event": "result", "tool": tool, "arguments": arguments, "text": text })
}

fn shell(text: &str) -> Value {
    result("bash", json!({ "command": "make" }), text)
}

#[test]
fn secrets_ranges_and_dialogue_are_neither_changed_nor_stored() {
    let (sandbox, log) = (Sandbox::new(), build_log("part"));
    sandbox.write(CONFIG, "agents = { exclude = ['webfetch'], limits = { read = 5, grep = 5 } }");
    for (tool, arguments) in [
        ("Bash", json!({ "command": "cd app && cat .env" })),
        ("exec_command", json!({ "cmd": "sed -n 1,2001p build.log" })),
        ("shell", json!({ "command": ["bash", "-lc", "headroom show 0123456789ab"] })),
        ("read", json!({ "filePath": "/home/dev/.ssh/id_ed25519" })),
        ("Grep", json!({ "pattern": "KEY", "path": ".env.local" })),
        (
            "str_replace_based_edit_tool",
            json!({ "command": "view", "path": "a.log", "view_range": [1, 2001] }),
        ),
        ("str_replace_editor", json!({ "command": "view", "path": "a.log", "view_range": [1, -1] })),
        ("WebFetch", json!({})),
        ("Skill", json!({})),
        ("task", json!({})),
        ("apply_patch", Value::Null),
    ] {
        assert_eq!(sandbox.shrunk(&result(tool, arguments, &log)), None, "{tool}");
    }
    assert!(!sandbox.store_folder().exists());
    assert!(sandbox.shrunk(&result("read", json!({ "path": "build.log", "offset": null }), &log)).is_some());
}

#[test]
fn a_refusal_and_our_own_output_are_left_alone() {
    let (sandbox, log) = (Sandbox::new(), build_log("part"));
    let refusal = format!("Permission to use Bash with command cat <<END\n{log}END has been denied.");
    assert_eq!(sandbox.shrunk(&shell(&refusal)), None);

    let own = stdout(&sandbox.filter(&["--keep", "part-1.. "], log).success());
    assert!(own.len() > 2000);
    assert_eq!(sandbox.shrunk(&shell(&format!("Exit code 1\n{own}a host's new footer"))), None);
}

#[test]
fn a_hosts_own_lines_are_kept_as_they_are() {
    let (sandbox, log) = (Sandbox::new(), build_log("part"));
    for (header, footer) in [
        (
            "Chunk ID: 1f\nWall time: 0.2 seconds\nProcess exited with code 2\nOriginal token count: 9\nOutput:\n",
            "",
        ),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\n", ""),
        ("", "\n\nCommand timed out after 5 seconds"),
        ("", "\n<shell_metadata>\nUser aborted the command\n</shell_metadata>"),
        (
            "Exit code 2\n",
            "Shell cwd was reset to /a\n\n<system-reminder>\nOne.\n\nTwo.\n</system-reminder>\n",
        ),
    ] {
        let text = sandbox.shrunk(&shell(&[header, &log, footer].concat())).unwrap();
        let body = text.strip_prefix(header).and_then(|rest| rest.strip_suffix(footer)).unwrap();
        assert!(body.contains(ERROR) && body.contains("2001 lines") && body.ends_with("]\n"), "{text}");
        assert_eq!(body.contains("exit status 2"), !header.is_empty());
        assert_eq!(sandbox.shrunk(&shell(&text)), None);
    }
}

#[test]
fn a_read_is_never_put_in_another_form() {
    let sandbox = Sandbox::new();
    let rows: Vec<_> = (0..3000).map(|id| json!({ "id": id, "state": "ready" })).collect();
    let file = serde_json::to_string_pretty(&rows).unwrap();
    let text = sandbox.shrunk(&result("read", json!({ "path": "rows.json" }), &file)).unwrap();
    let is_true = |line: &str| headroom::is_marker(line.as_bytes()) || file.lines().any(|own| own == line);
    assert!(text.lines().all(is_true), "{text}");

    let text =
        sandbox.shrunk(&result("read", json!({}), &format!("Output:\n{}", build_log("part")))).unwrap();
    assert!(text.contains(ERROR) && text.contains("2002 lines"), "{text}");
}

#[test]
fn a_cut_of_wide_characters_may_have_cost_the_end() {
    let ends = "   Compiling 日本語の部品\n".repeat(260);
    let text = format!("Exit code 1\n{ends}\n... [9000 characters truncated] ...\n\n{ends}");
    assert!(Sandbox::new().shrunk(&shell(&text)).unwrap().contains("perhaps its end"));
}

#[test]
fn nothing_changes_until_the_context_is_large_enough() {
    let (sandbox, mut request) = (Sandbox::new(), shell(&build_log("part")));
    sandbox.write(CONFIG, "agents.start_at_tokens = 5000");
    for (tokens, is_shrunk) in [(json!(4999), false), (json!(5000), true), (Value::Null, true)] {
        request["context_tokens"] = tokens;
        assert_eq!(sandbox.shrunk(&request).is_some(), is_shrunk);
    }
}

#[test]
fn adapters_learn_the_settings() {
    let (sandbox, request) = (Sandbox::new(), json!({ "v": 1, "event": "settings" }));
    sandbox.write(CONFIG, "threshold = 500\nmode = 'quiet'\nagents.toast_every = 2");
    assert_eq!(
        sandbox.hook(&request)["settings"],
        json!({ "enabled": true, "mode": "quiet", "threshold_bytes": 500, "toast_every": 2, "start_at_tokens": 0 })
    );
    let mut disabled = sandbox.headroom(&["hook"]);
    disabled.env("HEADROOM_DISABLE", "1").write_stdin(request.to_string());
    disabled.assert().success().stdout(contains(r#""enabled":false"#));
}

#[test]
fn trouble_with_the_store_costs_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write(".cache", "a file");
    let reply = sandbox.hook(&shell(&build_log("part")));
    assert!(reply["shrunk"]["text"].as_str().unwrap().contains("not stored"));
    assert!(reply["warning"].as_str().unwrap().contains("not saved"));
}

#[test]
fn a_bad_request_fails_with_its_cause() {
    let sandbox = Sandbox::new();
    for (request, cause) in [
        ("{".to_owned(), "not an adapter's request"),
        (r#"{"v":2,"event":"settings"}"#.to_owned(), "run `headroom install` again"),
        (" ".repeat(64_000_001), "larger than 64 MB"),
    ] {
        sandbox.filter(&["hook"], request).code(1).stdout("").stderr(contains(cause));
    }
}
