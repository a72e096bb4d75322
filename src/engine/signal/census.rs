//! Counts lines by shape and remembers each shape's kind, so that most lines meet no rule at all.
//!
//! The table has a fixed size. When shapes compete for a place, the rarer is forgotten and looks new
//! if it comes again, which errs on the side of keeping a line.

use super::words::{SHAPE_BYTES, mix};
use super::{Kind, classify};

const MAX_BUCKETS: usize = 16 * 1024;
const WAYS: usize = 4;
/// Hardly any input has a new shape more often than this.
const INPUT_BYTES_PER_BUCKET: usize = 24 * WAYS;

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    tags: [u32; WAYS],
    counts: [u32; WAYS],
    /// 0 until a shape has been given its family.
    families: [u32; WAYS],
    /// `None` where the numbers in a line decide its kind.
    kinds: [Option<Kind>; WAYS],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sighting {
    pub shape: u64,
    /// How many lines of this shape came before.
    pub earlier: u32,
    /// 0 until `Likeness` has found it.
    pub family: u32,
    /// The HTTP status that it reports, or 0.
    pub status: u16,
    pub kind: Kind,
}

#[derive(Clone)]
pub(crate) struct Census {
    buckets: Vec<Bucket>,
}

impl Census {
    /// A small input gets a small table, which is quicker to set up.
    pub(crate) fn for_input(bytes: usize) -> Self {
        let buckets = (bytes / INPUT_BYTES_PER_BUCKET).clamp(64, MAX_BUCKETS).next_power_of_two();
        Self { buckets: vec![Bucket::default(); buckets] }
    }

    /// Counts `copies` of `line`, which has `shape`.
    #[inline(always)]
    pub(crate) fn count(&mut self, line: &[u8], shape: u64, copies: u32) -> Sighting {
        let (bucket, way) = self.add(shape, copies);
        match bucket.kinds[way] {
            Some(kind) if line.len() <= SHAPE_BYTES => bucket.sighting(way, shape, kind, copies),
            _ => self.count_by_rules(line, shape, copies),
        }
    }

    /// Reads the places of `shapes` into the processor's cache all at once, which beats one by one.
    #[inline(always)]
    pub(crate) fn warm(&self, shapes: impl Iterator<Item = u64>) {
        std::hint::black_box(shapes.fold(0, |all, shape| all ^ self.buckets[self.index(shape)].tags[0]));
    }

    fn count_by_rules(&mut self, line: &[u8], mut shape: u64, copies: u32) -> Sighting {
        let class = classify(line);
        let is_settled = !class.depends_on_numbers && line.len() <= SHAPE_BYTES;
        if !is_settled {
            shape = mix(shape, u64::from(class.status) << 8 | class.kind as u64 | 1 << 32);
            self.add(shape, copies);
        }
        let index = self.index(shape);
        let bucket = &mut self.buckets[index];
        let way = bucket.way(shape).unwrap_or(0);
        bucket.kinds[way] = Some(class.kind);
        Sighting { status: class.status, ..bucket.sighting(way, shape, class.kind, copies) }
    }

    pub(super) fn family(&self, shape: u64) -> Option<u32> {
        let bucket = &self.buckets[self.index(shape)];
        bucket.way(shape).map(|way| bucket.families[way]).filter(|&family| family != 0)
    }

    pub(super) fn set_family(&mut self, shape: u64, family: u32) {
        let index = self.index(shape);
        let bucket = &mut self.buckets[index];
        if let Some(way) = bucket.way(shape) {
            bucket.families[way] = family;
        }
    }

    /// How many lines have had `shape`, as far as the table remembers.
    pub(crate) fn total(&self, shape: u64) -> u32 {
        let bucket = &self.buckets[self.index(shape)];
        bucket.way(shape).map_or(0, |way| bucket.counts[way])
    }

    #[inline(always)]
    fn index(&self, shape: u64) -> usize {
        shape as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn add(&mut self, shape: u64, copies: u32) -> (&Bucket, usize) {
        let index = self.index(shape);
        let bucket = &mut self.buckets[index];
        let way = bucket.way(shape).unwrap_or_else(|| bucket.replace_rarest(shape));
        bucket.counts[way] = bucket.counts[way].saturating_add(copies);
        (bucket, way)
    }
}

impl Bucket {
    #[inline(always)]
    fn sighting(&self, way: usize, shape: u64, kind: Kind, copies: u32) -> Sighting {
        let earlier = self.counts[way].saturating_sub(copies);
        Sighting { shape, earlier, family: self.families[way], status: 0, kind }
    }

    #[inline(always)]
    fn way(&self, shape: u64) -> Option<usize> {
        // All ways are compared, since which one matches cannot be predicted.
        let matches =
            (0..WAYS).fold(0_u32, |matches, way| matches | u32::from(self.tags[way] == tag(shape)) << way);
        Some(matches.trailing_zeros() as usize).filter(|&way| way < WAYS)
    }

    fn replace_rarest(&mut self, shape: u64) -> usize {
        let way = (0..WAYS).min_by_key(|&way| self.counts[way]).unwrap_or(0);
        (self.tags[way], self.counts[way], self.families[way], self.kinds[way]) = (tag(shape), 0, 0, None);
        way
    }
}

fn tag(shape: u64) -> u32 {
    (shape >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::super::words::shape;
    use super::*;

    fn count(census: &mut Census, line: &[u8]) -> Sighting {
        census.count(line, shape(line), 1)
    }

    #[test]
    fn numbers_that_matter_part_a_shape() {
        let mut census = Census::for_input(0);
        let lines = [
            "GET / HTTP/1.1 200 5ms",
            "GET / HTTP/1.1 500 7ms",
            "GET / HTTP/1.1 200 9ms",
            "0 failed",
            "2 failed",
        ];
        let seen =
            lines.map(|line| count(&mut census, line.as_bytes())).map(|seen| (seen.kind, seen.earlier + 1));
        assert_eq!(
            seen,
            [(Kind::Plain, 1), (Kind::Error, 1), (Kind::Plain, 2), (Kind::Verdict, 1), (Kind::Failure, 1)]
        );
    }

    #[test]
    fn a_full_table_keeps_its_frequent_shapes() {
        let mut census = Census::for_input(0);
        let shape = (0..3).map(|_| count(&mut census, b"the usual line").shape).last().unwrap();
        for n in 0..5_000_u32 {
            count(&mut census, &n.to_string().bytes().map(|digit| digit + 55).collect::<Vec<_>>());
        }
        assert_eq!(census.total(shape), 3);
    }
}
