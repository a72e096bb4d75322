//! Evaluates boosted trees on many rows at once, in whole numbers, so that every platform agrees.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64};

const LANES: usize = 64;
/// How many splits lead to a leaf.
pub const DEPTH: usize = 4;
const SPLITS: usize = (1 << DEPTH) - 1;
/// A tree is complete and laid out as a heap: each split's feature, each split's threshold, then the leaves.
pub const TREE_BYTES: usize = 3 * SPLITS + 1;
/// A score counts in this many parts of a natural logarithm.
pub const SCORE_PARTS: f32 = 128.0;

/// Named features of some rows. Each value is from 0 to 127.
#[derive(Clone)]
pub struct Features {
    rows: usize,
    /// In the order that the trees count them.
    pub names: Vec<&'static str>,
    values: Vec<[i8; LANES]>,
}

impl Features {
    pub(super) fn new(rows: usize, features: usize) -> Self {
        Self {
            rows,
            names: Vec::with_capacity(features),
            values: Vec::with_capacity(rows.div_ceil(LANES) * features),
        }
    }

    /// Adds a feature, whose values `fill` sets.
    #[inline(always)]
    pub(super) fn add_with(&mut self, name: &'static str, fill: impl FnOnce(&mut [i8])) {
        let start = self.values.len();
        self.values.resize(start + self.rows.div_ceil(LANES), [0; LANES]);
        fill(&mut self.values[start..].as_flattened_mut()[..self.rows]);
        self.names.push(name);
    }

    #[inline(always)]
    pub(super) fn add<T: Into<u32>>(&mut self, name: &'static str, values: impl Iterator<Item = T>) {
        self.add_with(name, |column| {
            column.iter_mut().zip(values).for_each(|(cell, value)| *cell = value.into().min(127) as i8)
        });
    }

    fn blocks(&self, feature: usize) -> &[[i8; LANES]] {
        let blocks = self.rows.div_ceil(LANES);
        &self.values[feature * blocks..][..blocks]
    }

    /// The values of one feature.
    #[cfg(feature = "train")]
    pub fn column(&self, feature: usize) -> &[i8] {
        &self.blocks(feature).as_flattened()[..self.rows]
    }

    /// The sum of the leaves of `trees` for each row.
    pub fn scores(&self, trees: &[u8]) -> Vec<i16> {
        let mut sums = vec![[0; LANES]; self.rows.div_ceil(LANES)];
        for tree in trees.as_chunks::<TREE_BYTES>().0 {
            let columns = std::array::from_fn(|split| self.blocks(tree[split].into()));
            let nodes = std::array::from_fn(|node| tree[SPLITS + node] as i8);
            dispatch!(Level::new(), simd => add_leaves(simd, &columns, nodes, &mut sums));
        }
        let mut scores = sums.into_flattened();
        scores.truncate(self.rows);
        scores
    }
}

/// `nodes` are the thresholds, then the leaves. Every split is tried, so that no row takes a path of its own.
#[inline(always)]
fn add_leaves<S: Simd>(
    simd: S,
    columns: &[&[[i8; LANES]]; SPLITS],
    nodes: [i8; 2 * SPLITS + 1],
    sums: &mut [[i16; LANES]],
) {
    let mut values = [i8x64::splat(simd, 0); 2 * SPLITS + 1];
    for (value, node) in values.iter_mut().zip(nodes) {
        *value = i8x64::splat(simd, node);
    }
    for (block, sums) in sums.iter_mut().enumerate() {
        for split in (0..SPLITS).rev() {
            let goes_left = i8x64::load_array_ref(simd, &columns[split][block]).simd_lt(nodes[split]);
            values[split] = goes_left.select(values[2 * split + 1], values[2 * split + 2]);
        }
        for (sum, &leaf) in sums.iter_mut().zip(values[0].as_slice()) {
            *sum = sum.saturating_add(leaf.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_reaches_its_own_leaf() {
        let mut features = Features::new(100, 1);
        features.add("value", 0..100_u32);
        let threshold = |split: usize| {
            let level = (split + 1).ilog2();
            ((2 * (split + 1 - (1 << level)) + 1) << (DEPTH as u32 - 1 - level)) as u8
        };
        let tree: Vec<u8> =
            [0; SPLITS].into_iter().chain((0..SPLITS).map(threshold)).chain(0..=SPLITS as u8).collect();
        let expected: Vec<i16> = (0..100).map(|value| 2 * value.min(SPLITS as i16)).collect();
        assert_eq!(features.scores(&tree.repeat(2)), expected);
    }
}
