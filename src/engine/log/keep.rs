//! What stays by rule when a log is too long to print: verdicts, each distinct error, the names of what failed.
//!
//! A rule grants a row its `Claim`: the highest price for a token at which it still stays.

use bstr::ByteSlice;

use super::fold::Fold;
use super::pool::Wish;
use super::record::{Log, Moment, Outcome, Record, Severity};
use crate::engine::signal::Kind;
use crate::engine::signal::words::{ByHash, shape};

#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    pub price: f32,
    pub rule: &'static str,
}

/// No default budget limits a claim this high.
pub(super) const WISHED: f32 = 1e6;
const FIRST_ERROR: f32 = 4_000.0;
const VERDICT: f32 = 1_000.0;
const ERROR: f32 = 200.0;
const FIRST_INSTANCE: f32 = 70.0;
/// A claim this high may go past the usual budget.
pub(super) const EVIDENCE: f32 = 25.0;
const INSTANCE: f32 = 20.0;
const KIND: f32 = 10.0;
pub(super) const NAME: f32 = 8.0;
const COMMAND: f32 = 3.0;
const WARNING_AMID_ERRORS: f32 = 1.4;
/// For all that a job's failed step printed, where that is little.
pub(super) const FAILED_STEP: f32 = 1.1;
/// Claims halve after this many errors, since a long list of them is mostly consequences.
const HALVING_ERRORS: f32 = 6.0;
/// In a CI job, what a rule finds is often harmless, and the ranker knows better.
const TRUST_IN_JOB: f32 = 0.02;

/// An instance of an error is complete with this many rows before its message, and after it.
pub(super) const ROWS_BEFORE: usize = 3;
pub(super) const ROWS_AFTER: usize = 14;
const OWN_FRAMES: usize = 6;
const KINDS_IN_RUN: f32 = 100.0;
/// A flood of up to about this many bytes fills the room. The longer it is, the less is shown.
const FLOOD_BYTES: f32 = 24_000.0;

pub(super) struct Claims(pub Vec<Claim>);

impl Claims {
    fn grant(&mut self, index: usize, price: f32, rule: &'static str) {
        if price > self.0[index].price {
            self.0[index] = Claim { price, rule };
        }
    }

    /// Only what stays whatever else does: the user's wishes, and how the run stands or ended.
    pub(super) fn least(log: &Log) -> Self {
        let mut claims = Self(vec![Claim::default(); log.rows.len()]);
        let latest = |test: fn(Kind) -> bool| {
            log.order.iter().rev().copied().filter(move |&index| test(log.kind(index)))
        };
        let mut grant = |index: Option<usize>, price, rule| {
            index.into_iter().for_each(|index| claims.grant(index, price, rule))
        };
        let last = latest(|kind| kind != Kind::Noise).next();
        match log.outcome {
            _ if log.moment == Moment::Stall => grant(last, VERDICT, "latest line"),
            Outcome::FailedJob => grant(latest(|kind| kind == Kind::StepFailed).next(), VERDICT, "verdict"),
            outcome => {
                grant(latest(|kind| kind == Kind::Failure).next(), VERDICT, "verdict");
                grant(latest(|kind| matches!(kind, Kind::Verdict | Kind::Failure)).next(), ERROR, "verdict");
                let is_news = |&last: &usize| {
                    log.record(last).is_distinct || log.record(last).severity == Severity::None
                };
                grant(last.filter(is_news).filter(|_| outcome != Outcome::Passed), EVIDENCE, "last line");
            }
        }
        (0..log.rows.len())
            .filter(|&index| log.rows[index].wish == Wish::Keep)
            .for_each(|index| claims.grant(index, WISHED, "--keep"));
        claims
    }

