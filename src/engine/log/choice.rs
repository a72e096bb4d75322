//! Finds the runs of rows whose worth most exceeds their price.
//!
//! Every gap has a price too, well above its marker's tokens, so whole blocks win over scattered lines.

use super::appraisal::{Appraisal, Story};
use super::pool::Role;
use super::{render, worth};
use crate::engine::page::Budget;
use crate::engine::signal::Kind;
use crate::engine::text::tokens::line_tokens;

const GAP_TOKENS: f32 = 90.0;
/// Under a tight limit no whole block may fit, so a gap costs at most this share of it.
const GAP_SHARE: f32 = 0.09;
/// For gaps that share one marker.
const SHARED_GAP_TOKENS: f32 = 4.0;
/// A few passing tests are no better than their marker.
const ROUTINE_TOKEN_WEIGHT: f32 = 2.0;
/// An error worth this much is printed without its block, rather than not at all.
const MIN_LONE_ERROR: f32 = 0.5;
const MARKER_TOKENS: f32 = 11.0;
const MARKER_BYTES: f32 = 24.0;
/// A row this far from the last alarm is routine.
const CONTEXT_ROWS: usize = 30;

/// The worth that a row must have for each token and each line that it takes.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub token: f32,
    pub line: f32,
}

/// An estimate of what a choice will print.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub tokens: f32,
    pub bytes: f32,
    pub lines: f32,
    pub routine_lines: f32,
}

impl Size {
    pub(super) fn fits(self, room: Self) -> bool {
        self.tokens <= room.tokens
            && self.bytes <= room.bytes
            && self.lines <= room.lines
            && self.routine_lines <= room.routine_lines
    }
}

struct Candidate {
    row: u32,
    worth: f32,
    tokens: f32,
    /// What the gap before it would be priced at; 0 where there is one in any case.
    gap_tokens: f32,
    is_blank: bool,
}

