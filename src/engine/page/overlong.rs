//! Makes one short line of an overlong one, for readers that want whole lines of bounded length.

use super::Omission;
use super::clip::Clipper;
use crate::engine::Patterns;
use crate::engine::terminal::{Line, Styles};
use crate::engine::text::lines::Origin;

/// The longest line that is passed on as it is.
pub(crate) const MAX_LINE_BYTES: usize = 8 * 1024;
const CLIPPED_BYTES: usize = 600;

pub(crate) struct Overlong {
    target_bytes: usize,
    open: Option<(Clipper, Origin)>,
    text: Vec<u8>,
}

impl Default for Overlong {
    fn default() -> Self {
        Self::clipped_to(CLIPPED_BYTES)
    }
}

impl Overlong {
    pub(crate) fn clipped_to(target_bytes: usize) -> Self {
        Self { target_bytes, open: None, text: Vec::new() }
    }

    /// Returns the line once it is whole, and what was cut from it.
    #[inline(always)]
    pub(crate) fn join<'a>(
        &'a mut self,
        line: Line<'a>,
        keep: &Patterns,
    ) -> Option<(Line<'a>, Option<Omission>)> {
        if self.passes(&line) { Some((line, None)) } else { self.clip(line, keep) }
    }

    /// Whether `join` would return `line` as it is.
    #[inline(always)]
    pub(crate) fn passes(&self, line: &Line) -> bool {
        line.ends && line.text.len() <= MAX_LINE_BYTES && self.open.is_none()
    }

    #[cold]
    fn clip(&mut self, line: Line, keep: &Patterns) -> Option<(Line<'_>, Option<Omission>)> {
        let (clipper, origin) =
            self.open.get_or_insert_with(|| (Clipper::new(self.target_bytes), line.origin));
        origin.byte = origin.byte.filter(|_| line.origin.byte.is_some() || line.text.is_empty());
        clipper.push(line.text, keep);
        let (clipper, origin) = self.open.take_if(|_| line.ends)?;
        self.text.clear();
        let omission = clipper.write(origin, &mut self.text);
        Some((
            Line {
                text: &self.text,
                origin: Origin { byte: None, ..origin },
                red: line.red,
                styles: Styles::PLAIN,
                ends: true,
            },
            omission,
        ))
    }
}
