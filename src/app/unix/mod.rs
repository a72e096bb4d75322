//! All that is particular to Unix: permissions, locks, descriptors, signals and child processes.

mod background;
mod command;
mod files;
mod input;
mod limits;
mod reopen;
#[cfg(feature = "proxy")]
mod resolver;
mod signals;
mod source;
#[cfg(feature = "proxy")]
mod stop;
mod streams;

pub use background::{end_with_parent, is_background_job};
pub use command::{Asking, RunningCommand, exec};
pub use files::{Lock, create_private_folder, is_unlinked, lock, private_file, try_lock};
pub use input::InterruptibleInput;
#[cfg(feature = "proxy")]
pub use limits::raise_open_file_limit;
pub use limits::survive_file_size_limit;
pub use reopen::reopen_stdout;
#[cfg(feature = "proxy")]
pub use resolver::use_built_in_resolver;
pub use source::{Event, Source};
#[cfg(feature = "proxy")]
pub use stop::StopSignals;
pub use streams::{
    Stdout, columns_at_hidden_input, stderr_identity, stderr_is_stdout, stdin_file, stdout_identity,
    stdout_is_pipe, stdout_is_raw, terminal_is_ours,
};
