//! The header of an array of like objects: the keys that most rows have, and the values that all share.

use bstr::ByteSlice;

use super::walk::Field;
use crate::engine::page::Page;

const MIN_ROWS: usize = 3;
const MAX_KEYS: usize = 128;

struct Column<'t> {
    key: &'t [u8],
    rows: usize,
    /// The value of every row so far.
    constant: Option<&'t [u8]>,
}

pub(super) struct Header<'t> {
    columns: Vec<Column<'t>>,
}

impl<'t> Header<'t> {
    /// The header for `rows`, if they are alike enough to gain from one.
    pub(super) fn of<'f>(rows: impl Iterator<Item = &'f [Field<'t>]>) -> Option<Self>
    where
        't: 'f,
    {
        let (mut columns, mut count, mut cells): (Vec<Column>, usize, usize) = (Vec::new(), 0, 0);
        for fields in rows {
            let mut next = 0;
            for &(key, value) in fields {
                match columns.iter().position(|column| column.key == key) {
                    // A key out of order keeps its name in its row, so that no row's order is changed.
                    Some(at) if at < next => {}
                    Some(at) => {
                        let column = &mut columns[at];
                        column.rows += 1;
                        column.constant = column.constant.filter(|&constant| constant == value);
                        next = at + 1;
                    }
                    None if columns.len() < MAX_KEYS => {
                        columns.insert(next, Column { key, rows: 1, constant: Some(value) });
                        next += 1;
                    }
                    None => {}
                }
            }
            (count, cells) = (count + 1, cells + fields.len());
        }
        columns.retain(|column| column.rows * 2 > count);
        // One column must stay in the rows, or they would be empty.
        let all_constant = columns.iter().all(|column| column.constant.is_some() && column.rows == count);
        for (at, column) in columns.iter_mut().enumerate() {
            column.constant = column.constant.filter(|_| column.rows == count && !(all_constant && at == 0));
        }
        let covered: usize = columns.iter().map(|column| column.rows).sum();
        (count >= MIN_ROWS && covered * 2 > cells).then_some(Self { columns })
    }

    /// Writes `[… columns: id, currency="EUR", amount]`.
    pub(super) fn write(&self, page: &mut Page, is_partial: bool) {
        let columns = self.columns.iter().map(|column| {
            let quoted = &column.key[..column.key.len().saturating_sub(1)];
            let name = match quoted {
                [b'"', name @ .., b'"'] if !name.is_empty() && name.find_byteset(b" ,=").is_none() => name,
                _ => quoted,
            };
            column.constant.map_or_else(|| name.to_vec(), |value| [name, b"=", value].concat())
        });
        let has_constants = self.columns.iter().any(|column| column.constant.is_some());
        let scope = if is_partial && has_constants { " of the rows shown" } else { "" };
        // The header holds input, whose bytes must not pass through a lossy conversion.
        page.marker(format_args!("columns{scope}: "));
        page.text.truncate(page.text.len() - "]\n".len());
        page.text.extend_from_slice(&bstr::join(", ", columns));
        page.line(b"]");
    }

    /// Writes a row's cells. A missing one is empty, and one that has no column keeps its key.
    pub(super) fn write_row(
        &self,
        fields: &[Field],
        out: &mut Vec<u8>,
        mut write_value: impl FnMut(&[u8], &mut Vec<u8>),
    ) {
        let (start, mut next) = (out.len(), 0);
        for &(key, value) in fields {
            match self.columns[next..].iter().position(|column| column.key == key) {
                Some(skipped) => {
                    let missing =
                        self.columns[next..next + skipped].iter().filter(|column| column.constant.is_none());
                    out.extend(missing.map(|_| b','));
                    next += skipped + 1;
                    if self.columns[next - 1].constant.is_some() {
                        continue;
                    }
                }
                None => out.extend_from_slice(key),
            }
            write_value(value, out);
            out.push(b',');
        }
        if out.len() == start { out.extend_from_slice(b",") } else { _ = out.pop() }
    }
}
