//! Ranks the rows of a table or a JSON array by their values: errors, rare values and outliers.
//!
//! While rows stream by, one that may turn out rare is ranked as such, so that it is held. At the end the
//! held rows are judged again, against the whole. Memory is `MAX_COLUMNS` times `MAX_VALUES` small entries.

mod numbers;
mod trouble;

use self::numbers::{Numbers, number};
pub(super) use self::trouble::role_of;
use self::trouble::{Trouble, judge, judge_briefly};
use super::rows::{Priority, Rank, Row, Rows};
use super::select::Several;
use crate::engine::page::Marker;
use crate::engine::signal::wording::Role;
use crate::engine::signal::words::{mix_span, shape};

const MAX_COLUMNS: usize = 96;
/// A column with more values than this is counted in a coarser way.
const MAX_VALUES: usize = 64;
/// How many rows of one value count towards the mean of their column.
const WEIGHED_ROWS: u32 = 256;
const FIRST_ROWS: u64 = 3;
/// This many rows of one kind outrank further rows of any kind.
const ROWS_PER_KIND: u32 = 3;
pub(super) const MAX_RARE_ROWS: usize = 24;
/// A value is rare when the commonest of its column is this many times as frequent.
pub(super) const RARITY: u32 = 12;
/// A column with this few values gets one row shown for each.
const MAX_CATEGORIES: usize = 8;
/// The rarity of the first row of a common value.
pub(super) const REPRESENTATIVE: u32 = 1_000;

/// What makes two cells of a column the same, from the finest to the coarsest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Counting {
    #[default]
    Values,
    /// Sentences that are alike but for their numbers.
    Shapes,
    FirstWords,
    /// Numbers, other text and empty cells.
    Types,
}

struct Value {
    hash: u64,
    count: u32,
    trouble: Trouble,
    first_row: u64,
}

#[derive(Default)]
struct Column {
    name_hash: u64,
    role: Role,
    counting: Counting,
    values: Vec<Value>,
    seen: u32,
    numbers: Numbers,
}

impl Column {
    #[inline(always)]
    fn hash(&self, value: &[u8]) -> u64 {
        let trouble = || judge_briefly(self.role, value) as u64;
        match self.counting {
            Counting::Values => mix_span(0, value, 0, value.len()),
            Counting::Shapes => shape(value),
            Counting::FirstWords => mix_span(
                trouble(),
                value,
                0,
                value.iter().take_while(|byte| byte.is_ascii_alphabetic()).count(),
            ),
            Counting::Types => {
                let is_number = matches!(value, [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..]);
                trouble() << 2 | u64::from(is_number) << 1 | u64::from(value.is_empty())
            }
        }
    }

    #[cold]
    fn learn(&mut self, value: &[u8], hash: u64, row: u64) -> Trouble {
        let judge = if self.counting <= Counting::Shapes { judge } else { judge_briefly };
        let trouble = judge(self.role, value);
        if self.values.len() < MAX_VALUES {
            self.values.push(Value { hash, count: 1, trouble, first_row: row });
        } else {
            let is_text = self.role == Role::Message || (value.contains(&b' ') && !value[0].is_ascii_digit());
            self.counting = match self.counting {
                Counting::Values if is_text => Counting::Shapes,
                Counting::Shapes => Counting::FirstWords,
                _ => Counting::Types,
            };
            self.values = Vec::new();
        }
        trouble
    }

    /// How much `value` stands out from the whole column. The lowest stands out most.
    fn rarity(&self, value: &[u8], row: u64) -> Option<u32> {
        let by_size = number(value).and_then(|number| self.numbers.rarity(number));
        by_size.into_iter().chain(self.rarity_by_count(value, row)).min()
    }

    fn rarity_by_count(&self, value: &[u8], row: u64) -> Option<u32> {
        let hash = self.hash(value);
        let commonest = self.values.iter().map(|known| known.count).max()?;
        let has_categories = self.values.len() <= MAX_CATEGORIES;
        let Some(found) = self.values.iter().find(|known| known.hash == hash) else {
            // It has not come again since the counting grew coarser.
            return (has_categories && commonest >= WEIGHED_ROWS).then_some(REPRESENTATIVE - 1);
        };
        let is_first = found.first_row == row;
        if found.count.saturating_mul(RARITY) <= commonest {
            return Some(if is_first {
                found.count.min(REPRESENTATIVE - 1)
            } else {
                found.count.saturating_mul(RARITY)
            });
        }
        (is_first && has_categories && found.count > 1 && self.counting <= Counting::Shapes)
            .then_some(REPRESENTATIVE)
    }
}

/// What the cells of one row have shown so far.
#[derive(Clone, Copy)]
struct Reading {
    trouble: Trouble,
    /// How often the least frequent of its values has been seen.
    least_seen: u32,
}

impl Default for Reading {
    fn default() -> Self {
        Self { trouble: Trouble::None, least_seen: u32::MAX }
    }
}

#[derive(Default)]
pub(super) struct Columns {
    columns: Vec<Column>,
    /// Where the next cell's column probably is.
    expected: usize,
    reading: Reading,
    rows: u64,
}

impl Columns {
    /// The number of the column called `name`, which is new if there is room.
    #[inline(always)]
    pub(super) fn named(&mut self, name: &[u8]) -> usize {
        let name_hash = mix_span(0, name, 0, name.len());
        let at = match self.columns.get(self.expected) {
            Some(column) if column.name_hash == name_hash => self.expected,
            _ => self
                .columns
                .iter()
                .position(|column| column.name_hash == name_hash)
                .unwrap_or_else(|| self.add(name)),
        };
        self.expected = at + 1;
        at
    }

