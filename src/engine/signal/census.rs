//! Counts lines by shape and remembers each shape's class, so that most lines meet no rule at all.
//!
//! The table has a fixed size. When shapes compete for a place, the rarer is forgotten and looks new
//! if it comes again, which errs on the side of keeping a line.

use super::words::{SHAPE_BYTES, mix, shape};
use super::{Class, Kind, classify};

const MAX_BUCKETS: usize = 32 * 1024;
const WAYS: usize = 4;
/// Odds and ends aside, no input has a new shape more often than this.
const INPUT_BYTES_PER_BUCKET: usize = 16 * WAYS;

#[derive(Clone, Copy, Default)]
struct Entry {
    tag: u32,
    count: u32,
    class: Class,
}

pub(crate) struct Sighting {
    pub kind: Kind,
    /// The HTTP status that it reports, or 0.
    pub status: u16,
    pub shape: u64,
    /// How many lines of this shape there have been, this one included.
    pub count: u32,
}

pub(crate) struct Census {
    buckets: Vec<[Entry; WAYS]>,
}

impl Census {
    /// A small input gets a small table, which is quicker to set up.
    pub(crate) fn for_input(bytes: usize) -> Self {
        let buckets = (bytes / INPUT_BYTES_PER_BUCKET).clamp(64, MAX_BUCKETS).next_power_of_two();
        Self { buckets: vec![[Entry::default(); WAYS]; buckets] }
    }

    #[inline]
    pub(crate) fn count(&mut self, line: &[u8]) -> Sighting {
        let mut shape = shape(line);
        let mut entry = self.entry(shape);
        let is_new = entry.count == 0;
        if is_new {
            entry.class = classify(line);
        }
        if entry.class.depends_on_numbers || line.len() > SHAPE_BYTES {
            let class = if is_new { entry.class } else { classify(line) };
            entry.count = entry.count.saturating_add(1);
            shape = mix(shape, u64::from(class.status) << 8 | class.kind as u64 | 1 << 32);
            entry = self.entry(shape);
            entry.class = class;
        }
        entry.count = entry.count.saturating_add(1);
        Sighting { kind: entry.class.kind, status: entry.class.status, shape, count: entry.count }
    }

    /// How many lines have had `shape`, as far as the table remembers.
    pub(crate) fn total(&self, shape: u64) -> u32 {
        let bucket = &self.buckets[shape as usize & (self.buckets.len() - 1)];
        bucket.iter().find(|entry| entry.tag == tag(shape)).map_or(0, |entry| entry.count)
    }

    #[inline(always)]
    fn entry(&mut self, shape: u64) -> &mut Entry {
        let mask = self.buckets.len() - 1;
        let bucket = &mut self.buckets[shape as usize & mask];
        let way = bucket.iter().position(|entry| entry.tag == tag(shape)).unwrap_or_else(|| {
            let rarest = (0..WAYS).min_by_key(|&way| bucket[way].count).unwrap_or(0);
            bucket[rarest] = Entry { tag: tag(shape), ..Entry::default() };
            rarest
        });
        &mut bucket[way]
    }
}

fn tag(shape: u64) -> u32 {
    (shape >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let seen = lines.map(|line| census.count(line.as_bytes())).map(|seen| (seen.kind, seen.count));
        assert_eq!(
            seen,
            [(Kind::Plain, 1), (Kind::Error, 1), (Kind::Plain, 2), (Kind::Verdict, 1), (Kind::Failure, 1)]
        );
    }

    #[test]
    fn a_full_table_keeps_its_frequent_shapes() {
        let mut census = Census::for_input(0);
        let shape = (0..3).map(|_| census.count(b"the usual line").shape).last().unwrap();
        for n in 0..5_000_u32 {
            census.count(&n.to_string().bytes().map(|digit| digit + 55).collect::<Vec<_>>());
        }
        assert_eq!(census.total(shape), 3);
    }
}
