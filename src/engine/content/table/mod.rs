//! Tables.

mod cells;

use self::cells::Dialect;
use super::recognise::Sample;

pub(super) fn looks_like(sample: &Sample) -> bool {
    const MIN_LINES: usize = 3;
    sample.lines.len() >= MIN_LINES && Dialect::of(sample).is_some() && !sample.ends_in_verdict()
}
