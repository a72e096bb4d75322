//! The large containers of a JSON input, each with the rows that are worth holding.
//!
//! An open container may use half of the memory that those around it have left, and shrinks when it joins a
//! crowded parent. So the whole stays within about `MAX_HELD_BYTES`, however it is nested.

use super::events;
use super::walk::for_each_scalar;
use crate::engine::Options;
use crate::engine::content::columns::{self, Columns};
use crate::engine::content::rows::{MAX_HELD_BYTES, Mark, Priority, Rank, Rows, Span};
use crate::engine::content::sought;
use crate::engine::focus::Sightings;
use crate::engine::text::lines::Position;

const LAST_ROWS: usize = 2;
const MIN_NODE_BYTES: usize = 4 * 1024;
/// Values in containers nested deeper than this are not counted, which bounds the tables of `Columns`.
const MAX_COUNTED_DEPTH: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    /// The values at the top.
    Stream,
    Array,
    Object,
}

/// What a row holds besides its text.
#[derive(Default)]
pub(super) enum Member {
    /// The text is a value, after its key if it has one.
    #[default]
    Value,
    /// The text is not JSON, and may have several lines.
    Text,
    /// The text is the key of a large container.
    Node(Box<Node>),
}

pub(super) struct Node {
    pub container: Container,
    /// The second of the counts is that of errors.
    pub rows: Rows<Member>,
    /// False if the input broke off before the closing bracket.
    pub is_closed: bool,
}

impl Node {
    fn shrink(&mut self, max_bytes: usize) {
        if self.rows.held_bytes <= max_bytes {
            return;
        }
        let is_node = |member: &Member| matches!(member, Member::Node(_));
        let nodes = self.rows.held.iter().filter(|row| is_node(&row.mark.detail)).count();
        for row in &mut self.rows.held {
            if let Member::Node(node) = &mut row.mark.detail {
                node.shrink(max_bytes / 2 / nodes.min(4));
                row.mark.detail_bytes = node.bytes();
            }
        }
        self.rows.thin(max_bytes);
        self.rows.held.shrink_to_fit();
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.rows.held_bytes
    }
}

struct OpenNode {
    node: Node,
    key: Vec<u8>,
    start: Position,
    columns: Columns,
}

impl OpenNode {
    fn new(container: Container, key: &[u8], start: Position, max_bytes: usize) -> Self {
        let node = Node { container, rows: Rows::new(LAST_ROWS, max_bytes), is_closed: true };
        Self { node, key: key.to_vec(), start, columns: Columns::default() }
    }

    /// The keys of an object are its outline, so none of them is filler.
    fn adjusted(&self, priority: Priority) -> Priority {
        let is_key =
            self.node.container == Container::Object && priority.0 >= Rank::Rare && priority.0 != Rank::Main;
        if is_key { Priority::nth(Rank::Main, self.node.rows.count) } else { priority }
    }

    fn close(&mut self, options: &Options) {
        self.node.rows.close(|from_end| Some(Priority::nth(Rank::Edge, from_end + 1)));
        columns::rank_rare_rows(&mut self.node.rows, |row| {
            let mut least = None;
            if matches!(row.mark.detail, Member::Value) {
                for_each_scalar(&row.text, |key, value| {
                    let column = self.columns.named(key);
                    least = least.into_iter().chain(self.columns.rarity(column, value, row.index)).min();
                });
            }
            least
        });
        sought::raise_rows(&mut self.node.rows.held, &options.focus);
    }
}

pub(super) struct Tree<'o> {
    options: &'o Options,
    top: OpenNode,
    /// The open containers, the outermost first.
    nested: Vec<OpenNode>,
    /// The records are a compiler's, which carry their message as text.
    is_compiler: bool,
    has_values: bool,
    sightings: Sightings,
}

impl<'o> Tree<'o> {
    pub(super) fn new(is_compiler: bool, start: Position, options: &'o Options) -> Self {
        let top = OpenNode::new(Container::Stream, &[], start, MAX_HELD_BYTES / 2);
        Self {
            options,
            top,
            nested: Vec::new(),
            is_compiler,
            has_values: false,
            sightings: Sightings::default(),
        }
    }

    #[inline(always)]
    fn current(&mut self) -> &mut OpenNode {
        self.nested.last_mut().unwrap_or(&mut self.top)
    }

