//! Everything that touches the outside world: the command line, files, processes and sockets.
//!
//! A subcommand resolves [`config::Settings`] and hands its bytes to a [`job::Job`], which joins the
//! engine to the [`store`] and the [`ledger`].

pub mod agent;
pub mod classify;
pub mod commands;
pub mod config;
pub mod failure;
pub mod folders;
pub mod job;
pub mod ledger;
#[cfg(feature = "proxy")]
pub mod proxy;
mod pump;
mod since;
pub mod store;
mod terminal;
mod unix;
mod unpack;

use std::process::ExitCode;

use clap::Parser;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    unix::survive_file_size_limit();
    let cli = match commands::arguments_as_stand_in() {
        Some(arguments) => commands::Cli::parse_from(arguments),
        // Building the parser is a measurable part of a short run, and a bare `headroom` needs none.
        None if std::env::args_os().len() <= 1 => commands::Cli::default(),
        None => commands::Cli::try_parse().unwrap_or_else(|error| {
            commands::Cli::whole_command().try_get_matches().err().unwrap_or(error).exit()
        }),
    };
    cli.run().unwrap_or_else(|error| failure::report(&error))
}
