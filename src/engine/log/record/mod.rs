//! Reads the rows of a pool as a whole: which are alike, which stand under which, which form a record, and
//! how the run went.

mod alike;
mod classes;
mod extent;
mod name;
mod outcome;
mod outline;

use std::borrow::Cow;

pub(super) use self::alike::{Alike, Group};
pub(super) use self::classes::{Class, FLOOD_RECORDS};
use self::extent::Lines;
pub(super) use self::extent::{Record, Severity};
pub(super) use self::name::test_name;
pub(super) use self::outcome::{Moment, Outcome};
pub(super) use self::outline::Place;
use super::pool::{Pool, Row};
use crate::engine::signal::Kind;
use crate::engine::signal::words::ByHash;

/// More names than this are ids, not sources.
const MAX_SOURCES: usize = 32;

/// Everything is indexed like `rows`, but for `records`, `classes` and `groups`.
pub(super) struct Log<'a> {
    pub pool: &'a Pool,
    /// Source by source, where several interleave.
    pub rows: Cow<'a, [Row]>,
    /// For each row of the pool, its index in `rows`.
    pub order: Vec<usize>,
    pub alike: Vec<Alike>,
    pub groups: Vec<Group>,
    pub places: Vec<Place>,
    pub records: Vec<Record>,
    pub classes: Vec<Class>,
    record_of: Vec<u32>,
    pub outcome: Outcome,
    pub moment: Moment,
}

impl<'a> Log<'a> {
    pub(super) fn new(pool: &'a Pool, moment: Moment) -> Self {
        let mut order: Vec<usize> = (0..pool.rows.len()).collect();
        let rows = by_source(&pool.rows).map_or(Cow::Borrowed(&pool.rows[..]), |positions| {
            positions.iter().enumerate().for_each(|(index, &position)| order[position] = index);
            positions.iter().map(|&position| pool.rows[position]).collect()
        });
        let (alike, groups) = alike::of(pool, &rows);
        let lines = Lines { pool, rows: &rows, alike: &alike };
        let mut records = lines.records();
        name::link_mentions(&lines, &mut records);
        let classes = classes::of(&lines, &groups, &mut records);
        let record_of =
            (0..).zip(&records).flat_map(|(index, record)| record.rows.clone().map(move |_| index));
        Self {
            pool,
            order,
            record_of: record_of.collect(),
            places: outline::of(pool, &rows),
            outcome: outcome::of(pool, moment),
            rows,
            alike,
            groups,
            records,
            classes,
            moment,
        }
    }

    /// The text of a row without its prefix.
    pub(super) fn body(&self, index: usize) -> &'a [u8] {
        self.pool.body(&self.rows[index])
    }

    pub(super) fn kind(&self, index: usize) -> Kind {
        self.rows[index].kind()
    }

    pub(super) fn record(&self, index: usize) -> &Record {
        &self.records[self.record_of[index] as usize]
    }

    pub(super) fn group(&self, index: usize) -> &Group {
        &self.groups[self.alike[index].group as usize]
    }

    pub(super) fn count(&self, kind: Kind) -> usize {
        self.rows.iter().filter(|row| row.kind() == kind).count()
    }

    /// Whether so many records are alike that one may stand for them.
    pub(super) fn is_flood(&self, record: &Record) -> bool {
        self.classes[record.class].size >= if self.outcome == Outcome::Service { 2 } else { FLOOD_RECORDS }
    }
}

/// The positions of `rows` source by source, if there are several. The source that spoke last comes last.
fn by_source(rows: &[Row]) -> Option<Vec<usize>> {
    let mut last_of = ByHash::default();
    // A line of the wrapper's own has no source, and no line moves past it.
    let mut wall = rows.len();
    let mut keys = vec![0; rows.len()];
    for (position, row) in rows.iter().enumerate().rev() {
        if row.split.source == 0 {
            (wall, keys[position]) = (position, position);
            continue;
        }
        let last = last_of
            .entry(u64::from(row.split.source).wrapping_mul(0x9e37_79b9_7f4a_7c15))
            .or_insert(position);
        *last = if *last > wall { position } else { *last };
        keys[position] = *last;
    }
    (last_of.len() <= MAX_SOURCES && !keys.is_sorted()).then(|| {
        let mut positions: Vec<usize> = (0..rows.len()).collect();
        positions.sort_by_key(|&position| keys[position]);
        positions
    })
}
