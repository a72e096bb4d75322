//! Turns a choice of rows into the sequence to print: each row, and the gaps between them.

use super::appraisal::Appraisal;
use super::gap::{Contents, Gap};
use crate::engine::signal::Kind;

pub(super) enum Item {
    Row(usize),
    Gap(Gap),
}

/// `chosen` is in order. One blank line is kept between neighbours if `keeps_blanks`.
pub(super) fn of(log: &Appraisal, chosen: &[usize], keeps_blanks: bool) -> Vec<Item> {
    let rows = &log.pool.rows;
    let mut is_shown = vec![false; rows.len()];
    chosen.iter().for_each(|&index| is_shown[log.kin[index].text as usize] = true);

    let mut items = Vec::with_capacity(chosen.len() + 8);
    let (mut next, mut next_line) = (log.pool.first_unprinted(), log.pool.printed_lines + 1);
    for &index in chosen.iter().filter(|&&index| rows[index].kind != Kind::Blank) {
        let mut gap = measure(log, next..index, next_line, &is_shown);
        gap.contents.add(rows[index].hole);
        if gap.contents.lines > 0 {
            items.push(Item::Gap(Gap { last: gap.last.max(rows[index].line - 1).max(gap.first), ..gap }));
        } else if keeps_blanks && next < index && !items.is_empty() && log.repeats[index].earlier == 0 {
            items.push(Item::Row(next));
        }
        items.push(Item::Row(index));
        (next, next_line) = (index + 1, rows[index].last_line() + 1);
    }
    let gap = measure(log, next..rows.len(), next_line, &is_shown);
    if gap.contents.lines > 0 || (items.is_empty() && gap.first <= log.pool.last_line) {
        items.push(Item::Gap(Gap { last: gap.last.max(log.pool.last_line), ..gap }));
    }
    items
}

fn measure(log: &Appraisal, omitted: std::ops::Range<usize>, first: u64, is_shown: &[bool]) -> Gap {
    let mut gap = Gap { first, ..Gap::default() };
    for index in omitted {
        let row = &log.pool.rows[index];
        let contents = Contents::of(row);
        gap.contents.add(row.hole);
        gap.contents.add(contents);
        if contents.lines == 0 {
            continue;
        }
        // Rows may share a line: an overdrawn error and the frame over it, or a regrouped run.
        (gap.first, gap.last) = (gap.first.min(row.line), row.last_line());
        gap.library_frames += u32::from(row.kind == Kind::LibraryFrame);
        if log.repeats[index].earlier > 0 {
            gap.of_repeated_reports = gap.of_repeated_reports.saturating_add(contents.lines);
        }
        if is_shown[log.kin[index].text as usize] {
            gap.repeats = gap.repeats.saturating_add(contents.lines);
            gap.repeated_warnings = gap.repeated_warnings.saturating_add(contents.warnings);
            gap.repeated_errors = gap.repeated_errors.saturating_add(contents.errors);
        }
    }
    gap
}
