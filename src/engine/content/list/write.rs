//! Writes a listing with what its entries share stated once, in a shell's braces: `src/{a.rs, b.rs}`.

use bstr::ByteSlice;

use super::entry::{Form, without_count};
use crate::engine::Options;
use crate::engine::content::by_line::write_row;
use crate::engine::content::select::{Item, Several};
use crate::engine::page::Page;

const NAMES_PER_LINE: usize = 24;
const OTHER_LINE_BYTES: usize = 1_000;
/// A shorter directory is cheaper to repeat than to give two lines of its own.
const MIN_BLOCK_PREFIX_BYTES: usize = 16;
const MAX_BLOCK_DEPTH: usize = 16;
/// Fewer entries with one status keep their whole paths, ready to be copied.
const MIN_STATUS_GROUP: usize = 4;

/// The length of the start that two texts share.
#[inline]
pub(super) fn shared_bytes(one: &[u8], other: &[u8]) -> usize {
    let words =
        one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0).take_while(|(a, b)| a == b).count() * 8;
    words + one[words..].iter().zip(&other[words..]).take_while(|(a, b)| a == b).count()
}

/// The length of the directory part of `path`. A closing slash belongs to the name.
fn directory_bytes(path: &[u8]) -> usize {
    path[..without_count(path).len().saturating_sub(1)].rfind_byte(b'/').map_or(0, |slash| slash + 1)
}

/// The form and text of an entry that braces and commas cannot be confused with.
fn groupable<'r>(item: &Item<'r, Form>) -> Option<(Form, &'r [u8])> {
    let Item::Row(row) = item else { return None };
    let is_plain = row.text.find_byteset(b"{}").is_none() && !row.text.contains_str(", ");
    (is_plain && matches!(row.mark.detail, Form::Path { .. } | Form::Long { .. }))
        .then_some((row.mark.detail, &row.text))
}

/// Where the part of an entry ends that its neighbours may share.
fn prefix_bytes(form: Form, text: &[u8]) -> usize {
    match form {
        Form::Long { owner_end } => owner_end + 1,
        Form::Path { start } if start > 0 && text.contains_str(" -> ") => start,
        Form::Path { start } if start > 0 => start + directory_bytes(&text[start..]),
        _ => 0,
    }
}

pub(super) fn page(items: &[Item<Form>], options: &Options) -> Page {
    let mut page = Page::default();
    let prefix = |item| groupable(item).map(|(form, text)| &text[..prefix_bytes(form, text)]);
    let mut rest = items;
    while let [first, ..] = rest {
        let length = prefix(first)
            .map_or(1, |shared| rest.iter().take_while(|item| prefix(item) == Some(shared)).count());
        let (run, after) = rest.split_at(length);
        let texts: Vec<&[u8]> = run.iter().filter_map(groupable).map(|(_, text)| text).collect();
        match (prefix(first), first) {
            (Some([]), _) => write_paths(&mut page, &texts, 0, 0),
            (Some(shared), Item::Row(row))
                if length >= MIN_STATUS_GROUP
                    || (length > 1 && matches!(row.mark.detail, Form::Long { .. })) =>
            {
                let is_padded = matches!(row.mark.detail, Form::Long { .. });
                let name = |text| -> &[u8] { if is_padded { <[u8]>::trim_ascii_start(text) } else { text } };
                let names: Vec<&[u8]> = texts.iter().map(|text| name(&text[shared.len()..])).collect();
                write_group(&mut page, 0, shared, &names);
            }
            _ => run.iter().for_each(|item| write_alone(&mut page, item, options)),
        }
        rest = after;
    }
    page
}

fn write_alone(page: &mut Page, item: &Item<Form>, options: &Options) {
    match item {
        Item::Gap(gap) if gap.counts[0] == 0 => page.mark(gap.marker()),
        Item::Gap(gap) => page.mark(gap.marker().saying(Several(gap.counts[0], "entry"))),
        Item::Row(row) => match row.mark.detail {
            Form::Branch { depth, start } => {
                page.text.extend(std::iter::repeat_n(b' ', 2 * depth));
                page.line(&row.text[start..]);
            }
            _ => write_row(page, row, OTHER_LINE_BYTES, options),
        },
    }
}

fn write_group(page: &mut Page, depth: usize, prefix: &[u8], names: &[&[u8]]) {
    for names in names.chunks(NAMES_PER_LINE) {
        let braces: [&[u8]; 2] =
            if names.len() > 1 && !prefix.is_empty() { [b"{", b"}"] } else { [b"", b""] };
        page.text.extend(std::iter::repeat_n(b' ', depth));
        page.line(&[prefix, braces[0], &names.join(&b", "[..]), braces[1]].concat());
    }
}

/// Writes `paths` without their first `skipped` bytes, which the enclosing blocks have stated.
fn write_paths(page: &mut Page, paths: &[&[u8]], skipped: usize, depth: usize) {
    let directory = |path: &[u8]| directory_bytes(path).max(skipped);
    // Paths that agree in enough directories make a block.
    let block_prefix = |path: &[u8]| {
        let from = skipped + MIN_BLOCK_PREFIX_BYTES - 1;
        path.get(from..directory(path)).and_then(|rest| rest.find_byte(b'/')).map(|slash| from + slash + 1)
    };
    let mut rest = paths;
    while let [first, ..] = rest {
        let own = directory(first);
        let siblings =
            rest.iter().take_while(|path| directory(path) == own && path.starts_with(&first[..own])).count();
        let relatives = block_prefix(first).filter(|_| depth < MAX_BLOCK_DEPTH).map_or(0, |end| {
            rest.iter().take_while(|path| path.len() > end && path.starts_with(&first[..end])).count()
        });
        let is_block = relatives > siblings + 1;
        let (run, after) = rest.split_at(if is_block { relatives } else { siblings });
        if is_block {
            let shared = run
                .iter()
                .map(|path| shared_bytes(&path[..directory(path)], first))
                .min()
                .unwrap_or(own)
                .min(own);
            let end = first[..shared].rfind_byte(b'/').map_or(shared, |slash| slash + 1);
            write_group(page, depth, &first[skipped..end], &[b"{"]);
            write_paths(page, run, end, depth + 1);
            write_group(page, depth, b"}", &[b""]);
        } else if own == 0 {
            run.iter().for_each(|name| page.line(name));
        } else {
            let names: Vec<&[u8]> = run.iter().map(|path| &path[own..]).collect();
            write_group(page, depth, &first[skipped..own], &names);
        }
        rest = after;
    }
}
