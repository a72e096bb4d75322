//! Sets the budget of a summary, and finds the lowest price at which the choice fits it.
//!
//! A floor under the price makes the budget a ceiling and not a quota.

use super::appraisal::{Appraisal, Moment, Story};
use super::choice::{Chooser, Price, Size};
use super::pool::{Pool, Role};
use super::render::Layout;
use super::worth::fade;
use crate::engine::Options;
use crate::engine::page::{Budget, Page};
use crate::engine::signal::Kind;

/// The floor for a log of 100 lines. It fades with length, since a long log is dearer to read back.
const FLOOR_PRICE: f32 = 0.002;
const FLOOR_FADE: f32 = 0.6;
/// At this price little but distinct errors is left, and those may go past the usual budget.
const EVIDENCE_PRICE: f32 = 0.03;
const EVIDENCE_FACTOR: f32 = 2.5;
/// At this price only what `--keep` matches is left.
const KEPT_PRICE: f32 = 0.1;
const MAX_PRICE: f32 = 1_000.0;
const BISECTIONS: usize = 8;

/// This keeps a default summary under 9,000 characters: Claude Code cuts a failed command's at 10,000.
const BYTES_PER_TOKEN: f32 = 3.6;
const ROUTINE_LINES: f32 = 90.0;
/// With the last marker, a run without warnings stays under 200 tokens.
const CLEAN_PASS_TOKENS: f32 = 135.0;
const SERVICE_FACTOR: f32 = 1.2;
/// A long line worth this much is printed more fully where there is room.
const WIDE_WORTH: f32 = 0.15;

pub(super) fn summarize(pool: &Pool, moment: Moment, limits: Budget, options: &Options) -> Page {
    let log = Appraisal::new(pool, moment);
    let length = pool.last_line.clamp(100, 3_000) as f32 / 100.0;
    let floor = FLOOR_PRICE * fade(length, FLOOR_FADE) * if moment == Moment::Stall { 3.0 } else { 1.0 };
    let floor = Price { token: floor, line: 0.0 };
    let selection = Selection { log: &log, options, chooser: Chooser::new(&log, floor, limits), floor };
    Page { strategy: "summarize", ..selection.page(limits) }
}

struct Selection<'a> {
    log: &'a Appraisal<'a>,
    options: &'a Options,
    chooser: Chooser<'a>,
    floor: Price,
}

/// Less room than `estimate`, by as much as the `page` that it gave turned out too large.
fn corrected(room: Size, estimate: Size, page: &Page, limits: Budget) -> Size {
    let used = Budget::used_by(&page.text);
    let less = |estimate: f32, used: usize, limit: f32| {
        if used as f32 > limit { (estimate * limit / used as f32).min(estimate - 1.0) } else { f32::MAX }
    };
    let tokens = less(estimate.tokens, used.tokens, limits.tokens as f32).min(less(
        estimate.tokens,
        page.text.len(),
        room.bytes,
    ));
    Size {
        tokens: room.tokens.min(tokens),
        lines: room.lines.min(less(estimate.lines, used.lines, limits.lines as f32)),
        ..room
    }
}

