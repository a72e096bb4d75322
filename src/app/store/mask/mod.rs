//! Overwrites credentials with [`MASK`], byte for byte, so that lines and bytes keep their numbers.
//!
//! Text is searched in overlapping windows at fixed offsets, so the result does not depend on how it
//! was chunked. A credential is sure to be masked whole if it is shorter than [`AHEAD_BYTES`].

mod assignment;
mod name;
mod option;
mod private_key;
mod providers;
mod scan;
mod url;
mod value;
mod visible;

use std::io;

use self::visible::Visible;

pub const MASK: u8 = b'*';
const WINDOW_BYTES: usize = 256 * 1024;
/// What can be read after the sign of a credential, and before it.
const AHEAD_BYTES: usize = 32 * 1024;
const BEHIND_BYTES: usize = 2 * 1024;
/// From the start of one window to that of the next.
const STEP_BYTES: usize = WINDOW_BYTES - AHEAD_BYTES - BEHIND_BYTES;

/// Masks text that is in memory as a whole, and says whether that changed it.
pub fn mask(mut text: &mut [u8]) -> bool {
    let mut search = Search::default();
    while let Some(window) = text.get_mut(..WINDOW_BYTES) {
        search.mask(window);
        text = &mut text[STEP_BYTES..];
    }
    search.mask(text);
    search.has_masked
}

/// Masks a stream as [`mask`] would mask all of it, and hands the result to `out` in pieces.
pub struct Masker<W> {
    search: Search,
    window: Vec<u8>,
    out: W,
}

impl<W: FnMut(&[u8]) -> io::Result<()>> Masker<W> {
    pub fn new(out: W) -> Self {
        Self { search: Search::default(), window: Vec::with_capacity(WINDOW_BYTES), out }
    }

    pub fn push(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some((now, later)) = bytes.split_at_checked(WINDOW_BYTES - self.window.len()) {
            self.window.extend_from_slice(now);
            self.search.mask(&mut self.window);
            (self.out)(&self.window[..STEP_BYTES])?;
            self.window.drain(..STEP_BYTES);
            bytes = later;
        }
        self.window.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes the rest, and says whether anything was masked.
    pub fn finish(mut self) -> io::Result<bool> {
        self.search.mask(&mut self.window);
        (self.out)(&self.window).map(|()| self.search.has_masked)
    }
}

#[derive(Default)]
struct Search {
    visible: Visible,
    has_masked: bool,
}

impl Search {
    /// A full window leaves the signs near its end to the next one.
    fn mask(&mut self, window: &mut [u8]) {
        let end = if window.len() == WINDOW_BYTES { WINDOW_BYTES - AHEAD_BYTES } else { window.len() };
        let (text, end) = self.visible.of(window, end);
        let mut spans = Vec::new();
        for find in [providers::find, assignment::find, url::find] {
            find(text, end, &mut spans);
        }
        spans.sort_unstable_by_key(|span| span.start);
        self.has_masked |= visible::overwrite(window, &spans, MASK);
    }
}

#[cfg(test)]
mod tests;
