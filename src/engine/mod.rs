//! The filter itself. It takes bytes and touches no file, clock, environment or process.

mod baseline;
mod binary;
mod content;
mod ending;
mod explain;
mod filter;
mod focus;
mod log;
mod options;
mod page;
mod prefix;
mod printed;
mod ranker;
mod reader;
mod section;
mod signal;
mod stall;
mod stream;
mod summary;
mod terminal;
mod text;

pub use baseline::Baseline;
pub use ending::{Ending, Recall, Report};
pub use filter::{Filter, shrink};
pub use focus::Focus;
pub use log::BaselineRun;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use log::training;
pub use options::{Format, Options, Patterns};
pub(crate) use page::clip::keep_last;
pub(crate) use page::is_last_marker;
pub use page::is_marker;
pub(crate) use section::recognise;
pub use text::decode::Decoder;
pub use text::tokens::estimate_tokens;
pub(crate) use text::{blocks, lanes};
