//! Thins a full pool to the rows most likely to be printed, so that any length of log fits.
//!
//! Rows are ranked by how new and how alarming they are. The rank falls with each earlier row of the same
//! shape or family, so a flood of one error cannot push out a different one.

use super::gap::Contents;
use super::kin;
use super::pool::{MAX_ROWS, MAX_TEXT_BYTES, Pool, Role, Row};
use crate::engine::signal::Kind;
use crate::engine::signal::family::{Members, Vocabulary};

/// The share of the pool that stays, as a divisor.
const KEPT_SHARE: usize = 4;
const HEAD_ROWS: usize = 10;
/// The end of the pool is kept whole: it may turn out to be the lead-up to an error, or the end of the log.
const TAIL_ROWS: usize = 300;
const TAIL_BYTES: usize = 64 * 1024;
/// Later lines of a shape are never news.
const MAX_NTH: u32 = 40;

const TOP: u8 = u8::MAX;
const ERROR: u8 = 240;
const NOTABLE: u8 = 160;
const NEW: u8 = 120;
/// What a rank loses each time that the count of rows like it doubles.
const DOUBLING_DROP: u8 = 24;
const CONTEXT_DROP: u8 = 30;

/// What thinning remembers of the rows that it has ranked.
pub(super) struct Thinner {
    vocabulary: Vocabulary,
    families: Members,
    /// The rows before this one have their rank.
    ranked_rows: usize,
}

impl Thinner {
    pub(super) fn new() -> Self {
        Self { vocabulary: Vocabulary::for_lines(usize::MAX), families: Members::new(), ranked_rows: 0 }
    }

    #[inline(never)]
    pub(super) fn thin(&mut self, pool: &mut Pool) {
        pool.count();
        self.rank_new_rows(pool);
        spread_to_context(pool, self.ranked_rows.saturating_sub(TAIL_ROWS));
        pool.rows.iter_mut().take(HEAD_ROWS).for_each(|row| row.rank = TOP);
        let mut bytes = 0;
        let fits = |row: &&Row| {
            bytes += row.text_bytes as usize;
            bytes <= TAIL_BYTES
        };
        let tail_rows = pool.rows.iter().rev().take(TAIL_ROWS).take_while(fits).count();
        remove_lowest(pool, pool.rows.len() - tail_rows);
        (self.ranked_rows, pool.counted_rows) = (pool.rows.len(), pool.rows.len());
    }

    fn rank_new_rows(&mut self, pool: &mut Pool) {
        let is_candidate = |row: &Row| {
            row.role == Role::Kept
                || (!row.kind.is_routine() && row.nth <= if row.kind.is_error() { MAX_NTH } else { 1 })
        };
        let indices: Vec<usize> =
            (self.ranked_rows..pool.rows.len()).filter(|&index| is_candidate(&pool.rows[index])).collect();
        let rows: Vec<&Row> = indices.iter().map(|&index| &pool.rows[index]).collect();
        for (index, family) in indices.into_iter().zip(kin::family_hashes(pool, &rows, &mut self.vocabulary))
        {
            let row = &mut pool.rows[index];
            let first = match row.kind {
                Kind::StepFailed | Kind::Failure | Kind::Error => ERROR,
                Kind::Warning | Kind::Doubt | Kind::Verdict | Kind::Step | Kind::Title => NOTABLE,
                _ if row.red => NOTABLE,
                _ => NEW,
            };
            let doublings = self.families.add(family).max(row.nth).ilog2() as u8;
            row.own_rank = match row.role {
                Role::Kept => TOP,
                Role::Dropped => 0,
                _ => first.saturating_sub(doublings.saturating_mul(DOUBLING_DROP)).max(1),
            };
            row.rank = row.own_rank;
        }
    }
}

/// Raises the rows around an alarm, and the heading over it.
fn spread_to_context(pool: &mut Pool, from: usize) {
    let context_of = |row: &Row| {
        if row.kind.is_alarm() || row.red { row.own_rank.saturating_sub(CONTEXT_DROP) } else { 0 }
    };
    let mut below = 0_u8;
    for row in &mut pool.rows[from..] {
        below = below.saturating_sub(if row.kind.is_routine() | (row.hole.lines > 0) { 60 } else { 3 });
        row.rank = row.rank.max(below);
        below = below.max(context_of(row));
    }
    let (mut above, mut banner, mut unindented) = (0_u8, 0, 0);
    for row in pool.rows.iter_mut().rev() {
        // The lead-up to a failed step's verdict is where a cause without error words is found.
        let context = if row.kind == Kind::StepFailed { row.own_rank } else { context_of(row) };
        above = above.saturating_sub(if row.kind.is_routine() | (row.hole.lines > 0) { 30 } else { 8 });
        row.rank = row.rank.max(above);
        if matches!(row.kind, Kind::Heading | Kind::Step) {
            row.rank = row.rank.max(std::mem::take(&mut banner));
        }
        unindented = unindented.max(context);
        if unindented > 0
            && pool
                .text
                .get(row.text_start as usize)
                .is_some_and(|first| row.text_bytes > 0 && !first.is_ascii_whitespace())
        {
            row.rank = row.rank.max(std::mem::take(&mut unindented));
        }
        (above, banner) = (above.max(context), banner.max(context));
    }
}

/// Removes the lowest-ranked of the rows before `tail`, until the rest take their share of the pool.
fn remove_lowest(pool: &mut Pool, tail: usize) {
    // A row's weight is the larger share that it takes of either cap.
    let weight = |row: &Row| (row.text_bytes as usize).max(MAX_TEXT_BYTES / MAX_ROWS);
    let mut weights = [0; 256];
    pool.rows[..tail]
        .iter()
        .filter(|row| row.rank > 0)
        .for_each(|row| weights[usize::from(row.rank)] += weight(row));
    let (mut room, mut lowest) = (MAX_TEXT_BYTES / KEPT_SHARE, TOP);
    while lowest > 1 && weights[usize::from(lowest)] <= room {
        room -= weights[usize::from(lowest)];
        lowest -= 1;
    }

    // Of the rank that fits only in part, the earliest and the latest rows stay.
    let skipped = room / 2..weights[usize::from(lowest)].saturating_sub(room / 2);
    let (mut passed, mut hole, mut text_bytes, mut kept) = (0, Contents::default(), 0, 0);
    for index in 0..pool.rows.len() {
        let row = &pool.rows[index];
        passed += if row.rank == lowest { weight(row) } else { 0 };
        hole.add(row.hole);
        if index < tail && (row.rank < lowest || (row.rank == lowest && skipped.contains(&passed))) {
            hole.add(Contents::of(row));
            continue;
        }
        let (start, bytes) = (row.text_start as usize, row.text_bytes as usize);
        if kept < index {
            pool.rows[kept] = Row { text_start: text_bytes as u32, hole, ..*row };
            pool.text.copy_within(start..start + bytes, text_bytes);
        }
        (hole, text_bytes, kept) = (Contents::default(), text_bytes + bytes, kept + 1);
    }
    pool.rows.truncate(kept);
    pool.text.truncate(text_bytes);
}
