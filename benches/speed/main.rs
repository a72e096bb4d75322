//! Time and peak memory of each interface: `cargo bench --bench speed [-- SECTION... [LOG_FOLDER]]`.
//!
//! The sections are `start`, `logs`, `content`, `hostile` and `library`; all run by default. Peers that are on
//! PATH are timed too, with telemetry off, and then everything runs in a network namespace of its own.
#![allow(clippy::unwrap_used)]

mod inputs;
mod measure;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use measure::{Bench, Figures, on_path};

const SIZES: [(&str, usize); 3] = [("10 KB", 10_000), ("1 MB", 1_000_000), ("100 MB", 100_000_000)];
const PEERS: [&[&str]; 2] = [&["rtk", "log"], &["squeez", "filter"]];
/// headroom-ai has no filter command. This program of its marks the folder whose Python has the package.
const HEADROOM_AI_MARK: &str = "headroom-cache-ttl";
const HEADROOM_AI_FILTER: &str = "import sys, headroom; \
    print(headroom.compress([dict(role='tool', tool_call_id='1', content=sys.stdin.read())]).messages[0]['content'])";
const HEADROOM_AI_MAX_BYTES: usize = 1_000_000;
const IS_ISOLATED: &str = "HEADROOM_BENCH_ISOLATED";
const NOTHING: &str = "/dev/null";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let has_peer =
        PEERS.iter().map(|peer| peer[0]).chain([HEADROOM_AI_MARK]).any(|peer| on_path(peer).is_some());
    if has_peer && std::env::var_os(IS_ISOLATED).is_none() {
        let mut isolated = Command::new("unshare");
        isolated.args(["--map-root-user", "--net"]).arg(std::env::current_exe().unwrap()).args(&arguments);
        std::process::exit(isolated.env(IS_ISOLATED, "1").status().unwrap().code().unwrap_or(1));
    }
    let (folders, sections): (Vec<_>, Vec<_>) = arguments.iter().partition(|argument| argument.contains('/'));
    let logs = Path::new(folders.first().map_or("tests/fixtures/logs", |folder| folder));
    let bench = Bench { home: tempfile::tempdir().unwrap() };
    // A child's peak memory starts from this process's, so the section that loads its inputs comes last.
    let all: [(&str, &dyn Fn()); 5] = [
        ("start", &|| start_up(&bench)),
        ("logs", &|| SIZES.into_iter().for_each(|size| interfaces(&bench, logs, size))),
        ("content", &|| content(&bench)),
        ("hostile", &|| hostile(&bench)),
        ("library", &|| library(&bench, logs)),
    ];
    all.iter()
        .filter(|(name, _)| sections.is_empty() || sections.iter().any(|section| section == name))
        .for_each(|(_, run)| run());
}

fn heading(title: &str, baseline: &str) {
    println!("\n{title:44} {:>10} {:>12} {:>8}", "ms", baseline, "peak MB");
}

fn row(name: &str, figures: Figures, ratio: f64) {
    println!("{name:44} {:10.2} {ratio:12.2} {:8.1}", figures.seconds * 1e3, figures.peak_mb);
}

fn start_up(bench: &Bench) {
    let short = inputs::generate(bench.home.path(), inputs::NPM_NOISE, 1_000);
    heading("start-up, 1 KB", "times cat");
    let cat = bench.measure(&["cat"], &short);
    for argv in [&["cat"][..], &["headroom"], &["true"], &["headroom", "run", "--", "true"]] {
        let figures = bench.measure(argv, &short);
        row(&argv.join(" "), figures, figures.seconds / cat.seconds);
    }
    let calls = "for ((n = 0; n < 100; n++)); do sleep 0; done";
    let wrapped = format!("eval \"$(headroom init bash sleep)\"; {calls}");
    for (name, script) in [("a command in bash", calls), ("the same, wrapped but not shrunk", &wrapped)] {
        let figures = bench.measure(&["bash", "-c", script], &short);
        row(
            name,
            Figures { seconds: figures.seconds / 100.0, ..figures },
            figures.seconds / 100.0 / cat.seconds,
        );
    }

    let ledger = bench.home.path().join(".local/state/headroom/ledger-v1.jsonl");
    let record = BufReader::new(File::open(&ledger).unwrap()).lines().next().unwrap().unwrap() + "\n";
    for _ in 0..100 {
        File::options().append(true).open(&ledger).unwrap().write_all(record.repeat(999).as_bytes()).unwrap();
        bench.command(&["headroom"]).stdin(File::open(&short).unwrap()).output().unwrap();
    }
    let stats = bench.measure(&["headroom", "stats"], Path::new(NOTHING));
    row("headroom stats, after 100,000 runs", stats, stats.seconds / cat.seconds);
}

