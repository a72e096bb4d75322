//! One agent session's figures, in the words that every host shows.

use anyhow::Result;
use serde::Serialize;

use crate::app::config::Settings;
use crate::app::ledger::{self, Calendar, Ledger, Summary};
use crate::app::terminal::{grouped, percent};

#[derive(Serialize)]
pub struct Stats {
    /// For a footer or a toast.
    summary: String,
    /// For a narrow panel.
    lines: Vec<String>,
}

impl Stats {
    pub fn note(text: &str) -> Self {
        Self { summary: text.to_owned(), lines: vec![text.to_owned()] }
    }

    pub fn of(session: &str, settings: &Settings) -> Result<Self> {
        if !settings.records {
            return Ok(Self::note("no figures, since the ledger is off"));
        }
        let bytes = Ledger::new()?.read()?;
        let records = ledger::records(&bytes).filter(|record| record.is_in_session(session));
        let Summary { totals, overhead, by_strategy, .. } = Summary::of(records, &Calendar::local());
        if totals.shrunk == 0 {
            return Ok(Self::note("nothing shrunk yet"));
        }
        let share = percent(totals.tokens_saved as f64, totals.tokens_before);
        let saved = format!("~{} tokens saved ({share}%)", grouped(totals.tokens_saved));
        let plural = if totals.shrunk == 1 { "" } else { "s" };
        let count = format!("{} compression{plural}", grouped(totals.shrunk));
        let summary = format!("{saved} in {count}");
        let mut lines = vec![saved, count];
        if totals.tokens_read_back > 0 {
            lines.push(format!("~{} tokens read back", grouped(totals.tokens_read_back)));
        }
        lines.push(format!("{:.1} ms, {} overhead", totals.time_ms, overhead.verdict));
        lines.extend(
            by_strategy.iter().map(|group| {
                format!("  {} ×{}: {:.1} ms", group.name, group.totals.runs, group.totals.time_ms)
            }),
        );
        Ok(Self { summary, lines })
    }
}
