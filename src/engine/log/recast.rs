//! Corrects the kinds that only a row's neighbours can settle. Doing so twice changes nothing.

use super::pool::Pool;
use crate::engine::signal::{Kind, classify, layout};

/// A CI runner echoes a step's script and environment in at most this many lines.
const MAX_ECHO_ROWS: usize = 150;

pub(super) fn recast(pool: &mut Pool) {
    // The indent of the library frame or the note whose quoted source may follow.
    let mut folded: Option<(usize, Kind)> = None;
    for index in 0..pool.rows.len() {
        let row = pool.rows[index];
        let text = pool.text(&row);
        let indent = layout::indent(text);
        let before = index.checked_sub(1).filter(|_| row.hole.lines == 0).map(|before| pool.rows[before]);
        let is_under = |above: &super::pool::Row| indent > layout::indent(pool.text(above));
        match (row.kind, before) {
            // Rust and Go put a frame's function and its file on two lines.
            (Kind::LibraryFrame, Some(above))
                if is_under(&above) && layout::names_function(pool.text(&above)) =>
            {
                pool.rows[index - 1].kind = Kind::LibraryFrame;
            }
            // A message that points into the source is a diagnostic, whatever its words.
            (Kind::Frame, Some(above))
                if layout::is_pointer(text)
                    && matches!(above.kind, Kind::Plain | Kind::Doubt | Kind::Progress) =>
            {
                pool.rows[index - 1].kind =
                    if layout::is_note(pool.text(&above)) { Kind::Plain } else { Kind::Error };
            }
            // Some tools tag every line of a message, and its later lines are not errors of their own.
            (Kind::Error | Kind::Warning, Some(above)) if above.nth <= 2 || indent > 0 => {
                let (tag, body) = text.split_at(layout::prefix_bytes(text));
                let goes_on = || match classify(body).kind {
                    Kind::Doubt => indent > 0 && layout::location(text).is_none(),
                    kind => !kind.is_alarm(),
                };
                if !tag.is_empty() && shares_tag(pool.text(&above), tag) && goes_on() {
                    pool.rows[index].kind =
                        if row.kind == Kind::Error && indent > 0 { Kind::Doubt } else { Kind::Plain };
                }
            }
            (Kind::Step, _) => recast_echo(pool, index),
            (Kind::Plain | Kind::Doubt, _) => {
                if let Some((_, kind)) = folded.filter(|(outer, _)| indent > *outer) {
                    pool.rows[index].kind = kind;
                    continue;
                }
            }
            _ => {}
        }
        folded = matches!(row.kind, Kind::LibraryFrame | Kind::Aside).then_some((indent, row.kind));
    }
}

fn shares_tag(line: &[u8], tag: &[u8]) -> bool {
    line.starts_with(tag) || line == tag.trim_ascii_end()
}

/// A step's script may speak of errors that never happened.
fn recast_echo(pool: &mut Pool, step: usize) {
    let following = pool.rows[step + 1..].iter().take(MAX_ECHO_ROWS);
    let mut following = following.take_while(|row| row.kind != Kind::Step && row.hole.lines == 0);
    let is_group = layout::opens_group(pool.text(&pool.rows[step]));
    if let Some(rows) = is_group.then(|| following.position(|row| row.kind == Kind::Noise)).flatten() {
        pool.rows[step + 1..][..rows]
            .iter_mut()
            .filter(|row| row.kind != Kind::Blank)
            .for_each(|row| row.kind = Kind::Aside);
    }
}
