//! Finds the rows that a row makes no sense without: its headings, and the other half of a pair.

use crate::engine::log::pool::{Pool, Row};
use crate::engine::signal::{Kind, layout};

const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Default)]
pub(in crate::engine::log) struct Place {
    /// The nearest row above with less indent, or the one just above if that leads in to it.
    pub parent: Option<u32>,
    /// The banner of the row's section.
    pub banner: Option<u32>,
    /// The command of the row's step.
    pub step: Option<u32>,
    /// It and the row above are printed together or not at all.
    pub is_paired: bool,
}

pub(super) fn of(pool: &Pool, rows: &[Row]) -> Vec<Place> {
    let mut open: Vec<(u8, u32)> = Vec::new();
    let (mut banner, mut step) = (None, None);
    let place_of = |(index, row): (u32, &Row)| {
        let (kind, above) = (row.kind(), index.checked_sub(1).map(|above| &rows[above as usize]));
        if above.is_some_and(|above| above.split.source != row.split.source && row.split.source != 0) {
            (open, banner) = (Vec::new(), None);
        }
        while open.pop_if(|(outer, _)| *outer >= row.indent).is_some() {}
        // Tools indent these to line them up, not to put them under anything.
        let stands_alone =
            matches!(kind, Kind::Verdict | Kind::Failure | Kind::Progress | Kind::Step | Kind::Noise);
        let can_head = |&parent: &u32| {
            !stands_alone
                && !matches!(rows[parent as usize].kind(), Kind::Progress | Kind::Noise | Kind::Verdict)
        };
        let parent = open.last().map(|&(_, parent)| parent).filter(can_head);
        if open.len() < MAX_DEPTH {
            open.push((row.indent, index));
        }
        if stands_alone || matches!(kind, Kind::Heading | Kind::StepFailed | Kind::StepPassed | Kind::Pass) {
            banner = None;
        }
        let above = above.filter(|_| !row.follows_blank && !row.follows_hole);
        let leads_in = |above: &Row| {
            kind.is_alarm()
                && above.kind() == Kind::Plain
                && above.indent == row.indent
                && pool.body(above).ends_with(b":")
        };
        let place = Place {
            parent: if above.is_some_and(leads_in) { Some(index - 1) } else { parent },
            banner,
            step: step.filter(|_| kind != Kind::Step),
            is_paired: above.is_some_and(|above| is_pair(pool, above, row)),
        };
        match kind {
            Kind::Heading => banner = Some(index),
            Kind::Step => step = Some(index),
            Kind::StepFailed | Kind::StepPassed => step = None,
            _ => {}
        }
        place
    };
    (0..).zip(rows).map(place_of).collect()
}

/// A frame and its file or source, a message and its pointer, or a line and its underline.
fn is_pair(pool: &Pool, above: &Row, row: &Row) -> bool {
    let is_frame =
        matches!(above.kind(), Kind::Frame | Kind::LibraryFrame) && !layout::is_pointer(pool.body(above));
    (is_frame && row.indent > above.indent)
        || layout::is_pointer(pool.body(row))
        || layout::is_underline(pool.body(row))
}
