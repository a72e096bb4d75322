//! Listings of files: `find`, `ls -l`, `tree` and `git status`.
//!
//! Past the budget, shallow entries outrank deep ones and the first of a directory outrank the rest.

mod entry;
mod write;

use self::entry::{Form, form};
use super::by_line::{Shape, Verdict};
use super::line::has_extension;
use super::room::Room;
use super::rows::{Mark, Priority, Rank, Rows};
use super::sample::Sample;
use super::select::{Item, Selection};
use super::{fields, sought};
use crate::engine::Options;
use crate::engine::page::{Budget, Page};

/// Whether `line` may be an entry of a listing.
pub(crate) fn is_entry(line: &[u8]) -> bool {
    !matches!(form(line), Form::Heading | Form::Other)
}

/// Whether `line` may stand above entries: a directory, a state, a hint or a total.
pub(crate) fn is_heading(line: &[u8]) -> bool {
    form(line) == Form::Heading || is_note(line)
}

fn is_note(line: &[u8]) -> bool {
    line.starts_with(b"  (") || matches!(line, [.., b'0'..=b'9' | b'K' | b'M']) && line.len() < 20
}

pub(crate) fn looks_like(sample: &Sample) -> bool {
    let mut entries = 0;
    let is_listed = sample.mostly(70, |line| match form(line) {
        Form::Path { start } => {
            let path = entry::without_count(&line[start..]);
            let is_plain = !path.iter().any(|byte| b"=;,<{:".contains(byte))
                && path.iter().filter(|&&byte| byte == b' ').count() < 4;
            let is_file = is_plain && (path.contains(&b'/') || has_extension(path)) && !path.ends_with(b")");
            entries += usize::from(is_file);
            is_plain
        }
        Form::Long { .. } | Form::Branch { .. } => {
            entries += 1;
            true
        }
        Form::Heading => true,
        Form::Other => is_note(line),
    });
    is_listed && entries * 5 >= sample.lines.len() * 2 && !sample.ends_in_verdict()
}

#[derive(Default)]
pub(super) struct List {
    previous_path: Vec<u8>,
    /// The depth of the directory that the last heading named.
    heading_depth: u64,
    /// Entries since the directory, the heading or the status last changed.
    siblings: u64,
    follows_heading: bool,
    /// The rows that the current one stands under, by depth.
    heading_rows: Vec<u64>,
}

/// How deeply a line stands under others.
fn nesting(form: Form) -> Option<usize> {
    match form {
        Form::Heading => Some(0),
        Form::Branch { depth, .. } => Some(depth),
        Form::Path { .. } | Form::Long { .. } => Some(usize::MAX),
        Form::Other => None,
    }
}

fn depth(path: &[u8]) -> u64 {
    path.iter().filter(|&&byte| byte == b'/').count() as u64
}

impl List {
    /// The depth at which `line` parts from the path before it, so that the first of each directory is shallow.
    #[inline]
    fn branching_depth(&mut self, line: &[u8], start: usize) -> u64 {
        let shared = write::shared_bytes(line, &self.previous_path);
        if shared < start || (start == 0 && line[shared..].contains(&b'/')) {
            self.siblings = 0;
        }
        self.previous_path.clear();
        self.previous_path.extend_from_slice(line);
        if start == 0 { depth(&line[..shared]) } else { 0 }
    }
}

impl Shape for List {
    type Detail = Form;
    const STRATEGY: &'static str = "listing";
    const TAIL_ROWS: usize = 64;

    #[inline]
    fn read(&mut self, line: &[u8], rows: &mut Rows<Form>) -> Verdict<Form> {
        const MAX_DEPTH: usize = 256;
        const SIBLINGS_PER_LEVEL: u64 = 12;
        let form = form(line);
        if let Some(depth) = nesting(form).filter(|&depth| depth < MAX_DEPTH) {
            self.heading_rows.resize(depth, 0);
            self.heading_rows.push(rows.count);
        }
        let follows_heading = std::mem::replace(&mut self.follows_heading, form == Form::Heading);
        let depth = match form {
            Form::Other if line.trim_ascii().is_empty() => return Verdict::Layout,
            Form::Other if !follows_heading => return Verdict::Stray,
            Form::Heading => {
                (self.heading_depth, self.siblings) = (depth(line), 0);
                return Verdict::Row(Mark::new(
                    Priority::nth(Rank::Main, self.heading_depth),
                    [false; 2],
                    form,
                ));
            }
            Form::Path { start } => self.branching_depth(line, start),
            // An entry must never outlast the branch that it hangs from.
            Form::Branch { depth, .. } => {
                self.siblings = 0;
                depth as u64
            }
            Form::Long { .. } | Form::Other => 0,
        };
        self.siblings += 1;
        let level = self.heading_depth + 1 + depth + self.siblings / SIBLINGS_PER_LEVEL;
        Verdict::Row(Mark::new(Priority::nth(Rank::Main, level), [form != Form::Other, false], form))
    }

    fn pin_headings(&mut self, rows: &mut Rows<Form>) -> bool {
        self.heading_rows.iter().all(|&index| rows.pin(index))
    }

    /// A last entry would stand under another's heading. A closing count is a stray, and stays anyway.
    fn tail(_: u64) -> Option<Priority> {
        None
    }

    fn page(&mut self, rows: &mut Rows<Form>, limits: Budget, options: &Options) -> Page {
        let room = Room::new(limits, options);
        let write = |items: &[Item<Form>]| write::page(items, options);
        let whole = Selection::of(rows, limits).all(Rank::Spare, room.whole, write);
        whole.unwrap_or_else(|| {
            fields::raise_odd_rows(&mut rows.held, |row| {
                matches!(row.mark.detail, Form::Long { .. } | Form::Path { start: 1.. }).then_some(&row.text)
            });
            sought::raise_rows(&mut rows.held, &options.focus);
            rows.raise_headings(|row| nesting(row.mark.detail));
            Selection::of(rows, limits).best_page(room.budget, room.budget, write)
        })
    }
}
