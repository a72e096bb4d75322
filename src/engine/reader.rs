//! The one interface between the filter and the treatment of each kind of content.

use super::page::{Budget, Page};

/// Reads one stream in bounded memory and condenses it.
///
/// The bytes are decoded and have no byte order mark. The page must not depend on how they were chunked.
pub(crate) trait Reader {
    fn push(&mut self, bytes: &[u8]);

    /// Condenses what no earlier page has covered.
    ///
    /// `limits` is what is left of the user's hard limits; default ceilings are the reader's own affair.
    /// `failed` says that the producer exited with a non-zero status.
    fn finish(&mut self, limits: Budget, failed: bool) -> Page;

    /// Whether it holds an error that no page has shown.
    fn holds_evidence(&mut self) -> bool {
        false
    }

    /// Shows where a silent producer stands, if this kind of content can be condensed in parts.
    fn stall(&mut self, _limits: Budget) -> Option<Page> {
        None
    }
}
