//! The header of an array of like objects: the keys that most rows have, and the values that all share.

use bstr::ByteSlice;

use super::walk::Field;
use crate::engine::page::{Marker, Page};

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
    pub(super) fn of<'f>(rows: impl Iterator<Item = &'f [Field<'t>]> + Clone) -> Option<Self>
    where
        't: 'f,
    {
        let (mut columns, count): (Vec<Column>, usize) = (Vec::new(), rows.clone().count());
        for fields in rows.clone() {
            let mut next = 0;
            for &(key, value) in fields {
                match columns.iter().position(|column| column.key == key) {
                    // A row with keys in another order stays an object.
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
        }
        columns.retain(|column| column.rows * 3 > count);
        // One column must stay in the rows, or they would be empty.
        let all_constant = columns.iter().all(|column| column.constant.is_some() && column.rows == count);
        for (at, column) in columns.iter_mut().enumerate() {
            column.constant = column.constant.filter(|_| column.rows == count && !(all_constant && at == 0));
        }
        let header = Self { columns };
        let alike = rows.filter(|fields| header.cells(fields).is_some()).count();
        (alike >= MIN_ROWS && alike * 3 > count).then_some(header)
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
        page.mark(Marker::note(format_args!("columns{scope}")).quoting(&bstr::join(", ", columns)));
    }

    /// The cells of a row, with an empty one for a missing key. `None` if the row is not like the others.
    pub(super) fn cells<'f>(&self, fields: &[Field<'f>]) -> Option<Vec<&'f [u8]>> {
        let mut rest = fields.iter().peekable();
        let mut cells = Vec::with_capacity(self.columns.len());
        for column in &self.columns {
            let value = rest.next_if(|(key, _)| *key == column.key).map_or(&[][..], |(_, value)| value);
            match column.constant {
                None => cells.push(value),
                Some(constant) if constant != value => return None,
                Some(_) => {}
            }
        }
        let missing = cells.iter().filter(|cell| cell.is_empty()).count();
        (rest.peek().is_none() && missing * 2 < cells.len()).then_some(cells)
    }
}
