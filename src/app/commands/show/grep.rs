//! Copies the lines of an original that match a pattern.
//!
//! A line longer than [`WINDOW_BYTES`] is searched in overlapping windows. If it matches, a second
//! reader that trails the first prints it, so memory stays bounded and time linear.

use std::io::{self, Write};

use regex::bytes::Regex;

use super::parts::{Text, visit_line, visit_selected, write_number};
use super::range::Ranges;

const WINDOW_BYTES: usize = 1024 * 1024;
/// The longest match that is sure to be found in a line longer than the window.
const OVERLAP_BYTES: usize = 64 * 1024;

pub fn copy_matches(
    [mut text, mut trailing]: [Text; 2],
    regex: &Regex,
    lines: Ranges,
    numbered: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut window = Vec::new();
    let mut trailing_line = 1;
    visit_selected(&mut text, lines, |text, number| {
        let Search { matched, slid } = search_line(text, regex, &mut window)?;
        if !matched {
            return Ok(());
        }
        write_number(number, numbered, out)?;
        if !slid {
            return out.write_all(&window);
        }
        for _ in trailing_line..number {
            visit_line(&mut trailing, |_| Ok(()))?;
        }
        trailing_line = number + 1;
        visit_line(&mut trailing, |piece| out.write_all(piece))
    })
}

struct Search {
    matched: bool,
    /// The window holds only the end of the line.
    slid: bool,
}

fn search_line(text: &mut Text, regex: &Regex, window: &mut Vec<u8>) -> io::Result<Search> {
    let (mut matched, mut slid) = (false, false);
    window.clear();
    // The edges of a window are not those of the line, so `^` and `$` must not match there.
    visit_line(text, |piece| {
        if window.len() > WINDOW_BYTES {
            matched =
                matched || regex.shortest_match_at(window, slid.into()).is_some_and(|end| end < window.len());
            window.drain(..window.len() - OVERLAP_BYTES);
            slid = true;
        }
        window.extend_from_slice(piece);
        Ok(())
    })?;
    let line = window.strip_suffix(b"\n").unwrap_or(window);
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    Ok(Search { matched: matched || regex.is_match_at(line, slid.into()), slid })
}
