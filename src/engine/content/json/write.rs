//! Writes the chosen rows of one container. Values are copied, never printed anew.

use super::header::Header;
use super::tree::{Container, Member, Node};
use super::walk::{self, Field};
use crate::engine::content::columns;
use crate::engine::content::rows::{Rank, Row};
use crate::engine::content::select::{Item, Several};
use crate::engine::page::clip;
use crate::engine::page::{Marker, Page};

/// Short values share a line up to this length.
const PACKED_LINE_BYTES: usize = 200;
const ELIDED: &str = "…";

/// How much of each row is shown.
#[derive(Clone, Copy)]
pub(super) struct Width {
    /// A longer value loses its middle.
    pub value_bytes: usize,
    /// An ordinary row shows only its first few short scalars: this many, of at most this many bytes.
    pub fields: Option<(usize, usize)>,
}

impl Width {
    pub(super) const FULL: Self = Self { value_bytes: usize::MAX, fields: None };
}

/// A row that is an object.
struct Record<'t> {
    key: &'t [u8],
    fields: Vec<Field<'t>>,
    is_narrowed: bool,
}

fn record(row: &Row<Member>, width: Width) -> Option<Record<'_>> {
    let (key, value) = walk::split_key(&row.text);
    let mut fields = walk::fields(value).filter(|_| matches!(row.mark.detail, Member::Value))?;
    let all = fields.len();
    let is_ordinary = !matches!(row.mark.priority.0, Rank::Kept | Rank::Sought) && !row.mark.counts[1];
    if let Some((count, bytes)) = width.fields.filter(|_| is_ordinary) {
        fields.retain(|(_, value)| value.len() <= bytes && !matches!(value, [b'{' | b'[', ..]));
        fields.truncate(count);
    }
    Some(Record { key, is_narrowed: fields.len() < all, fields })
}

fn noun(node: &Node) -> &'static str {
    match node.container {
        Container::Stream => "record",
        Container::Array => "item",
        Container::Object => "key",
    }
}

/// Writes `items` of `node`, without its brackets. `inner` gives the page of a row that is a container.
pub(super) fn items(
    node: &Node,
    items: &[Item<Member>],
    width: Width,
    inner: impl Fn(&Row<Member>, &Node) -> Option<Page>,
) -> Page {
    let is_partial = items.iter().any(|item| matches!(item, Item::Gap(_)));
    let records: Vec<Option<Record>> =
        items.iter().map(|item| if let Item::Row(row) = item { record(row, width) } else { None }).collect();
    // Under a header every plain value would read as a row of one cell.
    let is_plain_value = |(item, record): (&Item<Member>, &Option<Record>)| {
        record.is_none() && matches!(item, Item::Row(row) if matches!(row.mark.detail, Member::Value))
    };
    let header = Header::of(records.iter().flatten().map(|record| &record.fields[..]))
        .filter(|_| !items.iter().zip(&records).any(is_plain_value));

    let mut page = Page::default();
    if records.iter().flatten().any(|record| record.is_narrowed) {
        page.mark(
            Marker::gap(node.rows.span.omission(true))
                .saying(format_args!("more fields where a row ends in {ELIDED}")),
        );
    }
    let mut unwritten_header = header.as_ref();
    let mut line_start = page.text.len();
    for (at, (item, record)) in items.iter().zip(&records).enumerate() {
        if record.is_some()
            && let Some(header) = unwritten_header.take()
        {
            header.write(&mut page, is_partial);
        }
        let row = match item {
            Item::Row(row) => row,
            Item::Gap(gap) => {
                let rows = match gap.counts[0] {
                    0 => Several(gap.rows, "line"),
                    values => Several(values, noun(node)),
                };
                page.mark(columns::describe(gap.marker(), rows, gap.counts[1]));
                line_start = page.text.len();
                continue;
            }
        };
        match (&row.mark.detail, record) {
            (Member::Node(node), _) => write_node(&mut page, row, node, inner(row, node)),
            (_, Some(record)) => write_record(&mut page, row, record, header.as_ref(), width),
            (Member::Text, _) => write_value(&mut page, row, &row.text, width.value_bytes.saturating_mul(2)),
            (Member::Value, None) => write_value(
                &mut page,
                row,
                &row.text,
                width.fields.map_or(width.value_bytes, |(_, bytes)| bytes * 4),
            ),
        }
        let has_commas = header.is_none() && node.container != Container::Stream;
        if has_commas && at + 1 < items.len() {
            page.text.push(b',');
        }
        let is_short = |item: &Item<Member>| matches!(item, Item::Row(row) if matches!(row.mark.detail, Member::Value) && row.text.len() < PACKED_LINE_BYTES / 3);
        if !(has_commas
            && is_short(item)
            && items.get(at + 1).is_some_and(is_short)
            && page.text.len() - line_start < PACKED_LINE_BYTES)
        {
            page.text.push(b'\n');
            line_start = page.text.len();
        }
    }
    page
}