    /// `estimates` are the ranker's, and say which error comes first.
    pub(super) fn all(log: &Log, folds: &[Option<Fold>], estimates: &[f32]) -> Self {
        let mut claims = Self::least(log);
        let trust = if log.outcome == Outcome::FailedJob { TRUST_IN_JOB } else { 1.0 };
        // A server's error that comes again with other numbers is a second helping, unless one is odd.
        let is_again = |record: &Record| {
            log.outcome == Outcome::Service && record.earlier > 0 && !log.alike[record.head()].is_odd
        };
        let is_open = |record: &&Record| folds[record.head()].is_none() && !is_again(record);
        let mut alarms: Vec<&Record> =
            log.records.iter().filter(|record| record.severity != Severity::None).filter(is_open).collect();
        let weight =
            |record: &Record| estimates[record.message] * (log.classes[record.class].size as f32).sqrt();
        let best = |record: &Record| (record.severity, !record.is_bare_name, weight(record).to_bits());
        alarms.sort_by_key(|record| std::cmp::Reverse(best(record)));
        let worst = alarms.first().map_or(Severity::None, |record| record.severity);
        let mut earlier = 0.0;
        for record in alarms {
            let scale = trust / (1.0 + earlier / HALVING_ERRORS);
            let scale = if record.severity < worst && log.outcome.is_failure() {
                scale * WARNING_AMID_ERRORS / ERROR
            } else {
                scale
            };
            if record.is_distinct && record.told_in.is_none() && (!record.is_bare_name || earlier == 0.0) {
                let price = if earlier == 0.0 { FIRST_ERROR } else { ERROR };
                for index in record.name.clone().chain([record.message]) {
                    claims.grant(
                        index,
                        scale * price * if index == record.message { 1.0 } else { 0.9 },
                        "distinct error",
                    );
                }
                // The first few are complete before the last is named.
                let urgency = (FIRST_INSTANCE / INSTANCE / (1.0 + earlier * earlier)).max(1.0);
                claims.grant_instance(log, folds, record, scale, scale * urgency);
                if let Some(step) = log.places[record.head()].step {
                    claims.grant(step as usize, COMMAND / (1.0 + earlier), "command of an error");
                }
                earlier += 1.0;
            } else if record.severity == worst {
                record.name.clone().for_each(|index| claims.grant(index, trust * NAME, "name of a failure"));
            }
        }
        let verdicts = (0..folds.len())
            .rev()
            .filter(|&index| log.kind(index) == Kind::Failure && folds[index].is_none());
        verdicts.zip(1..).for_each(|(index, nth)| claims.grant(index, trust * ERROR / nth as f32, "verdict"));
        claims.grant_test_output(log, folds, trust);
        if !log.outcome.is_failure() {
            claims.grant_kinds(log, folds);
        }
        if log.outcome == Outcome::Service {
            claims.grant_new_words(log, folds);
        }
        claims
    }

    /// What makes an error complete: its values, its snippet and the user's own frames.
    fn grant_instance(
        &mut self,
        log: &Log,
        folds: &[Option<Fold>],
        record: &Record,
        scale: f32,
        urgency: f32,
    ) {
        let (mut frames, mut anchor) = (0, record.message);
        for index in record.rows.clone().filter(|&index| folds[index].is_none()) {
            let (kind, alike) = (log.kind(index), log.alike[index]);
            if kind == Kind::Error && alike.earlier == 0 {
                anchor = anchor.max(index);
                self.grant(index, scale * ERROR / 2.0, "distinct error");
            }
            frames += usize::from(kind == Kind::Frame);
            let is_near = index + ROWS_BEFORE >= anchor && index <= anchor + ROWS_AFTER;
            if is_near || (kind == Kind::Frame && frames <= OWN_FRAMES) {
                let distance = index.abs_diff(anchor).min(ROWS_AFTER) as f32;
                self.grant(index, urgency * INSTANCE / (1.0 + distance / 8.0), "part of an error");
            }
        }
    }

    /// What a failing test printed stands between the last test that passed and its own name.
    fn grant_test_output(&mut self, log: &Log, folds: &[Option<Fold>], trust: f32) {
        let is_name = |record: &&Record| {
            record.is_bare_name || record.is_named() || log.kind(record.head()) == Kind::Heading
        };
        let mut earlier = 0.0;
        for head in log.records.iter().filter(is_name).map(Record::head) {
            let near = head.saturating_sub(ROWS_AFTER / 2)..head;
            let pass = near
                .rev()
                .find(|&index| log.kind(index) != Kind::Plain)
                .filter(|&index| log.kind(index).is_routine());
            let goes_on = (head + 1..folds.len()).take(ROWS_AFTER).any(|index| log.kind(index) == Kind::Pass);
            if let Some(pass) = pass.filter(|pass| goes_on && pass + 1 < head) {
                let output =
                    (pass + 1..=head).filter(|&index| folds[index].is_none_or(|fold| fold == Fold::Flood));
                output.for_each(|index| {
                    self.grant(index, trust * INSTANCE / (1.0 + earlier), "output of a failing test")
                });
                earlier += 0.25;
            }
        }
    }

