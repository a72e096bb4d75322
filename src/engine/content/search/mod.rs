//! Hits of `grep` and `rg`.
//!
//! Past the budget context goes first, then the later hits of each file. A file keeps its name and count.

mod hit;
mod write;

use self::hit::Hit;
use super::by_line::{Shape, Verdict};
use super::line::{has_extension, starts_with_any};
use super::room::Room;
use super::rows::{Mark, Priority, Rank, Row, Rows};
use super::sample::Sample;
use super::select::{Item, Selection};
use super::{fields, sought};
use crate::engine::Options;
use crate::engine::page::{Budget, Page};
use crate::engine::signal::layout::{is_stamped, leading_digits};
use crate::engine::signal::wording;

/// Where the lines of a search name their file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Numbered,
    Unnumbered,
    /// On a line above, or nowhere.
    Headed,
}

impl Layout {
    fn of(sample: &Sample) -> Option<Self> {
        let is_found = |hit: Hit| !is_diagnostic(&hit);
        let is_note = |line: &[u8]| line == b"--" || starts_with_any(line, wording::SEARCH_NOTES);
        let is_headed = |line: &[u8]| match hit::without_path(line) {
            Some(hit) => {
                is_found(hit)
                    && !(is_stamped(line)
                        && matches!(line, [_, _, b':', _, _, b':', ..] | [_, _, _, _, b'-', _, _, b'-', ..]))
            }
            None => line == b"--" || (hit::is_path(line) && !line.contains(&b':')),
        };
        let has_hits = |least: usize, read: fn(&[u8]) -> Option<Hit>| {
            sample.iter().filter_map(read).filter(|hit| !hit.is_context).count() * least >= sample.lines.len()
        };
        if is_labelled(sample) {
            Some(Self::Headed)
        } else if sample.mostly(80, |line| is_note(line) || hit::numbered(line, true).is_some_and(is_found)) {
            has_hits(40, |line| hit::numbered(line, true)).then_some(Self::Numbered)
        } else if sample.mostly(90, is_headed) {
            // A process id at the start of each line of a log stays the same, where line numbers move on.
            let numbers = sample.iter().filter_map(hit::without_path).map(|hit| hit.number);
            let repeats = numbers.clone().zip(numbers.skip(1)).filter(|(this, next)| this == next).count();
            let has_headings =
                sample.iter().any(|line| hit::without_path(line).is_none() && has_extension(line));
            ((has_hits(12, hit::without_path)
                || sample.counts_up(|line| Some(hit::without_path(line)?.number)))
                && (has_headings || repeats < 3))
                .then_some(Self::Headed)
        } else {
            let is_hit = |line: &[u8]| {
                // Counts make a listing.
                let is_text = |hit: Hit| leading_digits(hit.text) < hit.text.len().max(1) && is_found(hit);
                is_note(line)
                    || (hit::numbered(line, false).is_none() && hit::unnumbered(line).is_some_and(is_text))
            };
            // Monorepo tools and Bazel start their lines with `name/of/a/target:`.
            let names_file = |line: &[u8]| hit::unnumbered(line).is_some_and(|hit| has_extension(hit.path));
            (sample.mostly(85, is_hit) && sample.mostly(40, names_file)).then_some(Self::Unnumbered)
        }
    }
}

fn is_labelled(sample: &Sample) -> bool {
    sample.mostly(40, |line| hit::after_label(line).is_some())
        && sample.mostly(90, |line| hit::after_label(line).is_some() || line.ends_with(b":"))
}

/// Whether most of `sample` can be read as hits, however unlike a search it looks.
pub(super) fn is_readable(sample: &Sample) -> bool {
    sample.mostly(50, |line| hit::numbered(line, true).is_some()) || looks_like(sample)
}

/// Compilers and linters put one space before their message, where a search prints the line as it is.
fn is_diagnostic(hit: &Hit) -> bool {
    let column = leading_digits(hit.text);
    let message =
        if column > 0 { hit.text[column..].strip_prefix(b":").unwrap_or_default() } else { hit.text };
    !hit.is_context && matches!(message, [b' ', next, ..] if !matches!(next, b' ' | b'*' | b'\t'))
}

/// Whether `line` may be a hit or its context, in any layout.
pub(crate) fn is_hit(line: &[u8]) -> bool {
    let hit = hit::without_path(line).or_else(|| hit::numbered(line, true)).or_else(|| hit::unnumbered(line));
    hit.is_some_and(|hit| !(is_diagnostic(&hit) || (hit.number.is_empty() && hit.text.is_empty())))
        && !is_stamped(line.get(..20).unwrap_or(line))
}

