//! `headroom show --list`. It prints nothing of an original's content, which may be secret.

use std::fmt::Write as _;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use crate::app::store::Store;
use crate::app::terminal::grouped;
use crate::app::unix::Stdout;

const MAX_LISTED: usize = 30;

pub fn print(store: &Store) -> Result<()> {
    let entries = store.list()?;
    if entries.is_empty() {
        return Ok(Stdout.write_all(b"No originals are stored.\n")?);
    }
    let mut table = format!("{:<12}  {:>7}  {:>13}  COMMAND\n", "ID", "AGE", "BYTES");
    for entry in entries.iter().take(MAX_LISTED) {
        // Another run may have evicted it since.
        let Ok(original) = store.open(entry.id) else { continue };
        let (bytes, label) = (grouped(original.header.length_bytes), &original.header.label);
        writeln!(table, "{}  {:>7}  {bytes:>13}  {label}", entry.id, age(entry.age))?;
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
