//! What the ranker knows of a row. No feature holds any text of a log.
//!
//! The model refers to features by their place here, so any change needs a new training.

use std::ops::Range;

use super::forest::Features;
use crate::engine::log::pool::Row;
use crate::engine::log::record::{Log, Severity};
use crate::engine::signal::Kind;
use crate::engine::text::lanes;

const MAX_FEATURES: usize = 80;
const QUICK_FEATURES: usize = 12;

/// Four steps for each doubling of `count`, from 0.
#[inline(always)]
fn scaled(count: u32) -> u32 {
    fraction(count as f32 + 1.0).saturating_sub(64)
}

/// The same for any positive number, with 1 at 64.
#[inline(always)]
fn fraction(number: f32) -> u32 {
    (number.to_bits() >> 21).saturating_sub(127 * 4 - 64)
}

/// The lines and kinds of some rows, packed for the passes along them.
struct Sequence {
    lines: Vec<i32>,
    kinds: Vec<Kind>,
}

impl Sequence {
    fn of(rows: &[Row]) -> Self {
        let start = rows.first().map_or(0, |row| row.line);
        let lines = rows.iter().map(|row| row.line.saturating_sub(start).min(1 << 29) as i32).collect();
        Self { lines, kinds: rows.iter().map(Row::kind).collect() }
    }

    /// Sets how many lines each row of `run` is from `marked`.
    #[inline(always)]
    fn measure(&self, column: &mut [i8], run: Range<usize>, marked: i32) {
        for (cell, line) in column[run.clone()].iter_mut().zip(&self.lines[run]) {
            *cell = scaled((line - marked).abs().min(1 << 20) as u32) as i8;
        }
    }

    #[inline(always)]
    fn since(&self, features: &mut Features, name: &'static str, is_marked: impl Fn(Kind) -> bool) {
        features.add_with(name, |column| {
            let (mut start, mut marked) = (0, -1 << 30);
            for end in (0..column.len()).filter(|&row| is_marked(self.kinds[row])) {
                self.measure(column, start..end + 1, marked);
                (start, marked) = (end + 1, self.lines[end]);
            }
            self.measure(column, start..self.lines.len(), marked);
        });
    }

    #[inline(always)]
    fn until(&self, features: &mut Features, name: &'static str, is_marked: impl Fn(Kind) -> bool) {
        features.add_with(name, |column| {
            let mut start = 0;
            for end in (0..column.len()).filter(|&row| is_marked(self.kinds[row])) {
                self.measure(column, start..end, self.lines[end]);
                start = end;
            }
            self.measure(column, start..self.lines.len(), 1 << 30);
        });
    }
}

