//! The filter as its callers see it: bytes go in, and it is told of silence and of the end.

use super::ending::{Ending, LastMarker, Tally};
use super::explain::Explanation;
use super::page::{Budget, Omitted, Page};
use super::printed::Printed;
use super::stall::Period;
use super::stream::Stream;
use super::summary::Summary;
use super::text::decode::Decoder;
use super::{Options, Recall, Report};

/// Shrinks one stream. Every method appends what is ready to print to `out`.
pub struct Filter<'o> {
    options: &'o Options,
    input: Tally,
    output: Printed,
    decoder: Decoder,
    mode: Mode<'o>,
    explanation: Option<Explanation>,
}

enum Mode<'o> {
    Streaming(Box<Stream<'o>>),
    Holding(Box<Summary<'o>>),
}

impl<'o> Filter<'o> {
    /// Starts a run.
    pub fn new(options: &'o Options) -> Self {
        let mode = if options.streams() {
            Mode::Streaming(Box::new(Stream::new(options)))
        } else {
            Mode::Holding(Box::default())
        };
        let output = Printed {
            tally: Tally::default(),
            room: Budget::limits(options),
            omitted: Omitted::default(),
            reasons: Vec::new(),
        };
        let explanation = options.explain.then(Explanation::default);
        Self { options, input: Tally::default(), output, decoder: Decoder::default(), mode, explanation }
    }

    /// Takes the next bytes of the input.
    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        const STEP_BYTES: usize = 256 * 1024;
        bytes.chunks(STEP_BYTES).for_each(|chunk| self.take(chunk, false, out));
    }

    fn take(&mut self, bytes: &[u8], last: bool, out: &mut Vec<u8>) {
        let text = self.decoder.decode(bytes, last);
        self.input.push(text);
        self.explanation.iter_mut().for_each(|explanation| explanation.push(text));
        match &mut self.mode {
            Mode::Streaming(stream) => {
                stream.push(text);
                stream.drain(|page| self.output.print_part(page, out));
            }
            Mode::Holding(summary) => summary.push(bytes, text, self.options),
        }
    }

    /// Call once for each period of silence. It shows where the producer stands, less often each time.
    pub fn stall(&mut self, out: &mut Vec<u8>) {
        match &mut self.mode {
            Mode::Streaming(stream) => {
                stream.stall();
                stream.drain(|page| self.output.print_part(page, out));
            }
            Mode::Holding(summary) => summary.report(Period::Silent, self.options, &mut self.output, out),
        }
    }

    /// Call at long, even intervals. It shows what a producer that is never silent has said, less often
    /// each time.
    pub fn overdue(&mut self, out: &mut Vec<u8>) {
        match &mut self.mode {
            Mode::Streaming(_) => self.pause(out),
            Mode::Holding(summary) => summary.report(Period::Held, self.options, &mut self.output, out),
        }
    }

    /// Call after a moment's silence, when the options stream. It prints lines held for a redraw.
    pub fn pause(&mut self, out: &mut Vec<u8>) {
        if let Mode::Streaming(stream) = &mut self.mode {
            stream.pause();
            stream.drain(|page| self.output.print_part(page, out));
        }
    }

    /// Call from time to time when following. If lines were left out, it prints their counts and ends the
    /// segment: the bytes pushed from now on are a new original, with lines counted from 1.
    pub fn checkpoint(&mut self, out: &mut Vec<u8>) -> Option<Ending> {
        let Mode::Streaming(stream) = &mut self.mode else { return None };
        stream.checkpoint();
        stream.drain(|page| self.output.print_part(page, out));
        self.output.omitted.best()?;
        stream.start_segment();
        let strategy = stream.strategy();
        Some(self.ending("log", strategy, true, self.output.omitted.best().is_some(), None))
    }

    /// Ends the input. `exit_status` is the producer's, where the caller knows it.
    pub fn finish(mut self, exit_status: Option<i32>, out: &mut Vec<u8>) -> Ending {
        self.take(&[], true, out);
        match &mut self.mode {
            Mode::Streaming(stream) => {
                stream.finish();
                stream.drain(|page| self.output.print_part(page, out));
                let (strategy, omits) = (stream.strategy(), self.output.omitted.best().is_some());
                if omits {
                    self.output.print_page(&Page::default(), out);
                }
                // Input with nothing visible in it must not look like no input.
                if self.output.tally.meter.bytes() == 0 && self.input.meter.bytes() > 0 {
                    self.output.print(b"\n", out);
                }
                let changed = omits || self.output.tally.meter.bytes() != self.input.meter.bytes();
                self.ending("log", strategy, changed, omits, exit_status)
            }
            Mode::Holding(summary) => {
                let start = out.len();
                let outcome = summary.finish(self.options, &self.input, exit_status, &mut self.output, out);
                if let Some(explanation) = &self.explanation {
                    let summary = out.split_off(start);
                    explanation.write(&summary, outcome.kind, !outcome.changed, &self.output.reasons, out);
                }
                self.ending(outcome.kind, outcome.strategy, outcome.changed, outcome.changed, exit_status)
            }
        }
    }

    fn ending(
        &mut self,
        kind: &'static str,
        strategy: &'static str,
        changed: bool,
        is_marked: bool,
        exit_status: Option<i32>,
    ) -> Ending {
        let omission = std::mem::take(&mut self.output.omitted).best();
        let last_marker =
            LastMarker { omission, exit_status, is_binary: kind == "binary", room: self.output.room };
        let (input, output) = (std::mem::take(&mut self.input), std::mem::take(&mut self.output.tally));
        Ending { kind, strategy, changed, input, output, last_marker: is_marked.then_some(last_marker) }
    }
}

/// Shrinks `input` in one call, for a caller that keeps no originals.
pub fn shrink(input: &[u8], options: &Options) -> (Vec<u8>, Report) {
    let mut out = Vec::new();
    let mut filter = Filter::new(options);
    filter.push(input, &mut out);
    let report = filter.finish(None, &mut out).close(Recall::Off, &mut out);
    (out, report)
}
