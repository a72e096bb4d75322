//! Copies the lines of an original that match a pattern, and those around them.
//!
//! One reader searches, and a second that trails it prints, so no line is held for later. A line longer
//! than [`WINDOW_BYTES`] is searched in overlapping windows.

use std::io::{self, BufRead, Write};
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::parts::{Text, visit_line, visit_selected};
use super::range::Ranges;
use crate::app::failure::Usage;

const WINDOW_BYTES: usize = 1024 * 1024;
/// The longest match that is sure to be found in a line longer than the window.
const OVERLAP_BYTES: usize = 64 * 1024;

static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("\x1b\\[[0-9;:]*[mK]").expect("a valid pattern"));

// A doc comment here would become the help text of `show`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Print only the lines that match
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    grep: Option<String>,
    /// Let --grep ignore case
    #[arg(short, long, requires = "grep")]
    ignore_case: bool,
    /// Also print N lines after each match
    #[arg(short = 'A', long, value_name = "N", requires = "grep")]
    after_context: Option<u64>,
    /// Also print N lines before each match
    #[arg(short = 'B', long, value_name = "N", requires = "grep")]
    before_context: Option<u64>,
    /// Also print N lines around each match
    #[arg(short = 'C', long, value_name = "N", requires = "grep")]
    context: Option<u64>,
}

pub struct Grep {
    regex: Regex,
    lines_before: u64,
    lines_after: u64,
}

impl Grep {
    pub fn new(flags: &Flags) -> Result<Option<Self>, Usage> {
        let Some(pattern) = &flags.grep else { return Ok(None) };
        let regex = RegexBuilder::new(pattern).case_insensitive(flags.ignore_case).build();
        let [lines_before, lines_after] =
            [flags.before_context, flags.after_context].map(|lines| lines.or(flags.context).unwrap_or(0));
        Ok(Some(Self {
            regex: regex.map_err(|error| Usage(format!("--grep: {error}")))?,
            lines_before,
            lines_after,
        }))
    }

    pub fn copy(
        &self,
        [mut text, trailing]: [Text; 2],
        lines: Ranges,
        numbered: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut printer = Printer { text: trailing, done: 0, numbered, out };
        let (mut window, mut context_end) = (Vec::new(), 0);
        visit_selected(&mut text, lines, |text, number| {
            if !self.matches_next_line(text, &mut window)? {
                return Ok(());
            }
            printer.print_through(context_end.min(number - 1), '-')?;
            let skipped = (number - 1).saturating_sub(self.lines_before);
            if (1..skipped).contains(&printer.done) && (self.lines_before, self.lines_after) != (0, 0) {
                printer.out.write_all(b"--\n")?;
            }
            printer.skip_through(skipped)?;
            printer.print_through(number - 1, '-')?;
            context_end = number.saturating_add(self.lines_after);
            printer.print_through(number, ':')
        })?;
        printer.print_through(context_end, '-')
    }

    fn matches_next_line(&self, text: &mut Text, window: &mut Vec<u8>) -> io::Result<bool> {
        let (regex, mut matched, mut slid) = (&self.regex, false, false);
        window.clear();
        // The edges of a window are not those of the line, so `^` and `$` must not match there.
        visit_line(text, |piece| {
            if window.len() > WINDOW_BYTES {
                matched = matched
                    || regex.shortest_match_at(window, slid.into()).is_some_and(|end| end < window.len());
                window.drain(..window.len() - OVERLAP_BYTES);
                slid = true;
            }
            window.extend_from_slice(piece);
            Ok(())
        })?;
        let line = window.strip_suffix(b"\n").unwrap_or(window);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        // The reader takes a pattern from the summary, which has no colours.
        let matches_plain =
            || !slid && line.contains(&0x1b) && regex.is_match(&COLOUR.replace_all(line, b""));
        Ok(matched || regex.is_match_at(line, slid.into()) || matches_plain())
    }
}

struct Printer<W> {
    text: Text,
    /// The number of the last line that was printed or skipped.
    done: u64,
    numbered: bool,
    out: W,
}

impl<W: Write> Printer<W> {
    fn skip_through(&mut self, last: u64) -> io::Result<()> {
        while self.done < last {
            self.done += 1;
            visit_line(&mut self.text, |_| Ok(()))?;
        }
        Ok(())
    }

    fn print_through(&mut self, last: u64, separator: char) -> io::Result<()> {
        while self.done < last && !self.text.fill_buf()?.is_empty() {
            self.done += 1;
            if self.numbered {
                write!(self.out, "{}{separator}", self.done)?;
            }
            visit_line(&mut self.text, |piece| self.out.write_all(piece))?;
        }
        Ok(())
    }
}
