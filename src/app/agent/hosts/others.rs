//! The tools that the model APIs define, and names that agents behind the proxy have in common.

use crate::app::agent::descriptor::{Dialect, Role};

pub const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "shell localshell executecommand runcommands developershell runterminalcmd"),
        (Role::Read, "readfile readfiles view"),
        (Role::Fetch, "fetch"),
        (Role::Dialogue, "memory"),
    ],
    openings: &[("Here's the result of running `cat -n` on ", ":\n")],
    ..Dialect::PLAIN
};

/// Anthropic's text editor.
pub const EDITOR: Dialect = Dialect {
    tools: &[(Role::Read, "strreplacebasededittool strreplaceeditor")],
    range_arguments: "view_range",
    ..Dialect::PLAIN
};
