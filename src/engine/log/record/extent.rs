//! Groups rows into records: a diagnostic with its snippet, a failing test with its trace, a log entry with
//! its continuation, a heading with what stands under it.

use std::ops::Range;

use bstr::ByteSlice;

use super::alike::Alike;
use crate::engine::log::pool::{Pool, Row};
use crate::engine::signal::{Kind, for_each_alarm, layout};

const LABEL_BYTES: usize = 24;
const MAX_ROWS: usize = 250;
/// How many rows may follow an alarm without standing under it.
const MAX_LEVEL_ROWS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::engine::log) enum Severity {
    #[default]
    None,
    Warning,
    Error,
}

#[derive(Clone, Default)]
pub(in crate::engine::log) struct Record {
    pub rows: Range<usize>,
    /// Its first row, or all those of a test's name that is spelled out suite by suite.
    pub name: Range<usize>,
    /// It only says that a test failed.
    pub is_bare_name: bool,
    /// The record that tells the same failure more fully.
    pub told_in: Option<usize>,
    pub severity: Severity,
    /// The row that says what is wrong. Where that is not the first row, the first is a name.
    pub message: usize,
    pub class: usize,
    /// How many records of its class come before it.
    pub earlier: u32,
    /// It says something that no earlier record of its class has said.
    pub is_distinct: bool,
    /// An earlier error of its class has its very message.
    pub is_same: bool,
}

impl Record {
    pub(in crate::engine::log) fn head(&self) -> usize {
        self.rows.start
    }

    pub(in crate::engine::log) fn is_named(&self) -> bool {
        self.message != self.head()
    }
}

pub(super) struct Lines<'a> {
    pub pool: &'a Pool,
    pub rows: &'a [Row],
    pub alike: &'a [Alike],
}

