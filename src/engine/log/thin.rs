//! Thins a pool to the rows most likely to be printed, so that any length of log fits.
//!
//! A row's claim to stay is the ranker's quick estimate, or what the rules of `keep` would grant it if that
//! is more. A claim by rule falls with each earlier row of the family, so a flood cannot push out another.

use super::keep::{ROWS_AFTER, ROWS_BEFORE};
use super::pool::{Hole, Pool, Row, Wish};
use super::rank;
use crate::engine::Options;
use crate::engine::signal::Kind;
use crate::engine::terminal::Styles;

/// The room that is left, in rows. A long row counts as several.
const ROOM: usize = 2_400;
const BYTES_PER_ROW: usize = 256;
/// More room, for the rows that `--keep` matches.
const WISHED_ROOM: usize = 4_000;
const HEAD_ROWS: usize = 10;
/// The end is kept whole: it may turn out to be the lead-up to an error, or the end of the log.
const TAIL_ROOM: usize = 300;

/// Claims are on the scale of the quick estimate, where this much more is twice as likely.
const DOUBLING: u8 = 12;
const WISHED: u8 = u8::MAX;
const ERROR: u8 = 190;
const NOTABLE: u8 = 150;
const NEW: u8 = 110;
/// An alarm with this many earlier lines in its family is a flood.
const FLOOD_LINES: u16 = 64;

fn weight(row: &Row) -> usize {
    1 + usize::from(row.text_bytes) / BYTES_PER_ROW
}

/// Where the end that is kept whole starts.
fn tail(rows: &[Row]) -> usize {
    let mut room = 0;
    rows.iter()
        .rposition(|row| {
            room += weight(row);
            room > TAIL_ROOM
        })
        .map_or(0, |last| last + 1)
}

#[inline(never)]
pub(super) fn thin(pool: &mut Pool, options: &Options) {
    let may_be_wished = if options.keep.is_empty() { &[] } else { &pool.rows[..] };
    let wished: usize = may_be_wished.iter().filter(|row| row.wish == Wish::Keep).map(weight).sum();
    let room = ROOM + if pool.is_full() { wished.min(WISHED_ROOM) } else { wished };
    if !pool.is_full() && pool.rows.iter().map(weight).sum::<usize>() <= room {
        return;
    }
    // The last tail was judged without what followed it.
    let from = tail(&pool.rows[..pool.holes.len()]);
    let estimates = rank::quick(&pool.rows[from..], &options.ranker);
    for (row, estimate) in pool.rows[from..].iter_mut().zip(estimates) {
        row.claim = claim(row, estimate, options);
    }
    if !options.focus.is_empty() {
        let scores = options.focus.scores(pool.rows[from..].iter().map(|row| pool.body(row)));
        for (row, score) in pool.rows[from..].iter_mut().zip(scores) {
            row.claim = row.claim.max((score.min(1.0) * f32::from(NOTABLE)) as u8);
        }
    }
    raise_context(&mut pool.rows[from..]);
    pool.rows.iter_mut().take(HEAD_ROWS).for_each(|row| row.claim = WISHED);
    raise_headings(&mut pool.rows);
    remove_weakest(pool, room - TAIL_ROOM);
}

fn claim(row: &Row, estimate: u8, options: &Options) -> u8 {
    let first = match row.kind() {
        _ if row.wish != Wish::None => return if row.wish == Wish::Keep { WISHED } else { 0 },
        // Whatever is not known noise stays while there is room.
        kind if kind.is_routine() => return if estimate > NEW { estimate } else { 0 },
        kind if kind.is_error() => ERROR,
        Kind::Warning | Kind::Doubt | Kind::Verdict | Kind::Step => NOTABLE,
        _ => NEW,
    };
    let doublings = (u32::from(row.earlier_in_family) + 1).ilog2() as u8;
    let claim = match first.saturating_sub(doublings * DOUBLING).max(estimate).max(1) {
        claim if row.seemed_odd => claim.max(first).max(NOTABLE),
        claim if row.kind().is_alarm() && row.earlier_in_family > FLOOD_LINES => claim.min(NEW - 1),
        claim => claim,
    };
    if options.since.has(row.seen.shape) { claim - claim / 4 } else { claim }
}