/// Adds the mean of `values` above each row and below it, in which each further row counts `decay` times less.
fn add_nearby(features: &mut Features, names: [&'static str; 2], decay: f32, values: &[f32]) {
    let pass = |cells: &mut dyn Iterator<Item = (&mut i8, &f32)>| {
        let mut sum = 0.0;
        for (cell, value) in cells {
            *cell = fraction(sum).min(127) as i8;
            // The floor keeps the sum from turning into a slow subnormal number.
            sum = sum * decay + value + 1e-9;
        }
    };
    features.add_with(names[0], |column| pass(&mut column.iter_mut().zip(values)));
    features.add_with(names[1], |column| pass(&mut column.iter_mut().zip(values).rev()));
}

/// The features that cost next to nothing, with room for `more`.
pub(super) fn quick(rows: &[Row], more: usize) -> Features {
    let (mut features, sequence) = (Features::new(rows.len(), QUICK_FEATURES + more), Sequence::of(rows));
    features.add("kind", sequence.kinds.iter().map(|&kind| kind as u8));
    features.add("red", rows.iter().map(|row| row.is_red));
    features.add("indent", rows.iter().map(|row| row.indent));
    features.add("length", rows.iter().map(|row| scaled(row.body().len() as u32)));
    features.add("earlier lines of its shape", rows.iter().map(|row| scaled(row.seen.earlier)));
    features.add("earlier lines of its family", rows.iter().map(|row| scaled(row.earlier_in_family.into())));
    let last = sequence.lines.last().copied().unwrap_or(0);
    features
        .add("lines to the end", sequence.lines.iter().map(|line| scaled(line.abs_diff(last).min(4_000))));
    sequence.since(&mut features, "lines since an error", |kind| kind == Kind::Error);
    sequence.until(&mut features, "lines to an error", |kind| kind == Kind::Error);
    sequence.until(&mut features, "lines to a failed step", |kind| kind == Kind::StepFailed);
    sequence.until(&mut features, "lines to a failure's verdict", |kind| kind == Kind::Failure);
    sequence.until(&mut features, "lines to a command", |kind| kind == Kind::Step);
    features
}

pub(super) fn all(log: &Log) -> Features {
    let mut features = quick(&log.rows, MAX_FEATURES - QUICK_FEATURES);
    add_form(&mut features, log);
    add_likeness(&mut features, log);
    add_record(&mut features, log);
    add_surroundings(&mut features, log);
    add_block(&mut features, log);
    features
}

fn add_form(features: &mut Features, log: &Log) {
    let (rows, bodies) = (&log.rows, || (0..log.rows.len()).map(|index| log.body(index).trim_ascii_start()));
    let counts = |body: &[u8]| {
        let classes = [(b'a', b'z'), (b'0', b'9'), (b':', b':'), (b' ', b' ')];
        lanes::masks(body, 0, |lane| classes.map(|(low, high)| lanes::between(lane, low, high)))
            .map(u64::count_ones)
    };
    let counts: Vec<[u32; 4]> = bodies().map(counts).collect();
    for (class, name) in ["small letters", "digits", "colons", "spaces"].into_iter().enumerate() {
        features.add(name, counts.iter().map(|counts| counts[class]));
    }
    features.add("first byte", bodies().map(|body| body.first().copied().unwrap_or(0)));
    features.add("last byte", bodies().map(|body| body.last().copied().unwrap_or(0)));
    features.add("kind below", rows.iter().skip(1).map(|row| row.kind() as u8));
    features.add(
        "step in indent below",
        rows.iter()
            .zip(rows.iter().skip(1))
            .map(|(row, next)| (64 + u32::from(next.indent)).saturating_sub(row.indent.into())),
    );
    let parent = |index: usize| log.places[index].parent.map_or(0, |parent| log.kind(parent as usize) as u8);
    features.add("kind of its heading", (0..rows.len()).map(parent));
}

fn add_likeness(features: &mut Features, log: &Log) {
    let mut copies = vec![0; log.rows.len()];
    log.alike.iter().for_each(|alike| copies[alike.text as usize] += 1);
    features.add("rows with its text", log.alike.iter().map(|alike| scaled(copies[alike.text as usize])));
    let lines = (0..log.rows.len()).map(|index| log.group(index).lines.min(1 << 20) as u32);
    features.add("lines in its group", lines.map(scaled));
}

fn add_record(features: &mut Features, log: &Log) {
    let records = || (0..log.rows.len()).map(|index| (index, log.record(index)));
    features.add("severity of its record", records().map(|(_, record)| record.severity as u8));
    features.add("rows in its record", records().map(|(_, record)| record.rows.len() as u32));
    features.add(
        "rows after its record's start",
        records().map(|(index, record)| (index - record.head()) as u32),
    );
    features.add(
        "rows after its record's message",
        records().map(|(index, record)| (64 + index).saturating_sub(record.message) as u32),
    );
    features.add("earlier records of its class", records().map(|(_, record)| scaled(record.earlier)));
    features.add(
        "records in its class",
        records().map(|(_, record)| scaled(log.classes[record.class].members.len() as u32)),
    );
}

fn add_surroundings(features: &mut Features, log: &Log) {
    let (rows, sequence) = (&log.rows, Sequence::of(&log.rows));
    sequence.since(features, "lines since a command", |kind| kind == Kind::Step);
    sequence.since(features, "lines since a failed step", |kind| kind == Kind::StepFailed);
    sequence.since(features, "lines since a failure's verdict", |kind| kind == Kind::Failure);
    sequence.since(features, "lines since routine", Kind::is_routine);
    sequence.until(features, "lines to routine", Kind::is_routine);
    sequence
        .until(features, "lines to a good verdict", |kind| matches!(kind, Kind::Verdict | Kind::StepPassed));

    // Counts from the start of each row's step, and up to the next step that failed.
    let is_new_error = |index: usize| {
        let record = log.record(index);
        record.severity == Severity::Error && record.is_distinct && record.message == index
    };
    let mut count =
        |name, is_forward: bool, resets: fn(Kind) -> bool, start: u32, counts: &dyn Fn(usize) -> bool| {
            features.add_with(name, |column| {
                let mut count = start;
                for index in (0..rows.len()).map(|nth| if is_forward { nth } else { rows.len() - 1 - nth }) {
                    count = if resets(sequence.kinds[index]) { 0 } else { count };
                    column[index] = scaled(count) as i8;
                    count += u32::from(counts(index));
                }
            });
        };
    let (far, is_failed): (u32, fn(Kind) -> bool) =
        (if log.count(Kind::StepFailed) > 0 { 1 << 20 } else { 0 }, |kind| kind == Kind::StepFailed);
    count("earlier errors in its step", true, |kind| kind == Kind::Step, 0, &is_new_error);
    count("errors before the step fails", false, is_failed, far, &is_new_error);
    count("commands before a step fails", false, is_failed, far, &|index| {
        matches!(log.kind(index), Kind::Step | Kind::StepPassed)
    });
    count("new lines before a step fails", false, is_failed, far, &|index| {
        log.alike[index].earlier == 0 && !log.kind(index).is_routine()
    });

    let marks = |is_marked: &dyn Fn(&Row) -> bool| {
        rows.iter().map(|row| f32::from(u8::from(is_marked(row)))).collect::<Vec<_>>()
    };
    add_nearby(features, ["errors above", "errors below"], 0.85, &marks(&|row| row.kind() == Kind::Error));
    add_nearby(features, ["doubts above", "doubts below"], 0.75, &marks(&|row| row.kind() == Kind::Doubt));
    add_nearby(
        features,
        ["warnings above", "warnings below"],
        0.85,
        &marks(&|row| row.kind() == Kind::Warning),
    );
    add_nearby(features, ["red above", "red below"], 0.8, &marks(&|row| row.is_red));
    add_nearby(
        features,
        ["new lines above", "new lines below"],
        0.85,
        &marks(&|row| row.earlier_in_family == 0 && !row.kind().is_routine()),
    );
    let mut whole = |name, count: usize| features.add(name, std::iter::repeat(scaled(count as u32)));
    whole("distinct errors in the log", (0..rows.len()).filter(|&index| is_new_error(index)).count());
    whole("red rows in the log", rows.iter().filter(|row| row.is_red).count());
}

/// Runs of rows that no routine line, command or verdict of a step interrupts.
fn blocks<'a>(log: &'a Log) -> impl Iterator<Item = &'a [Row]> {
    let is_wall = |row: &Row| {
        row.kind().is_routine() || matches!(row.kind(), Kind::Step | Kind::StepPassed | Kind::StepFailed)
    };
    log.rows.chunk_by(move |above, row| !row.follows_hole && is_wall(above) == is_wall(row))
}

