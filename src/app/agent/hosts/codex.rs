//! Codex, which the proxy serves: its hooks cannot replace a result.

use crate::app::agent::descriptor::{Dialect, Role};

pub const DIALECT: Dialect = Dialect {
    tools: &[
        (Role::Shell, "execcommand shellcommand"),
        (Role::Script, "exec"),
        (Role::Wait, "wait writestdin"),
        (Role::Search, "grepfiles"),
        (Role::List, "listdir"),
        (Role::Dialogue, "applypatch updateplan waitagent requestuserinput"),
    ],
    headers: &[
        ("Chunk ID: ", ""),
        ("Wall time", ""),
        ("Process running with session ID ", ""),
        ("Original token count: ", ""),
        ("Total output lines: ", ""),
        ("Script completed", ""),
        ("Script failed", ""),
        ("Script running with cell ID ", ""),
        ("Output:", "Output:"),
    ],
    statuses: &[("Exit code: ", ""), ("Process exited with code ", "")],
    cut_notices: &[("Warning: truncated output", "")],
    ..Dialect::PLAIN
};
