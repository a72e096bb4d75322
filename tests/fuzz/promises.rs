//! What must hold for any input.

use headroom::app::config::Settings;
use headroom::{Baseline, BaselineRun, Filter, Focus, Format, Options, Recall, estimate_tokens};

fn filtered(input: &[u8], options: &Options, chunk_bytes: usize) -> Vec<u8> {
    let (mut filter, mut out) = (Filter::new(options), Vec::new());
    input.chunks(chunk_bytes).for_each(|chunk| filter.push(chunk, &mut out));
    filter.finish(None, &mut out).close(Recall::Saved("3f9a1c2e07b4"), &mut out);
    out
}

/// Puts what a CI service or a task runner would before each line. Chance would never do that.
fn prefixed(input: &[u8], style: u8) -> Vec<u8> {
    let prefix = |number: usize| match style {
        1 => format!("2026-03-01T10:{:02}:{:02}.1234567Z ", number / 60 % 60, number % 60),
        2 => format!("{}-1  | ", ["web", "db ", "job"][number % 5 % 3]),
        3 => format!("#{} {}.{:03} ", 5 + number / 20, number / 7, number % 1000),
        4 => format!("test\tRun tests\t2026-03-01T10:00:{:02}.1234567Z ", number % 60),
        5 => format!("@app/{}:build: ", ["ui", "api"][number / 3 % 2]),
        _ => String::new(),
    };
    let lines = input.split_inclusive(|&byte| byte == b'\n').enumerate();
    lines.flat_map(|(number, line)| [prefix(number).as_bytes(), line].concat()).collect()
}

/// A run that printed some of the same lines, and some others.
fn earlier_run(input: &[u8]) -> Baseline {
    let mut run = BaselineRun::new(Baseline::default());
    run.push(&input[..input.len() / 2]);
    run.push(&input[input.len() * 3 / 4..].to_ascii_uppercase());
    run.finish()
}

/// Filters `data` as `format`. Its first three bytes choose the options, the chunking and a prefix.
pub fn check(data: &[u8], format: Option<Format>) {
    let [mode, size, extras, input @ ..] = data else { return };
    let (mode, size) = (usize::from(*mode), usize::from(*size));
    let input = &prefixed(input, extras % 8)[..];
    let streams = format == Some(Format::Log) && mode % 4 == 3;
    let has = |bit: u8| extras & bit != 0 && !streams;
    let middle = String::from_utf8_lossy(&input[input.len() / 2..][..(input.len() / 2).min(24)]);
    let options = Options {
        since: if has(8) { earlier_run(input) } else { Baseline::default() },
        focus: Focus::new(if has(16) { &middle } else { "" }),
        colours: has(32) && mode % 4 == 1,
        format,
        threshold_bytes: 0,
        content_tokens: 100 + size * 4,
        max_lines: (mode % 4 == 1).then_some(size / 4 + 1),
        max_tokens: (mode % 4 == 2).then_some(size * 2 + 2),
        strip_progress: streams && mode & 4 == 0,
        dedupe: streams && mode & 12 != 0,
        follow: streams && mode & 16 != 0,
        ..Options::default()
    };
    let output = filtered(input, &options, usize::MAX);
    assert_eq!(output, filtered(input, &options, size % 64 + 1), "chunking changed the output");
    if has(64) {
        let options = Options { explain: true, ..options.clone() };
        assert_eq!(filtered(input, &options, usize::MAX), filtered(input, &options, size % 64 + 1));
    }
    assert!(output.split_inclusive(|&byte| byte == b'\n').count() <= options.max_lines.unwrap_or(usize::MAX));
    assert!(estimate_tokens(&output) <= options.max_tokens.unwrap_or(usize::MAX));
    if matches!(input, [0xfe | 0xff, ..]) {
        return;
    }
    assert_eq!(output.is_empty(), input.is_empty(), "only empty input gives empty output");
    assert!(str::from_utf8(input).is_err() || str::from_utf8(&output).is_ok(), "a character was cut");
    assert!(mode % 4 != 0 || output.len() <= input.len(), "the output grew");
}

/// Settings that touch no file.
pub fn stateless() -> Settings {
    Settings { options: Options { threshold_bytes: 0, ..Options::default() }, ..Settings::default() }
}
