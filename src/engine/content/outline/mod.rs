//! Source, configuration and prose that are past the ceiling: an outline, filled with what matters most.
//!
//! `read` gives each line its `place` under the headings that `landmark` knows. At the end `rank` raises odd
//! lines and the bodies that match the focus, and `write` prints the best.

mod history;
mod landmark;
mod place;
mod rank;
mod read;
mod write;

use bstr::ByteSlice;

pub(super) use self::history::History;
use self::place::Nesting;
pub(super) use self::place::Place;
use super::by_line::{Shape, Verdict};
use super::fields::{self, Fields};
use super::line::after_gutter;
use super::room::Room;
use super::rows::{Priority, Rank, Rows};
use super::sample::Sample;
use super::select::{Item, Selection};
use crate::engine::page::{Budget, Page};
use crate::engine::signal::wording::Role;
use crate::engine::{Format, Options};

const LINE_BYTES: usize = 2_000;

#[derive(Default)]
pub(super) struct Outline {
    is_prose: bool,
    history: Option<History>,
    has_gutter: bool,
    /// Keys are padded on the left, so indentation says nothing.
    is_right_aligned: bool,
    /// For text that is made of records.
    fields: Option<Fields>,
    nesting: Nesting,
    state: read::State,
}

impl Outline {
    pub(super) fn new(format: Format, sample: &[u8]) -> Self {
        const JUDGED_LINES: usize = 400;
        const LINES_PER_DECLARATION: usize = 50;
        let history = History::of(sample).filter(|_| format == Format::Text);
        let format = if history == Some(History::Blame) { Format::Code } else { format };
        let sampled = Sample::of(sample);
        let (has_gutter, is_right_aligned) = (sampled.has_gutter(), is_right_aligned(&sampled));
        let plain = Self { history, has_gutter, is_right_aligned, ..Self::default() };
        let lines = || sample.lines().map(|line| plain.without_gutter(line));
        let judged = || lines().take(JUDGED_LINES);
        let has_outline = if format == Format::Code {
            let declares =
                |line: &&[u8]| landmark::is_declaration(line.trim_ascii()) && !landmark::is_separator(line);
            judged().filter(declares).count() * LINES_PER_DECLARATION > JUDGED_LINES
        } else {
            history.is_some()
                || lines().next().is_some_and(|first| fields::role(first) == Role::Name)
                || judged().any(|line| landmark::heading_level(line).is_some())
        };
        let fields = if has_outline { None } else { Fields::of(lines()) };
        Self { is_prose: format != Format::Code && fields.is_none(), fields, ..plain }
    }

    #[inline]
    fn without_gutter<'l>(&self, line: &'l [u8]) -> &'l [u8] {
        match self.history {
            Some(History::Blame) => history::after_blame(line).unwrap_or(line),
            _ if self.has_gutter => after_gutter(line).unwrap_or(line),
            _ if self.is_right_aligned => line.trim_ascii_start(),
            _ => line,
        }
    }

    fn write(&self, items: &[Item<Place>], line_bytes: usize, options: &Options) -> Page {
        let mut page = write::page(items, line_bytes, options);
        if self.has_gutter {
            let unpadded = |line| {
                if after_gutter(line).is_some() {
                    <[u8]>::trim_start_with(line, |letter| letter == ' ')
                } else {
                    line
                }
            };
            page.text = bstr::concat(page.text.lines_with_terminator().map(unpadded));
        }
        self.history.map(|history| history.shortened(&page)).unwrap_or(page)
    }
}

/// Whether most lines have their `=` or `:` in one column, just after the key, as databases print records.
fn is_right_aligned(sample: &Sample) -> bool {
    let column = |line: &[u8]| line.find_byteset(b"=:").filter(|&at| !line[..at].ends_with(b"  "));
    let usual = sample.iter().filter(|line| line[0] == b' ').find_map(column);
    usual.is_some() && sample.mostly(70, |line| column(line) == usual)
}

impl Shape for Outline {
    type Detail = Place;
    const STRATEGY: &'static str = "outline";
    /// The start of a record must still be there when an odd line turns up in it.
    const TAIL_ROWS: usize = 256;
    const OVERLONG_BYTES: usize = 4_000;
    const ROWS_PER_MATCH: usize = 40;

    #[inline]
    fn read(&mut self, line: &[u8], rows: &mut Rows<Place>) -> Verdict<Place> {
        Verdict::Row(self.mark(line, rows))
    }

    fn pin_headings(&mut self, rows: &mut Rows<Place>) -> bool {
        // A row whose heading is gone is found out at the end.
        self.nesting.pin(rows);
        true
    }

    fn tail(from_end: u64) -> Option<Priority> {
        const TAIL_LINES: u64 = 8;
        (from_end < TAIL_LINES).then(|| rank::near_end(from_end))
    }

    fn page(&mut self, rows: &mut Rows<Place>, limits: Budget, options: &Options) -> Page {
        let room = Room::new(limits, options);
        let whole = Selection::of(rows, limits)
            .all(Rank::Spare, room.whole, |items| self.write(items, usize::MAX, options));
        whole.unwrap_or_else(|| {
            self.rank(&mut rows.held, room.budget, &options.focus);
            let filler = if self.fields.is_some() { room.for_filler(rows) } else { room.budget };
            Selection::of(rows, limits).best_page(room.budget, filler, |items| {
                self.write(items, LINE_BYTES.min(room.budget.tokens / 2), options)
            })
        })
    }
}
