//! What has been chosen for a page, and how much room there is for the rest.

use crate::engine::log::fold::Fold;

pub(in crate::engine::log) struct Choice<'a> {
    pub is_shown: Vec<bool>,
    pub folds: &'a [Option<Fold>],
    /// How long a list of the names or places of like records may be.
    pub list_bytes: usize,
    /// There is so little room that all gaps share one marker.
    pub is_tight: bool,
    /// The length to which each row's line is shortened.
    pub line_bytes: &'a dyn Fn(usize) -> usize,
}
