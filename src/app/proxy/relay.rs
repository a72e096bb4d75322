//! Passes an answer on, chunk by chunk, and makes sure that a broken one looks broken.
//!
//! An error from this body makes hyper close the client's connection without the final chunk.
//! Dropping it closes the upstream's. Only what precedes a stream's first event is held, up to
//! [`MAX_HELD_BYTES`], since until then a failure can still become a status that clients retry.

use std::fmt::{self, Display};
use std::future::poll_fn;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::CONTENT_TYPE;
use hyper::http::response::Parts;
use tokio::time::{Instant, Sleep, sleep};

use super::coding::Coding;
use super::events::{Progress, Watcher};
use super::monitor::OpenRequest;

const MAX_HELD_BYTES: usize = 64 * 1024;

#[derive(Debug)]
pub enum Break {
    Stalled(Duration),
    Closed,
}

impl Display for Break {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stalled(timeout) => {
                write!(formatter, "the upstream sent no data for {} s (--stall-timeout)", timeout.as_secs())
            }
            Self::Closed => formatter.write_str("the upstream closed its answer before the end"),
        }
    }
}

impl std::error::Error for Break {}

type Next = Option<Result<Frame<Bytes>, Break>>;

pub struct Relay {
    upstream: Incoming,
    /// `None` unless this is a stream of events that we can read.
    watcher: Option<Watcher>,
    held: Vec<u8>,
    stall_timeout: Duration,
    stall: Pin<Box<Sleep>>,
    failure: Option<Break>,
    request: OpenRequest,
}

impl Relay {
    pub fn new(upstream: Incoming, stall_timeout: Duration, request: OpenRequest) -> Self {
        let stall = Box::pin(sleep(stall_timeout));
        Self { upstream, watcher: None, held: Vec::new(), stall_timeout, stall, failure: None, request }
    }

    /// If `answer` announces events, waits for the first and watches the rest.
    pub async fn watch_events(&mut self, answer: &Parts) -> Result<(), Break> {
        let media_type = answer.headers.get(CONTENT_TYPE).map(|value| value.as_bytes().to_ascii_lowercase());
        let is_stream = media_type.is_some_and(|media_type| media_type.starts_with(b"text/event-stream"));
        if is_stream && answer.status.is_success() && !self.upstream.is_end_stream() {
            self.watcher = Coding::of(&answer.headers).and_then(|coding| Watcher::new(coding).ok());
        }
        while self.held.len() < MAX_HELD_BYTES
            && self.watcher.as_mut().is_some_and(|watcher| watcher.events().progress() == Progress::NoEvent)
            && let Some(frame) = poll_fn(|context| self.poll_upstream(context)).await
        {
            self.held.extend_from_slice(&frame?.into_data().unwrap_or_default());
        }
        Ok(())
    }

    fn poll_upstream(&mut self, context: &mut Context) -> Poll<Next> {
        let failure = match Pin::new(&mut self.upstream).poll_frame(context) {
            Poll::Ready(Some(Ok(frame))) => {
                if frame.data_ref().is_some_and(|chunk| self.holds_data(chunk)) {
                    self.stall.as_mut().reset(Instant::now() + self.stall_timeout);
                }
                return Poll::Ready(Some(Ok(frame)));
            }
            Poll::Ready(None) => match self.watcher.take().map(|mut watcher| watcher.events().finish()) {
                Some(Progress::NoEvent | Progress::Unfinished) => Break::Closed,
                _ => return Poll::Ready(None),
            },
            Poll::Ready(Some(Err(_))) => Break::Closed,
            Poll::Pending => {
                ready!(self.stall.as_mut().poll(context));
                Break::Stalled(self.stall_timeout)
            }
        };
        self.request.report_failure(&failure);
        Poll::Ready(Some(Err(failure)))
    }

    /// What cannot be read as events all counts as data.
    fn holds_data(&mut self, chunk: &[u8]) -> bool {
        let holds_data = self.watcher.as_mut().and_then(|watcher| watcher.push(chunk).ok());
        self.watcher.take_if(|_| holds_data.is_none());
        holds_data.unwrap_or(true)
    }
}

impl Body for Relay {
    type Data = Bytes;
    type Error = Break;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Next> {
        if !self.held.is_empty() {
            return Poll::Ready(Some(Ok(Frame::data(mem::take(&mut self.held).into()))));
        }
        if let Some(failure) = self.failure.take() {
            return Poll::Ready(Some(Err(failure)));
        }
        match ready!(self.poll_upstream(context)) {
            // On an error hyper drops what it has buffered. Waiting one turn lets it write that first.
            Some(Err(failure)) => {
                self.failure = Some(failure);
                context.waker().wake_by_ref();
                Poll::Pending
            }
            next => Poll::Ready(next),
        }
    }
}
