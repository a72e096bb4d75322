//! Turns the bytes of a log into the lines that a person would have seen, without CI timestamp columns.

use bstr::ByteSlice;

use super::emulator::Terminal;
use super::{Line, escape};
use crate::engine::signal::{Kind, classify};
use crate::engine::text::lines::{Lines, Piece, Position};

pub(crate) struct Screen {
    lines: Lines,
    replay: Replay,
}

#[derive(Clone, Default)]
struct Replay {
    terminal: Terminal,
    /// Lines end in a bare CR, as on classic Mac OS.
    returns_end_lines: bool,
    /// .NET writes timestamps as GitHub does, but a job's log never starts with a log level.
    stamps_are_own: bool,
    /// The job and step that `gh run view --log` repeats before each timestamp.
    job_and_step: Vec<u8>,
}

impl Screen {
    /// `sample` is the start of the input, or empty if lines must not wait for it.
    pub(crate) fn new(sample: &[u8], start: Position) -> Self {
        let mut replay = Replay::default();
        replay.terminal.always_holds = escape::moves_up(sample);
        replay.returns_end_lines = returns_end_lines(sample);
        Self { lines: Lines::starting_at(start), replay }
    }

    /// Has lines come with their styles, if `colours` is set.
    pub(crate) fn keeping_colours(mut self, colours: bool) -> Self {
        self.replay.terminal.pen = colours.then(Default::default);
        self
    }

    #[inline]
    pub(crate) fn push(&mut self, bytes: &[u8], mut each: impl FnMut(Line)) {
        self.lines.push(bytes, |piece| self.replay.take(piece, &mut each));
    }

    /// Gives out the held rows that no redraw so far has reached.
    pub(crate) fn release_settled(&mut self, mut each: impl FnMut(Line)) {
        self.replay.terminal.release_settled(&mut each);
    }

    /// Gives out every finished row.
    pub(crate) fn release_all(&mut self, mut each: impl FnMut(Line)) {
        self.replay.terminal.release(0, &mut each);
    }

    /// Shows what the unfinished line looks like for now. It will be given out again once it is finished.
    pub(crate) fn peek(&self, mut each: impl FnMut(Line)) {
        let mut replay = self.replay.clone();
        replay.take(Piece { ends_line: true, ..self.lines.unfinished() }, &mut each);
        replay.terminal.flush(&mut each);
    }

    pub(crate) fn finish(&mut self, mut each: impl FnMut(Line)) {
        self.lines.finish(|piece| self.replay.take(piece, &mut each));
        self.replay.terminal.flush(&mut each);
    }

    /// The number of the line being read.
    pub(crate) fn line(&self) -> u64 {
        self.lines.unfinished().start.line
    }
}

impl Replay {
    #[inline(always)]
    fn take(&mut self, mut piece: Piece, each: &mut impl FnMut(Line)) {
        while let (true, [text @ .., b'\r']) = (piece.ends_line, piece.text) {
            piece.text = text;
        }
        let mut column_bytes = timestamp_bytes(piece.text);
        if piece.start.line == 1 {
            self.stamps_are_own |= column_bytes > 0 && starts_with_level(&piece.text[column_bytes..]);
        }
        if self.stamps_are_own {
            column_bytes = 0;
        } else if piece.start.line == 1 || !self.job_and_step.is_empty() {
            column_bytes = column_bytes.max(self.job_columns(piece, each));
        }
        piece.text = &piece.text[column_bytes..];
        piece.start.byte += column_bytes as u64;
        let is_plain = || piece.is_plain || escape::find_control(piece.text, 0).is_none();
        if self.terminal.is_idle() && piece.ends_line && is_plain() {
            self.terminal.pass(piece, each);
        } else if self.returns_end_lines {
            let mut parts = piece.text.split(|&byte| byte == b'\r').peekable();
            while let Some(text) = parts.next() {
                self.terminal.replay(
                    Piece { text, ends_line: piece.ends_line || parts.peek().is_some(), ..piece },
                    each,
                );
                piece.start.byte += text.len() as u64 + 1;
            }
        } else {
            self.terminal.replay(piece, each);
        }
    }