fn interfaces(bench: &Bench, logs: &Path, (size, bytes): (&str, usize)) {
    let input = inputs::mixed_logs(bench.home.path(), logs, bytes);
    let baseline = if bytes < 100_000 { "cat" } else { "uniq" };
    heading(&format!("logs, {size}"), &format!("times {baseline}"));
    let baseline = bench.measure(&[baseline], &input);
    let time = |argv: &[&str], stdin: &Path| {
        let figures = bench.measure(argv, stdin);
        row(
            &argv.join(" ").replace(input.to_str().unwrap(), "ITSELF"),
            figures,
            figures.seconds / baseline.seconds,
        );
    };
    let own: [&[&str]; 12] = [
        &["cat"],
        &["uniq"],
        &["headroom"],
        &["headroom", "--no-store"],
        &["headroom", "--strip-progress"],
        &["headroom", "--dedupe"],
        &["headroom", "--summarize", "100"],
        &["headroom", "--max-tokens", "1000"],
        &["headroom", "--focus", "connection timeout"],
        &["headroom", "--since", input.to_str().unwrap()],
        &["headroom", "--follow"],
        &["headroom", "run", "--", "cat"],
    ];
    own.iter()
        .chain(PEERS.iter().filter(|peer| on_path(peer[0]).is_some()))
        .for_each(|argv| time(argv, &input));
    if let Some(mark) = on_path(HEADROOM_AI_MARK).filter(|_| bytes <= HEADROOM_AI_MAX_BYTES) {
        let python = mark.with_file_name("python3");
        let figures = bench.measure(&[python.to_str().unwrap(), "-c", HEADROOM_AI_FILTER], &input);
        row("headroom-ai", figures, figures.seconds / baseline.seconds);
    }
    let figures = bench.measure(&["headroom"], &inputs::prefixed(&input));
    row("headroom, with a prefix on each line", figures, figures.seconds / baseline.seconds);
    time(&["headroom", "hook"], &hook_request(&input));

    let summary = bench.command(&["headroom"]).stdin(File::open(&input).unwrap()).output().unwrap().stdout;
    let summary = String::from_utf8_lossy(&summary);
    time(&["headroom", "show", &summary.rsplit("headroom show ").next().unwrap()[..12]], Path::new(NOTHING));
}

/// A shell result as an adapter hands it over. Hosts cut results to 50 KB and name a file with the rest.
fn hook_request(input: &Path) -> std::path::PathBuf {
    let mut ending = std::collections::VecDeque::new();
    for line in BufReader::new(File::open(input).unwrap()).lines() {
        ending.truncate(299);
        ending.push_front(line.unwrap() + "\n");
    }
    let text: String = ending.into_iter().rev().collect();
    let saved_path = (fs::metadata(input).unwrap().len() > 50_000).then_some(input);
    let request = serde_json::json!({"v": 1, "event": "result", "tool": "bash", "text": text, "saved_path": saved_path});
    let path = input.with_extension("request");
    serde_json::to_writer(BufWriter::new(File::create(&path).unwrap()), &request).unwrap();
    path
}

fn content(bench: &Bench) {
    heading("content", "MB/s");
    for recipe in inputs::CONTENT {
        for (size, bytes) in SIZES {
            let figures = bench.measure(&["headroom"], &inputs::generate(bench.home.path(), recipe, bytes));
            row(&format!("{}, {size}", recipe.0), figures, bytes as f64 / 1e6 / figures.seconds);
        }
    }
}

fn hostile(bench: &Bench) {
    heading("hostile shapes", "times 100 MB");
    for recipe in inputs::HOSTILE {
        let [small, large] = [100_000_000, 1_000_000_000]
            .map(|bytes| bench.measure(&["headroom"], &inputs::generate(bench.home.path(), recipe, bytes)));
        row(&format!("{}, 100 MB", recipe.0), small, 1.0);
        row(&format!("{}, 1 GB", recipe.0), large, large.seconds / small.seconds);
    }
}

fn library(bench: &Bench, logs: &Path) {
    println!("\n{:44} {:>10} {:>12}", "library, in process", "µs", "MB/s");
    let time = |name: &str, path: &Path| {
        let (input, options) = (fs::read(path).unwrap(), headroom::Options::default());
        let run = |_| {
            let started = Instant::now();
            std::hint::black_box(headroom::shrink(&input, &options));
            started.elapsed().as_secs_f64()
        };
        let mut times: Vec<f64> = (0..(20_000_000 / input.len()).max(5)).map(run).collect();
        times.sort_by(f64::total_cmp);
        let seconds = times[times.len() / 2];
        println!("{name:44} {:10.1} {:12.0}", seconds * 1e6, input.len() as f64 / 1e6 / seconds);
    };
    let home = bench.home.path();
    time("250 lines of npm noise, 3.8 KB", &inputs::generate(home, inputs::NPM_NOISE, 3_800));
    time("200 duplicate hits, 4.4 KB", &inputs::generate(home, inputs::DUPLICATE_HITS, 4_400));
    time("an 850-line file, 38 KB", Path::new("tests/fixtures/content/source-python/input.log"));
    for (size, bytes) in SIZES {
        time(&format!("logs, {size}"), &inputs::mixed_logs(home, logs, bytes));
    }
}