/// Raises the rows that make an instance of a rare error complete.
fn raise_context(rows: &mut [Row]) {
    for index in 0..rows.len() {
        if rows[index].kind() == Kind::Error && rows[index].claim > NOTABLE {
            let near = index.saturating_sub(ROWS_BEFORE)..rows.len().min(index + ROWS_AFTER);
            rows[near]
                .iter_mut()
                .filter(|row| row.claim > 0)
                .for_each(|row| row.claim = row.claim.max(NOTABLE));
        }
    }
}

/// Gives each heading the claim of the best row under it.
fn raise_headings(rows: &mut [Row]) {
    // The indents that still seek a heading, rising, each with its best claim.
    let mut open: Vec<(u8, u8)> = Vec::new();
    let (mut under_banner, mut under_step) = (0, 0);
    for row in rows.iter_mut().rev() {
        while let Some((_, claim)) = open.pop_if(|(indent, _)| *indent > row.indent) {
            row.claim = row.claim.max(if row.kind().is_routine() { 0 } else { claim });
        }
        match row.kind() {
            Kind::Heading => row.claim = row.claim.max(std::mem::take(&mut under_banner)),
            Kind::Step => row.claim = row.claim.max(std::mem::take(&mut under_step)),
            _ => (under_banner, under_step) = (under_banner.max(row.claim), under_step.max(row.claim)),
        }
        match open.last_mut() {
            Some((indent, claim)) if *indent == row.indent => *claim = row.claim.max(*claim),
            _ if row.indent > 0 => open.push((row.indent, row.claim)),
            _ => {}
        }
    }
}

fn remove_weakest(pool: &mut Pool, mut room: usize) {
    let tail = tail(&pool.rows);
    let mut weights = [0; 256];
    pool.rows[..tail].iter().for_each(|row| weights[usize::from(row.claim)] += weight(row));
    let mut weakest = u8::MAX;
    while weakest > 0 && weights[usize::from(weakest)] <= room {
        room -= weights[usize::from(weakest)];
        weakest -= 1;
    }

    // Of the claim that fits only in part, the earliest and the latest rows stay.
    let skipped = room / 2..weights[usize::from(weakest)].saturating_sub(room / 2);
    let (old_holes, old_styles) = (std::mem::take(&mut pool.holes), std::mem::take(&mut pool.styles));
    let (mut passed, mut hole, mut text_bytes, mut styles) = (0, Hole::default(), 0, Styles::default());
    for index in 0..pool.rows.len() {
        let row = &pool.rows[index];
        passed += if row.claim == weakest { weight(row) } else { 0 };
        old_holes.get(index).into_iter().for_each(|old| hole.add(old));
        if index < tail && (row.claim < weakest || (row.claim == weakest && skipped.contains(&passed))) {
            hole.add(&Hole::of(row));
            continue;
        }
        let text = row.text();
        styles.copy(text_bytes, &old_styles, text.clone());
        pool.rows[pool.holes.len()] =
            Row { text_start: text_bytes as u32, follows_hole: hole.lines > 0, ..*row };
        pool.holes.push(std::mem::take(&mut hole));
        pool.text.copy_within(text.clone(), text_bytes);
        text_bytes += text.len();
    }
    pool.rows.truncate(pool.holes.len());
    pool.text.truncate(text_bytes);
    pool.max_text_bytes = pool.max_text_bytes.max(text_bytes + text_bytes / 4);
    (pool.counted_rows, pool.ready_rows, pool.styles) = (pool.rows.len(), pool.rows.len(), styles);
}
