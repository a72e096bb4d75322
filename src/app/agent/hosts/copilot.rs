//! GitHub Copilot CLI, which starts `headroom hook copilot` after each tool call.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::agent::conversation::{Call, Output, Saved};
use crate::app::agent::descriptor::{
    CommandHook, Dialect, Event, Host, Layout, Recollection, Role, folder_from, hook_command,
};
use crate::app::folders;

const NAME: &str = "copilot";
const CUT_START: &str = "Output too large to read at once";
const PREVIEW_START: &str = "Preview (first ";

pub const HOST: Host = Host {
    name: NAME,
    program: NAME,
    dialect: &DIALECT,
    user_folder,
    project_folder: ".github",
    layout: Layout {
        // Copilot takes every JSON file there for a list of hooks.
        receipt: "hooks/headroom.receipt",
        files: |binary| {
            let hook = json!({ "type": "command", "bash": hook_command(binary, NAME), "timeoutSec": 10 });
            vec![(
                "hooks/headroom.json",
                format!("{:#}\n", json!({ "version": 1, "hooks": { "postToolUse": [hook] } })),
            )]
        },
        entry: None,
        signature: " hook copilot ",
    },
    command_hook: Some(CommandHook {
        read,
        recall,
        reply: |_, text| {
            Ok(Some(json!({ "modifiedResult": { "resultType": "success", "textResultForLlm": text } })))
        },
    }),
};

const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "bash"),
        (Role::Wait, "readbash writebash stopbash"),
        (Role::Read, "view"),
        (Role::Search, "grep rg"),
        (Role::Dialogue, "create edit task skill readagent writeagent listagents askuser"),
    ],
    range_arguments: "view_range",
    messages: &["Permission to run this tool was denied"],
    openings: &[("[grep ", "]\n"), ("[glob: ", "]\n")],
    footers: &[("<shellId: ", ">"), ("<command with shellId: ", ">")],
    statuses: &[(" completed with exit code ", ">")],
    cut_notices: &[(CUT_START, ""), ("Consider using tools like grep", ""), (PREVIEW_START, "):")],
    ..Dialect::PLAIN
};

fn user_folder() -> Result<PathBuf> {
    folder_from("COPILOT_HOME", folders::home().map(|home| home.join(".copilot")))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolUse {
    session_id: String,
    tool_name: String,
    #[serde(default)]
    tool_args: Value,
    tool_result: ToolResult,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult {
    result_type: String,
    #[serde(default)]
    text_result_for_llm: String,
}

fn read(event: &[u8]) -> Result<Option<Event>> {
    let ToolUse { session_id, tool_name, tool_args, tool_result } = serde_json::from_slice(event)?;
    // Its reference gives the arguments as JSON within a string.
    let arguments = tool_args.as_str().and_then(|json| serde_json::from_str(json).ok()).unwrap_or(tool_args);
    let text = tool_result.text_result_for_llm;
    // A command that exits with an error is a success too.
    Ok((tool_result.result_type == "success").then_some(Event {
        transcript: user_folder()?.join("session-state").join(&session_id).join("events.jsonl"),
        session: session_id,
        call: Call { tool: tool_name, arguments, ..Call::default() },
        output: Output { saved: saved(&text), text, ..Output::default() },
    }))
}

/// A tool can print such a notice too, so the file must have the place and the name that Copilot gives.
fn saved(text: &str) -> Option<Saved> {
    let notice = text.strip_prefix(CUT_START)?.lines().next()?;
    let path = Path::new(notice.split_once("Saved to: ")?.1);
    let is_copilots = path.file_name()?.to_str()?.contains("-copilot-tool-output-")
        && path.parent()?.canonicalize().ok()? == env::temp_dir().canonicalize().ok()?
        && !path.is_symlink();
    is_copilots.then(|| Saved::open(path.into()))?
}

fn recall(line: &Value, known: &mut Recollection) {
    let data = &line["data"];
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    match line["type"].as_str() {
        Some("user.message") => known.history.add_request(&text(&data["content"])),
        Some("assistant.message") => known.said = text(&data["content"]),
        Some("tool.execution_start") => {
            known.open(data["toolCallId"].clone(), text(&data["toolName"]), data["arguments"].clone());
        }
        Some("tool.execution_complete") => {
            known.close(&data["toolCallId"], &text(&data["result"]["content"]))
        }
        _ => {}
    }
}
