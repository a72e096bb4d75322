//! The trained model that ranks the lines of a log. It is compiled in, and read where it lies.

use std::borrow::Cow;

/// Three forests: the lengths of the first two in two bytes each, and then the trees of all three.
#[derive(Clone, Debug)]
pub struct Ranker(pub Cow<'static, [u8]>);

impl Default for Ranker {
    fn default() -> Self {
        Self(Cow::Borrowed(include_bytes!("log/rank/model.bin")))
    }
}

impl Ranker {
    /// The forest for thinning, and the first and the second pass.
    pub fn forests(&self) -> [&[u8]; 3] {
        let length = |at: usize| usize::from(u16::from_le_bytes([self.0[at], self.0[at + 1]]));
        let (quick, rest) = self.0[4..].split_at(length(0));
        let (first, second) = rest.split_at(length(2));
        [quick, first, second]
    }

    /// The opposite of `forests`.
    #[cfg(feature = "train")]
    pub fn of([quick, first, second]: [&[u8]; 3]) -> Self {
        let length = |trees: &[u8]| (trees.len() as u16).to_le_bytes();
        Self([&length(quick), &length(first), quick, first, second].concat().into())
    }
}
