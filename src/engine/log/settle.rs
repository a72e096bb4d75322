//! Measures the indent of the newest rows, and corrects the kinds that only neighbours can settle.

use super::pool::{Pool, Row};
use crate::engine::signal::{Kind, classify, layout};

/// A CI runner echoes a step's script and environment in at most this many lines.
const MAX_ECHO_ROWS: usize = 150;
const SOURCES: usize = 64;

/// What is remembered of one source's lines.
#[derive(Clone, Copy, Default)]
struct Above {
    row: Option<usize>,
    /// The indent of the library frame or the note whose quoted source may follow.
    folded: Option<(u8, Kind)>,
    /// The step whose script is being echoed.
    echoing: Option<usize>,
    /// All since the last frame has been indented.
    is_in_trace: bool,
    /// The runner's latest note of an error in this step.
    noted: Option<usize>,
}

pub(super) fn settle(pool: &mut Pool) {
    let (rows, text) = (&mut pool.rows, &pool.text);
    let mut sources = [Above { row: pool.ready_rows.checked_sub(1), ..Above::default() }; SOURCES];
    for index in pool.ready_rows..rows.len() {
        let body = &text[rows[index].body()];
        rows[index].indent = layout::indent(body).min(u8::MAX.into()) as u8;
        let (kind, indent) = (rows[index].kind(), rows[index].indent);
        let source = &mut sources[usize::from(rows[index].split.source) % SOURCES];
        let above = source.row.replace(index).filter(|_| !rows[index].follows_blank);
        match (kind, above) {
            // A trace that is printed innermost last ends in its error, whatever that is called.
            (Kind::Plain | Kind::Doubt, Some(above))
                if indent == 0
                    && rows[above].indent > 0
                    && source.is_in_trace
                    && layout::names_type(body) =>
            {
                rows[index].seen.kind = Kind::Error;
            }
            (Kind::Plain | Kind::Doubt, Some(_)) => {
                if let Some((_, kind)) = source.folded.filter(|(outer, _)| indent > *outer) {
                    rows[index].seen.kind = kind;
                    continue;
                }
            }
            (Kind::Frame | Kind::LibraryFrame, Some(above)) => {
                rows[above].seen.kind =
                    over_frame(&rows[above], &text[rows[above].body()], &rows[index], body);
            }
            (Kind::Error | Kind::Warning, Some(above)) if rows[above].seen.earlier <= 1 || indent > 0 => {
                rows[index].seen.kind = under_tag(&text[rows[above].body()], &rows[index], body);
            }
            (Kind::Step, _) => {
                (source.echoing, source.noted) = (layout::opens_group(body).then_some(index), None)
            }
            // A runner may flag each of a step's errors, and only the last flag is its verdict.
            (Kind::StepFailed, _) if layout::opens_group(body) => {
                source
                    .noted
                    .replace(index)
                    .into_iter()
                    .for_each(|earlier| rows[earlier].seen.kind = Kind::Error);
            }
            // A step's script may speak of errors that never happened.
            (Kind::Noise, _) => {
                if let Some(step) = source.echoing.take().filter(|step| index - step <= MAX_ECHO_ROWS) {
                    rows[step + 1..index].iter_mut().for_each(|row| row.seen.kind = Kind::Aside);
                }
            }
            _ => {}
        }
        source.is_in_trace =
            matches!(kind, Kind::Frame | Kind::LibraryFrame) || (source.is_in_trace && indent > 0);
        source.folded = matches!(kind, Kind::LibraryFrame | Kind::Aside).then_some((indent, kind));
    }
}

/// The kind of `row`, given that a frame follows it.
fn over_frame(row: &Row, text: &[u8], frame: &Row, frame_text: &[u8]) -> Kind {
    let is_message = matches!(row.kind(), Kind::Plain | Kind::Doubt | Kind::Progress);
    match frame.indent > row.indent {
        // A message that points into the source is a diagnostic, whatever its words.
        _ if is_message && layout::is_pointer(frame_text) => {
            if layout::is_note(text) {
                Kind::Plain
            } else {
                Kind::Error
            }
        }
        // Rust and Go put a frame's function and its file on two lines.
        true if !row.kind().is_error() && layout::names_function(text) => frame.kind(),
        // A message over a trace tells of trouble, though it may have no word for it.
        true if is_message && row.indent == 0 => Kind::Doubt,
        _ => row.kind(),
    }
}

/// Some tools tag every line of a message, and its later lines are not errors of their own.
fn under_tag(above: &[u8], row: &Row, text: &[u8]) -> Kind {
    let (tag, rest) = text.split_at(layout::prefix_bytes(text));
    let goes_on = || match classify(rest).kind {
        Kind::Doubt => row.indent > 0 && layout::location(text).is_none(),
        kind => !kind.is_alarm(),
    };
    match !tag.is_empty() && (above.starts_with(tag) || above == tag.trim_ascii_end()) && goes_on() {
        true if row.kind() == Kind::Error && row.indent > 0 => Kind::Doubt,
        true => Kind::Plain,
        false => row.kind(),
    }
}
