//! Moves a live stream through a [`Job`] to stdout, and keeps the time for it: the engine has no
//! clock, so pauses, stalls and the segments of `--follow` are told to it from here.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::config::Settings;
use super::job::{Job, Origin};
use super::terminal::Screen;
use super::unix::{Event, Source};

/// What a pipe holds. A larger buffer would be mapped afresh in each run.
const CHUNK_BYTES: usize = 64 * 1024;
const PAUSE: Duration = Duration::from_millis(100);
/// Output is overdue once it has been held for this many times the silence of a stall.
const OVERDUE_STALLS: u32 = 5;
const SEGMENT_TIME: Duration = Duration::from_secs(10);
const SEGMENT_BYTES: usize = 8_000_000;

/// Filters `source` to stdout. What was read before an error in reading is still printed.
pub fn filter(
    source: &mut impl Source,
    name: &str,
    mut screen: Screen,
    settings: &Settings,
    origin: Origin,
) -> Result<()> {
    let mut settings = settings.clone();
    settings.options.colours = screen.has_colours();
    let mut job = Job::new(&settings, origin);
    let mut timers = Timers::new(&settings, source.is_live());
    let mut is_handed_over = false;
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
            Ok(Event::Alarm) => {
                job.stall(&mut out);
                screen.withdraw_status();
            }
            Ok(Event::Handover) => {
                is_handed_over = true;
                break Ok(None);
            }
            Ok(Event::End(exit_status)) => break Ok(exit_status),
            Err(error) => break Err(error),
        }
        timers.fire_for_time_held(&mut job, &mut out);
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
    if is_handed_over {
        screen.withdraw_status();
        pass_through(source, &mut chunk, &mut screen)?;
    }
    // The figures cover only what was filtered.
    if outcome.report.changed || !is_handed_over {
        screen.conclude(&outcome);
    }
    settings.warn(outcome.warning.as_ref());
    end.map(drop).with_context(cannot_read)
}

fn pass_through(source: &mut impl Source, chunk: &mut Vec<u8>, screen: &mut Screen) -> Result<()> {
    loop {
        screen.pass(chunk)?;
        if let Event::End(_) = source.next(chunk, None).context("cannot read the command's output")? {
            return Ok(());
        }
    }
}

struct Timers {
    idle: Option<Duration>,
    max_hold: Option<Duration>,
    streams: bool,
    heard_input: bool,
    pause_at: Option<Instant>,
    stall_at: Option<Instant>,
    overdue_at: Option<Instant>,
    segment_at: Option<Instant>,
    segment_bytes: usize,
}

impl Timers {
    fn new(settings: &Settings, is_live: bool) -> Self {
        Self {
            idle: settings.idle,
            max_hold: settings.idle.filter(|_| is_live).map(|idle| idle.saturating_mul(OVERDUE_STALLS)),
            streams: settings.options.streams(),
            heard_input: false,
            pause_at: None,
            stall_at: None,
            overdue_at: None,
            segment_at: settings.options.follow.then(|| Instant::now() + SEGMENT_TIME),
            segment_bytes: 0,
        }
    }

    fn next(&self) -> Option<Instant> {
        [self.pause_at, self.stall_at, self.overdue_at, self.segment_at].into_iter().flatten().min()
    }

    fn restart_silence(&mut self) {
        let now = Instant::now();
        self.heard_input = true;
        self.pause_at = self.streams.then(|| now + PAUSE);
        self.stall_at = self.idle.map(|idle| now + idle);
        self.overdue_at = self.overdue_at.or(self.max_hold.map(|hold| now + hold));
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

    fn fire_for_time_held(&mut self, job: &mut Job, out: &mut Vec<u8>) {
        let now = Instant::now();
        if self.overdue_at.is_some_and(|at| at <= now) {
            job.overdue(out);
            self.overdue_at = self.max_hold.map(|hold| now + hold);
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
