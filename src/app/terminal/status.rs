//! The one live line on stderr that shows long work going on.
//!
//! The producer may ask a question on `/dev/tty`, which we never see. So the line is drawn below the
//! cursor, the cursor is put back, and nothing before it is ever erased.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::text::{grouped, preview};
use crate::app::unix;
use crate::engine::keep_last;

const FIRST_DRAW: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const MAX_TAIL_BYTES: usize = 1024;
const MAX_GRAPHEMES: usize = 200;
const ERASE_FROM_CURSOR: &str = "\x1b[J";
/// Scrolls if the cursor is on the last row, saves its place and goes to the start of the next row.
/// With wrapping off, the terminal cuts the line at its own width.
const GO_BELOW: &str = "\x1bD\x1b[A\x1b7\x1b[B\r\x1b[?7l";
const GO_BACK: &str = "\x1b[?7h\x1b8";

pub struct StatusLine {
    started: Instant,
    draw_at: Instant,
    lines: u64,
    /// The end of the input.
    tail: Vec<u8>,
    dimmed: bool,
    visible: bool,
}

impl StatusLine {
    pub fn new(dimmed: bool) -> Self {
        let started = Instant::now();
        Self { started, draw_at: started + FIRST_DRAW, lines: 0, tail: Vec::new(), dimmed, visible: false }
    }

    pub fn observe(&mut self, input: &[u8]) {
        self.lines += memchr::memchr_iter(b'\n', input).count() as u64;
        keep_last(&mut self.tail, input, MAX_TAIL_BYTES);
    }

    /// `None` before any input, when the producer may be asking something on the terminal itself.
    pub fn next_refresh(&self) -> Option<Instant> {
        (!self.tail.is_empty()).then_some(self.draw_at)
    }

    pub fn refresh(&mut self) {
        let now = Instant::now();
        if self.next_refresh().is_none_or(|at| now < at) {
            return;
        }
        self.draw_at = now + REDRAW;
        let mut frames =
            self.tail.rsplit(|byte| b"\r\n".contains(byte)).map(|frame| preview(frame, MAX_GRAPHEMES));
        let latest = frames.find(|frame| !frame.is_empty()).unwrap_or_default();
        let (lines, seconds) = (grouped(self.lines), self.started.elapsed().as_secs());
        let (dim, plain) = if self.dimmed { ("\x1b[2m", "\x1b[22m") } else { ("", "") };
        self.visible |=
            draw(&format!("{GO_BELOW}{dim}headroom: {lines} lines, {seconds} s | {latest}{plain}{GO_BACK}"));
    }

    /// Erases the line, and keeps it away for a moment.
    pub fn withdraw(&mut self) {
        self.erase();
        self.draw_at = Instant::now() + FIRST_DRAW;
    }

    pub fn erase(&mut self) {
        if std::mem::take(&mut self.visible) {
            draw("");
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.erase();
    }
}

/// Replaces what follows the cursor, unless a password prompt or another job has the terminal.
fn draw(text: &str) -> bool {
    unix::terminal_is_ours()
        && io::stderr().write_all(format!("{ERASE_FROM_CURSOR}{text}").as_bytes()).is_ok()
}
