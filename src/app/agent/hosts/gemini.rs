//! Gemini CLI, which starts `headroom hook gemini` after each tool call.
//!
//! A hook cannot give it a new result, only a further call whose result takes the place of the first. So
//! we write the text to a file in the project's temporary folder, have that read, and then delete it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::agent::conversation::{Call, Output};
use crate::app::agent::descriptor::{
    CommandHook, Dialect, Entry, Event, Host, Layout, PROGRAM, Recollection, Role, folder_from, hook_command,
};
use crate::app::folders;

const NAME: &str = "gemini";
const READ_TOOL: &str = "read_file";
/// It cuts a file after this many lines, and a line after this many characters.
const READ_LIMIT: usize = 2000;
const SHELL_TOOL: &str = "run_shell_command";
const MAX_SHOWN_SHELL_BYTES: usize = 40_000;
/// A file of ours that is left after this long could not be read.
const READ_PATIENCE: Duration = Duration::from_secs(5);
const MAX_FILE_AGE: Duration = Duration::from_secs(24 * 3600);

pub const HOST: Host = Host {
    name: NAME,
    program: NAME,
    dialect: &DIALECT,
    user_folder,
    project_folder: ".gemini",
    layout: Layout {
        receipt: "headroom-receipt.json",
        files: |_| Vec::new(),
        entry: Some(Entry {
            files: &["settings.json"],
            keys: &["hooks", "AfterTool"],
            value: |binary| {
                let command = hook_command(binary, NAME);
                json!({ "hooks": [{ "name": PROGRAM, "type": "command", "command": command, "timeout": 10_000 }] })
            },
            signature: " hook gemini || exit 1",
        }),
        signature: "",
    },
    command_hook: Some(CommandHook { read, recall, reply }),
};

const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "runshellcommand"),
        (Role::Wait, "readbackgroundoutput"),
        (Role::Read, "readfile"),
        (Role::Search, "grepsearch"),
        (Role::List, "glob listdirectory"),
        (Role::Dialogue, "replace writefile writetodos activateskill invokeagent askuser getinternaldocs"),
    ],
    range_arguments: "start_line and end_line",
    openings: &[
        ("<untrusted_context", ">\nOutput: "),
        ("<untrusted_context", ">\n"),
        ("\nIMPORTANT: The file content has been truncated.", "--- FILE CONTENT (truncated) ---\n"),
        ("Directory listing for ", ":\n"),
    ],
    headers: &[("Command was ", "before it was cancelled:")],
    footers: &[
        ("</untrusted_context>", ""),
        ("Process Group PGID: ", ""),
        ("Background PIDs: ", ""),
        ("Signal: ", ""),
    ],
    statuses: &[("Exit Code: ", "")],
    ..Dialect::PLAIN
};

fn user_folder() -> Result<PathBuf> {
    Ok(folder_from("GEMINI_CLI_HOME", folders::home())?.join(".gemini"))
}

#[derive(Deserialize)]
struct AfterTool {
    session_id: String,
    transcript_path: PathBuf,
    cwd: PathBuf,
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    tool_response: Response,
    /// Set for a call that a hook asked for.
    original_request_name: Option<String>,
}

#[derive(Deserialize)]
struct Response {
    #[serde(default, rename = "llmContent")]
    content: Value,
    error: Option<Value>,
}

fn read(event: &[u8]) -> Result<Option<Event>> {
    let event: AfterTool = serde_json::from_slice(event)?;
    let Some(folder) = temporary_folder(&event.transcript_path) else { return Ok(None) };
    if event.original_request_name.is_some() {
        let read_path = event.tool_input["file_path"].as_str().map(Path::new);
        own_files(folder).filter(|path| Some(&**path) == read_path).try_for_each(fs::remove_file)?;
        return Ok(None);
    }
    let text = match event.tool_response.content {
        Value::String(text) => Some(text),
        Value::Array(parts) if parts.len() == 1 => parts[0]["text"].as_str().map(str::to_owned),
        _ => None,
    };
    // A further call would hide that this one failed, or that it asks to leave the sandbox.
    let can_be_replaced = event.tool_response.error.is_none()
        && !has_unread_file(folder, &event.session_id)
        && ![user_folder()?, event.cwd.join(HOST.project_folder)]
            .iter()
            .any(|config| lacks_read_tool(config));
    let max_shown_bytes = (event.tool_name == SHELL_TOOL).then_some(MAX_SHOWN_SHELL_BYTES);
    Ok(text.filter(|_| can_be_replaced).map(|text| Event {
        session: event.session_id,
        transcript: event.transcript_path,
        call: Call { tool: event.tool_name, arguments: event.tool_input, ..Call::default() },
        output: Output { text, max_shown_bytes, ..Output::default() },
    }))
}

fn reply(event: &Event, text: &str) -> Result<Option<Value>> {
    let is_cut = |line: &str| line.encode_utf16().count() > READ_LIMIT;
    if text.split('\n').count() > READ_LIMIT || text.lines().any(is_cut) || text.contains('\0') {
        return Ok(None);
    }
    let folder = temporary_folder(&event.transcript).context("the session has no temporary folder")?;
    let mut file =
        tempfile::Builder::new().prefix(&file_prefix(&event.session)).suffix(".txt").tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    let request = json!({ "name": READ_TOOL, "args": { "file_path": file.keep()?.1.to_string_lossy() } });
    Ok(Some(
        json!({ "hookSpecificOutput": { "hookEventName": "AfterTool", "tailToolCallRequest": request } }),
    ))
}

/// Gemini reads files there without asking. A subagent's transcript lies one level deeper.
fn temporary_folder(transcript: &Path) -> Option<&Path> {
    transcript.ancestors().find(|folder| folder.ends_with("chats"))?.parent()
}

fn file_prefix(session: &str) -> String {
    format!("{PROGRAM}-{}-", &blake3::hash(session.as_bytes()).to_hex()[..8])
}

fn own_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_own = |name: &str| name.starts_with("headroom-") && name.ends_with(".txt");
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_own)).map(|entry| entry.path())
}

/// Then a rule of the user's may forbid the reading, and more results would be lost. Old files are deleted.
fn has_unread_file(folder: &Path, session: &str) -> bool {
    let mut is_found = false;
    for path in own_files(folder) {
        let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(MAX_FILE_AGE) {
            let _ = fs::remove_file(&path);
        }
        is_found |= age > Some(READ_PATIENCE) && path.to_string_lossy().contains(&file_prefix(session));
    }
    is_found
}

fn lacks_read_tool(config_folder: &Path) -> bool {
    let text = fs::read_to_string(config_folder.join("settings.json")).unwrap_or_default();
    let settings: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default();
    let lists_it = |key: &str| {
        let names = settings["tools"][key].as_array()?;
        Some(names.iter().any(|name| name == READ_TOOL || name == "ReadFileTool"))
    };
    lists_it("exclude") == Some(true) || lists_it("core") == Some(false)
}

/// A message is written again whenever one of its calls gets further.
fn recall(message: &Value, known: &mut Recollection) {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    if message["type"] == "user" {
        let parts = message["content"].as_array().into_iter().flatten();
        parts.for_each(|part| known.history.add_request(&text(&part["text"])));
    } else if message["type"] == NAME {
        known.said = text(&message["content"]);
    }
    for call in message["toolCalls"].as_array().into_iter().flatten() {
        match call["result"][0]["functionResponse"].get("response") {
            Some(response) => known.close(&call["id"], &text(&response["output"])),
            None => known.open(call["id"].clone(), text(&call["name"]), call["args"].clone()),
        }
    }
}
