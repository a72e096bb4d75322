//! Moves a live stream through a [`Job`] to stdout, and keeps the time for it: the engine has no
//! clock, so pauses, stalls and the segments of `--follow` are told to it from here.

use std::io;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::config::Settings;
use super::job::{Job, Origin};
use super::terminal::Screen;

/// What a pipe holds. A larger buffer would be mapped afresh in each run.
const CHUNK_BYTES: usize = 64 * 1024;
const PAUSE: Duration = Duration::from_millis(100);
const SEGMENT_TIME: Duration = Duration::from_secs(10);
const SEGMENT_BYTES: usize = 8_000_000;

pub enum Event {
    /// The buffer holds new bytes.
    Data,
    /// Nothing came in the time given, or the wait was interrupted.
    Silence,
    /// What is held should be printed now, as the process may not live to finish.
    Alarm,
    /// The input is over. With it comes the producer's exit status, where that is known.
    End(Option<i32>),
}

pub trait Source {
    /// Waits at most `timeout` for input, and reads it into the spare capacity of `buffer`.
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event>;
}

/// Filters `source` to stdout. What was read before an error in reading is still printed.
pub fn filter(source: &mut impl Source, name: &str, settings: &Settings, origin: Origin) -> Result<()> {
    let mut job = Job::new(settings, origin);
    let mut screen = Screen::new(settings.mode);
    let mut timers = Timers::new(settings);
    let (mut chunk, mut out) = (Vec::with_capacity(CHUNK_BYTES), Vec::new());
    let end = loop {
        chunk.clear();
        let deadline = timers.next().into_iter().chain(screen.next_refresh()).min();
        match source.next(&mut chunk, deadline.map(|at| at.saturating_duration_since(Instant::now()))) {
            Ok(Event::Data) => {
                job.push(&chunk, &mut out);
                screen.observe(&chunk);
            }
            Ok(Event::Silence) => timers.fire_for_silence(&mut job, &mut out),
            Ok(Event::Alarm) => job.stall(&mut out),
            Ok(Event::End(exit_status)) => break Ok(exit_status),
            Err(error) => break Err(error),
        }
        timers.end_segment_if_due(chunk.len(), &mut job, &mut out);
        screen.print(&mut out)?;
        // Only now, since the time that a slow reader of our output takes is not the producer's.
        if !chunk.is_empty() {
            timers.restart_silence();
        }
        screen.refresh();
    };
    let cannot_read = || format!("cannot read {name}");
    if end.is_err() && !timers.heard_input {
        return end.map(drop).with_context(cannot_read);
    }
    let outcome = job.finish(*end.as_ref().unwrap_or(&None), &mut out);
    screen.print(&mut out)?;
    screen.conclude(&outcome);
    settings.warn(outcome.warning.as_ref());
    end.map(drop).with_context(cannot_read)
}

struct Timers {
    idle: Option<Duration>,
    streams: bool,
    heard_input: bool,
    pause_at: Option<Instant>,
    stall_at: Option<Instant>,
    segment_at: Option<Instant>,
    segment_bytes: usize,
}

impl Timers {
    fn new(settings: &Settings) -> Self {
        Self {
            idle: settings.idle,
            streams: settings.options.streams(),
            heard_input: false,
            pause_at: None,
            stall_at: None,
            segment_at: settings.options.follow.then(|| Instant::now() + SEGMENT_TIME),
            segment_bytes: 0,
        }
    }

    fn next(&self) -> Option<Instant> {
        [self.pause_at, self.stall_at, self.segment_at].into_iter().flatten().min()
    }

    fn restart_silence(&mut self) {
        let now = Instant::now();
        self.heard_input = true;
        self.pause_at = self.streams.then(|| now + PAUSE);
        self.stall_at = self.idle.map(|idle| now + idle);
    }

    fn fire_for_silence(&mut self, job: &mut Job, out: &mut Vec<u8>) {
        let now = Instant::now();
        if self.pause_at.take_if(|at| *at <= now).is_some() {
            job.pause(out);
        }
        if self.stall_at.is_some_and(|at| at <= now) {
            job.stall(out);
            self.stall_at = self.idle.map(|idle| now + idle);
        }
    }

    fn end_segment_if_due(&mut self, new_bytes: usize, job: &mut Job, out: &mut Vec<u8>) {
        let Some(segment_at) = &mut self.segment_at else { return };
        self.segment_bytes += new_bytes;
        let now = Instant::now();
        if *segment_at <= now || self.segment_bytes >= SEGMENT_BYTES {
            job.checkpoint(out);
            (*segment_at, self.segment_bytes) = (now + SEGMENT_TIME, 0);
        }
    }
}
