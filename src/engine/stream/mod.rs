//! The modes that print line by line: `--strip-progress`, `--dedupe` and `--follow`.

mod follow;
mod progress;
mod repeats;

use self::follow::Follow;
use self::progress::Progress;
use self::repeats::Repeats;
use super::Options;
use super::page::{Marker, Page};
use super::stall::Backoff;
use super::terminal::{Line, Screen};
use super::text::lines::{Lines, Position};

pub(crate) struct Stream<'o> {
    source: Source,
    folds: Folds<'o>,
    backoff: Backoff,
    ends_in_newline: bool,
}

enum Source {
    Raw(Lines),
    Replayed(Box<Screen>),
}

/// The stages that a line passes, in order. Each may hold lines back.
struct Folds<'o> {
    options: &'o Options,
    follow: Option<Follow>,
    dropped: Option<(u64, u64)>,
    progress: Option<Progress>,
    repeats: Option<Repeats>,
    page: Page,
    /// The last line was a part of an overlong one.
    mid_line: bool,
    /// The start of the unfinished line, which a stall has printed.
    previewed: Vec<u8>,
}

impl<'o> Stream<'o> {
    pub(crate) fn new(options: &'o Options) -> Self {
        Self::with_stages(options, options.strip_progress, options.dedupe, None)
    }

    /// Strips and dedupes a whole short `text`.
    pub(crate) fn fold(text: &[u8], options: &'o Options) -> Page {
        let mut stream = Self::with_stages(options, true, true, Some(text));
        stream.push(text);
        stream.ends_in_newline = true;
        stream.finish();
        Page { strategy: stream.strategy(), ..stream.folds.page }
    }

    fn with_stages(options: &'o Options, strips: bool, dedupes: bool, whole: Option<&[u8]>) -> Self {
        let source = if strips || options.follow {
            Source::Replayed(Box::new(
                Screen::new(whole.unwrap_or_default(), Position::START).keeping_colours(options.colours),
            ))
        } else {
            Source::Raw(Lines::starting_at(Position::START))
        };
        let folds = Folds {
            options,
            follow: options.follow.then(Follow::new),
            dropped: None,
            progress: strips.then(Progress::default),
            repeats: dedupes.then(Repeats::new),
            page: Page::default(),
            mid_line: false,
            previewed: Vec::new(),
        };
        Self { source, folds, backoff: Backoff::default(), ends_in_newline: true }
    }

    pub(crate) fn strategy(&self) -> &'static str {
        match (&self.folds.follow, &self.folds.progress) {
            (Some(_), _) => "follow",
            (_, Some(_)) => "strip-progress",
            _ => "dedupe",
        }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let Some(&last) = bytes.last() else { return };
        self.ends_in_newline = last == b'\n';
        self.backoff.hear();
        self.backoff.remember(bytes);
        match &mut self.source {
            Source::Raw(lines) => lines.push(bytes, |piece| self.folds.take(piece.into())),
            Source::Replayed(screen) => screen.push(bytes, |line| self.folds.take(line)),
        }
    }

    /// Hands what is ready to `print`.
    pub(crate) fn drain(&mut self, print: impl FnOnce(&Page)) {
        print(&self.folds.page);
        self.folds.page.clear();
    }

    pub(crate) fn pause(&mut self) {
        if let Source::Replayed(screen) = &mut self.source {
            screen.release_settled(|line| self.folds.take(line));
        }
    }

    pub(crate) fn stall(&mut self) {
        if !self.backoff.is_due(|| false) {
            return;
        }
        self.flush();
        let mut unfinished = Vec::new();
        match &self.source {
            Source::Raw(lines) => unfinished.extend_from_slice(lines.unfinished().text),
            Source::Replayed(screen) => screen.peek(|line| unfinished = line.text.to_vec()),
        }
        self.folds.preview(&unfinished);
    }

    fn flush(&mut self) {
        if let Source::Replayed(screen) = &mut self.source {
            screen.release_all(|line| self.folds.take(line));
        }
        self.folds.flush();
    }

    /// Prints the counts of what following has left out.
    pub(crate) fn checkpoint(&mut self) {
        if self.folds.follow.is_some() && self.folds.previewed.is_empty() {
            self.flush();
            self.folds.print_counts();
        }
    }

    pub(crate) fn start_segment(&mut self) {
        if let (Some(follow), Source::Replayed(screen)) = (&mut self.folds.follow, &self.source) {
            follow.start_segment(screen.line());
        }
    }

    pub(crate) fn finish(&mut self) {
        match &mut self.source {
            Source::Raw(lines) => lines.finish(|piece| self.folds.take(piece.into())),
            Source::Replayed(screen) => screen.finish(|line| self.folds.take(line)),
        }
        self.folds.flush();
        self.folds.print_counts();
        if !self.ends_in_newline {
            self.folds.page.text.pop_if(|last| *last == b'\n');
        }
    }
}

