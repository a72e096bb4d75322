//! A command that a person is watching. It is filtered until the two start to deal with each other.
//!
//! An unfinished line is held back for a moment. So a prompt comes after the summary, where it is answered,
//! and an escape sequence is seen whole.

use std::io;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::text::visible;
use crate::app::unix::{Asking, Event, RunningCommand, Source};

const HOLD_TIME: Duration = Duration::from_millis(100);
const MAX_HELD_BYTES: usize = 1024;

pub struct Attended<'a> {
    command: &'a mut RunningCommand,
    /// Read, and not yet given out.
    held: Vec<u8>,
    release_at: Option<Instant>,
    stage: Stage,
}

#[derive(PartialEq)]
enum Stage {
    Filtering,
    HandingOver,
    Passing,
}

impl<'a> Attended<'a> {
    pub fn new(command: &'a mut RunningCommand) -> Self {
        let stage = if command.has_terminal() { Stage::Filtering } else { Stage::Passing };
        Self { command, held: Vec::new(), release_at: None, stage }
    }

    /// Leaves in `buffer` what is to be filtered now.
    fn sort(&mut self, buffer: &mut Vec<u8>, is_silent: bool) {
        if !self.held.is_empty() {
            buffer.splice(..0, self.held.drain(..));
        }
        let line_start = |end| buffer[..end].rfind_byteset(b"\r\n").map_or(0, |before| before + 1);
        let (now, unfinished) = (Instant::now(), line_start(buffer.len()));
        if unfinished > 0 {
            self.release_at = None;
        }
        let is_due = self.release_at.is_some_and(|at| at <= now);
        let asks = || match self.command.asking() {
            Some(Asking::Keys) => is_due && is_prompt(buffer),
            asking => asking.is_some(),
        };
        let handover = find_takeover(buffer)
            .map(line_start)
            .or_else(|| (self.command.is_interactive() || (is_silent && asks())).then_some(unfinished));
        if handover.is_some() {
            self.stage = Stage::HandingOver;
        }
        let releases = is_due || buffer.len() - unfinished > MAX_HELD_BYTES;
        self.held
            .extend(buffer.drain(handover.unwrap_or(if releases { buffer.len() } else { unfinished })..));
        self.release_at = (!self.held.is_empty()).then(|| self.release_at.unwrap_or(now + HOLD_TIME));
    }
}

impl Source for Attended<'_> {
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event> {
        match self.stage {
            Stage::Filtering => {}
            Stage::HandingOver => {
                self.stage = Stage::Passing;
                buffer.append(&mut self.held);
                return Ok(Event::Handover);
            }
            Stage::Passing => return self.command.next(buffer, timeout),
        }
        let release_in = self.release_at.map(|at| at.saturating_duration_since(Instant::now()));
        match self.command.next(buffer, timeout.into_iter().chain(release_in).min())? {
            event @ (Event::Data | Event::Silence) => self.sort(buffer, matches!(event, Event::Silence)),
            // The command tells of its end again, once this is out.
            Event::End(_) if !self.held.is_empty() => buffer.append(&mut self.held),
            event => return Ok(event),
        }
        Ok(if buffer.is_empty() { Event::Silence } else { Event::Data })
    }
}

fn is_prompt(line: &[u8]) -> bool {
    matches!(
        visible(line).as_bytes(),
        [.., b':' | b'?'] | [.., b':' | b'?' | b'>' | b']' | b')' | b'$' | b'#', b' ']
    )
}

/// Where a program first takes the whole screen, or asks the terminal a question and waits for its answer.
fn find_takeover(output: &[u8]) -> Option<usize> {
    memchr::memchr_iter(0x1b, output).find(|&escape| match &output[escape + 1..] {
        [b'[', rest @ ..] => {
            let (parameters, rest) = rest.split_at(rest.iter().take_while(|&&byte| byte < b'@').count());
            match (parameters, rest.first()) {
                // The second screen, and the cursor at a fixed place.
                (b"?1049" | b"?1047" | b"?47", Some(b'h')) | (_, Some(b'H')) | (b"2", Some(b'J')) => true,
                // Where is the cursor, and what kind of terminal is this?
                (b"6", Some(b'n')) | (b"" | b"0" | b">" | b">0", Some(b'c')) => true,
                _ => false,
            }
        }
        // What are the colours?
        [b']', b'1', b'0' | b'1', b';', b'?', ..] => true,
        // A full reset, which clears the screen.
        [b'c', ..] => true,
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_takeover_is_told_from_a_progress_display() {
        for taken in ["[?1049h", "[H", "[3;1H", "[2J", "[6n", "[c", "]11;?\x07", "c"] {
            assert_eq!(find_takeover(format!("a\x1b[1mb\x1b{taken}").as_bytes()), Some(6), "{taken}");
        }
        for progress in ["[2K", "[3A", "[0J", "[1G", "[?25l", "[?1h", "[?2026h", "]0;title\x07", "[", ""] {
            assert_eq!(find_takeover(format!("\x1b{progress}").as_bytes()), None, "{progress}");
        }
    }

    #[test]
    fn a_prompt_is_told_from_unfinished_work() {
        for prompt in ["(Pdb) ", "\x1b[32mipdb> \x1b[0m", "Overwrite? [y/N] ", "Name:"] {
            assert!(is_prompt(prompt.as_bytes()), "{prompt}");
        }
        for work in ["test slow ... ", "a.py ..F. [ 40%]", "Building [=> ] 3/9: app(bin)   ", ""] {
            assert!(!is_prompt(work.as_bytes()), "{work}");
        }
    }
}