    /// The length of the job, step and timestamp columns. The first two go out as a line when they change.
    #[cold]
    fn job_columns(&mut self, piece: Piece, each: &mut impl FnMut(Line)) -> usize {
        let Some(tab) = memchr::memchr_iter(b'\t', piece.text).nth(1) else { return 0 };
        let (names, rest) = (&piece.text[..tab], &piece.text[tab + 1..]);
        let stamp = rest.strip_prefix("\u{feff}".as_bytes()).unwrap_or(rest);
        if timestamp_bytes(stamp) == 0 {
            return 0;
        }
        if self.job_and_step != names {
            self.job_and_step = names.to_vec();
            self.terminal.replay(Piece { text: names, ends_line: true, ..piece }, each);
        }
        piece.text.len() - stamp.len() + timestamp_bytes(stamp)
    }
}

/// The length of a CI runner's timestamp column. A program's own timestamps are evidence, and stay.
#[inline(always)]
pub(crate) fn timestamp_bytes(line: &[u8]) -> usize {
    let Some((date, rest)) = line.split_first_chunk::<20>() else { return 0 };
    if !matches!(date, [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', _, _, b'.']) {
        return 0;
    }
    match rest {
        // GitHub Actions and Azure Pipelines count in 100 ns.
        [_, _, _, _, _, _, b'0'..=b'9', b'Z'] => line.len(),
        [_, _, _, _, _, _, b'0'..=b'9', b'Z', b' ', ..] => 29,
        // GitLab adds a stream's number and name.
        [_, _, _, _, _, b'0'..=b'9', b'Z', b' ', b'0', _, b'O' | b'E', b' ' | b'+', ..] => 32,
        _ => 0,
    }
}

fn starts_with_level(text: &[u8]) -> bool {
    let word = text.strip_prefix(b"[").unwrap_or(text).get(..3).unwrap_or_default();
    ["INF", "DEB", "DBG", "TRA", "WAR", "WRN", "ERR", "inf", "dbu"]
        .iter()
        .any(|level| word == level.as_bytes())
}

/// Whether the lines of `sample` end in a bare CR, as opposed to being the frames of a bar.
pub(crate) fn returns_end_lines(sample: &[u8]) -> bool {
    const JUDGED_PARTS: usize = 64;
    if sample.find_byte(b'\n').is_some() || sample.find_byte(0x1b).is_some() || sample.starts_with(b"\r") {
        return false;
    }
    let mut parts = sample.split(|&byte| byte == b'\r').take(JUDGED_PARTS);
    sample.find_byte(b'\r').is_some()
        && !parts.any(|part| part.contains(&b'%') && classify(part).kind == Kind::Progress)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::terminal::Styles;

    fn seen(input: &str) -> Vec<(u64, String, bool)> {
        let mut rows = Vec::new();
        let mut each =
            |line: Line| rows.push((line.origin.line, line.text.to_str_lossy().into_owned(), line.red));
        let mut screen = Screen::new(input.as_bytes(), Position { line: 1, byte: 0 });
        screen.push(input.as_bytes(), &mut each);
        screen.finish(&mut each);
        rows
    }

    fn text(input: &str) -> String {
        seen(input).into_iter().map(|row| row.1).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn replays_what_a_person_would_have_seen() {
        for (input, expected) in [
            ("abcdéf\rXY\n", "XYcdéf"),
            ("one\r\x1b[Ktwo\r\n", "two"),
            ("ab\x08\x08c\n", "cb"),
            ("a 1\nb 1\n\x1b[2A\x1b[2Ka 2\n\x1b[2Kb 2\ndone\n", "a 2|b 2|done"),
            ("a\nb\nc\n\x1b[2F\x1b[Jd\n", "a|d|"),
            ("a\x1b[3Cb\x1b[2Gc\n", "ac  b"),
            ("\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x07\n", "link"),
            ("^[[31mred^[[0m and ^[a-z]\n", "red and ^[a-z]"),
            ("\x1b[8mha:////AAAA\x1b[0m[Pipeline] sh\n\x1b[8mnever reset\n", "[Pipeline] sh|never reset"),
            ("nul\0\0s\n", "nuls"),
            ("first\n\x1b[2J\x1b[Hsecond\n", "first|second"),
            (
                "2027-01-02T10:00:00.1234567Z ci\n2027-01-02T10:00:00.123Z app\n",
                "ci|2027-01-02T10:00:00.123Z app",
            ),
            (
                "job\tstep\t2027-01-02T10:00:00.1234567Z a\njob\tstep\t2027-01-02T10:00:01.1234567Z b\n",
                "job\tstep|a|b",
            ),
            ("2027-01-02T10:00:00.1234567Z INFO up\n", "2027-01-02T10:00:00.1234567Z INFO up"),
            ("classic\rmac\rlines\r", "classic|mac|lines"),
        ] {
            assert_eq!(text(input), expected, "{input:?}");
        }
    }

    #[test]
    fn an_overdrawn_error_is_kept() {
        assert_eq!(
            text("error: disk full\r[====>  ] 50%\r[======>] 99%\n"),
            "error: disk full|[======>] 99%"
        );
        assert_eq!(text("a\nerror: lost\n\x1b[A\x1b[2Kb\n"), "a|error: lost|b");
        assert_eq!(text("a long status line here\rerror: x\n"), "error: x");
    }

    #[test]
    fn a_flood_of_overdrawn_errors_is_kept_whole() {
        let input: String = (0..500).map(|n| format!("error: shard {n}\r\x1b[K")).collect();
        assert_eq!(text(&input).matches("error").count(), 500);
    }

    #[test]
    fn a_broken_escape_swallows_nothing() {
        for broken in ["\x1b", "\x1b[", "\x1b[31", "\x1b]", "\x1bP"] {
            assert_eq!(
                text(&format!("{broken}Error: one\n{broken}\nerror: two\n")),
                "Error: one||error: two"
            );
        }
    }

    #[test]
    fn line_numbers_never_fall() {
        let numbers: Vec<u64> = seen("a\nb\n\x1b[Bc\n").iter().map(|row| row.0).collect();
        assert!(numbers.is_sorted() && numbers.last() == Some(&3), "{numbers:?}");
    }

    /// Each line from its byte `skipped` on, with `<…>` for `ESC [ 0 … m`.
    fn painted(input: &str, skipped: usize) -> String {
        let (mut page, mut styles, mut out) = (Vec::new(), Styles::default(), Vec::new());
        let mut screen = Screen::new(input.as_bytes(), Position::START).keeping_colours(true);
        let mut each = |line: Line| {
            styles.copy(page.len(), line.styles, skipped..line.text.len());
            page.extend([&line.text[skipped..], b"|"].concat());
        };
        screen.push(input.as_bytes(), &mut each);
        screen.finish(&mut each);
        assert_eq!(page.to_str_lossy()[..page.len() - 1].len() + skipped, text(input).len());
        styles.paint(&page, &mut out);
        out.to_str_lossy().replace("\x1b[0", "<").replace('m', ">")
    }

    #[test]
    fn colours_follow_their_text() {
        for (input, expected) in [
            ("\x1b[1m\x1b[91merror\x1b[0m\x1b[1m: x\x1b[m\nok\n", "<;1;91>error<;1>: x<>|ok|"),
            ("\x1b[32ma\nb\nc\x1b[39md\n", "<;32>a<>|<;32>b<>|<;32>c<>d|"),
            ("\x1b[38;5;9;4ma\x1b[24;48:2::1:2:3mb\n", "<;4;38;5;9>a<;38;5;9;48;2;1;2;3>b<>|"),
            ("\x1b[34maéc\x1b[0md\r\x1b[C\x1b[7mX\n", "<;34>a<;7>X<;34>c<>d|"),
            ("\x1b[31merror: a\x1b[0m\r\x1b[Kb\n", "<;31>error: a<>|b|"),
            ("\x1b[>4;2ma\n", "a|"),
        ] {
            assert_eq!(painted(input, 0), expected, "{input:?}");
        }
        assert_eq!(painted("\x1b[33mweb | a\x1b[0mb\n", 6), "<;33>a<>b|");
    }

    #[test]
    fn red_is_noted_before_it_is_stripped() {
        let red: Vec<bool> =
            seen("\x1b[1;31ma\nb\x1b[0m\nc\n\x1b[38;5;31md\n").iter().map(|row| row.2).collect();
        assert_eq!(red, [true, true, false, false]);
    }
}