fn write_node(page: &mut Page, row: &Row<Member>, node: &Node, inner: Option<Page>) {
    let [opening, closing] = if node.container == Container::Object { *b"{}" } else { *b"[]" };
    page.text.extend_from_slice(&row.text);
    match inner {
        Some(inner) => {
            page.line(&[opening]);
            page.append(&inner);
            if node.is_closed { page.text.push(closing) } else { _ = page.text.pop() }
        }
        None => {
            page.mark(columns::describe(
                Marker::gap(row.omission()),
                Several(node.rows.count, noun(node)),
                node.rows.counted[1],
            ));
            page.text.pop();
        }
    }
}

fn write_record(page: &mut Page, row: &Row<Member>, record: &Record, header: Option<&Header>, width: Width) {
    page.text.extend_from_slice(record.key);
    let mut is_cut = false;
    // A row of many long values shares the room of a few.
    let long_values = record.fields.iter().filter(|(_, value)| value.len() > width.value_bytes / 4).count();
    let value_bytes = if width.value_bytes == usize::MAX {
        usize::MAX
    } else {
        width.value_bytes / long_values.div_ceil(2).clamp(1, 4)
    };
    let mut write_value =
        |value: &[u8], out: &mut Vec<u8>| is_cut |= copy_value(row, value, value_bytes, out);
    let cells = header.and_then(|header| header.cells(&record.fields));
    match &cells {
        Some(cells) => {
            for (at, cell) in cells.iter().enumerate() {
                page.text.extend_from_slice(if at > 0 { b"," } else { b"" });
                write_value(cell, &mut page.text);
            }
        }
        None => {
            page.text.push(b'{');
            for (at, (key, value)) in record.fields.iter().enumerate() {
                page.text.extend_from_slice(if at > 0 { b"," } else { b"" });
                page.text.extend_from_slice(key);
                write_value(value, &mut page.text);
            }
        }
    }
    if record.is_narrowed {
        page.text.extend_from_slice(ELIDED.as_bytes());
    }
    if cells.is_none() {
        page.text.push(b'}');
    }
    if is_cut {
        page.omitted.add(row.omission());
    }
}

fn write_value(page: &mut Page, row: &Row<Member>, value: &[u8], max_bytes: usize) {
    if copy_value(row, value, max_bytes, &mut page.text) {
        page.omitted.add(row.omission());
    }
}

/// Copies `value`, or its ends around a marker for the row that holds it. Says whether it was cut.
fn copy_value(row: &Row<Member>, value: &[u8], max_bytes: usize, out: &mut Vec<u8>) -> bool {
    const MARKER_BYTES: usize = 40;
    let is_cut = value.len() > max_bytes.saturating_add(MARKER_BYTES);
    if is_cut {
        out.extend_from_slice(clip::prefix(value, max_bytes - max_bytes / 4));
        Marker::gap(row.omission()).write(out);
    }
    out.extend_from_slice(if is_cut {
        &value[clip::prefix(value, value.len() - max_bytes / 4).len()..]
    } else {
        value
    });
    is_cut
}
