//! Chooses the rows to print: the runs whose worth most exceeds their price, at the lowest price that fits.
//!
//! Every gap has a price too, so whole blocks win over scattered lines. A floor under the price makes the
//! budget a ceiling and not a quota.

use super::pool::{Pool, Role};
use super::render::{self, Layout};
use super::worth::{Appraisal, Moment, Story};
use super::{kin, outline};
use crate::engine::Options;
use crate::engine::page::{Budget, Page};
use crate::engine::signal::Kind;
use crate::engine::text::tokens::line_tokens;

/// Claude Code cuts a failed command's output at 10,000 characters.
const USUAL_BYTES: usize = 8_800;
const ROUTINE_LINES: usize = 100;
/// How many times the usual budget distinct errors may take.
const EVIDENCE_FACTOR: usize = 3;
const MAX_PRICE: f32 = 1_000.0;
const BISECTIONS: usize = 9;

/// The worth that a row must have for each token and each line that it takes.
#[derive(Clone, Copy)]
struct Price {
    token: f32,
    line: f32,
}

struct Chooser<'a> {
    appraisal: &'a Appraisal<'a>,
    options: &'a Options,
    worths: Vec<f32>,
    tokens: Vec<f32>,
    first: usize,
}

pub(super) fn summarize(pool: &Pool, moment: Moment, limits: Budget, options: &Options) -> Page {
    let (kin, places) = (kin::of(pool), outline::of(pool));
    let appraisal = Appraisal::new(pool, &kin, &places, moment);
    let worths = appraisal.worths();
    // Most rows have no chance, and their length is all that needs to be known of them.
    let tokens = pool.rows.iter().zip(&worths).map(|(row, &worth)| {
        let bytes = (row.text_bytes as usize).min(render::line_bytes(row));
        let text = &pool.text(row)[..bytes];
        if worth > 0.01 { line_tokens(text) as f32 } else { bytes as f32 / 3.0 + 0.5 }
    });
    let chooser = Chooser {
        appraisal: &appraisal,
        options,
        tokens: tokens.collect(),
        worths,
        first: pool.first_unprinted(),
    };
    Page { strategy: "summarize", ..chooser.best_page(limits) }
}

