//! Inputs of any size, written straight to files so that this process stays small.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// Makes the part of an input that has the given number.
type Part = fn(usize) -> String;

/// A name, what comes before and after, and the part that repeats between.
pub type Recipe = (&'static str, [&'static str; 2], Part);

pub const CONTENT: [Recipe; 9] = [
    ("json", ["[\n", "  {}\n]\n"], |n| format!("  {},\n", record(n))),
    ("json lines", ["", ""], |n| record(n) + "\n"),
    ("search", ["", ""], |n| {
        format!("src/{}.rs:{}:    let {} = total({n});\n", word(n / 40), n % 40 + 1, word(n))
    }),
    ("list", ["", ""], |n| format!("./src/{}/{}/{}.rs\n", word(n / 400), word(n / 20), word(n))),
    ("diff", ["", ""], |n| {
        let (file, hunk) = (word(n), " fn total() {\n-    sum(a, b)\n+    sum(a, b) + tax\n }\n");
        format!("diff --git a/{file}.rs b/{file}.rs\n--- a/{file}.rs\n+++ b/{file}.rs\n")
            + &format!("@@ -1,3 +1,3 @@\n{hunk}").repeat(8)
    }),
    ("code", ["import math\n\n", ""], |n| {
        format!(
            "def {}(parcel, rates):\n{}    return total\n\n\n",
            word(n),
            format!("    total = rates.lookup(parcel.zone, parcel.weight, {n}) * parcel.count\n").repeat(6)
        )
    }),
    ("table", ["id,account,cents,state\n", ""], |n| {
        format!("{n},{},{},booked\n", word(n % 50), n * 7919 % 100_000)
    }),
    ("html", ["<!doctype html><html><body><main>\n", "</main></body></html>\n"], |n| {
        format!(
            "<h2 id=\"{n}\">{}</h2>\n<p class=\"text\">A parcel is priced by <code>zone</code> and <a href=\"/w\">weight</a>.</p>\n",
            word(n)
        )
    }),
    ("text", ["# Notes\n\n", ""], |n| {
        format!("The {} depot sorts its parcels by zone and by weight before they leave.\n", word(n))
    }),
];

pub const HOSTILE: [Recipe; 8] = [
    ("all different", ["", ""], |n| {
        format!("10:00:00 {} {} {} {}\n", word(n), word(n * 7), word(n * 13), word(n * 101).repeat(6))
    }),
    ("all errors", ["", ""], |n| format!("error: {} {} {}\n", word(n), word(n * 7), word(n * 101).repeat(6))),
    ("one record", ["error: no stock\n", ""], |n| {
        format!("    at {}.run({}.java:{n})\n", word(n), word(n * 7))
    }),
    ("many classes", ["", ""], |n| {
        format!(
            "{}.c:{n}:1: error: {} is {} [{}]\n 1 | x = y;\n   | ^~~\n",
            word(n % 97),
            word(n),
            word(n * 7),
            word(n * 3)
        )
    }),
    ("many sources", ["", ""], |n| {
        format!(
            "{}-1  | {}{} {}\n",
            word(n % (3 + n / 20_000)),
            "  ".repeat(n % 3),
            ["error:", "sent"][n % 7 % 2],
            word(n)
        )
    }),
    ("one line", ["", ""], |n| format!("item {} is {n}, ", word(n))),
    ("deep nesting", ["", ""], |_| "[{\"a\":".repeat(10)),
    ("redraws", ["\n\n", ""], |n| {
        format!("\x1b[2A\x1b[2Kusers {}% |####      |\n\x1b[2Korders {n}/9 |##   |\n", n % 100)
    }),
];

pub const NPM_NOISE: Recipe = ("npm noise", ["", ""], |n| format!("npm http GET {}\n", n % 10));
pub const DUPLICATE_HITS: Recipe =
    ("duplicate hits", ["", ""], |n| format!("src/a.ts:{}:use(x);\n", n + 100));

fn record(n: usize) -> String {
    let (level, status) = if n % 997 == 500 { ("error", 500) } else { ("info", 200) };
    format!(
        r#"{{"id": {n}, "level": "{level}", "user": "{}", "status": {status}, "ms": {}, "message": "request completed"}}"#,
        word(n),
        n * 31 % 200
    )
}

/// A different word for each number, free of digits.
fn word(number: usize) -> String {
    format!("{number:03}").bytes().map(|digit| char::from(b"kulmonpris"[usize::from(digit - b'0')])).collect()
}

pub fn generate(folder: &Path, (_, [before, after], part): Recipe, bytes: usize) -> PathBuf {
    let path = folder.join("generated");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    let mut written = 0;
    let parts = (0..).map(part).take_while(|part| {
        written += part.len();
        written <= bytes
    });
    for text in [before.to_owned()].into_iter().chain(parts).chain([after.to_owned()]) {
        file.write_all(text.as_bytes()).unwrap();
    }
    path
}

/// The logs under `source`, one after another and again, up to `bytes`.
pub fn mixed_logs(folder: &Path, source: &Path, bytes: usize) -> PathBuf {
    let mut logs = Vec::new();
    find_logs(source, &mut logs);
    // A small input is one failing test run, since a mixture would be cut off before its first error.
    if bytes < 100_000 {
        logs = vec!["tests/fixtures/logs/pytest-verbose-fail/input.log".into()];
    }
    let path = folder.join("mixed.log");
    let (mut file, mut room) = (BufWriter::new(File::create(&path).unwrap()), bytes as u64);
    for log in logs.iter().cycle() {
        let (mut reader, mut line) = (BufReader::new(File::open(log).unwrap()), Vec::new());
        let length = fs::metadata(log).unwrap().len();
        reader.seek(SeekFrom::Start(length.saturating_sub(room))).unwrap();
        while reader.read_until(b'\n', &mut line).unwrap() > 0 {
            file.write_all(String::from_utf8_lossy(&line).as_bytes()).unwrap();
            line.clear();
        }
        room = room.saturating_sub(length);
        if room == 0 {
            break;
        }
    }
    path
}

/// `log` as a system's journal would print it.
pub fn prefixed(log: &Path) -> PathBuf {
    let path = log.with_extension("prefixed");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    for (n, line) in BufReader::new(File::open(log).unwrap()).lines().enumerate() {
        let (minute, second) = (n / 600 % 60, n / 10 % 60);
        writeln!(file, "Mar 01 10:{minute:02}:{second:02} host1 app[1234]: {}", line.unwrap()).unwrap();
    }
    path
}

fn find_logs(path: &Path, logs: &mut Vec<PathBuf>) {
    let Ok(entries) = fs::read_dir(path) else {
        return logs
            .extend(path.extension().is_some_and(|extension| extension == "log").then(|| path.to_owned()));
    };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().for_each(|path| find_logs(path, logs));
}
