//! Opens the reader for each section, and divides one page among them.

use super::Section;
use super::repaint::Repainted;
use super::vote::Vote;
use crate::engine::content::{self, room::Room, sample::Sample};
use crate::engine::log::LogReader;
use crate::engine::page::{Budget, Marker, Page, count_lines};
use crate::engine::reader::Reader;
use crate::engine::terminal::escape::ESCAPE;
use crate::engine::{Format, Options};

/// The kind of the largest of `sections`.
pub(crate) fn main_format(sections: &[Section]) -> Option<Format> {
    sections.iter().max_by_key(|section| section.text.len()).map(|section| section.format)
}

/// What every section is read with.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'o> {
    pub options: &'o Options,
    /// How many lines of the input have been printed as they stand.
    pub printed_lines: u64,
}

impl<'o> Reading<'o> {
    /// The reader that has read `section`. `is_whole` says that nothing follows.
    pub(super) fn open(self, section: Section, is_whole: bool) -> Box<dyn Reader + 'o> {
        let Section { format, text, start } = section;
        let mut reader: Box<dyn Reader> = match format {
            Format::Log => {
                let reader = LogReader::sized(
                    if is_whole { text.len() } else { usize::MAX },
                    text,
                    start,
                    self.options,
                );
                Box::new(reader.after_printing(self.printed_lines.max(start.line - 1)))
            }
            _ if self.options.colours && text.contains(&ESCAPE) => {
                Box::new(Repainted::new(content::open(format, text, start, self.options)))
            }
            _ => content::open(format, text, start, self.options),
        };
        reader.push(text);
        reader
    }

    /// The page of `sections`, in their order.
    pub(crate) fn page(self, sections: &[Section], limits: Budget, failed: bool) -> Page {
        join(self.pages(sections, limits, failed))
    }

    /// A page for each of `sections`. Together they get the room of a whole content.
    pub(super) fn pages(self, sections: &[Section], limits: Budget, failed: bool) -> Vec<Page> {
        let last_line = |section: &Section| section.start.line + count_lines(section.text) as u64 - 1;
        let read = |section: &Section, limits| match () {
            () if sections.len() > 1 && last_line(section) <= self.printed_lines => Page::default(),
            () => self.open(*section, true).finish(limits, failed),
        };
        let mut pages: Vec<Page> = sections.iter().map(|section| read(section, limits)).collect();
        if sections.len() == 1 {
            return pages;
        }
        let uses: Vec<Budget> = pages.iter().map(|page| Budget::used_by(&page.text)).collect();
        let mut left = Room::new(limits, self.options).whole;
        if left.holds(&join(pages.clone()).text) {
            return pages;
        }
        // Small sections leave their surplus to large ones. A log may hold the errors, and goes first.
        let mut order: Vec<usize> = (0..pages.len()).collect();
        order.sort_by_key(|&at| (sections[at].format != Format::Log, uses[at].tokens));
        let logs = sections.iter().filter(|section| section.format == Format::Log).count();
        for (served, at) in order.into_iter().enumerate() {
            let waiting = pages.len() - served;
            let mut share =
                left.divided_by(if served < logs { waiting.min(logs - served + 1) } else { waiting });
            if served + 1 == logs && reports(&sections[at]) {
                // Errors also get half of the content's share, while that can still say something.
                let rest = left.minus(share).divided_by(2);
                if has_room_for(waiting - 1, rest) {
                    share = left.minus(rest);
                }
            }
            if !share.holds(&pages[at].text) {
                pages[at] = read(&sections[at], share);
            }
            if !share.holds(&pages[at].text) {
                pages[at] = Page::default();
                pages[at].mark(Marker::lines(sections[at].start.line, last_line(&sections[at])));
            }
            left = left.minus(Budget::used_by(&pages[at].text));
        }
        pages
    }
}

/// Whether `section` holds an error or a tool's last word.
fn reports(section: &Section) -> bool {
    Sample::of(section.text).iter().any(|line| Vote::of(line) == Vote::Report)
}

/// Whether `limits` leave each of so many `sections` enough to say something.
pub(crate) fn has_room_for(sections: usize, limits: Budget) -> bool {
    const LEAST_SHARE: Budget = Budget { lines: 4, tokens: 60 };
    let share = limits.divided_by(sections.max(1));
    share.lines >= LEAST_SHARE.lines && share.tokens >= LEAST_SHARE.tokens
}

/// One page of `pages`, named after the strategy of the longest.
pub(super) fn join(pages: Vec<Page>) -> Page {
    let strategy = pages.iter().max_by_key(|page| page.text.len()).map_or("", |page| page.strategy);
    let mut joined = Page { strategy, ..Page::default() };
    pages.iter().for_each(|page| joined.append(page));
    joined
}