    /// Adds a column. Past the cap the last one stands for all the others, and is never rare itself.
    #[cold]
    pub(super) fn add(&mut self, name: &[u8]) -> usize {
        let is_full = self.columns.len() >= MAX_COLUMNS;
        self.columns.truncate(MAX_COLUMNS);
        let at = self.add_unnamed(role_of(name));
        let column = &mut self.columns[at];
        column.name_hash = mix_span(0, name, 0, name.len());
        if is_full {
            (column.counting, column.seen) = (Counting::Types, u32::MAX);
        }
        at
    }

    /// Adds a column for a caller that keeps track of their names, and caps their number.
    pub(super) fn add_unnamed(&mut self, role: Role) -> usize {
        self.columns.push(Column { role, ..Column::default() });
        self.columns.len() - 1
    }

    pub(super) fn len(&self) -> usize {
        self.columns.len()
    }

    /// Counts one cell of the current row. `value` has no quotes.
    #[inline(always)]
    pub(super) fn count(&mut self, column: usize, value: &[u8]) {
        let Some(column) = self.columns.get_mut(column) else { return };
        column.seen = column.seen.saturating_add(1);
        let hash = column.hash(value);
        let (trouble, seen) = match column.values.iter_mut().find(|known| known.hash == hash) {
            Some(known) => {
                known.count = known.count.saturating_add(1);
                (known.trouble, known.count)
            }
            None => (column.learn(value, hash, self.rows), 1),
        };
        // A common value is no outlier, and a column that began without numbers is not searched for them.
        let may_stand_out = (seen <= WEIGHED_ROWS || column.counting == Counting::Types)
            && (column.seen <= WEIGHED_ROWS || !column.numbers.is_empty());
        let is_outlier = may_stand_out && number(value).is_some_and(|number| column.numbers.add(number));
        self.reading = Reading {
            trouble: self.reading.trouble.max(trouble),
            least_seen: self.reading.least_seen.min(if is_outlier { seen.min(ROWS_PER_KIND) } else { seen }),
        };
    }

    /// Ends the current row, which is row `index` of its `Rows`. Returns its priority and whether it is an error.
    #[inline]
    pub(super) fn end_row(&mut self, index: u64) -> (Priority, bool) {
        let Reading { trouble, least_seen } = std::mem::take(&mut self.reading);
        (self.rows, self.expected) = (index + 1, 0);
        let priority = match trouble {
            Trouble::Error if least_seen <= ROWS_PER_KIND => Priority(Rank::Error, least_seen),
            Trouble::Error => Priority(Rank::Main, least_seen),
            _ if index < FIRST_ROWS => Priority::nth(Rank::Edge, index),
            Trouble::Warning if least_seen <= ROWS_PER_KIND => Priority(Rank::Stray, least_seen),
            _ if least_seen <= ROWS_PER_KIND => Priority(Rank::Rare, least_seen),
            Trouble::Warning => Priority(Rank::Filler, 0),
            Trouble::None => Priority::nth(Rank::Filler, index),
        };
        (priority, trouble == Trouble::Error)
    }

    /// Tells the index of the row whose cells come next.
    #[inline]
    pub(super) fn start_row(&mut self, index: u64) {
        self.rows = index;
    }

    /// How much a cell of row `index` stands out, once all rows are counted. The lowest stands out most.
    pub(super) fn rarity(&self, column: usize, value: &[u8], index: u64) -> Option<u32> {
        let column = self.columns.get(column)?;
        let is_seldom_there = u64::from(column.seen) * u64::from(RARITY) <= self.rows;
        is_seldom_there.then(|| column.seen.saturating_mul(2)).or_else(|| column.rarity(value, index))
    }

    /// The same by its value alone, for a column that few rows are expected to have.
    pub(super) fn value_rarity(&self, column: usize, value: &[u8], index: u64) -> Option<u32> {
        self.columns.get(column)?.rarity(value, index)
    }
}

/// Ranks the ordinary rows anew. `rarity` gives the least `Columns::rarity` of a row's cells.
pub(super) fn rank_rare_rows<T>(rows: &mut Rows<T>, mut rarity: impl FnMut(&Row<T>) -> Option<u32>) {
    /// Under a tight limit, this many errors outlast the first and last rows.
    const LEADING_ERRORS: usize = 5;
    let mut errors: Vec<_> = rows.held.iter_mut().filter(|row| row.mark.priority.0 == Rank::Error).collect();
    errors.sort_by_key(|row| row.mark.priority);
    errors.into_iter().take(LEADING_ERRORS).for_each(|row| row.mark.priority = Priority(Rank::Edge, 0));
    let mut rare = Vec::new();
    for (at, row) in rows.held.iter_mut().enumerate() {
        if row.mark.priority.0 == Rank::Rare {
            row.mark.priority = Priority::nth(Rank::Filler, row.index);
        }
        if row.mark.priority.0 == Rank::Filler {
            rare.extend(rarity(row).map(|rarity| (rarity, at)));
        }
    }
    rare.sort_unstable();
    for &(rarity, at) in rare.iter().take(MAX_RARE_ROWS) {
        rows.held[at].mark.priority = Priority(Rank::Rare, rarity);
    }
}

/// Makes `marker` say what its gap held.
pub(super) fn describe(marker: Marker, rows: Several, errors: u64) -> Marker {
    if errors == 0 {
        marker.saying(rows)
    } else {
        marker.saying(format_args!("{rows}, {errors} with errors")).worth(1.0)
    }
}