    pub(super) fn add_value(&mut self, text: &[u8], span: Span) {
        self.has_values = true;
        if self.is_compiler && self.nested.is_empty() {
            return self.add_compiler_record(text, span);
        }
        let (options, is_counted) = (self.options, self.nested.len() <= MAX_COUNTED_DEPTH);
        let is_pinned = self.sightings.is_early(text, &options.focus);
        let open = self.current();
        let index = open.node.rows.count;
        open.columns.start_row(index);
        if is_counted {
            for_each_scalar(text, |key, value| {
                let column = open.columns.named(key);
                open.columns.count(column, value);
            });
        }
        let (priority, is_error) = open.columns.end_row(index);
        let priority = open.adjusted(priority).by_rules(text, options);
        open.node.rows.add(
            text,
            span,
            Mark { is_pinned, ..Mark::new(priority, [true, is_error], Member::Value) },
        );
    }

    fn add_compiler_record(&mut self, record: &[u8], span: Span) {
        let Some(message) = events::rendered(record) else {
            let priority = Priority(Rank::Spare, 0).by_rules(record, self.options);
            return self.top.node.rows.add(record, span, Mark::new(priority, [true, false], Member::Value));
        };
        let is_error = message.starts_with(b"error");
        let priority =
            Priority(if is_error { Rank::Error } else { Rank::Main }, 0).by_rules(&message, self.options);
        self.top.node.rows.add(&message, span, Mark::new(priority, [true, is_error], Member::Text));
    }

    pub(super) fn add_text(&mut self, text: &[u8], span: Span, priority: Priority) {
        let mark = Mark::new(
            priority.by_rules(text, self.options),
            [false, priority.0 == Rank::Error],
            Member::Text,
        );
        self.current().node.rows.add(text, span, mark);
    }

    /// Adds the unfinished member at which the input broke off.
    pub(super) fn add_fragment(&mut self, text: &[u8], span: Span) {
        self.add_text(text, span, Priority(Rank::Edge, 0));
    }

    pub(super) fn open(&mut self, key: &[u8], is_object: bool, start: Position) {
        let used: usize =
            self.nested.iter().chain([&self.top]).map(|open| open.node.rows.total_bytes()).sum();
        let max_bytes = (MAX_HELD_BYTES.saturating_sub(used) / 2).max(MIN_NODE_BYTES);
        self.nested.push(OpenNode::new(
            if is_object { Container::Object } else { Container::Array },
            key,
            start,
            max_bytes,
        ));
    }

    pub(super) fn close(&mut self, end: Position, is_closed: bool) {
        let Some(mut inner) = self.nested.pop() else { return };
        inner.close(self.options);
        let (options, OpenNode { mut node, key, start, .. }) = (self.options, inner);
        let parent = self.current();
        let rows = &parent.node.rows;
        let room = rows.max_bytes.saturating_sub(rows.total_bytes());
        node.shrink((room / if rows.count < LAST_ROWS as u64 { 2 } else { 8 }).max(MIN_NODE_BYTES));
        node.is_closed = is_closed;

        let is_error = node.rows.counted[1] > 0;
        let is_sought =
            node.rows.held.iter().any(|row| row.mark.priority.0 == Rank::Sought || row.mark.is_pinned);
        let priority = match () {
            () if node.rows.held.iter().any(|row| row.mark.priority.0 == Rank::Kept) => {
                Priority(Rank::Kept, 0)
            }
            () if is_error => Priority::nth(Rank::Error, rows.counted[1]),
            () if rows.count == 0 => Priority(Rank::Edge, 0),
            () if is_sought => Priority::nth(Rank::Related, rows.count),
            () => parent.adjusted(Priority::nth(Rank::Filler, rows.count)),
        };
        let priority = if key.is_empty() { priority } else { priority.by_rules(&key, options) };
        let mark = Mark {
            priority,
            counts: [true, is_error],
            is_pinned: is_sought,
            detail_bytes: node.bytes(),
            detail: Member::Node(Box::new(node)),
        };
        parent.node.rows.add(&key, Span { start, end }, mark);
    }

    /// Whether any of the input was JSON.
    pub(super) fn has_values(&self) -> bool {
        self.has_values
    }

    /// The values at the top, once every container is closed.
    pub(super) fn finish(&mut self) -> &Node {
        self.top.close(self.options);
        &self.top.node
    }
}
