//! Collects an original while it is still unknown whether it will be needed.
//!
//! Up to [`MAX_HELD_BYTES`] stay in memory and touch nothing. Past that, a second thread masks, hashes
//! and compresses into a temporary file, fed through [`BUFFERS`] recycled buffers: about 2 MB in all.

use std::io::{self, Seek, Write};
use std::mem;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use tempfile::NamedTempFile;

use super::folder::{Limits, Store};
use super::format::{COMPRESSION_LEVEL, Header};
use super::mask::Masker;
use super::saving::Saved;

const MAX_HELD_BYTES: usize = 256 * 1024;
const BUFFER_BYTES: usize = 128 * 1024;
const BUFFERS: usize = 4;

/// An original in the making. Dropping it leaves nothing behind.
pub struct Original {
    limits: Limits,
    label: String,
    held: Vec<u8>,
    /// `None` while everything is in `held`.
    spool: Option<Result<Spool>>,
}

impl Original {
    pub fn new(limits: Limits, label: String) -> Self {
        Self { limits, label, held: Vec::new(), spool: None }
    }

    /// What was pushed so far. Later bytes make a new original.
    pub fn take(&mut self) -> Self {
        mem::replace(self, Self::new(self.limits, self.label.clone()))
    }

    pub fn push(&mut self, mut bytes: &[u8]) {
        if self.spool.is_none() && self.held.len() + bytes.len() > MAX_HELD_BYTES {
            self.spool = Some(Spool::start(self.limits, self.label.clone()));
            let start = mem::take(&mut self.held);
            self.push(&start);
        }
        match &mut self.spool {
            None => self.held.extend_from_slice(bytes),
            Some(Err(_)) => {}
            Some(Ok(spool)) => {
                while !bytes.is_empty() {
                    let (now, later) = bytes.split_at(bytes.len().min(BUFFER_BYTES - self.held.len()));
                    self.held.extend_from_slice(now);
                    bytes = later;
                    if self.held.len() == BUFFER_BYTES {
                        spool.exchange(&mut self.held);
                    }
                }
            }
        }
    }

    /// Says that nothing more will be pushed, so that the thread finishes while the engine does.
    pub fn end(&mut self) {
        if let Some(Ok(spool)) = &mut self.spool {
            let _ = spool.sender.take().map(|sender| sender.send(mem::take(&mut self.held)));
        }
    }

    pub fn save(mut self) -> Result<Saved> {
        self.end();
        let store = Store::new(self.limits)?;
        let Some(spool) = self.spool else { return store.save(self.held, &self.label) };
        match spool?.finish().with_context(|| store.cannot_write())? {
            Some((file, header)) => store.admit(file, &header),
            None => Ok(Saved::TooLarge),
        }
    }
}

/// A complete temporary file, or `None` if it outgrew the store.
type Spooled = Option<(NamedTempFile, Header)>;

type Compressor = JoinHandle<io::Result<Spooled>>;

struct Spool {
    recycled: Receiver<Vec<u8>>,
    /// `None` once the original has ended.
    sender: Option<Sender<Vec<u8>>>,
    /// `None` once it has been waited for.
    thread: Option<Compressor>,
}

impl Spool {
    fn start(limits: Limits, label: String) -> Result<Self> {
        let store = Store::new(limits)?;
        let file = store.temporary_file().with_context(|| store.cannot_write())?;
        let ((sender, filled), (recycler, recycled)) = (channel(), channel());
        for _ in 1..BUFFERS {
            recycler.send(Vec::with_capacity(BUFFER_BYTES))?;
        }
        let thread = thread::Builder::new()
            .spawn(move || compress(file, label, &filled, &recycler, limits.max_bytes))?;
        Ok(Self { recycled, sender: Some(sender), thread: Some(thread) })
    }

    /// Swaps a filled buffer for an empty one. If the thread has given up, `finish` says why.
    fn exchange(&mut self, buffer: &mut Vec<u8>) {
        if let Some(sender) = &self.sender
            && let Ok(empty) = self.recycled.recv()
        {
            let _ = sender.send(mem::replace(buffer, empty));
        }
        buffer.clear();
    }

    fn finish(&mut self) -> Result<Spooled> {
        self.sender = None;
        let Some(thread) = self.thread.take() else { return Ok(None) };
        Ok(thread.join().map_err(|_| anyhow!("compression failed"))??)
    }
}

impl Drop for Spool {
    /// Waits for the temporary file to be deleted, which the end of the process would cut short.
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

fn compress(
    mut file: NamedTempFile,
    label: String,
    filled: &Receiver<Vec<u8>>,
    recycler: &Sender<Vec<u8>>,
    max_bytes: u64,
) -> io::Result<Spooled> {
    let mut writer = file.as_file();
    // Holds the place of the header, whose length depends on the label alone.
    writer.write_all(&Header::of(b"", false, &label).to_bytes())?;
    let mut encoder = zstd::Encoder::new(writer, COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    let mut hasher = blake3::Hasher::new();
    let mut masker = Masker::new(|masked: &[u8]| {
        hasher.update(masked);
        encoder.write_all(masked)
    });
    for mut buffer in filled {
        masker.push(&buffer)?;
        if writer.stream_position()? > max_bytes {
            return Ok(None);
        }
        buffer.clear();
        let _ = recycler.send(buffer);
    }
    let has_masks = masker.finish()?;
    encoder.finish()?;
    let header = Header { hash: hasher.finalize(), length_bytes: hasher.count(), has_masks, label };
    file.rewind()?;
    file.write_all(&header.to_bytes())?;
    Ok(Some((file, header)))
}