pub(super) struct Chooser<'a> {
    log: &'a Appraisal<'a>,
    gap_tokens: f32,
    pub worths: Vec<f32>,
    /// The rows that pay at the floor price. No higher price has to look at the others.
    candidates: Vec<Candidate>,
    /// By row; 0 until counted.
    tokens: Vec<f32>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(log: &'a Appraisal<'a>, floor: Price, limits: Budget) -> Self {
        const TOKENS_PER_LINE: f32 = 12.0;
        let room_tokens = (limits.tokens as f32).min(limits.lines as f32 * TOKENS_PER_LINE);
        let gap_tokens = (room_tokens * GAP_SHARE).clamp(MARKER_TOKENS, GAP_TOKENS);
        let rows = &log.pool.rows;
        let mut chooser = Self {
            log,
            gap_tokens,
            worths: worth::of(log),
            candidates: Vec::new(),
            tokens: vec![0.0; rows.len()],
        };
        // Counting tokens takes time, so the first cut goes by a low guess.
        let guess = |index: usize| chooser.candidate(index, chooser.bytes(index) / 5.0, true);
        chooser.candidates = (log.pool.first_unprinted()..rows.len()).map(guess).collect();
        let mut paying = Vec::new();
        chooser.best_runs(floor, |index| paying.push(index));
        paying.reverse();
        for &index in &paying {
            chooser.tokens[index] =
                line_tokens(&log.pool.text(&rows[index])[..chooser.bytes(index) as usize]) as f32;
        }
        let follows = |position: usize| position > 0 && paying[position - 1] + 1 == paying[position];
        let counted = paying
            .iter()
            .enumerate()
            .map(|(position, &index)| chooser.candidate(index, chooser.tokens[index], follows(position)));
        chooser.candidates = counted.collect();
        chooser
    }

    fn bytes(&self, index: usize) -> f32 {
        let row = &self.log.pool.rows[index];
        (row.text_bytes as usize).min(render::line_bytes(row)) as f32
    }

    fn row_tokens(&self, index: usize) -> f32 {
        if self.tokens[index] > 0.0 { self.tokens[index] } else { self.bytes(index) / 3.0 }
    }

    fn shares_marker(&self, index: usize) -> bool {
        self.log.story == Story::Service || (index > 0 && self.log.repeats[index - 1].earlier > 0)
    }

    fn candidate(&self, index: usize, tokens: f32, follows_candidate: bool) -> Candidate {
        let row = &self.log.pool.rows[index];
        let gap_tokens = match self.shares_marker(index) {
            _ if row.hole.lines > 0 || !follows_candidate => 0.0,
            true => SHARED_GAP_TOKENS,
            false => self.gap_tokens,
        };
        let tokens =
            if matches!(row.kind, Kind::Pass | Kind::Noise) { tokens * ROUTINE_TOKEN_WEIGHT } else { tokens };
        Candidate {
            row: index as u32,
            worth: self.worths[index],
            tokens,
            gap_tokens,
            is_blank: row.kind == Kind::Blank,
        }
    }

    /// Calls `each` with the best rows at `price`, last first.
    ///
    /// One pass tracks by how much the best choice that ends in a run leads the best that ends in a gap.
    fn best_runs(&self, price: Price, mut each: impl FnMut(usize)) {
        let gap = |candidate: &Candidate| {
            if candidate.gap_tokens == 0.0 { 0.0 } else { candidate.gap_tokens * price.token + price.line }
        };
        let opening = if self.log.story == Story::Service { SHARED_GAP_TOKENS } else { self.gap_tokens }
            * price.token
            + price.line;
        let mut lead = 0.0_f32;
        let lead_at = |candidate: &Candidate| {
            let line = if candidate.is_blank { 0.0 } else { price.line };
            let carried = if candidate.row == 0 { opening } else { lead.clamp(0.0, gap(candidate)) };
            lead = carried + candidate.worth - price.token * candidate.tokens - line;
            lead
        };
        let leads: Vec<f32> = self.candidates.iter().map(lead_at).collect();
        let ends_log = self.candidates.last().is_some_and(|last| last.row as usize + 1 == self.worths.len());
        let mut needed = if ends_log { 0.0 } else { opening };
        for (candidate, &lead) in self.candidates.iter().zip(&leads).rev() {
            let is_chosen = lead > needed;
            if is_chosen {
                each(candidate.row as usize);
            }
            needed = match candidate.gap_tokens {
                0.0 => opening,
                _ if is_chosen => 0.0,
                _ => gap(candidate),
            };
        }
    }

    /// The best rows at `price` with their headings, in order.
    pub(super) fn choose(&self, price: Price) -> Vec<usize> {
        let mut best = Vec::new();
        self.best_runs(price, |index| best.push(index));
        self.with_headings(best)
    }

    fn with_headings(&self, mut chosen: Vec<usize>) -> Vec<usize> {
        let mut is_chosen = vec![false; self.worths.len()];
        chosen.iter().for_each(|&index| is_chosen[index] = true);
        let mut next = 0;
        while let Some(&index) = chosen.get(next) {
            chosen.extend(
                self.headings(index).filter(|&heading| !std::mem::replace(&mut is_chosen[heading], true)),
            );
            next += 1;
        }
        chosen.sort_unstable();
        chosen
    }

    /// Adds the best errors that `chosen` lacks, as far as they fit `room`, even without their blocks.
    pub(super) fn with_errors(&self, mut chosen: Vec<usize>, room: Size) -> Vec<usize> {
        const TRIES: usize = 8;
        let is_missing = |index: &usize| {
            self.log.pool.rows[*index].kind == Kind::Error
                && self.worths[*index] > MIN_LONE_ERROR
                && chosen.binary_search(index).is_err()
        };
        let mut errors: Vec<usize> =
            self.candidates.iter().map(|candidate| candidate.row as usize).filter(is_missing).collect();
        errors.sort_by(|&a, &b| self.worths[b].total_cmp(&self.worths[a]));
        for error in errors.into_iter().take(TRIES) {
            if chosen.binary_search(&error).is_err() {
                let more = self.with_headings([&chosen[..], &[error]].concat());
                chosen = if self.size(&more).fits(room) { more } else { chosen };
            }
        }
        chosen
    }

    /// The rows that have to be printed with row `index`, lest it stand under a heading that is not its own.
    fn headings(&self, index: usize) -> impl Iterator<Item = usize> {
        let (pool, place) = (self.log.pool, self.log.places[index]);
        let headings =
            [place.parent, place.banner, place.step.filter(|_| pool.rows[index].kind == Kind::Error)];
        let can_print = |heading: &usize| {
            pool.rows[*heading].line > pool.printed_lines && pool.rows[*heading].role != Role::Dropped
        };
        headings.into_iter().flatten().map(|heading| heading as usize).filter(can_print)
    }

    pub(super) fn size(&self, chosen: &[usize]) -> Size {
        let rows = &self.log.pool.rows;
        let mut size = Size::default();
        let (mut next, mut since_alarm) = (self.log.pool.first_unprinted(), CONTEXT_ROWS);
        for &index in chosen.iter().filter(|&&index| rows[index].kind != Kind::Blank) {
            let row = &rows[index];
            let is_marked = self.skips_text(next, index) && !self.shares_marker(index);
            let markers =
                f32::from(u8::from(is_marked) + u8::from(row.more_lines > 0 && !row.role.is_grouped()));
            since_alarm = if row.kind.is_alarm() || row.role != Role::Line || self.log.starts_entry(row) {
                0
            } else {
                since_alarm + 1
            };
            size.tokens += self.row_tokens(index) + markers * MARKER_TOKENS;
            size.bytes += self.bytes(index) + 1.0 + markers * MARKER_BYTES;
            size.lines += 1.0 + markers;
            size.routine_lines += f32::from(u8::from(since_alarm > CONTEXT_ROWS));
            next = index + 1;
        }
        size
    }

    /// Whether going from row `from` to row `to` leaves out more than a few blank lines.
    fn skips_text(&self, from: usize, to: usize) -> bool {
        let rows = &self.log.pool.rows;
        rows[to].hole.lines > 0 || rows[from..to].iter().take(3).any(|row| row.kind != Kind::Blank)
    }

    /// Spends what a choice leaves of `room` on the best rows next to its runs.
    pub(super) fn grow(&self, chosen: &[usize], mut room: Size) -> Vec<usize> {
        let rows = &self.log.pool.rows;
        let mut is_chosen = vec![false; rows.len()];
        chosen.iter().for_each(|&index| is_chosen[index] = true);
        let mut grown = chosen.to_vec();
        let text_row = |index: &usize| rows[*index].kind != Kind::Blank;
        let neighbours = |index: usize| {
            [(0..index).rev().find(text_row), (index + 1..rows.len()).find(text_row)].into_iter().flatten()
        };
        let mut edge: Vec<usize> =
            chosen.iter().filter(|index| text_row(index)).flat_map(|&index| neighbours(index)).collect();
        let density = |index: usize| self.worths[index] / (self.tokens[index] + 1.0);
        while room.lines >= 1.0 {
            edge.retain(|&index| {
                let fits = self.tokens[index] + 1.0 < room.tokens && self.bytes(index) < room.bytes;
                !is_chosen[index] && self.tokens[index] > 0.0 && self.worths[index] > 0.0 && fits
            });
            let is_at_home = |index: &&usize| self.headings(**index).all(|heading| is_chosen[heading]);
            let Some(&best) =
                edge.iter().filter(is_at_home).max_by(|&&a, &&b| density(a).total_cmp(&density(b)))
            else {
                break;
            };
            is_chosen[best] = true;
            grown.push(best);
            edge.extend(neighbours(best));
            room.tokens -= self.tokens[best] + 1.0;
            room.bytes -= self.bytes(best) + 1.0;
            room.lines -= 1.0;
        }
        grown.sort_unstable();
        grown
    }
}
