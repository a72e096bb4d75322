//! `headroom [FILE]...`: the filter itself.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::app::classify::is_secret_file;
use crate::app::config::{self, Flags, Settings};
use crate::app::failure::{is_closed_output, note};
use crate::app::job::{Interface, Origin};
use crate::app::terminal::Screen;
use crate::app::unix::{self, InterruptibleInput, Stdout};
use crate::app::unpack::Unpacked;
use crate::app::{pump, since};

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    /// Read these instead of stdin, each on its own; gzip and zstd are decompressed
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

const STDIN: &str = "-";

pub fn run(mut args: Args, command: fn() -> clap::Command) -> Result<ExitCode> {
    if args.files.is_empty() {
        if io::stdin().is_terminal() {
            command().print_help()?;
            return Ok(ExitCode::from(2));
        }
        args.files.push(STDIN.into());
    }
    let mut settings = (!config::is_disabled()).then(|| Settings::load(&args.flags)).transpose()?;
    if let Some(settings) = &mut settings {
        since::add_named(settings, &args.flags.since)?;
    }
    let (mut input, mut status) = (None, ExitCode::SUCCESS);
    for (index, path) in args.files.iter().enumerate() {
        let name = if path == STDIN { "stdin".into() } else { path.to_string_lossy() };
        let filtered = open(path).with_context(|| format!("cannot read {name}")).and_then(|file| {
            if args.files.len() > 1 && settings.is_some() {
                // As `head` and `tail` have it.
                writeln!(Stdout, "{}==> {name} <==", if index > 0 { "\n" } else { "" })?;
            }
            let mut settings = settings.clone();
            // A pipe has no command, so it is remembered only if it asks. Several files go by their names.
            if let Some(settings) = settings.as_mut().filter(|_| since::asks_for_last(&args.flags.since)) {
                let own_name = (args.files.len() > 1).then(|| path.into());
                since::join_series(settings, &args.flags.since, own_name.as_slice());
            }
            filter(file, &name, settings.as_ref(), &mut input)
        });
        match filtered {
            Err(error) if !is_closed_output(&error) && index + 1 < args.files.len() => {
                note(format_args!("{error:#}"));
                status = ExitCode::FAILURE;
            }
            filtered => filtered?,
        }
    }
    Ok(status)
}

fn open(path: &Path) -> io::Result<File> {
    if path == STDIN { unix::stdin_file() } else { File::open(path) }
}

/// `input` is that of the previous file, since a process can have only one.
fn filter(
    mut file: File,
    name: &str,
    settings: Option<&Settings>,
    input: &mut Option<InterruptibleInput>,
) -> Result<()> {
    let Some(settings) = settings.filter(|_| !is_secret_file(name)) else {
        return io::copy(&mut file, &mut Stdout).map(drop).with_context(|| format!("cannot copy {name}"));
    };
    let input = match input {
        Some(input) => input.switch_to(file),
        None => input.insert(InterruptibleInput::new(file).context("cannot watch for signals")?),
    };
    let (screen, origin) = (Screen::new(settings.mode), Origin::new(Interface::Pipe));
    let result = pump::filter(&mut Unpacked::Unread(input), name, screen, settings, origin);
    input.die_if_signalled();
    result
}