impl Lines<'_> {
    pub(super) fn records(&self) -> Vec<Record> {
        let mut records: Vec<Record> = Vec::new();
        loop {
            let head = records.last().map_or(0, |record| record.rows.end);
            if head == self.rows.len() {
                return records;
            }
            records.push(self.record(head));
        }
    }

    pub(super) fn body(&self, index: usize) -> &[u8] {
        self.pool.body(&self.rows[index])
    }

    fn kind(&self, index: usize) -> Kind {
        self.rows.get(index).map_or(Kind::Blank, Row::kind)
    }

    fn record(&self, head: usize) -> Record {
        let is_report = self.starts_report(head);
        let mut level_rows = 0;
        let mut later = head + 1..self.rows.len().min(head + MAX_ROWS);
        let limit = later.end;
        let end =
            later.find(|&index| !self.goes_on(head, is_report, index, &mut level_rows)).unwrap_or(limit);
        // The first line of a trace is the same for any error, and the last one tells which.
        let opens_trace = |index: usize| self.body(index).ends_with(b"):") && self.is_frame(index + 1);
        let first = |kind: Kind| {
            let mut rows = (head + 1..end).filter(move |&index| self.kind(index) == kind);
            rows.clone().find(|&index| !opens_trace(index)).or_else(|| rows.next())
        };
        let message = match self.kind(head) {
            _ if !is_report || self.is_diagnostic(head) => None,
            Kind::Heading => {
                first(Kind::Error).or_else(|| first(Kind::Warning)).or_else(|| first(Kind::Doubt))
            }
            Kind::Error => {
                first(Kind::Error).or_else(|| first(Kind::Doubt).filter(|_| !self.is_frame(head + 1)))
            }
            _ => first(Kind::Error),
        };
        let severity = match message.map_or(self.kind(head), |message| self.kind(message)) {
            _ if self.kind(head) == Kind::Error => Severity::Error,
            Kind::Error => Severity::Error,
            Kind::Doubt if self.kind(head) == Kind::Doubt && self.is_frame(head + 1) => Severity::Error,
            Kind::Warning | Kind::Doubt if is_report => Severity::Warning,
            _ => Severity::None,
        };
        let end = if severity == Severity::None && is_report { head + 1 } else { end };
        let is_nested = |index: usize| {
            self.rows[index].indent > self.rows[index - 1].indent
                && layout::location(self.body(index)).is_none()
        };
        let mut nested = (head + 1..message.unwrap_or(head)).take_while(|&index| is_nested(index));
        let name = head..nested.find(|&index| self.body(index).ends_with(b":")).unwrap_or(head) + 1;
        let is_bare_name = message.is_none() && end == head + 1 && self.names_test(head);
        Record {
            rows: head..end,
            name,
            is_bare_name,
            severity,
            message: message.unwrap_or(head),
            ..Record::default()
        }
    }

    fn is_frame(&self, index: usize) -> bool {
        matches!(self.kind(index), Kind::Frame | Kind::LibraryFrame)
    }

    fn is_underlined(&self, index: usize) -> bool {
        !self.kind(index).is_error()
            && self.rows.get(index + 1).is_some_and(|next| layout::is_underline(self.pool.body(next)))
            && layout::location(self.body(index)).is_none()
    }

    fn starts_report(&self, index: usize) -> bool {
        match self.kind(index) {
            Kind::Heading | Kind::Error | Kind::Warning => true,
            Kind::Doubt
                if self.rows.get(index + 1).is_some_and(|next| next.indent > 0 && !next.follows_blank)
                    && self.rows[index].indent == 0 =>
            {
                true
            }
            Kind::Doubt => self.is_frame(index + 1) || layout::location(self.body(index)).is_some(),
            _ => false,
        }
    }

    /// Whether a row is a compiler's or a linter's message about a place.
    pub(super) fn is_diagnostic(&self, index: usize) -> bool {
        let is_labelled = |location: layout::Location| {
            let mut is_labelled = false;
            let message = &self.body(index)[location.message];
            for_each_alarm(&message[..message.len().min(LABEL_BYTES)], |at, _| is_labelled |= at == 0);
            is_labelled
        };
        matches!(self.kind(index), Kind::Error | Kind::Warning)
            && (self.kind(index + 1) == Kind::Frame && layout::is_pointer(self.body(index + 1))
                || layout::location(self.body(index)).is_some_and(is_labelled))
    }

    fn is_entry(&self, index: usize) -> bool {
        self.rows[index].split.is_stamped
            || (self.rows[index].indent == 0 && layout::is_stamped(self.body(index)))
    }

    /// Whether a row gives the name of a failing test, and no cause.
    fn names_test(&self, index: usize) -> bool {
        if self.kind(index) != Kind::Error {
            return false;
        }
        let text = self.body(index).trim_ascii_start();
        let is_amid_tests =
            [index.wrapping_sub(1), index + 1].iter().any(|&next| self.kind(next) == Kind::Pass);
        layout::names_failed_test(text, is_amid_tests)
    }

    /// Whether an error is another of the sort of `head`, which may stand under it as a test does under its file.
    fn is_sibling(&self, head: usize, index: usize) -> bool {
        let first_word =
            |index: usize| self.body(index).trim_ascii_start().split(u8::is_ascii_whitespace).next();
        first_word(index) == first_word(head)
            || self.names_test(index)
            || first_word(index).is_some_and(|mark| !mark.is_ascii())
    }

    /// Whether a lighter banner heads a part of the failure under `head`, such as what the test printed.
    fn is_subheading(&self, head: usize, index: usize) -> bool {
        self.kind(head) == Kind::Heading
            && self.body(head).starts_with(b"_")
            && self.body(index).starts_with(b"-")
            && (head..index).any(|above| self.kind(above) == Kind::Error)
    }

    /// Whether a row starts with a shouted word and then a name.
    fn is_listed(&self, index: usize) -> bool {
        let (word, rest) = self.body(index).split_once_str(" ").unwrap_or_default();
        word.len() > 3 && word.iter().all(u8::is_ascii_uppercase) && !rest.starts_with(b" ")
    }

    /// Whether row `index` belongs to the record that starts at `head`.
    fn goes_on(&self, head: usize, is_report: bool, index: usize, level_rows: &mut usize) -> bool {
        let (row, first) = (&self.rows[index], &self.rows[head]);
        let is_under = row.indent > first.indent;
        match row.kind() {
            _ if row.follows_hole || (row.split.source != first.split.source && row.split.source != 0) => {
                false
            }
            Kind::Heading if self.is_subheading(head, index) => true,
            // A banner may stand over a list of failures.
            Kind::Error
                if first.kind() == Kind::Heading
                    && self.is_listed(index)
                    && (index == head + 1 || self.is_listed(index - 1)) =>
            {
                false
            }
            Kind::Heading | Kind::Step | Kind::StepFailed | Kind::StepPassed | Kind::Pass | Kind::Noise => {
                false
            }
            Kind::Verdict | Kind::Failure | Kind::Progress if !is_report || !is_under => false,
            _ if !is_report => {
                !first.kind().is_routine() && !self.starts_report(index) && is_under && !self.is_entry(index)
            }
            _ if self.is_diagnostic(index) => false,
            Kind::Error if first.kind() == Kind::Error && is_under && self.is_sibling(head, index) => false,
            _ if self.kind(head + 1) == Kind::Error && self.names_test(head) => !self.names_test(index),
            _ if first.kind() == Kind::Heading => row.indent >= first.indent || !row.follows_blank,
            _ if self.is_entry(index) && (self.is_entry(head) || !is_under) => false,
            _ if is_under || self.is_underlined(index) => true,
            _ if row.follows_blank || row.indent < first.indent => false,
            _ if layout::is_snippet(self.body(index).trim_ascii_start()) || self.is_frame(index) => true,
            Kind::Error | Kind::Warning => !self.is_sibling(head, index) && self.completes(head, index),
            Kind::Doubt if self.starts_report(index) => layout::location(self.body(index))
                .is_some_and(|at| layout::is_note(&self.body(index)[at.message])),
            // What follows a snippet is the next thing, but a trace ends in its error.
            _ if self.rows[index - 1].indent > first.indent && !layout::is_note(self.body(index)) => {
                let is_elision = self
                    .rows
                    .get(index + 1)
                    .is_some_and(|next| layout::is_snippet(self.pool.body(next).trim_ascii_start()));
                is_elision || (self.body(head).ends_with(b":") && self.is_frame(head + 1))
            }
            // A line that comes far more often than the alarm has nothing to do with it.
            _ if self.alike[index].earlier > self.alike[head].earlier + 2
                && self.body(index).iter().any(u8::is_ascii_alphanumeric)
                && self.rows.get(index + 1).is_none_or(|next| next.indent <= row.indent) =>
            {
                false
            }
            _ => {
                *level_rows += 1;
                *level_rows <= MAX_LEVEL_ROWS
            }
        }
    }

    /// Whether an alarm as far left as `head` is a part of its report: the start or the end of its trace.
    fn completes(&self, head: usize, index: usize) -> bool {
        let has_trace = (head + 1..index).any(|above| self.is_frame(above));
        self.alike[index].group != self.alike[head].group
            && (self.is_entry(head)
                || (has_trace && self.rows[index - 1].indent > self.rows[head].indent)
                || (index <= head + 2 && (self.is_frame(index + 1) || self.body(index - 1).ends_with(b":"))))
    }
}