    /// A name that recurs in a server's flood, such as a route, makes a kind of its own where there is room.
    fn grant_new_words(&mut self, log: &Log, folds: &[Option<Fold>]) {
        const MIN_LINES: u32 = 3;
        let mut words = ByHash::default();
        let mut has_new_word = |index: usize| {
            let new = log.body(index).fields().filter(|word| words.insert(shape(word), ()).is_none());
            new.count() > 0
        };
        (0..folds.len()).filter(|&index| folds[index].is_none()).for_each(|index| _ = has_new_word(index));
        for (index, row) in log.rows.iter().enumerate().filter(|(_, row)| row.seen.earlier == 0) {
            let lines = log.pool.likeness.census.total(row.seen.shape);
            if folds[index] >= Some(Fold::Repeat) && lines >= MIN_LINES && has_new_word(index) {
                self.grant(index, KIND / (2.0 + 30.0 / lines as f32), "a new name");
            }
        }
    }

    /// Where nothing failed, any line may be the answer: one of each kind comes first, the rarer the sooner.
    fn grant_kinds(&mut self, log: &Log, folds: &[Option<Fold>]) {
        let (rows, mut odd_rows) = (folds.len() as f32, vec![0.0; log.groups.len()]);
        let bytes = |index: usize| {
            log.body(index).len() as f32 * log.group(index).lines as f32 / log.group(index).rows as f32
        };
        let flood_bytes: f32 =
            (0..folds.len()).filter(|&index| folds[index] >= Some(Fold::Presumed)).map(bytes).sum();
        let share = (FLOOD_BYTES / flood_bytes).min(1.0);
        let share = share * share * share;
        // A tool's long run is not read for every line of it.
        let kinds = folds.iter().filter(|fold| fold.is_none()).count() as f32;
        let is_run = matches!(log.outcome, Outcome::Troubled | Outcome::Passed);
        let scale = if is_run { (KINDS_IN_RUN / kinds).min(1.0) } else { 1.0 };
        for (index, fold) in folds.iter().enumerate() {
            let (alike, group) = (log.alike[index], log.group(index));
            // The two ends of an output say most about it, but a server's say only that it started and stopped.
            let inward = (index as f32).min((rows - index as f32) * 2.0) / rows;
            let inward = if log.outcome == Outcome::Service {
                (1.0 - inward * 8.0).max(0.0) + log.body(index).len() as f32 / 2_000.0
            } else {
                inward
            };
            let price = match fold {
                _ if alike.is_odd => {
                    odd_rows[alike.group as usize] += 1.0;
                    KIND * if log.outcome == Outcome::Service { 1.4 } else { 4.0 }
                        / scale
                        / odd_rows[alike.group as usize]
                }
                None if log.record(index).earlier > 0 && log.outcome == Outcome::Service => KIND / 6.0,
                // A server explains an error in the next few entries.
                None if (index.saturating_sub(ROWS_AFTER / 2)..index)
                    .any(|above| self.0[above].price > EVIDENCE) =>
                {
                    KIND * 1.5
                }
                None if index > log.record(index).head() + ROWS_BEFORE && log.outcome == Outcome::Service => {
                    KIND / 4.0
                }
                None if log.rows[index].earlier_in_family > 0 && log.outcome == Outcome::Service => {
                    KIND * 0.7
                }
                None => KIND * if log.kind(index).is_alarm() { 1.5 } else { 1.0 },
                Some(Fold::Flood) if alike.earlier + 1 == group.rows => KIND / 5.0,
                Some(Fold::Flood | Fold::Presumed)
                    if log.outcome == Outcome::Unknown && alike.is_first_of_text =>
                {
                    let wanted = (group.lines as f32 * share).max(6.0);
                    let nth = alike.earlier.min(4 * (group.rows - alike.earlier)) as f32;
                    (wanted * wanted / (nth * nth + 1.0) * 1.5).min(4.0)
                }
                _ => continue,
            };
            self.grant(
                index,
                scale * price * (1.0 - inward.min(2.0) / 4.0),
                match fold {
                    _ if alike.is_odd => "odd value",
                    None => "one of its kind",
                    Some(_) => "room to spare",
                },
            );
        }
    }
}
