//! Following an endless log: errors and new kinds of line print at once, and repeats become counts.
//!
//! Memory is the fixed tables of `Likeness` and at most `MAX_COUNTS` examples.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bstr::ByteSlice;

use crate::engine::Options;
use crate::engine::page::clip;
use crate::engine::page::overlong::Overlong;
use crate::engine::page::{Marker, Page};
use crate::engine::signal::likeness::Likeness;
use crate::engine::signal::words::shape;
use crate::engine::signal::{Kind, layout};
use crate::engine::terminal::Line;
use crate::engine::text::lines::Origin;

const MAX_COUNTS: usize = 512;
const PRINTED_COUNTS: usize = 6;
const EXAMPLE_BYTES: usize = 120;
const LINE_BYTES: usize = 1000;
/// Lines of one family that print in a row before it is taken for a flood.
const LINES_PER_FAMILY: u32 = 2;
const ERRORS_PER_FAMILY: u32 = 4;
const ERRORS_PER_PERIOD: u64 = 3;
const CONTEXT_LINES: usize = 60;

struct Count {
    lines: u64,
    left_out: u64,
    kind: Kind,
    example: Vec<u8>,
}

/// An alarm that was printed, whose following lines print with it.
#[derive(Clone, Copy)]
struct Block {
    indent: usize,
    is_stamped: bool,
    room_lines: usize,
}

pub(super) struct Follow {
    overlong: Overlong,
    state: State,
}

struct State {
    likeness: Likeness,
    /// The lines of this period, by family.
    counts: BTreeMap<u32, Count>,
    gap: Option<(u64, u64)>,
    left_out: u64,
    block: Option<Block>,
    lines_before_segment: u64,
}

impl Follow {
    pub(super) fn new() -> Self {
        let state = State {
            likeness: Likeness::for_input(usize::MAX),
            counts: BTreeMap::new(),
            gap: None,
            left_out: 0,
            block: None,
            lines_before_segment: 0,
        };
        Self { overlong: Overlong::default(), state }
    }

    pub(super) fn take(&mut self, line: Line, options: &Options, page: &mut Page) {
        let origin = Origin {
            line: line.origin.line.saturating_sub(self.state.lines_before_segment).max(1),
            byte: None,
        };
        let Some((line, omission)) = self.overlong.join(Line { origin, ..line }, &options.keep) else {
            return;
        };
        if line.text.trim_ascii().is_empty() {
            return;
        }
        if options.keep.matches(line.text)
            || (!options.drop.matches(line.text) && self.state.is_news(line.text))
        {
            self.state.mark_gap(page);
            page.omitted.add(omission);
            let start = page.text.len();
            page.clipped_line(
                line.text,
                if omission.is_some() { usize::MAX } else { LINE_BYTES },
                origin,
                &options.keep,
            );
            if page.text[start..].starts_with(line.text) {
                page.styles.copy(start, line.styles, 0..line.text.len());
            }
        } else {
            self.state.gap = Some((self.state.gap.map_or(origin.line, |(first, _)| first), origin.line));
        }
    }

    pub(super) fn mark_gap(&mut self, page: &mut Page) {
        self.state.mark_gap(page);
    }

    /// Ends a period: says what it left out, worst and most frequent first.
    pub(super) fn print_counts(&mut self, page: &mut Page) {
        self.mark_gap(page);
        let mut counts: Vec<Count> =
            std::mem::take(&mut self.state.counts).into_values().filter(|count| count.left_out > 0).collect();
        counts.sort_by_key(|count| Reverse((count.kind.is_error(), count.kind.is_alarm(), count.left_out)));
        let mut rest = std::mem::take(&mut self.state.left_out);
        for count in counts.iter().take(PRINTED_COUNTS) {
            page.mark(Marker::note(format_args!(
                "{} more like \"{}\"",
                count.left_out,
                count.example.as_bstr()
            )));
            rest -= count.left_out;
        }
        if rest > 0 {
            page.mark(Marker::note(format_args!("{rest} more of other kinds")));
        }
    }

    /// Counts lines from 1 again, from what was line `line`.
    pub(super) fn start_segment(&mut self, line: u64) {
        self.state.lines_before_segment = line - 1;
    }
}

impl State {
    fn mark_gap(&mut self, page: &mut Page) {
        if let Some((first, last)) = self.gap.take() {
            page.mark(Marker::lines(first, last));
        }
    }

    fn is_news(&mut self, text: &[u8]) -> bool {
        let mut seen = self.likeness.census.count(text, shape(text), 1);
        if seen.earlier == 0 {
            let words = self.likeness.learn(text);
            self.likeness.found(words, &mut seen);
            self.likeness.forget_words();
        }
        let (_, is_odd) = self.likeness.enrol(text, &mut seen, 1);
        let family = seen.family;
        let first_shapes = if seen.kind.is_error() { ERRORS_PER_FAMILY } else { LINES_PER_FAMILY };
        let is_new = is_odd || (seen.earlier == 0 && self.likeness.family(family).shapes <= first_shapes);
        let has_room = self.counts.len() < MAX_COUNTS || self.counts.contains_key(&family);
        let count = has_room.then(|| {
            let example = || clip::prefix(text.trim_ascii(), EXAMPLE_BYTES).to_vec();
            self.counts.entry(family).or_insert_with(|| Count {
                lines: 0,
                left_out: 0,
                kind: seen.kind,
                example: example(),
            })
        });
        // An error that comes back after a quiet period is news again.
        let is_evidence =
            seen.kind.is_error() && count.as_ref().is_some_and(|count| count.lines < ERRORS_PER_PERIOD);

        let (indent, is_stamped) = (|| layout::indent(text), || layout::is_stamped(text));
        let goes_on = |block: &Block| {
            block.room_lines > 0 && (indent() > block.indent || (block.is_stamped && !is_stamped()))
        };
        self.block =
            self.block.filter(goes_on).map(|block| Block { room_lines: block.room_lines - 1, ..block });
        let is_news = is_new || is_evidence || self.block.is_some();
        if is_news && self.block.is_none() && seen.kind.is_alarm() {
            self.block =
                Some(Block { indent: indent(), is_stamped: is_stamped(), room_lines: CONTEXT_LINES });
        }
        if let Some(count) = count {
            count.lines += 1;
            count.left_out += u64::from(!is_news);
        }
        self.left_out += u64::from(!is_news);
        is_news
    }
}
