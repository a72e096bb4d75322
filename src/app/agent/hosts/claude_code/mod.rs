//! Claude Code, whose adapter is a mod: classic hooks cannot change a failed command's result.

pub mod copies;
mod dropped;

use serde_json::json;

use crate::app::agent::descriptor::{
    Dialect, Host, Layout, MODULE_SIGNATURE, PROGRAM, Role, folder_from, hook_module, shell_word, source,
};
use crate::app::folders;

pub(super) const HOST: Host = Host {
    name: "claude-code",
    program: "claude",
    dialect: &DIALECT,
    user_folder: || folder_from("CLAUDE_CONFIG_DIR", folders::home().map(|home| home.join(".claude"))),
    project_folder: ".claude",
    layout: Layout {
        receipt: "skills/headroom/receipt.json",
        files,
        entry: None,
        signature: MODULE_SIGNATURE,
    },
    command_hook: None,
};

fn files(binary: &str) -> Vec<(&'static str, String)> {
    let invocation = |binary| format!("command {} hook", shell_word(binary));
    let trap = source!("claude-code-trap.sh").replacen(&invocation(PROGRAM), &invocation(binary), 1);
    // The shell runs what is in this file before each command.
    let add_trap =
        r#"[ -z "$CLAUDE_ENV_FILE" ] || cat "${CLAUDE_PLUGIN_ROOT}/hooks/trap.sh" >>"$CLAUDE_ENV_FILE""#;
    let hooks = json!({
        "modules": ["./register.ts"],
        "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": add_trap }] }] },
    });
    let manifest = json!({
        "name": PROGRAM,
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Shrinks tool results to the lines that matter",
    });
    vec![
        ("skills/headroom/hooks/hook.ts", hook_module(binary)),
        ("skills/headroom/hooks/history.ts", source!("history.ts")),
        ("skills/headroom/hooks/register.ts", source!("claude-code.ts")),
        ("skills/headroom/hooks/trap.sh", trap),
        ("skills/headroom/hooks/hooks.json", format!("{hooks:#}\n")),
        ("skills/headroom/.claude-plugin/plugin.json", format!("{manifest:#}\n")),
    ]
}

const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "bash powershell"),
        (Role::Wait, "bashoutput"),
        (Role::Read, "read"),
        (Role::Search, "grep"),
        (Role::List, "glob ls"),
        (
            Role::Dialogue,
            "edit multiedit notebookedit write todowrite task agent sendmessage skill slashcommand \
             toolsearch askuserquestion enterplanmode exitplanmode",
        ),
    ],
    range_arguments: "offset and limit",
    messages: &[
        "<tool_use_error>",
        "<persisted-output>",
        "Permission to use ",
        "Permission for this ",
        "The user doesn't want ",
    ],
    headers: &[(copies::TIMED_OUT, "")],
    footers: &[
        ("Command did not complete ", ""),
        ("Command running in background ", ""),
        ("Command was moved to the background ", ""),
        ("Command was manually backgrounded ", ""),
        ("Shell cwd was reset to ", ""),
    ],
    footer_blocks: &[("<system-reminder>", "</system-reminder>")],
    statuses: &[(dropped::FAILURE_START, "")],
    loss_notice: dropped::notice,
    ..Dialect::PLAIN
};
