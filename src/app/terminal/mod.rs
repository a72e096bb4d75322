//! What a person sees: the filter's output, the status line and the savings. Escape codes go only
//! to a terminal.

mod status;
mod text;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use self::status::StatusLine;
pub use self::text::{grouped, percent, preview, token_change};
use super::config::Mode;
use super::failure::note;
use super::job::Outcome;
use super::unix::{self, Stdout};
use crate::is_marker;

pub struct Screen {
    mode: Mode,
    dims_markers: bool,
    stderr_is_terminal: bool,
    status: Option<StatusLine>,
    /// The output so far ends within a line, as after a prompt.
    mid_line: bool,
}

impl Screen {
    pub fn new(mode: Mode) -> Self {
        let takes_escapes = env::var_os("TERM").is_none_or(|name| name != "dumb");
        let colours = takes_escapes && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let stderr_is_terminal = mode == Mode::Normal && io::stderr().is_terminal();
        // The reader of a pipe, such as a pager, may be drawing on the same terminal.
        let shows_status = stderr_is_terminal && takes_escapes && !unix::stdout_is_pipe();
        Self {
            mode,
            dims_markers: colours && io::stdout().is_terminal(),
            stderr_is_terminal,
            status: shows_status.then(|| StatusLine::new(colours)),
            mid_line: false,
        }
    }

    /// Writes `out` to stdout and empties it.
    pub fn print(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let Some(&last) = out.last() else { return Ok(()) };
        self.mid_line = last != b'\n';
        if let Some(status) = &mut self.status {
            status.erase();
        }
        let written =
            if self.dims_markers { Stdout.write_all(&dim_markers(out)) } else { Stdout.write_all(out) };
        out.clear();
        written.context("cannot write to stdout")
    }

    pub fn observe(&mut self, input: &[u8]) {
        if let Some(status) = &mut self.status {
            status.observe(input);
        }
    }

    pub fn next_refresh(&self) -> Option<Instant> {
        self.status.as_ref().filter(|_| !self.mid_line)?.next_refresh()
    }

    pub fn refresh(&mut self) {
        if let Some(status) = self.status.as_mut().filter(|_| !self.mid_line) {
            status.refresh();
        }
    }

    /// Ends the status line, and prints the savings line where one is due.
    pub fn conclude(mut self, Outcome { report, own_time, .. }: &Outcome) {
        self.status = None;
        if self.mode != Mode::Normal || !(report.changed || self.stderr_is_terminal) {
            return;
        }
        let mut line = if report.changed {
            token_change(report.tokens_in, report.tokens_out)
        } else {
            format!("~{} tokens, unchanged", grouped(report.tokens_in))
        };
        if self.stderr_is_terminal {
            line += &format!(" in {:.1} ms", own_time.as_secs_f64() * 1e3);
        }
        if self.mid_line && unix::stderr_is_stdout() {
            let _ = io::stderr().write_all(b"\n");
        }
        note(line);
    }
}

fn dim_markers(output: &[u8]) -> Vec<u8> {
    let mut styled = Vec::with_capacity(output.len());
    for line in output.lines_with_terminator() {
        let (text, ending) = line.split_at(line.trim_ascii_end().len());
        if is_marker(text) {
            styled.extend([b"\x1b[2m", text, b"\x1b[22m", ending].concat());
        } else {
            styled.extend(line);
        }
    }
    styled
}