/// Adds a feature that has one `value` for all the rows of each run. It gets the run's range.
fn add_by_run<'a>(
    features: &mut Features,
    name: &'static str,
    runs: impl Iterator<Item = &'a [Row]>,
    value: impl Fn(Range<usize>) -> u32,
) {
    features.add_with(name, |column| {
        let mut start = 0;
        for run in runs {
            column[start..start + run.len()].fill(value(start..start + run.len()).min(127) as i8);
            start += run.len();
        }
    });
}

fn steps<'a>(log: &'a Log) -> impl Iterator<Item = &'a [Row]> {
    log.rows.chunk_by(|above, row| {
        row.kind() != Kind::Step && !matches!(above.kind(), Kind::StepPassed | Kind::StepFailed)
    })
}

fn paragraphs<'a>(log: &'a Log) -> impl Iterator<Item = &'a [Row]> {
    log.rows.chunk_by(|_, row| !row.follows_blank && !row.follows_hole)
}

fn add_block(features: &mut Features, log: &Log) {
    let share = |rows: Range<usize>, is_marked: fn(&Row) -> bool| {
        (log.rows[rows.clone()].iter().filter(|row| is_marked(row)).count() * 100).div_ceil(rows.len()) as u32
    };
    add_by_run(features, "rows in its block", blocks(log), |rows| scaled(rows.len() as u32));
    add_by_run(features, "errors in its block", blocks(log), |rows| {
        share(rows, |row| row.kind() == Kind::Error)
    });
    add_by_run(features, "rows in its paragraph", paragraphs(log), |rows| scaled(rows.len() as u32));
    add_by_run(features, "alarms in its paragraph", paragraphs(log), |rows| {
        share(rows, |row| row.kind().is_alarm() || row.is_red)
    });
    add_by_run(features, "rows in its step", steps(log), |rows| scaled(rows.len() as u32));
    add_by_run(features, "errors in its step", steps(log), |rows| {
        scaled(log.rows[rows].iter().filter(|row| row.kind().is_error()).count() as u32)
    });
}

/// `odds` are the first forest's, for each row.
pub(super) fn add_first_pass(features: &mut Features, log: &Log, odds: &[f32]) {
    // With a mean share at about 1 in 64, even small shares stay apart.
    let scale = 256.0 / odds.iter().sum::<f32>();
    let shares: Vec<f32> = odds.iter().map(|odds| odds * scale).collect();
    features.add("first estimate", odds.iter().map(|&odds| fraction(odds)));
    features.add("first share", shares.iter().map(|&share| fraction(share)));
    add_nearby(features, ["share just above", "share just below"], 0.4, &shares);
    add_nearby(features, ["share above", "share below"], 0.85, &shares);
    let (mut of_group, mut of_record) = (vec![0.0; log.groups.len()], Vec::with_capacity(shares.len()));
    shares.iter().zip(&log.alike).for_each(|(share, alike)| of_group[alike.group as usize] += share);
    for record in &log.records {
        let best = shares[record.rows.clone()].iter().fold(0.0_f32, |best, &share| best.max(share));
        of_record.resize(record.rows.end, fraction(best));
    }
    features.add("best share in its record", of_record.into_iter());
    let mean = |index: usize| of_group[log.alike[index].group as usize] / log.group(index).rows as f32;
    features.add("mean share in its group", (0..shares.len()).map(|index| fraction(mean(index))));
    let mean = |rows: Range<usize>| fraction(shares[rows.clone()].iter().sum::<f32>() / rows.len() as f32);
    add_by_run(features, "mean share in its block", blocks(log), mean);
    add_by_run(features, "mean share in its paragraph", paragraphs(log), mean);
    add_by_run(features, "share of its step", steps(log), |rows| fraction(shares[rows].iter().sum()));
    let before = shares.iter().scan(0.0, |sum, share| Some(std::mem::replace(sum, *sum + share)));
    features.add("share before it", before.map(|sum| sum as u32 / 2));
}
