//! Where each host looks for an adapter, and the files that make one.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::app::folders;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Opencode,
    Pi,
    ClaudeCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    /// The current folder.
    Project,
}

/// Paths start at the host's config folder.
pub struct Layout {
    /// The adapter's own folder.
    pub folder: &'static str,
    /// Paths and contents. The host finds the adapter by the last, so half an install never loads.
    pub files: &'static [(&'static str, &'static str)],
    /// An entry for the list of plugins in OpenCode's `tui.json`.
    pub interface_plugin: Option<&'static str>,
}

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/", $name))
    };
}

const HOOK: &str = source!("hook.ts");
const PROCESS: &str = source!("process.ts");

const OPENCODE: Layout = Layout {
    folder: "plugins/headroom",
    files: &[
        ("plugins/headroom/hook.ts", HOOK),
        ("plugins/headroom/process.ts", PROCESS),
        ("plugins/headroom/opencode-sessions.ts", source!("opencode-sessions.ts")),
        ("plugins/headroom/opencode.ts", source!("opencode.ts")),
        ("plugins/headroom/opencode-tui.tsx", source!("opencode-tui.tsx")),
        ("plugins/headroom.ts", "export { HeadroomPlugin } from \"./headroom/opencode.ts\";\n"),
    ],
    interface_plugin: Some("./plugins/headroom/opencode-tui.tsx"),
};

const PI: Layout = Layout {
    folder: "extensions/headroom",
    files: &[
        ("extensions/headroom/hook.ts", HOOK),
        ("extensions/headroom/process.ts", PROCESS),
        ("extensions/headroom/index.ts", source!("pi.ts")),
    ],
    interface_plugin: None,
};

const CLAUDE_CODE: Layout = Layout {
    folder: "skills/headroom",
    files: &[
        ("skills/headroom/hooks/hook.ts", HOOK),
        ("skills/headroom/hooks/register.ts", source!("claude-code.ts")),
        ("skills/headroom/hooks/hooks.json", "{ \"modules\": [\"./register.ts\"] }\n"),
        (
            "skills/headroom/.claude-plugin/plugin.json",
            concat!(
                "{ \"name\": \"headroom\", \"version\": \"",
                env!("CARGO_PKG_VERSION"),
                "\", \"description\": \"Shrinks tool results to the lines that matter\" }\n"
            ),
        ),
    ],
    interface_plugin: None,
};

impl Host {
    pub const ALL: [Self; 3] = [Self::Opencode, Self::Pi, Self::ClaudeCode];

    /// As the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Opencode => "opencode",
            Self::Pi => "pi",
            Self::ClaudeCode => "claude-code",
        }
    }

    pub(super) fn layout(self) -> &'static Layout {
        match self {
            Self::Opencode => &OPENCODE,
            Self::Pi => &PI,
            Self::ClaudeCode => &CLAUDE_CODE,
        }
    }

    pub(super) fn folder_in_project(self) -> &'static str {
        match self {
            Self::Opencode => ".opencode",
            Self::Pi => ".pi",
            Self::ClaudeCode => ".claude",
        }
    }

    pub(super) fn config_folder(self, scope: Scope) -> Result<PathBuf> {
        if scope == Scope::Project {
            return Ok(env::current_dir()
                .context("cannot find the current folder")?
                .join(self.folder_in_project()));
        }
        let variable = match self {
            Self::Opencode => "OPENCODE_CONFIG_DIR",
            Self::Pi => "PI_CODING_AGENT_DIR",
            Self::ClaudeCode => "CLAUDE_CONFIG_DIR",
        };
        if let Some(moved) = env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from) {
            return match moved.strip_prefix("~") {
                Ok(rest) => Ok(folders::home()?.join(rest)),
                Err(_) => Ok(std::path::absolute(moved)?),
            };
        }
        Ok(match self {
            Self::Opencode => folders::config()?.join("opencode"),
            Self::Pi => folders::home()?.join(".pi/agent"),
            Self::ClaudeCode => folders::home()?.join(".claude"),
        })
    }
}
