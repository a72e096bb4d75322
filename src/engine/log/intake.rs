//! Takes a log from bytes to the rows of a pool.

use super::pool::{Pool, Row};
use super::settle::settle;
use super::thin;
use crate::engine::Options;
use crate::engine::page::Page;
use crate::engine::page::overlong::Overlong;
use crate::engine::prefix::Prefix;
use crate::engine::terminal::{Line, Screen};
use crate::engine::text::lines::Position;

pub(super) struct Intake<'o> {
    pub options: &'o Options,
    pub pool: Pool,
    screen: Screen,
    overlong: Overlong,
    /// Sees each row and its bare text once, before any is thinned out.
    pub witness: Option<Witness<'o>>,
}

pub(super) type Witness<'o> = Box<dyn FnMut(&Row, &[u8]) + 'o>;

/// How lines leave the screen.
enum Source<'a> {
    Bytes(&'a [u8]),
    Settled,
    Finished,
    End,
}

impl<'o> Intake<'o> {
    pub(super) fn new(input_bytes: usize, sample: &[u8], start: Position, options: &'o Options) -> Self {
        Self {
            options,
            pool: Pool::new(input_bytes, Prefix::learn(sample), start.line - 1),
            screen: Screen::new(sample, start).keeping_colours(options.colours),
            overlong: Overlong::default(),
            witness: None,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.take(Source::Bytes(bytes));
    }

    /// Readies the lines that no redraw has reached.
    pub(super) fn pause(&mut self) {
        self.take(Source::Settled);
    }

    /// Readies every finished line, and returns the unfinished one.
    pub(super) fn stall(&mut self) -> Page {
        const UNFINISHED_BYTES: usize = 200;
        self.take(Source::Finished);
        self.pool.last_line = self.pool.rows.last().map_or(0, Row::last_line);
        let mut unfinished = Page::default();
        self.screen.peek(|line| {
            if !line.text.trim_ascii().is_empty() && !self.options.drops(line.text) {
                unfinished = Page::default();
                unfinished.clipped_line(line.text, UNFINISHED_BYTES, line.origin, &self.options.keep);
            }
        });
        unfinished
    }

    pub(super) fn finish(&mut self) {
        self.take(Source::End);
        self.pool.last_line = self.screen.line() - 1;
        thin::thin(&mut self.pool, self.options);
    }

    #[inline(always)]
    fn take(&mut self, source: Source) {
        let Self { options, pool, screen, overlong, witness } = self;
        let each = |line: Line| {
            // Passing every line through `join` would copy it.
            if overlong.passes(&line) {
                pool.add(&line, false, options);
            } else if let Some((line, cut)) = overlong.join(line, &options.keep) {
                pool.first_cut = pool.first_cut.or(cut);
                pool.add(&line, cut.is_some(), options);
            }
            if pool.is_full() {
                ready(pool, witness);
                thin::thin(pool, options);
            }
        };
        match source {
            Source::Bytes(bytes) => return screen.push(bytes, each),
            Source::Settled => screen.release_settled(each),
            Source::Finished => screen.release_all(each),
            Source::End => screen.finish(each),
        }
        ready(pool, witness);
    }
}

/// Gives the newest rows their kind and their family. Nothing may read or remove rows before this.
#[inline(never)]
fn ready(pool: &mut Pool, witness: &mut Option<Witness>) {
    pool.count();
    settle(pool);
    let newest = pool.ready_rows..;
    pool.find_families();
    if let Some(witness) = witness {
        pool.rows[newest].iter().for_each(|row| witness(row, pool.body(row)));
    }
}
