//! Sums records into what `headroom stats` and the agents' panels show. The JSON form is an interface.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::record::{Interface, Record};
use super::rollup::Calendar;

/// All token counts are estimates.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Totals {
    pub runs: u64,
    pub shrunk: u64,
    pub tokens_before: u64,
    pub tokens_after: u64,
    /// The shrunk results of which `show` printed a part.
    pub results_read_back: u64,
    /// What `show` printed.
    pub tokens_read_back: u64,
    /// Before, less after and what was read back. It can be negative.
    pub tokens_saved: i64,
    pub time_ms: f64,
}

impl Totals {
    fn add(&mut self, record: &Record) {
        let add = |total: &mut u64, count| *total = total.saturating_add(count);
        if record.interface == Interface::Show {
            add(&mut self.results_read_back, record.shrunk);
            add(&mut self.tokens_read_back, record.tokens_after);
        } else {
            add(&mut self.runs, record.runs);
            add(&mut self.shrunk, record.shrunk);
            add(&mut self.tokens_before, record.tokens_before);
            add(&mut self.tokens_after, record.tokens_after);
            // Whole microseconds, so that sums do not trail digits.
            self.time_ms = ((self.time_ms * 1e3).round() + record.micros as f64) / 1e3;
        }
        let spent = self.tokens_after.saturating_add(self.tokens_read_back);
        self.tokens_saved = (self.tokens_before as i64).wrapping_sub(spent as i64);
    }
}

#[derive(Debug, Serialize)]
pub struct Group {
    pub name: String,
    #[serde(flatten)]
    pub totals: Totals,
}

/// How much our own time weighs.
#[derive(Debug, Serialize)]
pub struct Overhead {
    /// `session`, or `day` when no run belongs to an agent session.
    pub per: &'static str,
    pub time_ms: f64,
    pub verdict: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub version: u32,
    pub estimated: bool,
    #[serde(flatten)]
    pub totals: Totals,
    /// Of the shrunk runs that no roll-up has summed, before anything was read back.
    pub median_tokens_saved: i64,
    pub median_percent_saved: i64,
    pub mean_time_ms: f64,
    pub sessions: usize,
    pub overhead: Overhead,
    /// These three leave out what was read back, and have the largest savings first.
    pub by_command: Vec<Group>,
    pub by_kind: Vec<Group>,
    pub by_strategy: Vec<Group>,
    /// Local days, oldest first.
    pub by_day: Vec<Group>,
}

impl Summary {
    pub fn of<'a>(records: impl Iterator<Item = Record<'a>>, calendar: &Calendar) -> Self {
        let mut totals = Totals::default();
        let mut days = BTreeMap::<_, Totals>::new();
        let [mut commands, mut kinds, mut strategies, mut sessions] = <[BTreeMap<_, Totals>; 4]>::default();
        let (mut savings, mut percentages) = (Vec::new(), Vec::new());
        for record in records {
            totals.add(&record);
            days.entry(calendar.day(record.time)).or_default().add(&record);
            if record.interface == Interface::Show {
                continue;
            }
            if (record.runs, record.shrunk) == (1, 1) {
                let saved = (record.tokens_before as i64).wrapping_sub(record.tokens_after as i64);
                savings.push(saved);
                percentages.push((saved as f64 * 100.0 / record.tokens_before.max(1) as f64) as i64);
            }
            commands.entry(record.interface.label(&record.command).into()).or_default().add(&record);
            kinds.entry(record.kind.clone()).or_default().add(&record);
            strategies.entry(record.strategy.clone()).or_default().add(&record);
            if !record.session.is_empty() {
                sessions.entry(record.session.clone()).or_default().add(&record);
            }
        }
        let (per, time_ms) = match sessions.len() {
            0 => ("day", mean(totals.time_ms, days.len() as u64)),
            count => ("session", mean(sessions.values().map(|session| session.time_ms).sum(), count as u64)),
        };
        Self {
            version: 1,
            estimated: true,
            totals,
            median_tokens_saved: median(savings),
            median_percent_saved: median(percentages),
            mean_time_ms: mean(totals.time_ms, totals.runs),
            sessions: sessions.len(),
            overhead: Overhead { per, time_ms, verdict: verdict(time_ms) },
            by_command: ranked(commands),
            by_kind: ranked(kinds),
            by_strategy: ranked(strategies),
            by_day: groups(days),
        }
    }
}

fn mean(total_ms: f64, count: u64) -> f64 {
    (total_ms * 1e3 / count.max(1) as f64).round() / 1e3
}

/// The lower of two in the middle, so that savings are never overstated.
fn median(mut values: Vec<i64>) -> i64 {
    values.sort_unstable();
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

fn verdict(time_ms: f64) -> &'static str {
    match time_ms {
        ..100.0 => "negligible",
        ..500.0 => "minimal",
        ..2000.0 => "moderate",
        _ => "noticeable",
    }
}

fn groups(totals: BTreeMap<impl ToString, Totals>) -> Vec<Group> {
    // A roll-up of very old records drops their labels.
    let name = |key: String| if key.is_empty() { "(older)".to_owned() } else { key };
    totals.into_iter().map(|(key, totals)| Group { name: name(key.to_string()), totals }).collect()
}

fn ranked(totals: BTreeMap<impl ToString, Totals>) -> Vec<Group> {
    let mut groups = groups(totals);
    groups.sort_by_key(|group| Reverse(group.totals.tokens_saved));
    groups
}
