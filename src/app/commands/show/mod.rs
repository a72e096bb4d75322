//! `headroom show`: prints originals, whole or in part, in bounded memory.

mod grep;
mod list;
mod parts;
mod range;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;

use self::grep::Grep;
use self::parts::Text;
use self::range::{Range, Ranges};
use crate::app::agent::hosts::claude_code::copies;
use crate::app::config::{Flags, Settings};
use crate::app::failure::note;
use crate::app::ledger::{Interface, Record};
use crate::app::store::mask::MASK;
use crate::app::store::{Id, Name, Store};
use crate::app::unix::Stdout;
use crate::estimate_tokens;

/// Print an original that was shrunk, or parts of it
///
/// What this prints is never filtered. Lines and bytes count from 1, and ranges include both ends.
#[derive(clap::Args)]
pub struct Args {
    /// The id in the last line of the shrunk output, its first digits, or `last` for the newest
    #[arg(required_unless_present_any = ["list", "clear"])]
    id: Option<Name>,
    /// Lines to print: 40-80, 40 or 40- (to the end)
    #[arg(value_name = "A-B")]
    lines: Vec<Range>,
    /// Print this range of bytes
    #[arg(long, value_name = "A-B", conflicts_with_all = ["lines", "grep", "line_number"])]
    bytes: Option<Range>,
    #[command(flatten)]
    search: grep::Flags,
    /// Put its number before each line
    #[arg(short = 'n', long)]
    line_number: bool,
    /// List the most recent originals
    #[arg(long, exclusive = true)]
    list: bool,
    /// Delete all originals
    #[arg(long, exclusive = true)]
    clear: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let started = Instant::now();
    let settings = Settings::load(&Flags::default())?;
    let store = Store::new(settings.store_limits)?;
    let Some(name) = &args.id else {
        if args.clear {
            copies::clear();
            writeln!(Stdout, "Originals deleted: {}", store.clear()?)?;
        } else {
            list::print(&store)?;
        }
        return Ok(ExitCode::SUCCESS);
    };

    let grep = Grep::new(&args.search)?;
    let id = store.find(name)?;
    let mut out = BufWriter::with_capacity(parts::BUFFER_BYTES, CountedStdout::default());
    let printed = print(&args, grep.as_ref(), id, &store, &mut out).and_then(|()| Ok(out.flush()?));
    let CountedStdout { bytes, tokens, saw_mask } = *out.get_ref();
    if saw_mask && store.open(id).is_ok_and(|original| original.header.has_masks) {
        note("credentials in this original were overwritten with * before it was stored");
    }
    if bytes > 0 {
        let record = Record::new(Interface::Show, settings.session.as_deref(), started.elapsed());
        let shrunk = (settings.records && store.note_reading(id)).into();
        let recorded = settings.record(&Record { tokens_after: tokens, shrunk, ..record });
        settings.warn(recorded.err().as_ref());
    } else if printed.is_ok() {
        note(if grep.is_some() { "no line matches" } else { "the original ends before that range" });
    }
    printed.map(|()| ExitCode::SUCCESS)
}

fn print(args: &Args, grep: Option<&Grep>, id: Id, store: &Store, out: &mut impl Write) -> Result<()> {
    let text = || store.open(id).map(Text::new);
    let lines = Ranges::new(&args.lines);
    if let Some(range) = args.bytes {
        parts::copy_bytes(&mut text()?, range, out)?;
    } else if let Some(grep) = grep {
        grep.copy([text()?, text()?], lines, args.line_number, out)?;
    } else if args.line_number || !args.lines.is_empty() {
        parts::copy_lines(&mut text()?, lines, args.line_number, out)?;
    } else {
        io::copy(&mut store.open(id)?, out)?;
    }
    Ok(())
}

/// Counts what is read back, which `stats` subtracts from the savings.
#[derive(Default)]
struct CountedStdout {
    bytes: u64,
    tokens: u64,
    saw_mask: bool,
}

impl Write for CountedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = Stdout.write(bytes)?;
        self.bytes += written as u64;
        self.tokens += estimate_tokens(&bytes[..written]) as u64;
        self.saw_mask |= bytes[..written].contains(&MASK);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
