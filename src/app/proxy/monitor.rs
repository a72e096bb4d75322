//! What the proxy tells about itself: the counts behind `GET /stats`, and warnings on stderr.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::rewrite::Rewritten;
use crate::app::failure::note;

/// Each warning is printed once, and only so many, so that a stderr which nobody reads never fills.
const MAX_WARNINGS: usize = 50;

#[derive(Default)]
pub struct Monitor {
    is_silent: bool,
    warnings: Mutex<HashSet<String>>,
    requests: AtomicU64,
    open_requests: AtomicU64,
    upstream_failures: AtomicU64,
    results_shrunk: AtomicU64,
    tokens_before: AtomicU64,
    tokens_after: AtomicU64,
}

impl Monitor {
    pub fn new(is_silent: bool) -> Self {
        Self { is_silent, ..Self::default() }
    }

    pub fn open_request(self: &Arc<Self>) -> OpenRequest {
        self.requests.fetch_add(1, Relaxed);
        self.open_requests.fetch_add(1, Relaxed);
        OpenRequest(Arc::clone(self))
    }

    pub fn count(&self, rewritten: &Rewritten) {
        self.results_shrunk.fetch_add(rewritten.new_results, Relaxed);
        self.tokens_before.fetch_add(rewritten.tokens_before, Relaxed);
        self.tokens_after.fetch_add(rewritten.tokens_after, Relaxed);
        if let Some(trouble) = &rewritten.warning {
            self.warn(format_args!("{trouble:#}"));
        }
    }

    pub fn warn(&self, trouble: impl Display) {
        if !self.is_silent && self.is_worth_saying(trouble.to_string()) {
            note(format_args!("warning: {trouble}"));
        }
    }

    fn is_worth_saying(&self, warning: String) -> bool {
        self.warnings.lock().is_ok_and(|mut said| said.len() < MAX_WARNINGS && said.insert(warning))
    }

    pub fn stats(&self, cache_bytes: usize) -> Value {
        let (before, after) = (self.tokens_before.load(Relaxed), self.tokens_after.load(Relaxed));
        json!({
            "requests": self.requests,
            "open_requests": self.open_requests,
            "upstream_failures": self.upstream_failures,
            "results_shrunk": self.results_shrunk,
            "tokens_before": before,
            "tokens_after": after,
            "tokens_saved": before.saturating_sub(after),
            "cache_bytes": cache_bytes,
        })
    }
}

/// A forwarded request, until its answer has ended or its client has left.
pub struct OpenRequest(Arc<Monitor>);

impl OpenRequest {
    pub fn report_failure(&self, failure: impl Display) {
        self.0.upstream_failures.fetch_add(1, Relaxed);
        self.0.warn(failure);
    }
}

impl Drop for OpenRequest {
    fn drop(&mut self) {
        self.0.open_requests.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_are_said_once_and_run_out() {
        let monitor = Monitor::default();
        let said = (0..4 * MAX_WARNINGS).filter(|number| monitor.is_worth_saying((number / 2).to_string()));
        assert!(said.eq((0..MAX_WARNINGS).map(|number| number * 2)));
    }
}