impl Folds<'_> {
    #[inline]
    fn take(&mut self, line: Line) {
        if !self.previewed.is_empty() {
            let rest = line.text.strip_prefix(&self.previewed[..]);
            self.previewed.clear();
            if let Some(rest) = rest.filter(|_| line.ends) {
                return self.page.line(rest);
            }
            self.page.line(b"");
        }
        if let Some(follow) = &mut self.follow {
            return follow.take(line, self.options, &mut self.page);
        }
        // An overlong line is dropped by its first piece, since the others cannot wait for the last.
        let drops_rest = self.mid_line && self.dropped.is_some();
        if drops_rest || (!self.mid_line && self.options.drops(line.text)) {
            self.flush_folds();
            self.dropped =
                Some((self.dropped.map_or(line.origin.line, |(first, _)| first), line.origin.line));
            self.mid_line = !line.ends;
        } else if !line.ends || self.mid_line {
            self.flush();
            self.page.text.extend_from_slice(line.text);
            self.page.text.extend(line.ends.then_some(b'\n'));
            self.mid_line = !line.ends;
        } else if self.options.keep.matches(line.text) {
            self.flush();
            self.page.styled_line(line);
        } else {
            self.flush_dropped();
            self.fold(line);
        }
    }

    #[inline]
    fn fold(&mut self, line: Line) {
        if let Some(progress) = &mut self.progress {
            if progress.holds(line) {
                if let Some(repeats) = &mut self.repeats {
                    repeats.interrupt(&mut self.page);
                }
                return;
            }
            progress.flush(&mut self.page);
        }
        match &mut self.repeats {
            Some(repeats) => repeats.take(line, &mut self.page),
            None => self.page.styled_line(line),
        }
    }

    fn flush(&mut self) {
        if !self.mid_line {
            self.flush_dropped();
        }
        self.flush_folds();
    }

    fn flush_folds(&mut self) {
        if let Some(repeats) = &mut self.repeats {
            repeats.interrupt(&mut self.page);
        }
        if let Some(progress) = &mut self.progress {
            progress.flush(&mut self.page);
        }
    }

    #[inline]
    fn flush_dropped(&mut self) {
        if let Some((first, last)) = self.dropped.take() {
            self.page.mark(Marker::lines(first, last).saying("dropped"));
        }
    }

    fn print_counts(&mut self) {
        if let Some(follow) = &mut self.follow {
            follow.print_counts(&mut self.page);
        }
    }

    /// Prints the unfinished line as far as it goes, so that a prompt shows.
    fn preview(&mut self, unfinished: &[u8]) {
        if self.mid_line || unfinished.is_empty() || self.options.drops(unfinished) {
            return;
        }
        if let Some(follow) = &mut self.follow {
            follow.mark_gap(&mut self.page);
        }
        let rest = unfinished.strip_prefix(&self.previewed[..]);
        self.page.text.extend(rest.is_none().then_some(b'\n'));
        self.page.text.extend_from_slice(rest.unwrap_or(unfinished));
        self.previewed = unfinished.to_vec();
    }
}
