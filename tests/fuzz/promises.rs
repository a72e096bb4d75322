//! What must hold for any input.

use headroom::app::config::Settings;
use headroom::{Filter, Format, Options, Recall, estimate_tokens};

fn filtered(input: &[u8], options: &Options, chunk_bytes: usize) -> Vec<u8> {
    let (mut filter, mut out) = (Filter::new(options), Vec::new());
    input.chunks(chunk_bytes).for_each(|chunk| filter.push(chunk, &mut out));
    filter.finish(None, &mut out).close(Recall::Saved("3f9a1c2e07b4"), &mut out);
    out
}

/// Filters `data` as `format`. Its first two bytes choose the options and the chunking.
pub fn check(data: &[u8], format: Option<Format>) {
    let [mode, size, input @ ..] = data else { return };
    let (mode, size) = (usize::from(*mode), usize::from(*size));
    let streams = format == Some(Format::Log) && mode % 4 == 3;
    let options = Options {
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
