//! Reads along in a stream of server-sent events, to tell data from keep-alives and a finished
//! answer from one that was cut off. It changes nothing, and holds at most [`MAX_LINE_BYTES`].

use std::io::{self, Write};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::coding::Coding;

/// A longer line is not parsed, so it may have been the last event.
const MAX_LINE_BYTES: usize = 256 * 1024;
const LAST_EVENTS: &[&str] = &[
    "message_stop",
    "error",
    "response.completed",
    "response.incomplete",
    "response.failed",
    "response.cancelled",
    "response.done",
];
const ANSWER_EVENT_PREFIXES: &[&str] = &["message_", "content_block_", "response."];

/// Takes a stream as it is on the wire.
pub enum Watcher {
    Plain(Events),
    Gzip(Box<flate2::write::MultiGzDecoder<Events>>),
    Zstd(zstd::stream::write::Decoder<'static, Events>),
}

impl Watcher {
    pub fn new(coding: Coding) -> io::Result<Self> {
        let events = Events::default();
        Ok(match coding {
            Coding::Identity => Self::Plain(events),
            Coding::Gzip => Self::Gzip(flate2::write::MultiGzDecoder::new(events).into()),
            Coding::Zstd => Self::Zstd(zstd::stream::write::Decoder::new(events)?),
        })
    }

    /// Whether `chunk` held any part of a data line.
    pub fn push(&mut self, chunk: &[u8]) -> io::Result<bool> {
        let earlier_bytes = self.events().data_bytes;
        let writer: &mut dyn Write = match self {
            Self::Plain(events) => events,
            Self::Gzip(decoder) => decoder,
            Self::Zstd(decoder) => decoder,
        };
        writer.write_all(chunk)?;
        writer.flush()?;
        Ok(self.events().data_bytes > earlier_bytes)
    }

    pub fn events(&mut self) -> &mut Events {
        match self {
            Self::Plain(events) => events,
            Self::Gzip(decoder) => decoder.get_mut(),
            Self::Zstd(decoder) => decoder.get_mut(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    NoEvent,
    /// Nothing shows that more has to follow.
    Unknown,
    /// An answer has begun, in the terms of one of the APIs.
    Unfinished,
    Finished,
}

#[derive(Default)]
pub struct Events {
    line: Vec<u8>,
    data_bytes: u64,
    progress: Progress,
}

impl Events {
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Takes a last line that has no line end.
    pub fn finish(&mut self) -> Progress {
        if self.progress != Progress::NoEvent || self.shown_by_line() == Some(Progress::Finished) {
            self.end_line();
        }
        self.progress
    }

    fn data(&self) -> Option<&[u8]> {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).strip_prefix(b"data:")
    }

    fn end_line(&mut self) {
        self.progress = match (self.progress, self.shown_by_line()) {
            (Progress::Finished, _) | (_, None) => self.progress,
            (Progress::Unfinished, Some(Progress::Unknown)) if self.line.len() < MAX_LINE_BYTES => {
                self.progress
            }
            (_, Some(shown)) => shown,
        };
        self.line.clear();
    }

    fn shown_by_line(&self) -> Option<Progress> {
        if let Some(name) = self.line.strip_prefix(b"event:") {
            // An error's data need not be JSON.
            return (name.trim_ascii() == b"error").then_some(Progress::Finished);
        }
        Some(match self.data()?.trim_ascii() {
            b"[DONE]" => Progress::Finished,
            data => serde_json::from_slice(data).map_or(Progress::Unknown, Event::progress),
        })
    }
}

impl Write for Events {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line_end = memchr::memchr2(b'\n', b'\r', bytes);
        let piece = &bytes[..line_end.unwrap_or(bytes.len())];
        self.line.extend_from_slice(&piece[..piece.len().min(MAX_LINE_BYTES - self.line.len())]);
        if self.data().is_some() {
            self.data_bytes += piece.len() as u64;
        }
        if line_end.is_some() {
            self.end_line();
        }
        Ok(line_end.map_or(bytes.len(), |end| end + 1))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(default)]
    r#type: &'a str,
    choices: Option<Vec<Choice<'a>>>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    finish_reason: Option<&'a str>,
}

impl Event<'_> {
    fn progress(self) -> Progress {
        // Some servers end Chat Completions with a reason but no [DONE].
        let has_reason =
            self.choices.iter().flatten().any(|choice| !choice.finish_reason.unwrap_or("").is_empty());
        if has_reason || self.error.is_some() || LAST_EVENTS.contains(&self.r#type) {
            Progress::Finished
        } else if self.choices.is_some()
            || ANSWER_EVENT_PREFIXES.iter().any(|start| self.r#type.starts_with(start))
        {
            Progress::Unfinished
        } else {
            Progress::Unknown
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "event: message_start\ndata: {\"type\":\"message_start\"}\n\n";
    const DELTA: &str = "data: {\"choices\":[{\"finish_reason\":null}]}\r\n\r\n";

    #[test]
    fn the_end_is_judged_alike_in_any_chunking_and_coding() {
        let overlong = format!("data: {{\"response\":\"{}\"}}\n\n", "x".repeat(MAX_LINE_BYTES));
        for (pieces, expected) in [
            ([": keep-alive\n\n", "event: message_start\n"], Progress::NoEvent),
            (["data: {\"type\":\"mess", ""], Progress::NoEvent),
            (["\u{feff}data: 1\n\n", ""], Progress::Unknown),
            ([START, "data: {\"type\":\"ping\"}\n\n"], Progress::Unfinished),
            ([START, "data: {\"type\":\"message_st"], Progress::Unfinished),
            ([START, "data: {\"type\":\"message_stop\"}\n\n"], Progress::Finished),
            ([START, "event: error\ndata: overloaded\n\n"], Progress::Finished),
            ([START, &overlong], Progress::Unknown),
            ([DELTA, DELTA], Progress::Unfinished),
            ([DELTA, "data: [DONE]"], Progress::Finished),
            (["data:{\"choices\":[{\"finish_reason\":\"stop\"}]}\r\r", DELTA], Progress::Finished),
            (["data: {\"type\":\"response.created\"}\n\n", ""], Progress::Unfinished),
            (["data: {\"type\":\"response.incomplete\"}\n\n", ""], Progress::Finished),
        ] {
            for coding in [Coding::Identity, Coding::Gzip, Coding::Zstd] {
                let stream = coding.encode(pieces.concat().into()).unwrap();
                for chunk_bytes in [1, 7, stream.len()] {
                    let mut watcher = Watcher::new(coding).unwrap();
                    assert!(stream.chunks(chunk_bytes).all(|chunk| watcher.push(chunk).is_ok()));
                    assert_eq!(watcher.events().finish(), expected, "{:.80} in {coding:?}", pieces.concat());
                }
            }
        }
    }

    #[test]
    fn only_data_lines_count_as_data() {
        let mut watcher = Watcher::new(Coding::Identity).unwrap();
        let chunks = [": data: no\n", "da", "ta: {", "}", "\n\n", "id: 7\n"];
        let held_data = chunks.map(|chunk| watcher.push(chunk.as_bytes()).unwrap());
        assert_eq!(held_data, [false, false, true, true, false, false]);
    }
}
