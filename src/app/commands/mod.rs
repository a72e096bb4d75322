//! The command line. Each subcommand is a module with its clap `Args` and a `run` function.

mod completions;
mod doctor;
mod hook;
mod init;
mod install;
mod pipe;
#[cfg(feature = "proxy")]
mod proxy;
mod run;
mod show;
mod stats;
mod uninstall;

use std::process::ExitCode;

use anyhow::Result;

pub(super) use self::run::arguments_as_stand_in;

macro_rules! subcommands {
    ($($(#[$attribute:meta])* $name:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        enum Command {
            $($(#[$attribute])* $name($module::Args),)*
            Completions(completions::Args),
        }

        impl Command {
            fn run(self) -> Result<ExitCode> {
                match self {
                    $($(#[$attribute])* Self::$name(args) => $module::run(args),)*
                    Self::Completions(args) => completions::run(args, Cli::whole_command()),
                }
            }
        }
    };
}

subcommands! {
    Show => show,
    Run => run,
    Init => init,
    Stats => stats,
    Install => install,
    Uninstall => uninstall,
    Doctor => doctor,
    Hook => hook,
    #[cfg(feature = "proxy")]
    Proxy => proxy,
}

const STORE_NOTICE: &str = "When something is left out, the original is kept for `headroom show` in \
    ~/.cache/headroom, readable only by you, for 24 hours and up to 256 MB. Credentials of a known form \
    are masked in it. For other secrets, --no-store keeps nothing, and `headroom show --clear` deletes what is there.";

/// Shrink build, test and CI output to the lines that matter
///
/// Pipe a command into it, as in `cargo build 2>&1 | headroom`. Errors, their context and the tool's
/// verdict stay. Each omission is marked with its range of lines, which `headroom show` prints.
#[derive(clap::Parser, Default)]
#[command(name = "headroom", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(after_help = STORE_NOTICE, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    pipe: pipe::Args,
}

impl Cli {
    /// With every subcommand built, as help needs it. A run builds only its own, and so starts sooner.
    pub(super) fn whole_command() -> clap::Command {
        let mut command = <Self as clap::CommandFactory>::command();
        command.build();
        command
    }

    pub(super) fn run(self) -> Result<ExitCode> {
        match self.command {
            Some(command) => command.run(),
            None => pipe::run(self.pipe, Self::whole_command),
        }
    }
}