impl Chooser<'_> {
    fn best_page(&self, limits: Budget) -> Page {
        let is_service = self.appraisal.story == Story::Service;
        let usual_tokens = self.options.log_tokens + if is_service { self.options.log_tokens / 2 } else { 0 };
        let by_token = |token| Price { token, line: 0.0 };
        let mut price = by_token(0.003);
        if self.options.max_tokens.is_none() {
            let usual = Budget { lines: usize::MAX, tokens: usual_tokens };
            let bytes = USUAL_BYTES.saturating_mul(self.options.log_tokens) / Options::default().log_tokens;
            let is_usual = |chosen: &[bool], page: &Page| {
                page.text.len() <= bytes && self.routine_rows(chosen) <= ROUTINE_LINES
            };
            price = self.lowest_price(price.token, by_token, usual, is_usual);
            // Past this price little but distinct errors is left, and those may take more.
            price.token = price.token.min(0.03);
        }
        let most_tokens = if self.options.max_tokens.is_some() {
            limits.tokens
        } else {
            self.options.log_tokens.saturating_mul(EVIDENCE_FACTOR)
        };
        price = self.lowest_price(
            price.token,
            by_token,
            Budget { lines: usize::MAX, tokens: most_tokens },
            |_, _| true,
        );
        let limits = Budget { tokens: most_tokens, ..limits };
        if limits.lines != usize::MAX {
            price =
                self.lowest_price(price.token / 10.0, |line| Price { line, ..price }, limits, |_, _| true);
        }
        let chosen = self.choose(price);
        let page = self.render(&chosen);
        if chosen.contains(&true) && limits.holds(&page.text) { page } else { self.least_page(limits) }
    }

    /// The lowest price from `floor` up at which the page fits.
    fn lowest_price(
        &self,
        floor: f32,
        price: impl Fn(f32) -> Price,
        budget: Budget,
        suits: impl Fn(&[bool], &Page) -> bool,
    ) -> Price {
        let fits = |level: f32| {
            let chosen = self.choose(price(level));
            let tokens: f32 = chosen
                .iter()
                .zip(&self.tokens)
                .map(|(&chosen, tokens)| if chosen { *tokens } else { 0.0 })
                .sum();
            tokens < budget.tokens as f32 * 1.5 && {
                let page = self.render(&chosen);
                budget.holds(&page.text) && suits(&chosen, &page)
            }
        };
        if fits(floor) {
            return price(floor);
        }
        let (mut low, mut high) = (floor, floor * 4.0);
        while high < MAX_PRICE && !fits(high) {
            (low, high) = (high, high * 4.0);
        }
        for _ in 0..BISECTIONS {
            let middle = (low * high).sqrt();
            if fits(middle) { high = middle } else { low = middle }
        }
        price(high)
    }

    fn routine_rows(&self, chosen: &[bool]) -> usize {
        let rows = &self.appraisal.pool.rows;
        let mut since_alarm = usize::MAX;
        let is_routine = |index: &usize| {
            since_alarm = if rows[*index].kind.is_alarm() || rows[*index].role != Role::Line {
                0
            } else {
                since_alarm.saturating_add(1)
            };
            since_alarm > 30
        };
        (0..rows.len()).filter(|&index| chosen[index]).filter(is_routine).count()
    }

    /// The best choice at `price`, found in one pass over two states: in a run, or in a gap.
    fn choose(&self, price: Price) -> Vec<bool> {
        let rows = &self.appraisal.pool.rows;
        let gap_tokens = if self.appraisal.story == Story::Service { 4.0 } else { 20.0 };
        let gap = gap_tokens * price.token + price.line;
        // Only the difference between the two states' best totals matters.
        let mut run_lead = gap;
        let mut leads = vec![0.0; rows.len()];
        for index in self.first..rows.len() {
            let lines = if rows[index].kind == Kind::Blank { 0.0 } else { 1.0 };
            // Where the pool was thinned there is a gap in any case, and a run saves no marker.
            let carried = if rows[index].hole.lines > 0 { 0.0 } else { run_lead.clamp(0.0, gap) };
            let gain = self.worths[index] - price.token * self.tokens[index] - price.line * lines;
            run_lead = carried + gain;
            leads[index] = run_lead;
        }
        let mut chosen = vec![false; rows.len()];
        let mut next_is_chosen = true;
        for index in (self.first..rows.len()).rev() {
            chosen[index] = leads[index] > if next_is_chosen { 0.0 } else { gap };
            next_is_chosen = chosen[index] && rows[index].hole.lines == 0;
        }
        self.add_headings(&mut chosen);
        chosen
    }

    /// Brings in the headings of chosen rows, so that none stands under a heading that is not its own.
    fn add_headings(&self, chosen: &mut [bool]) {
        let Appraisal { pool, places, .. } = self.appraisal;
        for index in (self.first..chosen.len()).rev() {
            if !chosen[index] || pool.rows[index].kind == Kind::Blank {
                continue;
            }
            let place = places[index];
            let is_error = pool.rows[index].kind == Kind::Error;
            let headings = [place.parent, place.banner, place.step.filter(|_| is_error)];
            for heading in headings.into_iter().flatten().map(|heading| heading as usize) {
                chosen[heading] |= heading >= self.first && pool.rows[heading].role != Role::Dropped;
            }
        }
    }

    fn render(&self, chosen: &[bool]) -> Page {
        Layout::new(self.appraisal, self.options).page(chosen)
    }

    /// The single best row, with as much around it as very tight limits allow.
    fn least_page(&self, limits: Budget) -> Page {
        let rows = &self.appraisal.pool.rows;
        let is_line = |index: &usize| {
            rows[*index].kind != Kind::Blank
                && !matches!(rows[*index].role, Role::Dropped | Role::GroupTitle | Role::GroupPlaces)
        };
        let rank =
            |index: usize| self.worths[index] + if rows[index].kind == Kind::Error { 1.0 } else { 0.0 };
        let best =
            (self.first..rows.len()).filter(is_line).rev().max_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        let page = self.render(&(0..rows.len()).map(|index| Some(index) == best).collect::<Vec<_>>());
        match best {
            Some(best) if !limits.holds(&page.text) && self.appraisal.moment != Moment::Stall => {
                Layout::new(self.appraisal, self.options).bare_row(&rows[best], limits)
            }
            _ => page,
        }
    }
}
