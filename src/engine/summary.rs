//! The default mode, which prints once the input has ended.
//!
//! It holds the start of the input, both to recognise it and to give it back untouched when shrinking
//! would not pay. Past `HOLD_BYTES` everything streams through the reader of the last section.

use bstr::ByteSlice;

use super::binary::is_binary;
use super::content;
use super::ending::{LastMarker, Tally, is_own_output};
use super::log;
use super::page::clip;
use super::page::{Budget, Omission, Omitted, Page};
use super::printed::Printed;
use super::section::{self, Reading, Section, Streamed};
use super::stall::{Backoff, Period};
use super::stream::Stream;
use super::text::lines::Position;
use super::text::tokens::{MAX_TOKEN_BYTES, estimate_tokens};
use super::{Format, Options};

/// How much of the input decides what it is read as.
const HOLD_BYTES: usize = 512 * 1024;
const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
/// Stall reports may use this fraction of what is left of the hard limits.
const STALL_SHARE: usize = 4;
/// A start with more progress lines or passing tests than this is that of a long run, not a short one.
const MAX_ECHOED_ROUTINE_LINES: usize = 10;

#[derive(Default)]
pub(crate) struct Summary<'o> {
    /// The input as it came, while it is under the threshold and may have to go out that way.
    raw: Vec<u8>,
    /// The decoded input, until it outgrows `hold_bytes`.
    held: Vec<u8>,
    overflowed: bool,
    reader: Option<Streamed<'o>>,
    /// How much of `held` a stall has printed as it stands.
    echoed_bytes: usize,
    /// Whether a stall has printed anything else.
    reported: bool,
    backoff: Backoff,
}

pub(crate) struct Outcome {
    pub kind: &'static str,
    pub strategy: &'static str,
    pub changed: bool,
}

fn without_bom(text: &[u8]) -> (&[u8], Position) {
    let body = text.strip_prefix(UTF8_BOM).unwrap_or(text);
    (body, Position::START.advanced(text.len() - body.len()))
}

impl<'o> Summary<'o> {
    fn hold_bytes(options: &Options) -> usize {
        const BYTES_PER_TOKEN: usize = MAX_TOKEN_BYTES / 4;
        const MAX_HOLD_BYTES: usize = 4 * 1024 * 1024;
        let ceiling = Budget::limits(options).or_ceiling(options.content_tokens).tokens;
        ceiling.saturating_mul(BYTES_PER_TOKEN).clamp(HOLD_BYTES, MAX_HOLD_BYTES).max(options.threshold_bytes)
    }

    pub(crate) fn push(&mut self, raw: &[u8], mut text: &[u8], options: &'o Options) {
        if !raw.is_empty() {
            self.backoff.hear();
        }
        let room = options.threshold_bytes.saturating_sub(self.raw.len());
        self.raw.extend_from_slice(&raw[..raw.len().min(room)]);
        if !self.overflowed {
            let (fits, rest) = text.split_at(text.len().min(Self::hold_bytes(options) - self.held.len()));
            self.held.extend_from_slice(fits);
            if let Some(reader) = &mut self.reader {
                reader.push(fits);
            }
            if rest.is_empty() {
                return;
            }
            if self.reader.is_none() {
                let sections = self.sections(false, self.recognise(options, false), options);
                self.reader = Some(self.open(&sections, options));
            }
            (self.overflowed, self.held, text) = (true, Vec::new(), rest);
        }
        if let Some(reader) = &mut self.reader {
            reader.push(text);
        }
        self.backoff.remember(text);
    }

    fn is_short(&self, options: &Options) -> bool {
        self.raw.len() < options.threshold_bytes
    }

    /// `None` is binary data.
    fn recognise(&self, options: &Options, is_whole: bool) -> Option<Format> {
        let (sample, _) = without_bom(&self.held);
        options.format.or_else(|| (!is_binary(sample)).then(|| section::recognise(sample, is_whole)))
    }

