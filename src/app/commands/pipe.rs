//! `headroom [FILE]`: the filter itself.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::app::classify::is_secret_file;
use crate::app::config::{self, Flags, Settings};
use crate::app::job::{Interface, Origin};
use crate::app::pump;
use crate::app::unix::{self, InterruptibleInput, Stdout};

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    /// Read this file instead of stdin
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.file.is_none() && io::stdin().is_terminal() {
        super::Cli::command().print_help()?;
        return Ok(ExitCode::from(2));
    }
    let path = args.file.filter(|path| path.as_os_str() != "-");
    let passes_whole =
        config::is_disabled() || path.as_ref().is_some_and(|path| is_secret_file(&path.to_string_lossy()));
    let settings = if passes_whole { None } else { Some(Settings::load(&args.flags)?) };
    let name = path.as_ref().map_or("stdin".into(), |path| path.to_string_lossy());
    let cannot_read = || format!("cannot read {name}");
    let mut file = path.as_ref().map_or_else(unix::stdin_file, File::open).with_context(cannot_read)?;

    let Some(settings) = settings else {
        io::copy(&mut file, &mut Stdout).with_context(|| format!("cannot copy {name}"))?;
        return Ok(ExitCode::SUCCESS);
    };
    let mut input = InterruptibleInput::new(file).context("cannot watch for signals")?;
    let result = pump::filter(&mut input, &name, &settings, Origin::new(Interface::Pipe));
    input.die_if_signalled();
    result.map(|()| ExitCode::SUCCESS)
}
