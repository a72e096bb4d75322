//! CSV, TSV and aligned columns that are past the budget: the header, and the rows that `columns` picks.

mod cells;

use self::cells::Dialect;
use super::by_line::{Shape, Verdict, write_row};
use super::columns::{self, Columns, MAX_RARE_ROWS};
use super::line::after_gutter;
use super::room::Room;
use super::rows::{Mark, Priority, Rank, Rows};
use super::sample::Sample;
use super::select::{Item, Selection, Several};
use super::sought;
use crate::engine::Options;
use crate::engine::page::{Budget, Page};

const ROW_BYTES: usize = 1_000;
/// A quoted cell of more lines than this is taken for a stray quote.
const MAX_CELL_LINES: usize = 50;

pub(crate) fn looks_like(sample: &Sample) -> bool {
    const MIN_LINES: usize = 3;
    let is_numbered = || sample.iter().next().and_then(after_gutter).is_some() && sample.has_gutter();
    sample.lines.len() >= MIN_LINES
        && !is_numbered()
        && Dialect::of(sample).is_some()
        && !sample.ends_in_verdict()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    Other,
    Row,
    /// A further line of a quoted cell, which stays or goes with its row.
    Continuation,
}

pub(super) struct Table {
    dialect: Dialect,
    columns: Columns,
    /// The priority of a row whose quoted cell is open, and how many more lines it may take.
    open_cell: Option<(Priority, usize)>,
    /// How many rows have more or fewer cells than the others.
    ragged_rows: usize,
}

fn unquoted(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', text @ .., b'"'] | text => text,
    }
}

impl Table {
    pub(super) fn new(sample: &Sample) -> Self {
        let dialect = Dialect::of(sample).unwrap_or(Dialect { separator: b' ', columns: 1, title_lines: 0 });
        Self { dialect, columns: Columns::default(), open_cell: None, ragged_rows: 0 }
    }

    /// Whether a row that splits so is one of a few with a wrong number of cells.
    fn is_oddly_ragged(&self, (cells, is_open): (usize, bool)) -> bool {
        cells != self.dialect.columns
            && !is_open
            && self.dialect.separator != b' '
            && self.ragged_rows <= MAX_RARE_ROWS
    }

    fn toggles_quote(&self, line: &[u8]) -> bool {
        self.dialect.has_quotes() && memchr::memchr_iter(b'"', line).count() % 2 == 1
    }
}

impl Shape for Table {
    type Detail = Part;
    const STRATEGY: &'static str = "table-rows";

    #[inline]
    fn read(&mut self, line: &[u8], rows: &mut Rows<Part>) -> Verdict<Part> {
        if let Some((priority, lines_left)) = self.open_cell {
            self.open_cell =
                (lines_left > 0 && !self.toggles_quote(line)).then(|| (priority, lines_left - 1));
            return Verdict::Row(Mark::new(priority, [false; 2], Part::Continuation));
        }
        if line.trim_ascii().is_empty() {
            return Verdict::Layout;
        }
        if rows.count <= self.dialect.title_lines as u64 {
            if rows.count == self.dialect.title_lines as u64 {
                self.dialect.split(line, |_, name| _ = self.columns.add(unquoted(name)));
            }
            return Verdict::Row(Mark::new(Priority(Rank::Edge, 0), [false; 2], Part::Other));
        }
        self.columns.start_row(rows.count);
        let (cells, is_open) =
            self.dialect.split(line, |column, cell| self.columns.count(column, unquoted(cell)));
        let (mut priority, is_error) = self.columns.end_row(rows.count);
        if is_open {
            self.open_cell = Some((priority, MAX_CELL_LINES));
        } else if cells * 2 <= self.dialect.columns || self.dialect.is_message(line, cells) {
            return Verdict::Stray;
        } else if self.is_oddly_ragged((cells, is_open)) {
            self.ragged_rows += 1;
            priority.raise(Priority(Rank::Rare, 0));
        }
        Verdict::Row(Mark::new(priority, [true, is_error], Part::Row))
    }

    fn page(&mut self, rows: &mut Rows<Part>, limits: Budget, options: &Options) -> Page {
        columns::rank_rare_rows(rows, |row| {
            let mut rarities = Vec::new();
            if row.mark.detail == Part::Row {
                let cells = self.dialect.split(&row.text, |column, cell| {
                    rarities.extend(self.columns.rarity(column, unquoted(cell), row.index))
                });
                rarities.extend(self.is_oddly_ragged(cells).then_some(self.ragged_rows as u32));
            }
            rarities.into_iter().min()
        });
        sought::raise_rows(&mut rows.held, &options.focus);
        for at in 1..rows.held.len() {
            let (index, priority) = (rows.held[at - 1].index, rows.held[at - 1].mark.priority);
            let row = &mut rows.held[at];
            if row.mark.detail == Part::Continuation
                && row.index == index + 1
                && row.mark.priority.0 != Rank::Edge
            {
                row.mark.priority.revise(priority);
            }
        }
        let room = Room::new(limits, options);
        let write = |items: &[Item<Part>], row_bytes: usize| {
            let mut page = Page::default();
            for item in items {
                match item {
                    Item::Row(row) => write_row(&mut page, row, row_bytes, options),
                    Item::Gap(gap) if gap.counts[0] == 0 => {
                        page.mark(gap.marker().saying(Several(gap.rows, "line")))
                    }
                    Item::Gap(gap) => page.mark(columns::describe(
                        gap.marker(),
                        Several(gap.counts[0], "row"),
                        gap.counts[1],
                    )),
                }
            }
            page
        };
        let selection = Selection::of(rows, limits);
        selection.all(Rank::Spare, room.whole, |items| write(items, usize::MAX)).unwrap_or_else(|| {
            selection.best_page(room.budget, room.for_filler(rows), |items| {
                write(items, ROW_BYTES.min(room.budget.tokens))
            })
        })
    }
}
