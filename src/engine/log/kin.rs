//! Finds which rows are alike: in their very text, in shape, or in family.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::xxh3_64;

use super::pool::{Pool, Row};
use crate::engine::signal::family::Vocabulary;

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
    pub is_first_of_text: bool,
    pub is_first_of_shape: bool,
}

/// The groups of every row in the pool.
pub(super) fn of<'a>(pool: &'a Pool) -> Vec<Kin> {
    let rows = pool.rows.len();
    let (mut texts, mut shapes) = (Numbering::with_capacity(rows), Numbering::with_capacity(rows / 2));
    let mut firsts = Vec::new();
    let kin_of = |row: &'a Row| {
        let shape = shapes.number(row.shape);
        let is_first_of_shape = shape == firsts.len();
        firsts.extend(is_first_of_shape.then_some(row));
        let known_texts = texts.0.len();
        let text = texts.number(xxh3_64(pool.text(row).trim_ascii_start())) as u32;
        Kin {
            text,
            is_first_of_text: text as usize == known_texts,
            shape: shape as u32,
            family: 0,
            is_first_of_shape,
        }
    };
    let mut kin: Vec<Kin> = pool.rows.iter().map(kin_of).collect();

    let mut families = Numbering::with_capacity(firsts.len());
    // For each family, its first shape and how many it has.
    let mut members: Vec<(u32, u32)> = Vec::new();
    let enrol = |(shape, family)| {
        let family = families.number(family);
        members.extend((family == members.len()).then_some((shape, 0)));
        members[family].1 += 1;
        family
    };
    let hashes = family_hashes(pool, &firsts, &mut Vocabulary::for_lines(firsts.len()));
    let family_of_shape: Vec<usize> = (0..).zip(hashes).map(enrol).collect();
    for kin in &mut kin {
        let (first_shape, shapes) = members[family_of_shape[kin.shape as usize]];
        kin.family = if shapes >= MIN_FAMILY_SHAPES { first_shape } else { kin.shape };
    }
    kin
}

/// The family of each of `rows`, once `vocabulary` has learnt them all. Routine rows are alike by kind.
pub(super) fn family_hashes(pool: &Pool, rows: &[&Row], vocabulary: &mut Vocabulary) -> Vec<u64> {
    let mut words = Vec::with_capacity(rows.len() * 8);
    let learn = |row: &&Row| {
        let start = words.len();
        if !row.kind.is_routine() {
            vocabulary.learn(pool.text(row), &mut words);
        }
        start..words.len()
    };
    let spans: Vec<_> = rows.iter().map(learn).collect();
    rows.iter().zip(spans).map(|(row, span)| vocabulary.family(&words[span], row.kind, row.status)).collect()
}
