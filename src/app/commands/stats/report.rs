//! The stats as a person reads them.

use std::fmt::{self, Write};

use crate::app::ledger::{Group, Summary};
use crate::app::terminal::{grouped, percent};

const MAX_ROWS: usize = 10;
const MAX_DAYS: usize = 14;
const BAR_COLUMNS: f64 = 40.0;

pub fn render(summary: &Summary) -> Result<String, fmt::Error> {
    let Summary { totals, overhead, .. } = summary;
    if summary.by_day.is_empty() {
        return Ok("No runs are recorded. Try: cargo build 2>&1 | headroom\n".to_owned());
    }
    let mut text = String::from("Token counts are estimates.\n\n");
    let saved_percent = percent(totals.tokens_saved as f64, totals.tokens_before);
    let (results, shrunk) = (totals.results_read_back, totals.shrunk);
    let read_back = format!(
        "{} of {} shrunk results ({}%)",
        grouped(results),
        grouped(shrunk),
        percent(results as f64, shrunk)
    );
    for (name, value) in [
        ("Runs", format!("{} ({} shrunk)", grouped(totals.runs), grouped(totals.shrunk))),
        ("Tokens before", format!("~{}", grouped(totals.tokens_before))),
        ("Tokens after", format!("~{}", grouped(totals.tokens_after))),
        ("Read back", format!("~{}, from {read_back}", grouped(totals.tokens_read_back))),
        ("Saved", format!("~{} ({saved_percent}%)", grouped(totals.tokens_saved))),
        (
            "Median saving",
            format!(
                "~{} ({}%) a shrunk run",
                grouped(summary.median_tokens_saved),
                summary.median_percent_saved
            ),
        ),
        ("Time taken", format!("{} in all, {} a run", time(totals.time_ms), time(summary.mean_time_ms))),
        ("Overhead", format!("{} ({} a {})", overhead.verdict, time(overhead.time_ms), overhead.per)),
    ] {
        writeln!(text, "{name:<15}{value}")?;
    }
    table(&mut text, "By command", &summary.by_command)?;
    table(&mut text, "By content", &summary.by_kind)?;
    table(&mut text, "By strategy", &summary.by_strategy)?;
    chart(&mut text, &summary.by_day[summary.by_day.len().saturating_sub(MAX_DAYS)..])?;
    Ok(text)
}

fn table(text: &mut String, title: &str, groups: &[Group]) -> fmt::Result {
    writeln!(text, "\n{title:<24} {:>8} {:>14} {:>14} {:>5} {:>10}", "runs", "before", "saved", "", "time")?;
    for Group { name, totals } in groups.iter().take(MAX_ROWS) {
        let [runs, before, saved] =
            [grouped(totals.runs), grouped(totals.tokens_before), grouped(totals.tokens_saved)];
        let share = percent(totals.tokens_saved as f64, totals.tokens_before);
        writeln!(
            text,
            "  {name:<22} {runs:>8} {before:>14} {saved:>14} {share:>4}% {:>10}",
            time(totals.time_ms)
        )?;
    }
    if groups.len() > MAX_ROWS {
        writeln!(text, "  and {} more, which --json lists", groups.len() - MAX_ROWS)?;
    }
    Ok(())
}

fn chart(text: &mut String, days: &[Group]) -> fmt::Result {
    writeln!(text, "\nSaved by day")?;
    let most = days.iter().map(|day| day.totals.tokens_saved).fold(1, i64::max);
    for Group { name, totals } in days {
        let bar = "█".repeat((totals.tokens_saved as f64 / most as f64 * BAR_COLUMNS).ceil() as usize);
        writeln!(text, "{}", format!("  {name} {:>14} {bar}", grouped(totals.tokens_saved)).trim_end())?;
    }
    Ok(())
}

fn time(milliseconds: f64) -> String {
    if milliseconds < 1e3 { format!("{milliseconds:.1} ms") } else { format!("{:.1} s", milliseconds / 1e3) }
}
