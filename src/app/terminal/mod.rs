//! What a person sees: the filter's output, the status line and the savings. Escape codes go only
//! to a terminal.

mod attended;
mod status;
mod text;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use anyhow::{Context, Result};
use bstr::ByteSlice;

pub use self::attended::Attended;
use self::status::StatusLine;
pub use self::text::{grouped, percent, token_change};
use super::config::Mode;
use super::failure::note;
use super::job::Outcome;
use super::unix::{self, Stdout};
use crate::is_marker;

pub struct Screen {
    mode: Mode,
    stdout_is_terminal: bool,
    colours: bool,
    /// A password prompt can be told, and stepped around.
    sees_passwords: bool,
    stderr_is_terminal: bool,
    status: Option<StatusLine>,
    /// The output so far ends within a line, as after a prompt.
    mid_line: bool,
}

impl Screen {
    /// Takes the terminal's modes for the user's own, so it comes before a command that may change them.
    pub fn new(mode: Mode) -> Self {
        let takes_escapes = env::var_os("TERM").is_none_or(|name| name != "dumb");
        let colours = takes_escapes && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let stderr_is_terminal = mode == Mode::Normal && io::stderr().is_terminal();
        // The reader of a pipe, such as a pager, may be drawing on the same terminal.
        let shows_status = stderr_is_terminal && takes_escapes && !unix::stdout_is_pipe();
        let stdout_is_terminal = io::stdout().is_terminal();
        Self {
            mode,
            stdout_is_terminal,
            colours: colours && stdout_is_terminal,
            sees_passwords: stdout_is_terminal && takes_escapes && unix::columns_at_hidden_input().is_none(),
            stderr_is_terminal,
            status: shows_status.then(|| StatusLine::new(colours)),
            mid_line: false,
        }
    }

    /// Whether stdout takes colours.
    pub fn has_colours(&self) -> bool {
        self.colours
    }

    /// Writes the filter's output to stdout, and empties `out`.
    pub fn print(&mut self, out: &mut Vec<u8>) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        if self.colours {
            *out = dim_markers(out);
        }
        if self.stdout_is_terminal && unix::stdout_is_raw() {
            *out = out.replace("\n", "\r\n");
        }
        if self.sees_passwords
            && !self.mid_line
            && let Some(columns) = unix::columns_at_hidden_input()
        {
            *out = above_prompt(out, columns);
        }
        self.pass(out)
    }

    /// Writes `out` to stdout as it is, and empties it.
    pub fn pass(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let Some(&last) = out.last() else { return Ok(()) };
        self.mid_line = last != b'\n';
        if let Some(status) = &mut self.status {
            status.erase();
        }
        let written = Stdout.write_all(out);
        out.clear();
        written.context("cannot write to stdout")
    }

    /// Takes the status line away, before the shell or the command gets the terminal.
    pub fn withdraw_status(&mut self) {
        if let Some(status) = &mut self.status {
            status.withdraw();
        }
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

/// Inserts whole lines above the cursor's row, where a prompt may stand that we never saw.
fn above_prompt(output: &[u8], columns: usize) -> Vec<u8> {
    const TAB_COLUMNS: usize = 8;
    let mut inserted = Vec::new();
    for line in output.lines_with_terminator() {
        let Some(text) = line.strip_suffix(b"\n") else { return [&inserted, line].concat() };
        // No character has more columns than bytes.
        let width = text::visible(text).len() + text.find_iter("\t").count() * TAB_COLUMNS;
        let rows = width.div_ceil(columns).max(1);
        // Scrolls if need be, saves the cursor, pushes its row down, writes, and follows that row.
        inserted.extend(format!("{}\x1b[{rows}A\x1b7\x1b[{rows}L\r", "\x1bD".repeat(rows)).bytes());
        inserted.extend([text, format!("\x1b8\x1b[{rows}B").as_bytes()].concat());
    }
    inserted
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
