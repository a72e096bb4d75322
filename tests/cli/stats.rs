use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::sandbox::{Sandbox, build_log};

const LEDGER: &str = ".local/state/headroom/ledger-v1.jsonl";
/// 2026-03-01 at noon, UTC.
const NOON: u64 = 1_772_366_400;

fn record(time: u64, session: &str, micros: u64) -> String {
    let labels = r#""interface":"hook","command":"cargo test","kind":"log","strategy":"summarize""#;
    format!(
        r#"{{"v":1,"time":{time},{labels},"session":"{session}","runs":1,"shrunk":1,"before":1000,"after":100,"micros":{micros}}}"#
    ) + "\n"
}

#[test]
fn what_is_read_back_is_subtracted() {
    let sandbox = Sandbox::new();
    let id = sandbox.store(build_log("a"));
    let saved = sandbox.stats(&[])["tokens_saved"].as_i64().unwrap();
    assert!(saved > 10_000);
    sandbox.headroom(&["show", &id]).assert().success();
    let stats = sandbox.stats(&[]);
    assert_eq!(stats["runs"], 1);
    assert_eq!(stats["tokens_saved"], saved - stats["tokens_read_back"].as_i64().unwrap());
    assert!(stats["tokens_saved"].as_i64().unwrap() < saved / 100);
}

#[test]
fn a_result_counts_as_read_back_once_and_one_huge_log_does_not_move_the_median() {
    let sandbox = Sandbox::new();
    let huge = record(NOON, "a", 1).replace(":1000,", ":9000000,");
    let unchanged = record(NOON, "a", 1).replace(r#""shrunk":1"#, r#""shrunk":0"#).replace(":100,", ":1000,");
    sandbox.write(LEDGER, record(NOON, "a", 1).repeat(2) + &huge + &unchanged.repeat(9));
    let id = sandbox.store(build_log("a"));
    for range in ["1", "2"] {
        sandbox.headroom(&["show", &id, range]).assert().success();
    }
    let report = contains("from 1 of 4 shrunk results (25%)").and(contains("Median saving  ~900 (90%)"));
    sandbox.headroom(&["stats"]).assert().stdout(report);
    let stats = sandbox.stats(&[]);
    assert_eq!((&stats["results_read_back"], &stats["median_percent_saved"]), (&json!(1), &json!(90)));
}

#[test]
fn the_report_shows_totals_groups_and_days() {
    let sandbox = Sandbox::new();
    sandbox.write(LEDGER, record(NOON, "a", 1500) + &record(NOON + 86_400, "a", 1500).repeat(2));
    let (half, full) = ("█".repeat(20), "█".repeat(40));
    let report = contains("estimates")
        .and(contains("~2,700 (90%)"))
        .and(contains("negligible (4.5 ms a session)"))
        .and(contains("cargo test"))
        .and(contains(format!("2026-03-01            900 {half}\n  2026-03-02          1,800 {full}\n")));
    sandbox.headroom(&["stats"]).assert().success().stdout(report);
}

#[test]
fn runs_are_selected_by_time_and_session_and_judged_per_session() {
    let sandbox = Sandbox::new();
    let sessions = [(99, "negligible"), (100, "minimal"), (500, "moderate"), (2000, "noticeable")];
    sandbox.write(LEDGER, sessions.map(|(ms, name)| record(NOON - ms * 86_400, name, ms * 1000)).concat());
    for (_, name) in sessions {
        assert_eq!(sandbox.stats(&["--session", name])["overhead"]["verdict"], name);
    }
    assert_eq!(
        sandbox.stats(&[])["overhead"],
        json!({"per": "session", "time_ms": 674.75, "verdict": "moderate"})
    );
    sandbox.headroom(&[]).env("HEADROOM_SESSION", "new").write_stdin("text").assert().success();
    for (arguments, runs) in [
        (["--since", "2025-01-01"], 3),
        (["--since", "7d"], 1),
        (["--since", "90m"], 1),
        (["--session", "new"], 1),
    ] {
        assert_eq!(sandbox.stats(&arguments)["runs"], runs, "{arguments:?}");
    }
    sandbox.headroom(&["stats", "--since", "lately"]).assert().code(2);
    sandbox.headroom(&["stats", "--reset"]).assert().success();
    sandbox.headroom(&["stats"]).assert().success().stdout(contains("No runs"));
}

#[test]
fn a_torn_record_costs_only_itself() {
    let (sandbox, whole) = (Sandbox::new(), record(NOON, "a", 1));
    let torn: String = (1..whole.len() - 1).map(|length| format!("{}{whole}", &whole[..length])).collect();
    sandbox.write(LEDGER, torn + "\0\0\0{\"v\":1,\"ti");
    sandbox.filter(&[], "text").success().stderr("");
    assert_eq!(sandbox.stats(&[])["runs"], whole.len() - 1);
}

#[test]
fn a_full_ledger_is_rolled_up_with_its_totals_while_others_write() {
    let sandbox = Sandbox::new();
    sandbox.write(
        LEDGER,
        (0..13_000).map(|run| record(NOON + run * 60, &format!("s{}", run / 50), 7)).collect::<String>(),
    );
    std::thread::scope(|scope| {
        (0..8).for_each(|_| drop(scope.spawn(|| drop(sandbox.filter(&[], "").success()))))
    });
    assert!(sandbox.read(LEDGER).len() < 1_000_000);
    let stats = sandbox.stats(&[]);
    assert_eq!((&stats["runs"], &stats["tokens_saved"]), (&json!(13_008), &json!(13_000 * 900)));
    assert_eq!(sandbox.stats(&["--session", "s3"])["runs"], 50);
}