pub(crate) fn looks_like(sample: &Sample) -> bool {
    Layout::of(sample).is_some()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Detail {
    /// Where the path and the number end in the row. `None` for a stray.
    ends: Option<(usize, usize)>,
    /// The hits and the last input line of the file, in the row that stands for it.
    file: Option<(u64, u64)>,
}

pub(super) struct Search {
    layout: Layout,
    has_context: bool,
    /// Its lines follow each other in their files, so their order and indentation have meaning.
    is_excerpt: bool,
    headings_end_in_colon: bool,
    path: Vec<u8>,
    /// The row that stands for the current file: its heading or its first hit.
    file_row: Option<u64>,
    hits_in_file: u64,
}

impl Search {
    pub(super) fn new(sample: &Sample) -> Self {
        let layout = Layout::of(sample).unwrap_or(Layout::Numbered);
        let read =
            |line| if layout == Layout::Headed { hit::without_path(line) } else { hit::numbered(line, true) };
        let has_context = sample.iter().filter_map(read).any(|hit| hit.is_context);
        let is_indented = |hit: Hit| hit.text.starts_with(b" ") || hit.text.starts_with(b"\t");
        let is_nested = sample.iter().filter_map(read).any(is_indented)
            && sample.counts_up(|line| Some(read(line)?.number));
        Self {
            is_excerpt: has_context || is_nested || layout == Layout::Unnumbered,
            layout,
            has_context,
            headings_end_in_colon: is_labelled(sample),
            path: Vec::new(),
            file_row: None,
            hits_in_file: 0,
        }
    }

    #[inline]
    fn hit<'l>(&self, line: &'l [u8]) -> Option<Hit<'l>> {
        match self.layout {
            Layout::Headed => hit::without_path(line),
            Layout::Unnumbered => hit::unnumbered(line),
            Layout::Numbered => line
                .starts_with(&self.path)
                .then(|| hit::after_path(line, self.path.len()))
                .flatten()
                .or_else(|| hit::numbered(line, self.has_context)),
        }
    }

    fn end_file(&mut self, rows: &mut Rows<Detail>) {
        let totals = (std::mem::take(&mut self.hits_in_file), rows.span.end.line);
        if let Some(row) = self.file_row.take().and_then(|index| rows.get_mut(index)) {
            row.mark.detail.file = Some(totals);
        }
    }
}

impl Shape for Search {
    type Detail = Detail;
    const STRATEGY: &'static str = "search";
    const OVERLONG_BYTES: usize = write::CLIPPED_TEXT_BYTES;

    #[inline]
    fn read(&mut self, line: &[u8], rows: &mut Rows<Detail>) -> Verdict<Detail> {
        let Some(hit) = self.hit(line) else {
            if line.is_empty() || line == b"--" {
                return Verdict::Layout;
            }
            if self.layout != Layout::Headed
                || !hit::is_path(line)
                || line.ends_with(b":") != self.headings_end_in_colon
            {
                return Verdict::Stray;
            }
            self.end_file(rows);
            self.file_row = Some(rows.count);
            let detail = Detail { ends: Some((line.len(), line.len())), ..Detail::default() };
            return Verdict::Row(Mark::new(Priority(Rank::Heading, 0), [false, true], detail));
        };
        if hit.path != self.path {
            self.end_file(rows);
            hit.path.clone_into(&mut self.path);
        }
        let opens_file = !hit.is_context && !hit.path.is_empty() && self.file_row.is_none();
        // Files take turns, so that each shows its first hits.
        let priority = match () {
            () if hit.is_context => Priority::nth(Rank::Filler, rows.count),
            () if opens_file => Priority(Rank::Heading, 0),
            () => Priority::nth(Rank::Main, self.hits_in_file),
        };
        if opens_file {
            self.file_row = Some(rows.count);
        }
        self.hits_in_file += u64::from(!hit.is_context);
        let ends = Some((hit.path.len(), line.len() - hit.text.len() - 1));
        Verdict::Row(Mark::new(priority, [!hit.is_context, opens_file], Detail { ends, file: None }))
    }

    fn tail(_: u64) -> Option<Priority> {
        None
    }

    fn page(&mut self, rows: &mut Rows<Detail>, limits: Budget, options: &Options) -> Page {
        self.end_file(rows);
        let Room { budget, whole, .. } = Room::new(limits, options);
        let hits = |items: &[Item<Detail>]| write::hits(items, self.is_excerpt, options);
        if let Some(page) = Selection::of(rows, limits).all(Rank::Spare, whole, hits) {
            return page;
        }
        fields::raise_odd_rows(&mut rows.held, |row| {
            row.text.get(row.mark.detail.ends?.1 + 1..).filter(|_| row.mark.counts[0])
        });
        sought::raise_rows(&mut rows.held, &options.focus);
        raise_context(&mut rows.held);
        if self.layout == Layout::Headed {
            rows.raise_headings(|row| row.mark.detail.ends.map(|_| usize::from(!row.mark.counts[1])));
        }
        let selection = Selection::of(rows, limits);
        match selection.all(Rank::Heading, budget, hits) {
            Some(_) => selection.best_page(budget, budget, hits),
            None => selection.best_page(budget, budget, |items| write::counts(items, options)),
        }
    }
}

/// Gives the hits that best match the focus their context.
fn raise_context(rows: &mut [Row<Detail>]) {
    let raise = |sought: Option<(u64, Priority)>, row: &mut Row<Detail>| {
        let (line, priority) = (row.span.start.line, &mut row.mark.priority);
        match sought.filter(|(next_to, _)| next_to.abs_diff(line) == 1) {
            _ if priority.0 == Rank::Sought => Some((line, Priority(Rank::Related, 0))),
            Some((_, earned)) if row.mark.counts == [false; 2] => {
                priority.raise(earned);
                Some((line, earned))
            }
            _ => None,
        }
    };
    rows.iter_mut().fold(None, raise);
    rows.iter_mut().rfold(None, raise);
}
