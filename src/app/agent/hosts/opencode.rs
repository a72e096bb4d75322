//! OpenCode and its fork Kilo, whose adapter is a plugin.

use crate::app::agent::descriptor::{
    Dialect, Entry, Host, Layout, MODULE_SIGNATURE, Role, folder_from, hook_module, source,
};
use crate::app::folders;

pub const HOST: Host = Host {
    name: "opencode",
    program: "opencode",
    dialect: &DIALECT,
    user_folder: || folder_from("OPENCODE_CONFIG_DIR", folders::config().map(|all| all.join("opencode"))),
    project_folder: ".opencode",
    layout: Layout {
        receipt: "plugins/headroom/receipt.json",
        files: |binary| {
            vec![
                ("plugins/headroom/hook.ts", hook_module(binary)),
                ("plugins/headroom/history.ts", source!("history.ts")),
                ("plugins/headroom/process.ts", source!("process.ts")),
                ("plugins/headroom/opencode-sessions.ts", source!("opencode-sessions.ts")),
                ("plugins/headroom/opencode.ts", source!("opencode.ts")),
                ("plugins/headroom/opencode-tui.tsx", source!("opencode-tui.tsx")),
                (
                    "plugins/headroom.ts",
                    "export { HeadroomPlugin } from \"./headroom/opencode.ts\";\n".into(),
                ),
            ]
        },
        entry: Some(Entry {
            files: &["tui.json", "tui.jsonc"],
            keys: &["plugin"],
            value: |_| SIDEBAR.into(),
            signature: SIDEBAR,
        }),
        signature: MODULE_SIGNATURE,
    },
    command_hook: None,
};

pub const KILO: Host = Host {
    name: "kilo",
    program: "kilo",
    user_folder: || folder_from("KILO_CONFIG_DIR", folders::config().map(|all| all.join("kilo"))),
    project_folder: ".kilo",
    ..HOST
};

const SIDEBAR: &str = "./plugins/headroom/opencode-tui.tsx";

const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "bash"),
        (Role::Script, "execute"),
        (Role::Read, "read"),
        (Role::Search, "grep"),
        (Role::List, "glob list"),
        (Role::Fetch, "webfetch"),
        (
            Role::Dialogue,
            "edit multiedit write patch todowrite todoread task skill question planenter planexit",
        ),
    ],
    range_arguments: "offset and limit",
    messages: &["The user rejected ", "The user has specified a rule "],
    openings: &[("<path>", "<content>\n"), ("<path>", "<entries>\n")],
    footers: &[
        ("</content>", "</content>"),
        ("</entries>", "</entries>"),
        ("(End of file", ")"),
        ("(Showing ", ")"),
        ("(Output capped at ", ")"),
        ("(Results ", ")"),
    ],
    footer_blocks: &[("<shell_metadata>", "</shell_metadata>"), ("<bash_metadata>", "</bash_metadata>")],
    cut_notices: &[
        ("...", " truncated..."),
        ("Full output saved to: ", ""),
        ("The tool call succeeded but the output was truncated.", ""),
        ("Use Grep to search the full content", ""),
        ("Use the Task tool to have explore agent", ""),
    ],
    end_notice: Some("...output truncated..."),
    ..Dialect::PLAIN
};
