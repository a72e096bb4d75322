//! One run of the engine, joined to the store and the ledger. The pipe, `run`, agent hooks and the
//! proxy all go through here: [`Job`] for a stream, [`shrink`] for text that is in memory.
//!
//! Nothing here fails or prints. Trouble with store or ledger comes back in [`Outcome::warning`].

use std::time::{Duration, Instant};

use super::config::Settings;
pub use super::ledger::Interface;
use super::ledger::Record;
use super::store::{Id, Original, Saved, Store};
use crate::{Ending, Filter, Recall, Report};

/// Where the text came from, for the ledger.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub interface: Interface,
    /// The classifier's label, never a command line.
    pub command: Option<&'a str>,
    /// Overrides the session in the settings.
    pub session: Option<&'a str>,
    /// What the reader would have got without us, where that is less than the input.
    pub tokens_before: Option<u64>,
}

impl Origin<'_> {
    pub fn new(interface: Interface) -> Self {
        Self { interface, command: None, session: None, tokens_before: None }
    }
}

pub struct Outcome {
    pub report: Report,
    /// Our own time, without the wait for input.
    pub own_time: Duration,
    /// Whether any of the input was left out.
    pub omits: bool,
    /// The id in the last marker, if it holds one.
    pub id: Option<Id>,
    /// The first trouble with the store or the ledger, for [`Settings::warn`].
    pub warning: Option<anyhow::Error>,
}

/// Filters `input`, saves it if something was left out, and records the run.
pub fn shrink(
    input: &[u8],
    exit_status: Option<i32>,
    settings: &Settings,
    origin: Origin,
) -> (Vec<u8>, Outcome) {
    let mut job = Job::new(settings, origin);
    // The proxy's bytes must be the same on every turn, whatever happens to the store.
    job.keeper.promised = (origin.interface == Interface::Proxy).then_some(input);
    let mut out = Vec::new();
    job.push(input, &mut out);
    let outcome = job.finish(exit_status, &mut out);
    (out, outcome)
}

/// Mirrors [`Filter`]: each call appends to `out` what may be printed now.
pub struct Job<'a> {
    filter: Filter<'a>,
    keeper: Keeper<'a>,
    origin: Origin<'a>,
    own_time: Duration,
}

impl<'a> Job<'a> {
    pub fn new(settings: &'a Settings, origin: Origin<'a>) -> Self {
        let started = Instant::now();
        let label = origin.interface.label(origin.command.unwrap_or_default());
        let original = Original::new(settings.store_limits, label);
        let keeper = Keeper { settings, original, promised: None, printed_id: None, warning: None };
        Self { filter: Filter::new(&settings.options), keeper, origin, own_time: started.elapsed() }
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.timed(|job| {
            if job.keeper.settings.stores {
                job.keeper.original.push(bytes);
            }
            job.filter.push(bytes, out);
        });
    }

    pub fn stall(&mut self, out: &mut Vec<u8>) {
        self.timed(|job| job.filter.stall(out));
    }

    pub fn overdue(&mut self, out: &mut Vec<u8>) {
        self.timed(|job| job.filter.overdue(out));
    }

    pub fn pause(&mut self, out: &mut Vec<u8>) {
        self.timed(|job| job.filter.pause(out));
    }

    pub fn checkpoint(&mut self, out: &mut Vec<u8>) {
        self.timed(|job| {
            if let Some(ending) = job.filter.checkpoint(out) {
                job.keeper.close(ending, out);
            }
        });
    }

    pub fn finish(mut self, exit_status: Option<i32>, out: &mut Vec<u8>) -> Outcome {
        let started = Instant::now();
        self.keeper.original.end();
        let ending = self.filter.finish(exit_status, out);
        let omits = ending.needs_original();
        let report = self.keeper.close(ending, out);
        let own_time = self.own_time + started.elapsed();
        let (settings, origin) = (self.keeper.settings, self.origin);
        let recorded = settings.record(&Record {
            command: origin.command.unwrap_or_default().into(),
            kind: report.kind.into(),
            strategy: report.strategy.into(),
            shrunk: report.changed.into(),
            tokens_before: origin.tokens_before.unwrap_or(report.tokens_in),
            tokens_after: report.tokens_out,
            ..Record::new(origin.interface, origin.session.or(settings.session.as_deref()), own_time)
        });
        Outcome {
            report,
            own_time,
            omits,
            id: self.keeper.printed_id,
            warning: self.keeper.warning.or(recorded.err()),
        }
    }

    fn timed(&mut self, work: impl FnOnce(&mut Self)) {
        let started = Instant::now();
        work(self);
        self.own_time += started.elapsed();
    }
}

/// Holds the original of the current segment, until the engine says whether it is needed.
struct Keeper<'a> {
    settings: &'a Settings,
    original: Original,
    /// The input whose id is printed whether or not saving succeeds.
    promised: Option<&'a [u8]>,
    printed_id: Option<Id>,
    warning: Option<anyhow::Error>,
}

impl Keeper<'_> {
    fn close(&mut self, ending: Ending, out: &mut Vec<u8>) -> Report {
        let is_needed = self.settings.stores && ending.needs_original();
        let saved = self.save(is_needed).filter(|_| is_needed);
        let saved = match (saved, self.promised) {
            (Some(Saved::TooLarge) | None, Some(input)) if is_needed => Some(Saved::As(Id::of(input))),
            _ => saved,
        };
        match saved {
            Some(Saved::As(id)) => ending.close(Recall::Saved(&self.printed_id.insert(id).to_string()), out),
            Some(Saved::TooLarge) => ending.close(Recall::TooLarge, out),
            None => ending.close(Recall::Off, out),
        }
    }

    /// Saves the original if this run needs it, or the next one will.
    fn save(&mut self, is_needed: bool) -> Option<Saved> {
        let (original, series) = (self.original.take(), self.settings.series);
        let is_wanted =
            is_needed || (self.settings.stores && series.is_some_and(|series| series.saves_every_run));
        let saved = is_wanted.then(|| original.save()).transpose().unwrap_or_else(|error| {
            self.warning.get_or_insert(error.context("the original was not saved"));
            None
        });
        if let Some(series) = series
            && let Ok(store) = Store::new(self.settings.store_limits)
        {
            store.note_last(series.key, if let Some(Saved::As(id)) = saved { Some(id) } else { None });
        }
        saved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_is_shrunk_as_the_library_shrinks_it() {
        let settings = Settings::default();
        let input = "retrying the download\n".repeat(500);
        let (output, outcome) = shrink(input.as_bytes(), None, &settings, Origin::new(Interface::Proxy));
        assert_eq!(output, crate::shrink(input.as_bytes(), &settings.options).0);
        assert!(outcome.report.changed && outcome.warning.is_none());
    }
}