    /// The sections of what is held, which as a whole looks like `format`. Binary data has none.
    fn sections(&self, is_whole: bool, format: Option<Format>, options: &Options) -> Vec<Section<'_>> {
        let (text, start) = without_bom(&self.held);
        let Some(format) = format else { return Vec::new() };
        let split = options.format.is_none().then(|| section::split(text, start, format));
        // What a long log holds at this point is more likely quoted than all that is to come.
        let goes_on = |last: &Section| is_whole || format != Format::Log || last.format == Format::Log;
        split
            .filter(|sections| sections.last().is_some_and(goes_on))
            .filter(|sections| section::has_room_for(sections.len(), Budget::limits(options)))
            .unwrap_or_else(|| vec![Section { format, text, start }])
    }

    fn reading(&self, options: &'o Options) -> Reading<'o> {
        let printed_lines = memchr::memchr_iter(b'\n', &self.held[..self.echoed_bytes]).count() as u64;
        Reading { options, printed_lines }
    }

    fn open(&self, sections: &[Section], options: &'o Options) -> Streamed<'o> {
        match sections.split_last() {
            Some((last, earlier)) => Streamed::new(earlier, *last, self.reading(options)),
            None => Streamed::binary(without_bom(&self.held).0, self.reading(options)),
        }
    }

    pub(crate) fn report(
        &mut self,
        period: Period,
        options: &'o Options,
        output: &mut Printed,
        out: &mut Vec<u8>,
    ) {
        if !self.overflowed {
            self.backoff.remember(&self.held);
        }
        let has_evidence = || match &mut self.reader {
            Some(reader) => reader.caught_up().is_some_and(|reader| reader.holds_evidence()),
            None => log::kinds(&self.held[self.echoed_bytes..]).iter().any(|kind| kind.is_error()),
        };
        if options.explain || !self.backoff.is_due_after(period, has_evidence) {
            return;
        }
        let share = output.room.divided_by(STALL_SHARE);
        if self.reader.is_none() {
            let format = self.recognise(options, false);
            // What may yet go out byte for byte is shown as it stands.
            let routine_lines = || log::kinds(&self.held).iter().filter(|kind| kind.is_routine()).count();
            let may_pass = (self.is_short(options) && routine_lines() <= MAX_ECHOED_ROUTINE_LINES)
                || format.is_some_and(|format| {
                    content::stays_whole(format, &self.held, Budget::limits(options), options)
                });
            if may_pass && !self.reported && share.holds(&self.held[self.echoed_bytes..]) {
                output.print(&self.held[self.echoed_bytes..], out);
                self.echoed_bytes = self.held.len();
                return;
            }
            if format == Some(Format::Log) {
                let (text, start) = without_bom(&self.held);
                self.reader = Some(self.open(&[Section { format: Format::Log, text, start }], options));
            }
        }
        let page = self.reader.as_mut().and_then(|reader| reader.caught_up()?.stall(share));
        let page = page.unwrap_or_else(|| self.backoff.notice(period));
        if !page.text.is_empty() && share.holds(&page.text) {
            output.print_page(&page, out);
            self.reported = true;
        }
    }

    pub(crate) fn finish(
        &mut self,
        options: &'o Options,
        input: &Tally,
        exit_status: Option<i32>,
        output: &mut Printed,
        out: &mut Vec<u8>,
    ) -> Outcome {
        let can_pass = !self.overflowed && !self.reported && Budget::limits(options).holds(&self.held);
        let is_short = self.is_short(options);
        let asked_to_fold = options.max_lines.is_some() || options.strip_progress || options.dedupe;
        if can_pass && ((is_short && !asked_to_fold) || self.held.is_empty() || is_own_output(&self.held)) {
            return self.pass("short", options, output, out);
        }
        let format =
            self.reader.as_ref().map_or_else(|| self.recognise(options, true), |reader| reader.format);
        let sections = if self.reader.is_none() { self.sections(true, format, options) } else { Vec::new() };
        let kind = section::main_format(&sections).or(format).map_or("binary", Format::name);
        let drops = !options.drop.is_empty() && self.held.lines().any(|line| options.drops(line));
        let stays_whole = |format| content::stays_whole(format, &self.held, Budget::limits(options), options);
        let may_gain = |section: &Section| matches!(section.format, Format::Log | Format::Search);
        let is_mixed = sections.len() > 1 && sections.iter().any(may_gain);
        if can_pass
            && !drops
            && ((format.is_some_and(stays_whole) && !is_mixed) || (is_short && format != Some(Format::Log)))
        {
            return self.pass(kind, options, output, out);
        }

        let last_marker = LastMarker::reserve(input.meter.bytes(), exit_status);
        let limits = output.room_before(last_marker);
        let failed = exit_status.is_some_and(|status| status != 0);
        let (lines, bytes) = (input.lines(), input.meter.bytes());
        let page = match () {
            () if can_pass && is_short => Stream::fold(&self.held, options),
            () if !sections.is_empty() => self.reading(options).page(&sections, limits, failed),
            () => self
                .reader
                .take()
                .unwrap_or_else(|| self.open(&[], options))
                .finish(limits, failed, lines, bytes),
        };
        let page = cut_to(page, limits, lines);

        let tokens = estimate_tokens(&page.text) + last_marker.tokens + output.tally.meter.tokens() as usize;
        let bytes = page.text.len() + LastMarker::MAX_BYTES + self.echoed_bytes;
        let pays = tokens * 10 <= input.meter.tokens() as usize * 9 && bytes < self.held.len();
        if can_pass && !drops && !pays {
            return self.pass(kind, options, output, out);
        }
        output.print_page(&page, out);
        Outcome { kind, strategy: page.strategy, changed: true }
    }

    /// Prints the rest of the input as it stands.
    fn pass(
        &self,
        kind: &'static str,
        options: &Options,
        output: &mut Printed,
        out: &mut Vec<u8>,
    ) -> Outcome {
        let as_it_came = self.is_short(options) && self.echoed_bytes == 0;
        out.extend_from_slice(if as_it_came { &self.raw } else { &self.held[self.echoed_bytes..] });
        output.omitted = Omitted::default();
        Outcome { kind, strategy: "pass-through", changed: false }
    }
}

/// The last defence of the hard limits, for those too small to hold a reader's least page.
fn cut_to(mut page: Page, limits: Budget, lines_in: u64) -> Page {
    if !limits.holds(&page.text) {
        page.omitted = Omission::Lines { first: 1, last: lines_in }.into();
        page.text.truncate(clip::prefix(&page.text, limits.tokens.saturating_mul(MAX_TOKEN_BYTES)).len());
        let ends: Vec<usize> = memchr::memchr_iter(b'\n', &page.text).map(|newline| newline + 1).collect();
        let fitting = ends.partition_point(|&end| limits.holds(&page.text[..end]));
        page.text.truncate(fitting.checked_sub(1).map_or(0, |last| ends[last]));
    }
    page
}
