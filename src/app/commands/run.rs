//! `headroom run`: filters a command's output and keeps its exit status.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::app::classify::Class;
use crate::app::config::{self, Flags, Settings};
use crate::app::failure::{is_closed_output, note};
use crate::app::job::{Interface, Origin};
use crate::app::terminal::{Attended, Screen};
use crate::app::unix::{self, RunningCommand};
use crate::app::{pump, since};

/// Run a command, shrink its output and exit with its status
///
/// Its stdout and stderr are merged in order, stdin is passed on and signals are forwarded. The
/// status is 128+N after signal N, 127 if the command is not found and 126 if it cannot be run.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "CMD", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    /// Set by a shell wrapper, which leaves it to us whether this use is shrunk
    #[arg(long, hide = true)]
    wrapper: Option<Wrapper>,
    /// The streams of the agent's shell that the wrapper is in
    #[arg(long, hide = true)]
    shell_streams: Option<String>,
    /// How many subshells of a bash script the wrapper is in
    #[arg(long, hide = true, default_value_t = 0)]
    subshells: u32,
}

/// The command line that a wrapper would have given us, if zsh has run us under a wrapped command's name.
pub fn arguments_as_stand_in() -> Option<Vec<OsString>> {
    let (wrapped, name) = (env::var("HEADROOM_STANDS_FOR").ok()?, env::args_os().next()?);
    let wrapper =
        wrapped.split(' ').find_map(|entry| entry.strip_prefix(name.to_str()?)?.strip_prefix('='))?;
    let streams = env::var("HEADROOM_SHELL_STREAMS").unwrap_or_default();
    let own = ["headroom", "run", "--wrapper", wrapper, "--shell-streams", &streams, "--"];
    Some(own.into_iter().map(OsString::from).chain(env::args_os()).collect())
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Wrapper {
    Usual,
    Named,
}

pub fn run(args: Args) -> Result<ExitCode> {
    // After `make &`, it is the subshell that `kill $!` ends.
    if args.subshells > 0 {
        unix::end_with_parent();
    }
    let words: Vec<_> = args.command.iter().map(|word| word.to_string_lossy()).collect();
    let (program, class) = (&words[0], Class::of_argv(&words));
    let shrinks = match args.wrapper {
        // A shell needs the real terminal for its job control.
        None => {
            !(class.secret || (class.opens_shell && io::stdin().is_terminal() && io::stdout().is_terminal()))
        }
        Some(Wrapper::Usual) => class.shrinks && goes_to_reader(&args),
        Some(Wrapper::Named) => class.shrinks_when_named && goes_to_reader(&args),
    };
    if !shrinks || config::is_disabled() {
        return Ok(cannot_start(program, &unix::exec(&args.command, args.wrapper.is_none())));
    }
    let mut settings = match Settings::load(&args.flags) {
        // The user asked for the command, not for us.
        Err(mistake) if args.wrapper.is_some() => {
            note(format_args!("warning: {program} runs unshrunk: {mistake}"));
            return Ok(cannot_start(program, &unix::exec(&args.command, false)));
        }
        settings => settings?,
    };
    since::add_named(&mut settings, &args.flags.since)?;
    since::join_series(&mut settings, &args.flags.since, &args.command);
    let screen = Screen::new(settings.mode);
    let mut command = match RunningCommand::spawn(&args.command) {
        Ok(command) => command,
        Err(error) => return Ok(cannot_start(program, &error)),
    };
    let origin = Origin { command: Some(&class.label), ..Origin::new(Interface::Run) };
    let mut trouble =
        pump::filter(&mut Attended::new(&mut command), program, screen, &settings, origin).err();
    if trouble.is_none() {
        trouble = command.relay_late_output().context("cannot run cat").err();
    }
    let trouble = trouble.filter(|error| !is_closed_output(error));
    if let Some(error) = &trouble {
        note(format_args!("{error:#}"));
    }
    // A shell names the signal, and puts the terminal in order, only if its own child died of one.
    let shares_death = args.wrapper.is_some() || command.has_terminal();
    Ok(command.wait(shares_death).max(trouble.is_some().into()).into())
}

/// Whether a person or an agent reads both streams, rather than a file or another program.
fn goes_to_reader(args: &Args) -> bool {
    (io::stdout().is_terminal() && io::stderr().is_terminal())
        || args.shell_streams.as_deref().is_some_and(|streams| {
            let (stdout, stderr) = streams.split_once(',').unwrap_or_default();
            unix::stdout_identity() == stdout
                && (unix::stderr_is_stdout() || unix::stderr_identity() == stderr)
        })
}

fn cannot_start(program: &str, error: &io::Error) -> ExitCode {
    // The search also fails with "permission denied" when a folder on PATH is closed to us.
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_found =
        program.contains('/') || env::split_paths(&folders).any(|folder| folder.join(program).is_file());
    if error.kind() == ErrorKind::NotFound || !is_found {
        note(format_args!("{program}: command not found"));
        return 127.into();
    }
    note(format_args!("cannot run {program}: {error}"));
    126.into()
}