impl Selection<'_> {
    fn page(&self, limits: Budget) -> Page {
        let (mut price, mut room) = self.budget(limits);
        loop {
            price = self.fitting_price(price, room);
            let chosen = self.chooser.with_errors(self.chooser.choose(price), room);
            if chosen.iter().all(|&index| self.log.pool.rows[index].kind == Kind::Blank) {
                return self.least_page(limits, room);
            }
            let page = self.render(&chosen);
            let fits = |page: &Page| limits.holds(&page.text) && page.text.len() as f32 <= room.bytes;
            if fits(&page) {
                let is_short_of_room = price.token > self.floor.token || price.line > 0.0;
                let fuller = if is_short_of_room {
                    self.grown(&chosen, &page, room)
                } else {
                    self.widened(&chosen, room)
                };
                return fuller.filter(fits).unwrap_or(page);
            }
            room = corrected(room, self.chooser.size(&chosen), &page, limits);
        }
    }

    /// Raises the price of a token until all but the lines fit, then that of a line.
    fn fitting_price(&self, price: Price, room: Size) -> Price {
        let any_lines = Size { lines: f32::MAX, ..room };
        let price = self.lowest_price(price, any_lines, |token| Price { token, ..price }, price.token);
        self.lowest_price(price, room, |line| Price { line, ..price }, price.line.max(price.token))
    }

    /// The room for the summary, and a price no higher than the one that fits it.
    fn budget(&self, limits: Budget) -> (Price, Size) {
        let hard = Size {
            tokens: limits.tokens as f32,
            bytes: f32::MAX,
            lines: limits.lines as f32,
            routine_lines: f32::MAX,
        };
        let usual_tokens = self.options.log_tokens as f32;
        let tokens = match self.log.story {
            Story::Passed if !self.log.has(Kind::Warning) && self.log.moment == Moment::End => {
                CLEAN_PASS_TOKENS.min(usual_tokens)
            }
            _ if self.options.max_tokens.is_some() && self.log.moment != Moment::Stall => {
                return (self.floor, hard);
            }
            Story::Service => usual_tokens * SERVICE_FACTOR,
            _ => usual_tokens,
        };
        let routine_lines = self.options.max_lines.map_or(ROUTINE_LINES, |lines| lines as f32);
        let usual = Size {
            tokens: tokens.min(hard.tokens),
            bytes: usual_tokens * BYTES_PER_TOKEN,
            routine_lines,
            ..hard
        };
        let price = self.lowest_price(
            self.floor,
            Size { lines: f32::MAX, ..usual },
            |token| Price { token, line: 0.0 },
            self.floor.token,
        );
        if price.token <= EVIDENCE_PRICE {
            return (price, usual);
        }
        let tokens = if limits.tokens != usize::MAX {
            hard.tokens
        } else {
            usual_tokens * EVIDENCE_FACTOR + self.kept_tokens()
        };
        let evidence = Price { token: EVIDENCE_PRICE, line: 0.0 };
        let needed = self.chooser.size(&self.chooser.choose(evidence)).tokens;
        (evidence, Size { tokens: tokens.min(needed), ..hard })
    }

    /// What the lines that the user asked for take, which no default budget limits.
    fn kept_tokens(&self) -> f32 {
        if self.options.keep.is_empty() {
            0.0
        } else {
            self.chooser.size(&self.chooser.choose(Price { token: KEPT_PRICE, line: 0.0 })).tokens
        }
    }

    /// `current` if its choice fits `room`, else the price at the lowest level above `low` that does.
    fn lowest_price(
        &self,
        current: Price,
        room: Size,
        at_level: impl Fn(f32) -> Price,
        mut low: f32,
    ) -> Price {
        let suits = |price: Price| self.chooser.size(&self.chooser.choose(price)).fits(room);
        if suits(current) {
            return current;
        }
        let mut high = low * 4.0;
        while high < MAX_PRICE && !suits(at_level(high)) {
            (low, high) = (high, high * 4.0);
        }
        for _ in 0..BISECTIONS {
            let middle = (low * high).sqrt();
            if suits(at_level(middle)) { high = middle } else { low = middle }
        }
        at_level(high)
    }

    fn render(&self, chosen: &[usize]) -> Page {
        Layout::new(self.log, self.options).page(chosen)
    }

    /// Blocks come and go whole as the price moves, so a choice may leave much of its room unused.
    fn grown(&self, chosen: &[usize], page: &Page, room: Size) -> Option<Page> {
        const SLACK_TOKENS: f32 = 6.0;
        let used = Budget::used_by(&page.text);
        let left = Size {
            tokens: room.tokens - used.tokens as f32 - SLACK_TOKENS,
            bytes: room.bytes - page.text.len() as f32 - SLACK_TOKENS * BYTES_PER_TOKEN,
            lines: (room.lines - used.lines as f32)
                .min(room.routine_lines - self.chooser.size(chosen).routine_lines),
            ..room
        };
        let grown = self.chooser.grow(chosen, left);
        (grown.len() > chosen.len()).then(|| self.render(&grown))
    }

    fn widened(&self, chosen: &[usize], room: Size) -> Option<Page> {
        let is_wanted = |&index: &usize| {
            let row = &self.log.pool.rows[index];
            self.chooser.worths[index] > WIDE_WORTH
                && row.text_bytes as usize > super::render::line_bytes(row)
        };
        let wide: Vec<usize> = chosen.iter().copied().filter(is_wanted).collect();
        let page = (self.log.story == Story::Failed && !wide.is_empty())
            .then(|| Layout::new(self.log, self.options).widening(&wide).page(chosen));
        page.filter(|page| Budget::used_by(&page.text).tokens as f32 <= room.tokens)
    }

    /// For limits too tight for any block: the best row, with what fits around it.
    fn least_page(&self, limits: Budget, room: Size) -> Page {
        let rows = &self.log.pool.rows;
        let is_line = |index: &usize| {
            rows[*index].kind != Kind::Blank
                && !matches!(rows[*index].role, Role::Dropped | Role::GroupTitle | Role::GroupPlaces)
        };
        let rank = |index: usize| {
            self.chooser.worths[index] + if rows[index].kind == Kind::Error { 5.0 } else { 0.0 }
        };
        let unprinted = (self.log.pool.first_unprinted()..rows.len()).rev().filter(is_line);
        let best = unprinted.max_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        let page = self.render(best.as_slice());
        match best {
            Some(best) if !limits.holds(&page.text) => {
                Layout::new(self.log, self.options).bare_row(&rows[best], limits)
            }
            _ => self
                .grown(best.as_slice(), &page, room)
                .filter(|grown| limits.holds(&grown.text))
                .unwrap_or(page),
        }
    }
}
