//! Reads an earlier run into a baseline, through the same stages as the run that it is compared with.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use super::intake::Intake;
use super::record::{Log, Moment, Severity};
use crate::engine::Options;
use crate::engine::baseline::{Baseline, Failure, steady_hash};
use crate::engine::text::decode::Decoder;
use crate::engine::text::lines::Position;

/// How much of a run is held to find its prefix.
const SAMPLE_BYTES: usize = 512 * 1024;

/// Adds one earlier run, of any length, to a [`Baseline`].
pub struct BaselineRun {
    baseline: Rc<RefCell<Baseline>>,
    decoder: Decoder,
    sample: Vec<u8>,
    intake: Option<Intake<'static>>,
}

impl BaselineRun {
    /// Starts on a run that is to join those in `baseline`.
    pub fn new(baseline: Baseline) -> Self {
        Self {
            baseline: Rc::new(baseline.into()),
            decoder: Decoder::default(),
            sample: Vec::new(),
            intake: None,
        }
    }

    /// Takes the next bytes of the run's output.
    pub fn push(&mut self, bytes: &[u8]) {
        bytes.chunks(SAMPLE_BYTES).for_each(|chunk| self.take(chunk, false));
    }

    fn take(&mut self, bytes: &[u8], is_last: bool) {
        static OPTIONS: LazyLock<Options> = LazyLock::new(Options::default);
        let text = self.decoder.decode(bytes, is_last);
        if let Some(intake) = &mut self.intake {
            return intake.push(text);
        }
        self.sample.extend_from_slice(text);
        if is_last || self.sample.len() >= SAMPLE_BYTES {
            let held = std::mem::take(&mut self.sample);
            let held = held.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&held);
            let (input_bytes, sample) =
                if is_last { (held.len(), held) } else { (usize::MAX, &held[..SAMPLE_BYTES - 3]) };
            let intake = self.intake.insert(Intake::new(input_bytes, sample, Position::START, &OPTIONS));
            let baseline = Rc::clone(&self.baseline);
            intake.witness = Some(Box::new(move |row, body| {
                baseline.borrow_mut().add([row.seen.shape, steady_hash(body)])
            }));
            intake.push(held);
        }
    }

    /// Ends the run, and returns the baseline with it.
    pub fn finish(mut self) -> Baseline {
        self.take(&[], true);
        if let Some(intake) = &mut self.intake {
            intake.finish();
            let log = Log::new(&intake.pool, Moment::End);
            let errors = log
                .records
                .iter()
                .filter(|record| record.severity == Severity::Error && record.told_in.is_none());
            let failure =
                |head: usize| Failure { text: log.body(head).to_vec(), shape: log.rows[head].seen.shape };
            if log.outcome.is_failure() {
                self.baseline.borrow_mut().add_failed_run(errors.map(|record| failure(record.head())));
            }
        }
        self.baseline.take()
    }
}
