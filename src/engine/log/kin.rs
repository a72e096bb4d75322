//! Finds which rows are alike: in their very text, in shape, or in family.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::xxh3_64;

use super::pool::{Pool, Row};
use crate::engine::signal::Kind;
use crate::engine::signal::family::Vocabulary;
use crate::engine::signal::words::mix;

/// Fewer shapes than this are more likely different messages than one message with different names.
const MIN_FAMILY_SHAPES: u32 = 4;

/// The keys are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64(bytes);
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

/// Numbers hashes from 0, in the order of their first appearance.
pub(super) struct Numbering(HashMap<u64, u32, BuildHasherDefault<Unhashed>>);

impl Numbering {
    pub(super) fn with_capacity(hashes: usize) -> Self {
        Self(HashMap::with_capacity_and_hasher(hashes, BuildHasherDefault::default()))
    }

    #[inline]
    pub(super) fn number(&mut self, hash: u64) -> usize {
        let next = self.0.len() as u32;
        *self.0.entry(hash).or_insert(next) as usize
    }
}

/// The groups that a row belongs to. Each is a number below the count of rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Kin {
    pub text: u32,
    pub shape: u32,
    pub family: u32,
    pub is_first_of_shape: bool,
}

/// The shape and family of each of `rows`.
pub(super) fn families<'a>(pool: &Pool, rows: impl Iterator<Item = &'a Row>, capacity: usize) -> Vec<Kin> {
    let mut shapes = Numbering::with_capacity(capacity);
    let mut vocabulary = Vocabulary::for_lines(capacity);
    let (mut words, mut firsts) = (Vec::new(), Vec::new());
    let mut kin: Vec<Kin> = rows
        .map(|row| {
            let shape = shapes.number(row.shape);
            let is_first_of_shape = shape == firsts.len();
            if is_first_of_shape {
                let start = words.len();
                if !row.kind.is_routine() {
                    vocabulary.learn(pool.text(row), &mut words);
                }
                firsts.push((start as u32, words.len() as u32, u64::from(row.status) << 8 | row.kind as u64));
            }
            Kin { shape: shape as u32, is_first_of_shape, ..Kin::default() }
        })
        .collect();

    let mut families = Numbering::with_capacity(firsts.len());
    // For each family, its first shape and how many it has.
    let mut members: Vec<(u32, u32)> = Vec::new();
    let family_of_shape: Vec<usize> = (0..)
        .zip(firsts)
        .map(|(shape, (start, end, class))| {
            let family = families.number(mix(vocabulary.family(&words[start as usize..end as usize]), class));
            if family == members.len() {
                members.push((shape, 0));
            }
            members[family].1 += 1;
            family
        })
        .collect();
    for kin in &mut kin {
        let (first_shape, shapes) = members[family_of_shape[kin.shape as usize]];
        kin.family = if shapes >= MIN_FAMILY_SHAPES { first_shape } else { kin.shape };
    }
    kin
}

/// All three groups of every row in the pool.
pub(super) fn of(pool: &Pool) -> Vec<Kin> {
    let mut kin = families(pool, pool.rows.iter(), pool.rows.len());
    let mut texts = Numbering::with_capacity(pool.rows.len());
    for (kin, row) in kin.iter_mut().zip(&pool.rows) {
        let hash = if row.kind == Kind::Blank { 0 } else { xxh3_64(pool.text(row).trim_ascii_start()) };
        kin.text = texts.number(hash) as u32;
    }
    kin
}
