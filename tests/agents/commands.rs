//! The hosts that start `headroom hook HOST` themselves.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::{ERROR, Sandbox, build_log, stdout};
use crate::{ROUNDING, source};

const SAVED: &str = "1-copilot-tool-output-2.txt";
const CHAT: &str = ".gemini/tmp/project/chats/session.jsonl";

impl Sandbox {
    fn event(&self, host: &str, event: &Value) -> Value {
        let mut hook = self.headroom(&["hook", host]);
        let answered = hook.env("TMPDIR", self.path("tmp")).write_stdin(event.to_string()).assert().success();
        serde_json::from_str(&stdout(&answered)).unwrap()
    }

    fn copilot(&self, tool: &str, arguments: Value, text: &str) -> Option<String> {
        let result = json!({ "resultType": "success", "textResultForLlm": text });
        let event =
            json!({ "sessionId": "s", "toolName": tool, "toolArgs": arguments, "toolResult": result });
        self.event("copilot", &event)["modifiedResult"]["textResultForLlm"].as_str().map(str::to_owned)
    }

    fn gemini_event(&self, tool: &str, input: Value, response: Value) -> Value {
        fs::create_dir_all(self.path(CHAT).parent().unwrap()).unwrap();
        json!({
            "session_id": "s", "transcript_path": self.path(CHAT), "cwd": self.path("project"),
            "tool_name": tool, "tool_input": input, "tool_response": response,
        })
    }

    /// The file that Gemini is asked to read.
    fn gemini(&self, tool: &str, input: Value, response: Value) -> Option<String> {
        let reply = self.event("gemini", &self.gemini_event(tool, input, response));
        reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"].as_str().map(str::to_owned)
    }

    fn gemini_build(&self, error: Value) -> Option<String> {
        let text = format!(
            "<untrusted_context>\nOutput: {}Exit Code: 3\nProcess Group PGID: 9\n</untrusted_context>",
            build_log("part")
        );
        self.gemini(
            "run_shell_command",
            json!({ "command": "make" }),
            json!({ "llmContent": text, "error": error }),
        )
    }
}

#[test]
fn copilots_saved_output_is_read_only_where_it_saves() {
    let sandbox = Sandbox::new();
    let (own, link) = (format!("tmp/{SAVED}"), format!("tmp/2{SAVED}"));
    let named = |path: &str| {
        let text = format!(
            "Output too large to read at once (74.7 KB). Saved to: {}\nConsider using tools like grep.\n\n\
             Preview (first 500 chars):\n   Compiling part-1\n<shellId: 0 completed with exit code 3>",
            sandbox.path(path).display()
        );
        sandbox.copilot("bash", json!({ "command": "make" }), &text)
    };
    [&own, SAVED, "tmp/notes.txt"].iter().for_each(|path| sandbox.write(path, build_log("part")));
    symlink(sandbox.path(SAVED), sandbox.path(&link)).unwrap();
    let text = named(&own).unwrap();
    assert!(text.contains(ERROR) && text.contains("exit status 3") && !text.contains("too large"), "{text}");
    assert!(text.ends_with("\n<shellId: 0 completed with exit code 3>"), "{text}");
    for foreign in [SAVED, "tmp/notes.txt", &link, &format!("tmp/../{SAVED}")] {
        assert_eq!(named(foreign), None, "{foreign}");
    }
}

#[test]
fn copilots_transcript_gives_the_focus_and_the_repeat() {
    let (sandbox, arguments) = (Sandbox::new(), json!({ "path": "ledger.rs" }));
    let mut lines = String::from("damaged\n");
    let mut view_after = |kind: &str, data: Value| {
        lines += &format!("{}\n", json!({ "type": kind, "data": data }));
        sandbox.write(".copilot/session-state/s/events.jsonl", &lines);
        sandbox.copilot("view", arguments.clone(), &source())
    };
    view_after("user.message", json!({ "content": "Mend settle_refund" }));
    let text = view_after(
        "tool.execution_start",
        json!({ "toolCallId": "a", "toolName": "view", "arguments": arguments }),
    )
    .unwrap();
    assert!(text.contains(ROUNDING) && text.lines().next().unwrap().contains("view_range"), "{text}");
    assert_eq!(view_after("tool.execution_complete", json!({ "toolCallId": "a" })), None);
}

#[test]
fn gemini_reads_the_result_from_a_file_that_is_then_deleted() {
    let sandbox = Sandbox::new();
    let path = sandbox.gemini_build(Value::Null).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    assert!(
        text.starts_with("<untrusted_context>\nOutput: ") && text.contains(ERROR) && text.len() < 1000,
        "{text}"
    );
    assert!(text.ends_with("]\nExit Code: 3\nProcess Group PGID: 9\n</untrusted_context>"), "{text}");

    sandbox.write(".gemini/tmp/project/mine.txt", "mine");
    for read in [json!(path), json!(sandbox.path(".gemini/tmp/project/mine.txt"))] {
        let mut event = sandbox.gemini_event(
            "read_file",
            json!({ "file_path": read }),
            json!({ "llmContent": source() }),
        );
        event["original_request_name"] = json!("run_shell_command");
        assert_eq!(sandbox.event("gemini", &event), json!({}));
    }
    assert!(!fs::exists(path).unwrap() && sandbox.read(".gemini/tmp/project/mine.txt") == "mine");
}

#[test]
fn gemini_keeps_a_result_that_a_read_would_lose() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.gemini_build(json!({ "type": "sandbox_expansion_required" })), None);
    for tools in [json!({ "exclude": ["read_file"] }), json!({ "core": ["run_shell_command"] })] {
        sandbox.write("project/.gemini/settings.json", format!("// mine\n{}", json!({ "tools": tools })));
        assert_eq!(sandbox.gemini_build(Value::Null), None);
    }
    sandbox.write("project/.gemini/settings.json", "{}");
    let unread = File::open(sandbox.gemini_build(Value::Null).unwrap()).unwrap();
    unread.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    assert_eq!(sandbox.gemini_build(Value::Null), None);
}
