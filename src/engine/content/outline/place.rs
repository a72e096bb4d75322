//! Where a line stands: what it opens, and which headings it cannot be shown without.

use crate::engine::content::rows::{Priority, Rank, Row, Rows};

/// Lines nested deeper count as standing under the heading at this level.
const MAX_OPEN: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::engine::content) enum Part {
    #[default]
    Body,
    /// A declaration or a heading.
    Entry,
    /// Has lines indented under it, as a key of YAML or an element of XML does.
    Block,
    /// Says which record this is.
    Name,
}

#[derive(Clone, Copy, Default)]
pub(in crate::engine::content) struct Place {
    pub part: Part,
    /// How many rows before it its heading is, or 0.
    pub heading: u32,
    /// For the first line of a record, how many rows after it its name is, or 0.
    pub name: u32,
    pub starts_record: bool,
}

struct Open {
    index: u64,
    depth: usize,
    /// For a record, the depth of its name. The shallowest wins, since deeper ones name its parts.
    name_depth: Option<usize>,
    name: Option<u64>,
    is_pinned: bool,
}

/// The headings that the current line stands under, the outermost first.
#[derive(Default)]
pub(super) struct Nesting {
    open: Vec<Open>,
}

impl Nesting {
    /// The place of row `index`, under which nothing can stand.
    #[inline]
    pub(super) fn leaf(&self, index: u64, depth: usize) -> Place {
        let heading = self.open.iter().rfind(|open| open.depth < depth);
        Place { heading: heading.map_or(0, |open| (index - open.index) as u32), ..Place::default() }
    }

    /// The place of row `index`, under which all deeper rows will stand.
    #[inline]
    pub(super) fn open(&mut self, index: u64, depth: usize, starts_record: bool) -> Place {
        while self.open.pop_if(|open| open.depth >= depth).is_some() {}
        let place = Place { starts_record, ..self.leaf(index, depth) };
        if self.open.len() < MAX_OPEN {
            let name_depth = starts_record.then_some(usize::MAX);
            self.open.push(Open { index, depth, name_depth, name: None, is_pinned: false });
        }
        place
    }

    /// Whether the outermost record has no name yet.
    pub(super) fn awaits_name(&self) -> bool {
        self.open.iter().find(|open| open.name_depth.is_some()).is_some_and(|record| record.name.is_none())
    }

    /// Offers the row that is being read as the name of its record. If it is taken, returns how many
    /// headings the record stands under, and whether it is pinned.
    pub(super) fn name(&mut self, depth: usize, rows: &mut Rows<Place>) -> Option<(usize, bool)> {
        let index = rows.count;
        let (level, record) =
            self.open.iter_mut().enumerate().rfind(|(_, open)| open.name_depth.is_some())?;
        if record.name_depth <= Some(depth) {
            return None;
        }
        (record.name_depth, record.name) = (Some(depth), Some(index));
        if let Some(row) = rows.get_mut(record.index) {
            row.mark.detail.name = (index - record.index) as u32;
        }
        Some((level, record.is_pinned))
    }

    pub(super) fn pin(&mut self, rows: &mut Rows<Place>) {
        for open in self.open.iter_mut().filter(|open| !open.is_pinned) {
            open.is_pinned = true;
            for mut index in open.name.into_iter().chain([open.index]) {
                while let Some(row) = rows.get_mut(index).filter(|row| !row.mark.is_pinned) {
                    row.mark.is_pinned = true;
                    index -= u64::from(row.mark.detail.heading);
                }
            }
        }
    }
}

fn find(rows: &[Row<Place>], near: usize, index: u64) -> Option<usize> {
    let unbroken = (near as u64 + index).checked_sub(rows[near].index).map(|at| at as usize);
    unbroken
        .filter(|&at| rows.get(at).is_some_and(|row| row.index == index))
        .or_else(|| rows.binary_search_by_key(&index, |row| row.index).ok())
}

/// The place of the heading of the row at `at`, if it is still held. A row without one is its own.
pub(super) fn heading(rows: &[Row<Place>], at: usize) -> Option<usize> {
    find(rows, at, rows[at].index - u64::from(rows[at].mark.detail.heading))
}

/// Makes the headings of each row, and the names of its records, outrank it.
pub(super) fn raise_headings(rows: &mut [Row<Place>]) {
    // A row whose heading has been forgotten would stand under another's.
    for at in 0..rows.len() {
        if heading(rows, at).is_none_or(|heading| rows[heading].mark.priority.0 == Rank::Spare)
            && rows[at].mark.priority.0 != Rank::Error
        {
            rows[at].mark.priority.revise(Priority(Rank::Spare, 0));
        }
    }
    let mut raised: Vec<usize> =
        (0..rows.len()).filter(|&at| rows[at].mark.priority.0 < Rank::Filler).collect();
    while let Some(at) = raised.pop() {
        let (index, priority, place) = (rows[at].index, rows[at].mark.priority, rows[at].mark.detail);
        for needed in [index - u64::from(place.heading), index + u64::from(place.name)] {
            if let Some(at) = find(rows, at, needed)
                && rows[at].mark.priority > priority
                && rows[at].mark.priority.0 != Rank::Dropped
            {
                rows[at].mark.priority = priority;
                raised.push(at);
            }
        }
    }
}
