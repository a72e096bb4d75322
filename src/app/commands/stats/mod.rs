//! `headroom stats`.

mod report;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::app::ledger::{self, Calendar, Ledger, Summary};
use crate::app::unix::Stdout;

/// Show the estimated tokens saved, and the time that took
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Count only runs since then: 90m, 12h, 7d, 2w, today or a date such as 2026-03-01
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<Timestamp>,
    /// Count only the runs of this agent session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Forget all runs
    #[arg(long, exclusive = true)]
    reset: bool,
}

fn moment(text: &str) -> Result<Timestamp, &'static str> {
    let now = ZonedDateTime::now();
    let local = match text {
        "today" => now.start_of_day(),
        _ => (text.parse::<Span>().and_then(|span| now.checked_sub(span.abs())))
            .or_else(|_| text.parse::<Date>()?.to_zoned_datetime(TimeZone::system())),
    };
    text.parse()
        .or(local.map(|moment| moment.timestamp()))
        .or(Err("expected 90m, 12h, 7d, 2w, today or a date such as 2026-03-01"))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let ledger = Ledger::new()?;
    if args.reset {
        ledger.reset()?;
        Stdout.write_all(b"The stats are reset.\n")?;
        return Ok(ExitCode::SUCCESS);
    }
    let bytes = ledger.read()?;
    let records = ledger::records(&bytes)
        .filter(|record| args.since.is_none_or(|since| record.time >= since.as_second()))
        .filter(|record| args.session.as_ref().is_none_or(|session| record.is_in_session(session)));
    let summary = Summary::of(records, &Calendar::local());
    let text =
        if args.json { serde_json::to_string_pretty(&summary)? + "\n" } else { report::render(&summary)? };
    Stdout.write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
