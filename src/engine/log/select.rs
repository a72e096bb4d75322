//! Picks the rows to print: all that is not noise if that is little, and otherwise those worth their tokens.
//!
//! One optimiser, the `Offer`, does both. The price of a token is raised until the page fits, so a budget
//! is a ceiling and not a quota.

use super::estimate;
use super::fold::{self, Fold};
use super::keep::{self, Claim, Claims};
use super::offer::Offer;
use super::record::{Log, Moment, Outcome};
use super::write::{self, Choice};
use crate::engine::Options;
use crate::engine::page::{Budget, Page};
use crate::engine::text::tokens::line_tokens;

/// A gap costs its marker, and some of the reader's patience.
const GAP_TOKENS: f32 = 20.0;
/// Gaps share one marker in a server's log, and under a tight limit.
const SHARED_GAP_TOKENS: f32 = 4.0;
const TIGHT: Budget = Budget { tokens: 700, lines: 16 };
/// A rest of fewer tokens than this is cheap to keep, and the lowest price falls with it.
const LARGE_REST_TOKENS: f32 = 4_000.0;

/// This keeps a usual summary under 9,000 characters: Claude Code cuts a failed command's at 10,000.
const BYTES_PER_TOKEN: f32 = 3.6;
/// Distinct errors may take this many times the usual budget.
const EVIDENCE_FACTOR: f32 = 2.5;
const MAX_PRICE: f32 = 4.0 * keep::WISHED;
const BISECTIONS: usize = 7;
/// The bytes that a list of names may take until the price shuts names out.
const LIST_BYTES: f32 = 3_000.0;

struct Selection<'a> {
    log: &'a Log<'a>,
    options: &'a Options,
    folds: Vec<Option<Fold>>,
    limits: Budget,
}

pub(super) fn summarize(log: &Log, limits: Budget, options: &Options) -> Page {
    let selection = Selection { log, options, folds: fold::of(log, options), limits };
    let page = selection.small_rest().unwrap_or_else(|| selection.best_rows());
    Page { strategy: "summarize", ..page }
}

