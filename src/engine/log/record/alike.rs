//! Finds which rows are alike: in their very text, or as members of a group.
//!
//! A group is a family where that has many shapes, and otherwise a single shape.

use xxhash_rust::xxh3::xxh3_64;

use crate::engine::log::pool::{Pool, Row};
use crate::engine::signal::words::{ByHash, mix};

/// Fewer shapes than this are more likely different messages than one message with different names.
const MIN_FAMILY_SHAPES: u32 = 9;
/// A shape with one in this many of its family's lines is a message of its own.
const APART_SHARE: u64 = 8;
const MAX_ODD_ROWS: u32 = 8;

/// Numbers hashes from 0, in the order of their first appearance.
#[derive(Default)]
pub(super) struct Numbering(ByHash<u32>);

impl Numbering {
    pub(super) fn with_capacity(hashes: usize) -> Self {
        Self(ByHash::with_capacity_and_hasher(hashes, Default::default()))
    }

    /// The number of `hash`, and whether it is new.
    #[inline]
    pub(super) fn number(&mut self, hash: u64) -> (u32, bool) {
        let next = self.0.len() as u32;
        let number = *self.0.entry(hash).or_insert(next);
        (number, number == next)
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::engine::log) struct Alike {
    /// The same for rows with the same text, and below the count of rows.
    pub text: u32,
    pub is_first_of_text: bool,
    pub group: u32,
    /// How many rows of its group come before it.
    pub earlier: u32,
    /// It is the first with a rare value, or with a number far above those of its group.
    pub is_odd: bool,
}

#[derive(Clone, Copy, Default)]
pub(in crate::engine::log) struct Group {
    pub rows: u32,
    /// Its lines in the whole input, and those of them that are still in the pool.
    pub lines: u64,
    pub pooled_lines: u64,
    odd_rows: u32,
}

pub(super) fn of(pool: &Pool, rows: &[Row]) -> (Vec<Alike>, Vec<Group>) {
    let [mut texts, mut shapes, mut keys] =
        [1, 2, 2].map(|share| Numbering::with_capacity(rows.len() / share));
    let mut oddities = Numbering::default();
    let (mut groups, mut group_of_shape) = (Vec::<Group>::new(), Vec::new());
    let mut apart: Vec<(u64, u64)> = Vec::new();
    let alike = |row: &Row| {
        let (body, seen) = (pool.body(row), row.seen);
        let (shape, is_new) = shapes.number(seen.shape);
        if is_new {
            let (family, lines) = (pool.likeness.family(seen.family), pool.likeness.census.total(seen.shape));
            let family_key = mix(seen.family.into(), 1);
            let is_family = family.shapes >= MIN_FAMILY_SHAPES;
            let joins = is_family && u64::from(lines) * APART_SHARE < family.lines.into();
            apart.extend((is_family && !joins).then_some((family_key, lines.into())));
            let (group, is_new) = keys.number(if joins { family_key } else { seen.shape });
            let lines = if joins { family.lines } else { lines }.into();
            groups.extend(is_new.then_some(Group { lines, ..Group::default() }));
            group_of_shape.push(group);
        }
        let number = group_of_shape[shape as usize];
        let group = &mut groups[number as usize];
        (group.rows, group.pooled_lines) = (group.rows + 1, group.pooled_lines + row.lines());
        // The first rows of a flood came before anything was usual.
        let may_be_odd =
            (row.seemed_odd || (group.rows <= 16 && group.lines >= 8)) && group.odd_rows < MAX_ODD_ROWS;
        let oddity = may_be_odd.then(|| pool.likeness.values.oddity(body, seen.family, seen.kind.is_alarm()));
        let is_odd = oddity.flatten().is_some_and(|oddity| oddities.number(oddity).1);
        group.odd_rows += u32::from(is_odd);
        let (text, is_first_of_text) = texts.number(xxh3_64(body.trim_ascii_start()));
        Alike { text, is_first_of_text, group: number, earlier: group.rows - 1, is_odd }
    };
    let alike = rows.iter().map(alike).collect();
    for (family_key, lines) in apart {
        if let Some(&group) = keys.0.get(&family_key) {
            groups[group as usize].lines = groups[group as usize].lines.saturating_sub(lines);
        }
    }
    for group in &mut groups {
        group.lines =
            if pool.holes.is_empty() { group.pooled_lines } else { group.lines.max(group.pooled_lines) };
    }
    (alike, groups)
}
