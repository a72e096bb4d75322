//! Shrinks build, test and CI output to the lines that matter.
//!
//! [`shrink`] does it in one call:
//!
//! ```
//! let mut log: String = (0..500).map(|n| format!("   Compiling part{n} v1.0.0\n")).collect();
//! log.push_str("error: linker `cc` not found\n");
//!
//! let (summary, report) = headroom::shrink(log.as_bytes(), &headroom::Options::default());
//!
//! assert!(String::from_utf8_lossy(&summary).contains("error: linker `cc` not found"));
//! assert!(report.tokens_out * 20 < report.tokens_in);
//! ```
//!
//! [`Filter`] takes a stream of any length in bounded memory. It does no I/O, so the caller prints its
//! output and decides whether to keep the original:
//!
//! ```
//! use headroom::{Filter, Options, Recall};
//!
//! let options = Options { max_lines: Some(10), ..Options::default() };
//! let (mut filter, mut out) = (Filter::new(&options), Vec::new());
//! for attempt in 0..10_000 {
//!     filter.push(format!("waiting for the database, attempt {attempt}\n").as_bytes(), &mut out);
//! }
//! let ending = filter.finish(Some(1), &mut out);
//! assert!(ending.needs_original());
//! let report = ending.close(Recall::Off, &mut out);
//!
//! assert!(report.lines_in == 10_000 && report.lines_out <= 10);
//! ```
//!
//! The default feature `proxy` belongs to the binary. A program that only filters can turn it off.

/// The binary's own code. It is public for tests and fuzzing, and may change in any release.
#[doc(hidden)]
pub mod app;
#[warn(missing_docs)]
mod engine;

pub use engine::*;