impl Selection<'_> {
    /// The tokens up to which all is printed, and the usual budget past that.
    fn allowance(&self) -> (usize, usize) {
        let (log, content) = (self.options.log_tokens, self.options.content_tokens);
        match (self.options.max_tokens.filter(|_| self.log.moment != Moment::Stall), self.log.outcome) {
            (Some(limit), _) => (limit, limit),
            (_, Outcome::FailedJob) => (log / 3, log),
            (_, Outcome::Failed) => (log / 8 * 5, log),
            (_, Outcome::Troubled) => (log.saturating_add(log / 4), log),
            (_, Outcome::Service) => (log.saturating_add(log / 8), log.saturating_add(log / 8)),
            (_, Outcome::Passed) => (content.saturating_add(content / 2), log),
            (_, Outcome::Unknown) => (content.saturating_add(content / 2), content),
        }
    }

    /// The rows that are left when those up to `last` have been folded.
    fn rest(&self, last: Fold) -> impl Iterator<Item = usize> {
        (0..self.folds.len()).filter(move |&index| self.folds[index].is_none_or(|fold| fold > last))
    }

    /// Their tokens, if those are at most `max_tokens`.
    fn rest_tokens(&self, last: Fold, max_tokens: usize) -> Option<usize> {
        let add = |sum: usize, index| {
            Some(sum + line_tokens(self.log.body(index))).filter(|&sum| sum <= max_tokens)
        };
        self.rest(last).try_fold(0, add)
    }

    fn small_rest(&self) -> Option<Page> {
        let (allowance, _) = self.allowance();
        let holes = &self.log.pool.holes;
        let thinned: u64 = holes.iter().map(|hole| hole.lines - hole.passes - hole.progress).sum();
        let modest = self.options.log_tokens / 8 * 5;
        let has_repeats = self.folds.contains(&Some(Fold::Repeat));
        let tries = [
            (Fold::Same, if has_repeats { modest } else { allowance }),
            (Fold::Presumed, modest),
            (Fold::Repeat, allowance),
        ];
        // A runner's word on which step failed is not the last, so a job always meets the ranker.
        tries.into_iter().filter(|_| thinned == 0 && self.log.outcome != Outcome::FailedJob).find_map(
            |(last, max_tokens)| {
                self.rest_tokens(last, max_tokens.min(allowance))?;
                let mut claims = Claims::least(self.log).0;
                self.rest(last).for_each(|index| {
                    claims[index] = Claim { price: keep::WISHED, rule: "the rest is small" }
                });
                let offer = self.offer(claims, Vec::new(), true);
                let page = self.write(&offer, 1.0);
                (self.limits.holds(&page.text)
                    && Budget::used_by(&page.text).tokens <= allowance + allowance / 8)
                    .then_some(page)
            },
        )
    }

    fn best_rows(&self) -> Page {
        let (log, (allowance, usual)) = (self.log, self.allowance());
        let estimates = estimate::of(log, &self.folds, self.options);
        let mut claims = Claims::all(log, &self.folds, &estimates).0;
        let rest_tokens = self.rest_tokens(Fold::Flood, LARGE_REST_TOKENS as usize);
        if log.outcome != Outcome::Service && rest_tokens.is_some_and(|tokens| tokens <= allowance) {
            let price = if log.outcome == Outcome::FailedJob { keep::FAILED_STEP } else { keep::NAME };
            for index in self.rest(Fold::Flood) {
                if claims[index].price < price {
                    claims[index] = Claim { price, rule: "the rest is small" };
                }
            }
        }
        let offer = self.offer(claims, estimates, false);
        let is_limited = self.options.max_tokens.is_some();
        let fitting = |price: f32| {
            let room = match price {
                _ if price > keep::WISHED / 2.0 || is_limited => f32::MAX,
                keep::EVIDENCE.. => usual as f32 * EVIDENCE_FACTOR + offer.wished_tokens,
                _ => usual as f32 + offer.wished_tokens,
            };
            let page = Some(self.write(&offer, price)).filter(|page| self.limits.holds(&page.text))?;
            let bytes = if log.outcome.is_failure() { room * BYTES_PER_TOKEN } else { f32::MAX };
            (page.text.len() as f32 <= bytes && Budget::used_by(&page.text).tokens as f32 <= room)
                .then_some(page)
        };
        let lowest = rest_tokens
            .filter(|_| log.outcome == Outcome::Failed)
            .map_or(1.0, |tokens| (tokens as f32 / LARGE_REST_TOKENS).max(0.25));
        let (mut low, mut high) = (lowest, lowest);
        let mut best = fitting(high);
        while best.is_none() && high < MAX_PRICE {
            (low, high) = (high, high * 4.0);
            best = fitting(high);
        }
        for _ in 0..if low < high { BISECTIONS } else { 0 } {
            let middle = (low * high).sqrt();
            match fitting(middle) {
                Some(page) => (high, best) = (middle, Some(page)),
                None => low = middle,
            }
        }
        match (best, offer.best_row()) {
            (Some(page), _) if offer.choose(log, high).contains(&true) => page,
            (_, Some(index)) => write::bare_row(log, index, self.limits),
            (page, None) => page.unwrap_or_default(),
        }
    }

    fn is_tight(&self) -> bool {
        self.limits.tokens < TIGHT.tokens || self.limits.lines < TIGHT.lines
    }

    fn offer(&self, claims: Vec<Claim>, estimates: Vec<f32>, is_whole: bool) -> Offer {
        const TOKENS_PER_LINE: f32 = 12.0;
        // Where lines run out before tokens do, a line costs its share of the tokens.
        let line_cost = self.allowance().1 as f32 / self.limits.lines.max(1) as f32 - TOKENS_PER_LINE;
        let is_shared = self.is_tight() || self.log.outcome == Outcome::Service;
        let gap_cost = if is_shared {
            SHARED_GAP_TOKENS + line_cost.max(0.0) / 2.0
        } else {
            GAP_TOKENS + line_cost.max(0.0)
        };
        Offer::new(self.log, claims, estimates, [line_cost.max(0.0), gap_cost], is_whole)
    }

    fn write(&self, offer: &Offer, price: f32) -> Page {
        let list_bytes = match self.log.outcome {
            Outcome::FailedJob | Outcome::Service => LIST_BYTES / 8.0,
            _ => LIST_BYTES,
        };
        let choice = Choice {
            is_shown: offer.choose(self.log, price),
            folds: &self.folds,
            is_tight: self.is_tight(),
            list_bytes: (list_bytes * (4.0 * keep::NAME * keep::NAME / (price * price)).min(1.0)) as usize,
            line_bytes: &|index| offer.line_bytes(self.log, index, price),
        };
        let mut page = write::page(self.log, &choice, self.options);
        if self.options.explain {
            page.reasons = write::reasons(self.log, &choice, &offer.claims, &offer.estimates, price);
        }
        page
    }
}
