//! Keeps the cells of a table in their columns. One that spans several stands in each of them.

use bstr::ByteSlice;

use super::scan::Tag;

const MAX_COLUMNS: usize = 64;
/// A longer cell is named instead of repeated.
const MAX_REPEATED_BYTES: usize = 80;
const SAME_CELL: &[u8] = b"(same)";

struct Cell {
    /// Where its text starts in the line.
    start: usize,
    columns: usize,
    rows: usize,
}

#[derive(Default)]
pub(super) struct Grid {
    /// The columns that the open row has so far.
    pub columns: usize,
    open: Option<Cell>,
    /// For each column, in how many further rows a cell from above stands, and its text.
    carried: Vec<(usize, Vec<u8>)>,
}

impl Grid {
    pub(super) fn open_cell(&mut self, tag: Tag, line: &mut Vec<u8>) {
        let span = |name: &[u8]| {
            tag.attribute(name).and_then(|value| value.to_str().ok()?.parse().ok()).unwrap_or(1_usize).max(1)
        };
        self.close_cell(line);
        self.carry(line);
        line.push(b'|');
        self.open = Some(Cell {
            start: line.len(),
            columns: span(b"colspan").min(MAX_COLUMNS),
            rows: span(b"rowspan"),
        });
    }

    pub(super) fn end_row(&mut self, line: &mut Vec<u8>) {
        self.close_cell(line);
        let last = self.carried.iter().rposition(|(rows, _)| *rows > 0).map_or(0, |last| last + 1);
        self.carry(line);
        while self.columns < last {
            line.push(b'|');
            self.columns += 1;
            self.carry(line);
        }
        line.push(b'|');
    }

    fn close_cell(&mut self, line: &mut Vec<u8>) {
        let Some(Cell { start, columns, rows }) = self.open.take() else { return };
        let first = self.columns;
        self.columns += columns;
        if columns == 1 && rows == 1 {
            return;
        }
        let text =
            line.get(start..).filter(|text| text.len() <= MAX_REPEATED_BYTES).unwrap_or(SAME_CELL).to_vec();
        (1..columns).for_each(|_| line.extend(b"|".iter().chain(&text)));
        self.carried.resize(self.carried.len().max(self.columns.min(MAX_COLUMNS)), Default::default());
        self.carried
            .iter_mut()
            .skip(first)
            .take(columns)
            .for_each(|carried| *carried = (rows - 1, text.clone()));
    }

    /// Writes the cells from above that take the next columns.
    fn carry(&mut self, line: &mut Vec<u8>) {
        while let Some((rows @ 1.., text)) = self.carried.get_mut(self.columns) {
            line.extend(b"|".iter().chain(text.iter()));
            *rows -= 1;
            self.columns += 1;
        }
    }
}
