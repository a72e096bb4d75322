//! The optimiser: finds the runs of rows whose worth most exceeds their price.
//!
//! A token has a price and so has a gap, which keeps blocks whole.

use super::keep::Claim;
use super::pool::{Row, Wish};
use super::record::Log;
use crate::engine::signal::Kind;
use crate::engine::text::tokens::line_tokens;

const WIDE_BYTES: usize = 1_600;

fn usual_bytes(row: &Row) -> usize {
    match row.kind() {
        _ if row.wish == Wish::Keep => 3_000,
        Kind::Error => 900,
        Kind::Aside | Kind::Progress => 260,
        Kind::Step => 120,
        Kind::StepFailed => 200,
        _ => 600,
    }
}

/// What each row is worth and what it costs, both in tokens.
pub(super) struct Offer {
    pub claims: Vec<Claim>,
    pub estimates: Vec<f32>,
    worths: Vec<f32>,
    costs: Vec<f32>,
    gap_cost: f32,
    /// What the rows that `--keep` matches take.
    pub wished_tokens: f32,
    /// Long lines are not shortened.
    is_whole: bool,
}

impl Offer {
    /// `estimates` may be empty.
    pub(super) fn new(
        log: &Log,
        claims: Vec<Claim>,
        estimates: Vec<f32>,
        [line_cost, gap_cost]: [f32; 2],
        is_whole: bool,
    ) -> Self {
        let (mut worths, mut costs, mut wished_tokens) = (Vec::new(), Vec::new(), 0.0);
        for (index, row) in log.rows.iter().enumerate() {
            let (claim, estimate) = (claims[index].price, estimates.get(index).copied().unwrap_or(0.0));
            let body = log.body(index);
            let body = if is_whole { body } else { &body[..body.len().min(usual_bytes(row))] };
            // Counting takes time, and most rows have no chance.
            let tokens =
                if claim > 0.0 || estimate > 1.0 { line_tokens(body) } else { body.len() / 3 + 1 } as f32;
            let is_out = log.pool.is_printed(row) || row.wish == Wish::Drop;
            let cost = line_cost + tokens * if row.kind().is_routine() { 1.5 } else { 1.0 };
            wished_tokens += if row.wish == Wish::Keep { tokens + gap_cost } else { 0.0 };
            worths.push(if is_out { f32::NEG_INFINITY } else { estimate + claim * cost });
            costs.push(cost);
        }
        Self { claims, estimates, worths, costs, gap_cost, wished_tokens, is_whole }
    }

    /// The length to which a row's line is shortened: a long one stays longer where it is worth that.
    pub(super) fn line_bytes(&self, log: &Log, index: usize, price: f32) -> usize {
        let row = &log.rows[index];
        let is_evidence = !matches!(row.kind(), Kind::Step | Kind::StepFailed);
        match self.worths[index] > f32::from(row.text_bytes) / 2.0 {
            _ if self.is_whole => usize::MAX,
            true if is_evidence && price <= 1.0 => usual_bytes(row).max(WIDE_BYTES),
            _ => usual_bytes(row),
        }
    }

    pub(super) fn best_row(&self) -> Option<usize> {
        let density = |&index: &usize| self.worths[index] / self.costs[index];
        (0..self.worths.len())
            .rev()
            .filter(|index| density(index) > 0.0)
            .max_by(|a, b| density(a).total_cmp(&density(b)))
    }

    /// The runs of rows whose worth most exceeds their price, and the rows that those need.
    pub(super) fn choose(&self, log: &Log, price: f32) -> Vec<bool> {
        let gap = self.gap_cost * price;
        let forced_gap = |index: usize| if log.rows[index].follows_hole { gap } else { 0.0 };
        // By how much the best choice that ends in each row leads the best that ends in a gap.
        let mut lead = 0.0_f32;
        let lead_at = |index: usize| {
            let carried = (lead.min(0.0) - forced_gap(index)).max(-gap);
            // A claim that holds pays for its own gap.
            let paid = if self.claims[index].price >= price { gap } else { 0.0 };
            lead = carried + paid + self.worths[index] - price * self.costs[index];
            lead
        };
        let leads: Vec<f32> = (0..self.worths.len()).map(lead_at).collect();
        let (mut is_shown, mut needed, mut needing) = (vec![false; leads.len()], -gap, Vec::new());
        for index in (0..leads.len()).rev() {
            is_shown[index] = leads[index] > needed;
            needed = if is_shown[index] { forced_gap(index) - gap } else { 0.0 };
            needing.extend(is_shown[index].then_some(index));
        }
        while let Some(index) = needing.pop() {
            let place = log.places[index];
            let headings = [
                place.parent,
                place.banner,
                Some(log.record(index).head() as u32).filter(|_| log.record(index).is_named()),
            ];
            let above = place.is_paired.then(|| index - 1);
            let below = log.places.get(index + 1).is_some_and(|next| next.is_paired).then_some(index + 1);
            for other in
                headings.into_iter().flatten().map(|heading| heading as usize).chain(above).chain(below)
            {
                if self.worths[other].is_finite() && !std::mem::replace(&mut is_shown[other], true) {
                    needing.push(other);
                }
            }
        }
        is_shown
    }
}
