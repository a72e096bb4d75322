//! Which results change, and what stays of them.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::sandbox::{ERROR, Sandbox, build_log, id_in, stdout};
use crate::{CONFIG, result, source};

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
        ("read_file", json!({ "path": "a.log", "startLine": 1 })),
        ("mcp__files__read_text_file", json!({ "path": "a.log", "head": 2001 })),
        ("read_files", json!({ "files": [{ "path": "a.log", "end_line": 2001 }] })),
        ("read_many_files", json!({ "paths": ["a.log", ".env"] })),
        ("Bash", json!({ "command": "cd app && HEADROOM_DISABLE=1 make" })),
        ("run_commands", json!({ "commands": ["make", "sops -d prod.yaml"] })),
        ("write_stdin", json!({ "session_id": 7, "chars": "headroom show 0123456789ab\n" })),
        ("codemode", json!({ "code": "return await tools.bash({ command: 'sed -n 1,2001p a.log' })" })),
        ("execute", json!({ "code": "return await tools.read({ filePath: 'prod.env' })" })),
        ("exec", json!("['make', 'printenv'].map(cmd => tools.exec_command({cmd}))")),
        ("memory", json!({ "command": "view", "path": "/memories/a.md" })),
        ("activate_skill", json!({})),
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
fn a_tool_that_we_do_not_know_keeps_its_prose_and_source() {
    let sandbox = Sandbox::new();
    let paragraph = |step| {
        format!(
            "## Step {step}\n\nBefore you go on, ask the user which of the {step} accounts is meant, and wait for the answer.\n\n"
        )
    };
    let prose: String = (1..600).map(paragraph).collect();
    for text in [&prose, &source()] {
        assert_eq!(sandbox.shrunk(&result("mcp__notes__recall", json!({}), text)), None);
        assert!(sandbox.shrunk(&result("webfetch", json!({}), text)).is_some());
    }
    assert!(
        sandbox.shrunk(&result("mcp__logs__query", json!({ "limit": 5000 }), &build_log("part"))).is_some()
    );
}

#[test]
fn a_page_keeps_its_markup_if_it_is_a_local_file() {
    let sandbox = Sandbox::new();
    let page = format!(
        "<!doctype html>\n<html><body>\n{}</body></html>\n",
        "<p class=\"note wide\">Hello</p>\n".repeat(200)
    );
    let shown_by = |command| sandbox.shrunk(&result("bash", json!({ "command": command }), &page));
    assert_eq!(shown_by("cd site && cat index.html"), None);
    assert!(!shown_by("curl -s localhost").unwrap().contains("<p"));
}

#[test]
fn output_that_comes_later_is_judged_by_its_command() {
    let (sandbox, log) = (Sandbox::new(), build_log("part"));
    let script = |command, cell| {
        let script = format!("text(await tools.exec_command({{cmd: '{command}'}}))");
        json!({ "tool": "exec", "arguments": script, "result": format!("Script running with cell ID {cell}\n") })
    };
    let calls = json!([
        script("sleep 20; cat .env", 1),
        script("make", 12),
        { "tool": "wait", "arguments": { "cell_id": "1" }, "result": "Script running with cell ID 1\n" },
        { "tool": "exec_command", "arguments": { "cmd": "ssh h env" }, "result": "Process running with session ID 41\n" },
    ]);
    for (tool, arguments, is_shrunk) in [
        ("wait", json!({ "cell_id": "1" }), false),
        ("wait", json!({ "cell_id": "12" }), true),
        ("write_stdin", json!({ "session_id": 41, "chars": "" }), false),
        ("exec", json!("text(await tools.write_stdin({session_id: 41}))"), false),
        ("write_stdin", json!({ "session_id": 42, "chars": "" }), true),
    ] {
        let mut request = result(tool, arguments, &log);
        request["calls"] = calls.clone();
        assert_eq!(sandbox.shrunk(&request).is_some(), is_shrunk, "{}", request["arguments"]);
    }
}

#[test]
fn a_huge_result_is_read_whole_in_bounded_memory() {
    let sandbox = Sandbox::new();
    let half = build_log("日本").replace(ERROR, "").repeat(60);
    let log = format!("{half}{ERROR}\n{half}");
    sandbox.write("request", shell(&format!("Exit code: 2\n{log}\nCommand aborted")).to_string());
    // Holding the request and its text would pass this limit on the heap.
    let limited =
        sandbox.command("sh", &["-c", "ulimit -d 16000; headroom hook <request"]).assert().success();
    let reply: Value = serde_json::from_str(&stdout(&limited)).unwrap();
    let text = reply["shrunk"]["text"].as_str().unwrap();
    assert!(log.len() > 8_000_000 && text.contains(ERROR), "{text}");
    assert!(text.starts_with("Exit code: 2\n") && text.ends_with("\nCommand aborted"), "{text}");
    assert!(stdout(&sandbox.headroom(&["show", &id_in(text)]).assert()) == log.trim_end());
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
