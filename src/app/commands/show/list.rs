//! `headroom show --list`.

use std::fmt::Write as _;
use std::io::{Read, Write};
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;

use super::parts::Text;
use crate::app::store::Store;
use crate::app::terminal::{grouped, preview};
use crate::app::unix::Stdout;

const MAX_LISTED: usize = 30;
const PREVIEW_BYTES: u64 = 1024;
const PREVIEW_GRAPHEMES: usize = 60;

pub fn print(store: &Store) -> Result<()> {
    let entries = store.list()?;
    if entries.is_empty() {
        return Ok(Stdout.write_all(b"No originals are stored.\n")?);
    }
    let mut table = format!("{:<12}  {:>7}  {:>13}  START\n", "ID", "AGE", "BYTES");
    for entry in entries.iter().take(MAX_LISTED) {
        // Another run may have evicted it since.
        let Ok(original) = store.open(entry.id) else { continue };
        let bytes = grouped(original.length_bytes());
        let mut start = Vec::new();
        let _ = Text::new(original).take(PREVIEW_BYTES).read_to_end(&mut start);
        let first_line =
            start.lines().map(|line| preview(line, PREVIEW_GRAPHEMES)).find(|line| !line.is_empty());
        writeln!(
            table,
            "{}  {:>7}  {bytes:>13}  {}",
            entry.id,
            age(entry.age),
            first_line.unwrap_or_default()
        )?;
    }
    if entries.len() > MAX_LISTED {
        writeln!(table, "and {} older", entries.len() - MAX_LISTED)?;
    }
    Ok(Stdout.write_all(table.as_bytes())?)
}

fn age(age: Duration) -> String {
    match age.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}
