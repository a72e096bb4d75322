//! `headroom init`: prints shell functions that send commands through `headroom run`.
//!
//! The functions decide nothing. `run` sees where the output goes and what the command is, and
//! becomes the command itself when that is not to be shrunk.
//!
//! A function hides from its caller that a command died of Ctrl-C. Bash stops the caller's loop only
//! if the command is part of a list, hence the last `return`. Fish must be sent the signal itself, by
//! a handler, since it skips the rest of the function.
//!
//! A nested shell that is handed `BASH_ENV` alone must not take its own output for the agent's. So the
//! agent's shell marks that path with `/././`, which leads to the same file.
//!
//! Fish cannot run a function in the background, so the function finds out that it was asked to, and does
//! that with the command. Zsh cannot time one or give its path, so `line.zsh` sets functions aside for a
//! line that needs a program, and has their names lead straight to our binary.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::app::classify::usual_programs;
use crate::app::unix::{self, Stdout};

/// Print shell wrappers that shrink builds, tests and installs
///
/// Add `eval "$(headroom init bash)"` to the end of ~/.bashrc, the same for zsh, or
/// `headroom init fish | source` to config.fish. Only output that goes to a terminal is shrunk:
/// pipes, files and command substitutions get the real bytes.
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the wrappers
    shell: Shell,
    /// For an agent's shell: also shrink what goes to that shell's own output
    #[arg(long)]
    agent: bool,
    /// Wrap these commands instead of the usual ones
    #[arg(value_name = "CMD", value_parser = command_name, value_hint = clap::ValueHint::CommandName)]
    commands: Vec<String>,
    /// Say on stderr which stream stdout is. Only the shell can ask, as it captures our script
    #[arg(long, hide = true)]
    identify_stdout: bool,
    /// Say by the exit status whether fish has started us for a job that ends in `&`
    #[arg(long, hide = true)]
    is_background: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

/// Every bash script reads `BASH_ENV`, and must find its commands as they are.
const RUNS_SCRIPT_FILE: &str = "[[ -n ${BASH_ENV-} && $- != *[ci]* && -f $0 && ! $0 -ef $BASH ]]";

/// The names go into the script unquoted, and a wrapper for the script's own words would recurse.
fn command_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte));
    if !is_plain {
        return Err("name a command on PATH, with only letters, digits and . _ + -");
    }
    if ["command", "builtin", "test", "set", "typeset", "functions", "cd", "eval", "export", "source"]
        .contains(&name)
    {
        return Err("this is part of the shell, and cannot be wrapped");
    }
    Ok(name.to_owned())
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.is_background {
        return Ok(u8::from(!unix::is_background_job()).into());
    }
    if args.identify_stdout {
        writeln!(io::stderr(), "{}", unix::stdout_identity())?;
    } else {
        Stdout.write_all(script(&args)?.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn script(args: &Args) -> Result<String> {
    let binary = std::env::current_exe().context("cannot find the headroom binary")?;
    let binary = binary.to_str().context("the path of the headroom binary is not UTF-8")?;
    let (template, binary) = match args.shell {
        Shell::Bash | Shell::Zsh => (include_str!("wrappers.sh"), shlex::try_quote(binary)?.into_owned()),
        Shell::Fish => {
            (include_str!("wrappers.fish"), format!("'{}'", binary.replace('\\', r"\\").replace('\'', r"\'")))
        }
    };
    let sections: Vec<_> = template.split("\n\n").collect();
    let [common, agent, if_installed, wrapper] = sections[..] else {
        anyhow::bail!("the template is damaged")
    };
    let mut script = format!("{}\n", common.replace("@BINARY@", &binary));
    if args.agent {
        script += &format!("{}\n", agent.replace("@STDERR@", &unix::stderr_identity()));
    }
    // A function for a missing program would make `command -v` claim that it is there.
    for name in usual_programs().filter(|_| args.commands.is_empty()) {
        script += &format!("{if_installed} {wrapper}").replace("@KIND@", "usual").replace("@NAME@", name);
    }
    for name in &args.commands {
        script += &wrapper.replace("@KIND@", "named").replace("@NAME@", name);
    }
    Ok(match args.shell {
        Shell::Bash => format!("if ! {RUNS_SCRIPT_FILE}; then\n{script}fi\n"),
        Shell::Zsh => script + include_str!("line.zsh"),
        Shell::Fish => script,
    })
}
