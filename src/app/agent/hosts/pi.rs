//! Pi, whose adapter is an extension.

use crate::app::agent::descriptor::{
    Dialect, Host, Layout, MODULE_SIGNATURE, Role, folder_from, hook_module, source,
};
use crate::app::folders;

pub const HOST: Host = Host {
    name: "pi",
    program: "pi",
    dialect: &DIALECT,
    user_folder: || folder_from("PI_CODING_AGENT_DIR", folders::home().map(|home| home.join(".pi/agent"))),
    project_folder: ".pi",
    layout: Layout {
        receipt: "extensions/headroom/receipt.json",
        files: |binary| {
            vec![
                ("extensions/headroom/hook.ts", hook_module(binary)),
                ("extensions/headroom/history.ts", source!("history.ts")),
                ("extensions/headroom/process.ts", source!("process.ts")),
                ("extensions/headroom/index.ts", source!("pi.ts")),
            ]
        },
        entry: None,
        signature: MODULE_SIGNATURE,
    },
    command_hook: None,
};

const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "bash"),
        (Role::Script, "codemode"),
        (Role::Read, "read"),
        (Role::Search, "grep"),
        (Role::List, "find ls"),
        (Role::Dialogue, "edit write subagent"),
    ],
    range_arguments: "offset and limit",
    headers: &[("[… earlier output omitted", "]")],
    footers: &[
        ("Command timed out after ", ""),
        ("Command aborted", ""),
        ("Command terminated ", ""),
        ("[", " to continue.]"),
        ("[", " limit reached]"),
        ("[", " refine pattern]"),
        ("[", " for more]"),
        ("[", " to see full lines]"),
    ],
    statuses: &[("Command exited with code ", "")],
    cut_notices: &[("[Full output: ", "]"), ("[Showing ", "]")],
    ..Dialect::PLAIN
};
