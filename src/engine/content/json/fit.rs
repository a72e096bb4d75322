//! Shares a budget among nested containers.
//!
//! A container first chooses its own rows, with each large one as a marker, which gives the outline. What
//! is left goes to those large rows, in the same way.

use std::collections::HashMap;

use super::tree::{Container, Member, Node};
use super::write::{self, Width};
use crate::engine::content::room::{Room, say_new_things};
use crate::engine::content::rows::{Rank, Row};
use crate::engine::content::select::{Item, Selection};
use crate::engine::page::{Budget, Page, count_lines, is_marker};

/// Rows that are larger on average are worth listing by their first fields.
const WIDE_ROW_BYTES: usize = 600;
/// Ever narrower rows, as `Width::fields`.
const NARROW_FIELDS: [(usize, usize); 3] = [(6, 80), (3, 80), (2, 32)];
/// A container gets this much or the rest, since less shows little more than its marker does.
const USEFUL_SHARE: Budget = Budget { lines: 8, tokens: 300 };
const LEAST_SHARE: Budget = Budget { lines: 3, tokens: 40 };

fn inner_node(row: &Row<Member>) -> Option<&Node> {
    if let Member::Node(node) = &row.mark.detail { Some(node) } else { None }
}

fn is_whole(node: &Node) -> bool {
    node.rows.is_whole() && node.rows.held.iter().filter_map(inner_node).all(is_whole)
}

/// Whether `node` is or holds a long run of rows that only repeat.
pub(super) fn repeats(node: &Node) -> bool {
    const MANY_ROWS: u64 = 200;
    (node.rows.count >= MANY_ROWS && !say_new_things(&node.rows))
        || node.rows.held.iter().filter_map(inner_node).any(repeats)
}

fn write_whole(node: &Node, items: &[Item<Member>]) -> Page {
    write::items(node, items, Width::FULL, |_, inner| {
        let selection = Selection::of(&inner.rows, Budget::UNLIMITED);
        Some(write_whole(inner, &selection.items(selection.down_to(Rank::Spare))))
    })
}

/// The members of `node`, as many and as full as `room` allows. With `may_be_whole` off, spare rows never show.
pub(super) fn page(node: &Node, room: Room, may_be_whole: bool) -> Page {
    let selection = Selection::of(&node.rows, room.budget);
    if may_be_whole
        && is_whole(node)
        && let Some(page) = selection.all(Rank::Spare, room.whole, |items| write_whole(node, items))
    {
        return page;
    }
    let (count, width) = choose(node, &selection, room);
    let items = selection.items(count);
    let outline = write::items(node, &items, width, |_, _| None);
    let inner = share(node, &items, room.part(room.budget.minus(Budget::used_by(&outline.text))));
    let page = write::items(node, &items, width, |row, _| inner.get(&row.index).cloned());
    if room.budget.holds(&page.text) { page } else { outline }
}

/// How many rows of `node` to show, and how much of each.
fn choose(node: &Node, selection: &Selection<Member>, room: Room) -> (usize, Width) {
    const MIN_VALUE_BYTES: usize = 600;
    let held = &node.rows.held;
    let tokens = room.budget.tokens;
    let value_bytes = (tokens / held.len().clamp(1, 8)).max(MIN_VALUE_BYTES).min(tokens / 2);
    let outline = |width: Width| move |items: &[Item<Member>]| write::items(node, items, width, |_, _| None);
    let full = Width { value_bytes, fields: None };
    // Inner containers need some of the room.
    let own = room.budget.divided_by(
        if node.container == Container::Stream || held.iter().filter_map(inner_node).count() * 8 < held.len()
        {
            1
        } else {
            2
        },
    );

    let filler = room.part(own).for_filler(&node.rows);
    let is_wide = held.iter().map(|row| row.text.len()).sum::<usize>() > WIDE_ROW_BYTES * held.len();
    if node.container == Container::Object || (is_wide && node.container == Container::Array) {
        let widths =
            [full].into_iter().chain(NARROW_FIELDS.map(|fields| Width { fields: Some(fields), ..full }));
        let fits = |&width: &Width| {
            node.rows.is_whole() && selection.all(Rank::Filler, own, outline(width)).is_some()
        };
        if let Some(width) = widths.into_iter().find(fits) {
            return (selection.down_to(Rank::Filler), width);
        }
        let narrow = Width { fields: Some(NARROW_FIELDS[if is_wide { 0 } else { 2 }]), ..full };
        return (selection.best(own, filler, outline(narrow)), narrow);
    }
    (selection.best(own, filler, outline(full)), full)
}

/// The pages of the containers among `items`, by row.
fn share(node: &Node, items: &[Item<Member>], room: Room) -> HashMap<u64, Page> {
    let mut inner: Vec<(&Row<Member>, &Node)> = items
        .iter()
        .filter_map(|item| if let Item::Row(row) = item { Some((*row, inner_node(row)?)) } else { None })
        .collect();
    // Errors are served first, then the focus. In an object small values follow, and leave their surplus to large ones.
    let size =
        |row: &Row<Member>| if node.container == Container::Object { row.mark.detail_bytes } else { 0 };
    inner.sort_by_key(|(row, _)| {
        (row.mark.priority.0 != Rank::Kept, !row.mark.counts[1], !row.mark.is_pinned, size(row))
    });
    let (mut left, mut pages) = (room.budget, HashMap::new());
    for (served, &(row, node)) in inner.iter().enumerate() {
        let even = left.divided_by(inner.len() - served);
        let budget = Budget {
            lines: even.lines.max(USEFUL_SHARE.lines).min(left.lines),
            tokens: even.tokens.max(USEFUL_SHARE.tokens).min(left.tokens),
        };
        if budget.lines < LEAST_SHARE.lines || budget.tokens < LEAST_SHARE.tokens {
            break;
        }
        // The closing bracket takes a line.
        let bracket = Budget { lines: 1, tokens: 1 };
        let page = page(node, room.part(budget.minus(bracket)), true);
        // Brackets around a lone marker would add nothing to the marker that stands for the row.
        if is_marker(&page.text) && count_lines(&page.text) == 1 {
            continue;
        }
        left = left.minus(Budget::used_by(&page.text)).minus(bracket);
        pages.insert(row.index, page);
    }
    pages
}
