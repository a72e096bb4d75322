use std::path::Path;

use headroom::{Filter, Format, Options, Recall};
use proptest::test_runner::{Config, RngSeed};

pub const ID: &str = "3f9a1c2e07b4";

pub fn log_options() -> Options {
    Options { format: Some(Format::Log), ..Options::default() }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn close(filter: Filter, out: &mut Vec<u8>) {
    filter.finish(None, out).close(Recall::Saved(ID), out);
}

pub fn in_chunks(input: &[u8], options: &Options, chunk_bytes: usize) -> Vec<u8> {
    let (mut filter, mut out) = (Filter::new(options), Vec::new());
    input.chunks(chunk_bytes).for_each(|chunk| filter.push(chunk, &mut out));
    close(filter, &mut out);
    out
}

pub fn filtered(input: impl AsRef<[u8]>, options: &Options) -> String {
    String::from_utf8_lossy(&in_chunks(input.as_ref(), options, usize::MAX)).into_owned()
}

pub fn summary(input: impl AsRef<[u8]>) -> String {
    filtered(input, &Options::default())
}

pub fn capture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new("tests/fixtures/logs").join(name).join("input.log")).unwrap()
}

/// A different word for each number, free of digits, so that lines differ in shape.
pub fn word(mut number: usize) -> String {
    let mut word = String::from("q");
    while number > 0 {
        word.push((b'g' + (number % 20) as u8) as char);
        number /= 20;
    }
    word
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

pub fn compiling(count: usize) -> String {
    lines(count, |number| format!("   Compiling {} v1.0.{number}", word(number)))
}

#[track_caller]
pub fn assert_has(output: &str, wanted: &[&str]) {
    for text in wanted {
        assert!(output.contains(text), "{text:?} is missing from:\n{output}");
    }
}
