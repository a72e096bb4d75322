//! What a runner, a collector or a logger puts before each line: `web-1  | `, `#12 0.31 `, a timestamp.
//!
//! No form is known in advance. `learn` finds the fields that most lines start with, and `Prefix::split`
//! sets them aside, so that all later stages see the bare line.

mod fields;
mod learn;

use xxhash_rust::xxh3::xxh3_64;

use self::fields::{Field, Fields, clock_seconds};
use super::signal::words::mix;

/// A longer prefix is taken for text.
const MAX_BYTES: usize = 200;
/// How many names are remembered to be harmless.
const KNOWN_NAMES: usize = 64;

/// One place in a prefix.
#[derive(Clone, Copy)]
struct Column {
    /// It holds a time or a count, and not the name of a source.
    is_time: bool,
    /// What its fields end in, as `Field::ending` gives it.
    ending: u8,
    /// The spaces after it that are no indent, if a prefix may end here.
    padding: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Prefix {
    columns: Vec<Column>,
    /// The first columns may be a wrapper's, around the output of a program that knew nothing of them.
    wrapper_columns: usize,
    /// The first columns name the source, where they are a wrapper's or tell several programs apart.
    source_columns: usize,
    known_names: Vec<u64>,
}

/// Where the prefix of one line ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct Split {
    /// The wrapper's part, which need not be printed on each line.
    pub wrapper_bytes: u8,
    pub bytes: u8,
    /// A hash of the names of its source, or 0 if it has none.
    pub source: u16,
    /// The program's own part has a time in it.
    pub is_stamped: bool,
}

impl Prefix {
    /// Whether the lines are a program's output that something else has wrapped.
    pub(crate) fn wraps(&self) -> bool {
        self.wrapper_columns > 0
    }

    /// Whether the lines are those of programs that something else runs or collects.
    pub(crate) fn has_sources(&self) -> bool {
        self.source_columns > 0
    }

    #[inline(always)]
    pub(crate) fn split(&mut self, line: &[u8]) -> Split {
        if self.columns.is_empty() { Split::default() } else { self.read(line) }
    }

    fn read(&mut self, line: &[u8]) -> Split {
        let (mut split, mut names, mut has_time) = (Split::default(), 0, false);
        for (index, field) in Fields::of(line).enumerate().take(self.columns.len()) {
            let column = self.columns[index];
            if field.ending() != column.ending || (column.is_time && !field.is_numeric()) {
                break;
            }
            if !column.is_time {
                let name = xxh3_64(field.text);
                if !self.is_harmless(name, field) {
                    break;
                }
                names = mix(names, name);
            }
            has_time |= column.is_time && index >= self.wrapper_columns;
            if let Some(padding) = column.padding {
                split.bytes = (field.end + fields::spaces(&line[field.end..]).min(padding)) as u8;
                split.is_stamped = has_time;
                if index < self.wrapper_columns {
                    split.wrapper_bytes = split.bytes;
                }
                if index < self.source_columns {
                    split.source = (names as u16).max(1);
                }
            }
        }
        split
    }

    /// A name that the sample did not have may be `error:`, which belongs to the message.
    fn is_harmless(&mut self, name: u64, field: Field) -> bool {
        self.known_names.resize(KNOWN_NAMES, 0);
        let known = &mut self.known_names[name as usize % KNOWN_NAMES];
        if *known != name && !field.is_message() {
            *known = name;
        }
        *known == name
    }
}

/// The time in `prefix`, in seconds since midnight or since the start.
pub(crate) fn seconds(prefix: &[u8]) -> Option<u64> {
    clock_seconds(prefix).or_else(|| Fields::of(prefix).find_map(Field::elapsed_seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "   Compiling shop v1\n\nerror: no field `tax`\n --> src/a.rs:1:2\n  |\n1 | a.tax\n\nit is over\nthe end\n";

    fn parts(text: &str) -> Vec<(String, String)> {
        let mut prefix = Prefix::learn(text.as_bytes());
        let part = |line: &str| {
            let split = prefix.split(line.as_bytes());
            (line[..split.wrapper_bytes.into()].to_owned(), line[split.bytes.into()..].to_owned())
        };
        text.lines().map(part).collect()
    }

    #[test]
    fn a_wrapper_of_any_form_is_set_aside() {
        let forms: [fn(usize) -> String; 9] = [
            |_| "web-1  | ".into(),
            |n| format!("#12 {n}.31 "),
            |_| "@acme/web:test: ".into(),
            |n| format!("10:00:0{n}  "),
            |n| format!("Mar  1 10:00:0{n} host1 app[1234]: "),
            |n| format!("[{n:4}.120000] "),
            |_| "web-7d9f app ".into(),
            |n| format!("10:00:0{n} {} | ", ["web.1   ", "worker.1"][n / 5]),
            |_| "    default: ".into(),
        ];
        for form in forms {
            let expected: Vec<_> =
                OUTPUT.lines().enumerate().map(|(n, line)| (form(n), line.into())).collect();
            let text: String = expected.iter().map(|(prefix, line)| format!("{prefix}{line}\n")).collect();
            assert_eq!(parts(&text), expected);
        }
    }

    #[test]
    fn a_programs_own_time_is_no_wrapper() {
        for wrapper in ["", "db-1 | "] {
            let line = |n| format!("{wrapper}2027-01-02 10:00:0{n} INFO served page {n}\n");
            let text: String = (0..9).map(line).collect();
            assert_eq!(parts(&text)[3], (wrapper.into(), "INFO served page 3".into()));
        }
    }

    #[test]
    fn text_that_only_starts_alike_has_no_prefix() {
        let forms: [fn(usize) -> String; 7] = [
            |n| format!("test case_{n} ... ok"),
            |n| format!("epoch {n}: loss 0.{n}"),
            |n| format!("src/a.c:{n}:1: warning: unused"),
            |n| format!("{}: {n}", ["name", "state", "size"][n % 3]),
            |n| format!("eu | {n} | open"),
            |n| ["  ~ bucket {", "      id     = 7", "    }"][n % 3].to_owned(),
            |n| format!("[INFO] {}step {n}", " ".repeat(n % 2)),
        ];
        for form in forms {
            let text: String = (0..30).map(|n| form(n) + "\n").collect();
            assert_eq!(parts(&text)[4], (String::new(), form(4)));
        }
    }

    #[test]
    fn a_late_error_is_not_taken_for_a_source() {
        let text: String = OUTPUT.lines().map(|line| format!("web:test: {line}\n")).collect();
        assert_eq!(Prefix::learn(text.as_bytes()).split(b"error: the task failed").bytes, 0);
    }
}
