//! Thins a full pool to the rows most likely to be printed, so that any length of log fits.
//!
//! Rows are ranked by how new and how alarming they are. The rank falls with each earlier row of the same
//! shape or family, so a flood of one error cannot push out a different one.

use super::gap::Contents;
use super::kin;
use super::pool::{MAX_ROWS, MAX_TEXT_BYTES, Pool, Role, Row};
use crate::engine::signal::{Kind, layout};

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
const CONTEXT_DROP: u8 = 30;

pub(super) fn thin(pool: &mut Pool) {
    let mut ranks = own_ranks(pool);
    spread_to_context(pool, &mut ranks);
    let mut tail_bytes = 0;
    for (rank, row) in ranks.iter_mut().zip(&pool.rows).rev().take(TAIL_ROWS) {
        tail_bytes += row.text_bytes as usize;
        if tail_bytes <= TAIL_BYTES {
            *rank = TOP;
        }
    }
    ranks.iter_mut().take(HEAD_ROWS).for_each(|rank| *rank = TOP);
    remove_below(pool, &ranks);
}

fn own_ranks(pool: &Pool) -> Vec<u8> {
    let is_candidate =
        |row: &&Row| !row.kind.is_routine() && row.nth <= if row.kind.is_error() { MAX_NTH } else { 2 };
    let candidates = pool.rows.iter().filter(is_candidate).count();
    let mut kin = kin::families(pool, pool.rows.iter().filter(is_candidate), candidates).into_iter();
    let mut family_rows = vec![0_u32; candidates];
    let rank = |row: &Row| {
        let nth = is_candidate(&row).then(|| kin.next()).flatten().map(|kin| {
            family_rows[kin.family as usize] += 1;
            family_rows[kin.family as usize].max(row.nth)
        });
        let first = match row.kind {
            _ if row.role == Role::Kept => return TOP - 1,
            _ if row.role == Role::Dropped => return 0,
            Kind::StepFailed | Kind::Failure | Kind::Error => ERROR,
            Kind::Warning | Kind::Doubt | Kind::Verdict | Kind::Step => ERROR - 80,
            _ if row.red => ERROR - 80,
            _ => ERROR - 120,
        };
        nth.map_or(0, |nth| first.saturating_sub((nth.ilog2() as u8).saturating_mul(24)).max(1))
    };
    pool.rows.iter().map(rank).collect()
}

/// Raises the rows around an alarm, and the heading over it.
fn spread_to_context(pool: &Pool, ranks: &mut [u8]) {
    let context_of = |row: &Row, rank: u8| {
        if row.kind.is_alarm() || row.red { rank.saturating_sub(CONTEXT_DROP) } else { 0 }
    };
    let own = ranks.to_vec();
    let mut below = 0_u8;
    for (index, row) in pool.rows.iter().enumerate() {
        below = below.saturating_sub(if row.kind.is_routine() || row.hole.lines > 0 { 60 } else { 3 });
        ranks[index] = own[index].max(below);
        below = below.max(context_of(row, own[index]));
    }
    let (mut above, mut banner, mut unindented) = (0_u8, 0, 0);
    for (index, row) in pool.rows.iter().enumerate().rev() {
        above = above.saturating_sub(if row.kind.is_routine() { 30 } else { 8 });
        ranks[index] = ranks[index].max(above);
        if matches!(row.kind, Kind::Heading | Kind::Step) {
            ranks[index] = ranks[index].max(std::mem::take(&mut banner));
        }
        if (ranks[index] > 0 || unindented > 0) && row.kind != Kind::Blank {
            unindented = unindented.max(ranks[index]);
            if layout::indent(pool.text(row)) == 0 {
                ranks[index] = std::mem::take(&mut unindented);
            }
        }
        // The lead-up to a failed step's verdict is where a cause without error words is found.
        let context = if row.kind == Kind::StepFailed { own[index] } else { context_of(row, own[index]) };
        (above, banner) = (above.max(context), banner.max(context));
    }
}

fn remove_below(pool: &mut Pool, ranks: &[u8]) {
    // A row's weight is the larger share that it takes of either cap.
    let weight = |row: &Row| (row.text_bytes as usize).max(MAX_TEXT_BYTES / MAX_ROWS);
    let mut weights = [0; 256];
    pool.rows.iter().zip(ranks).for_each(|(row, &rank)| weights[usize::from(rank)] += weight(row));
    let (mut room, mut lowest) = (MAX_TEXT_BYTES / KEPT_SHARE, usize::from(TOP));
    while lowest > 1 && weights[lowest] <= room {
        room -= weights[lowest];
        lowest -= 1;
    }

    // Of the rank that fits only in part, the earliest and the latest rows stay.
    let skipped = room / 2..weights[lowest].saturating_sub(room / 2);
    let (mut passed, mut hole, mut text_bytes) = (0, Contents::default(), 0);
    let mut ranks = ranks.iter().map(|&rank| usize::from(rank));
    pool.rows.retain_mut(|row| {
        let rank = ranks.next().unwrap_or(0);
        passed += if rank == lowest { weight(row) } else { 0 };
        hole.add(row.hole);
        if rank < lowest || (rank == lowest && skipped.contains(&passed)) {
            hole.add(Contents::of(row));
            return false;
        }
        let start = row.text_start as usize;
        if start != text_bytes {
            pool.text.copy_within(start..start + row.text_bytes as usize, text_bytes);
        }
        (row.text_start, row.hole) = (text_bytes as u32, std::mem::take(&mut hole));
        text_bytes += row.text_bytes as usize;
        true
    });
    pool.text.truncate(text_bytes);
}
