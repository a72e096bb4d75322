//! Binary data, which becomes one marker line. Errors printed after it are kept.

use bstr::ByteSlice;

use super::page::clip::keep_last;
use super::page::{Budget, Omission, Page};
use super::reader::Reader;
use super::signal::classify;

const TAIL_BYTES: usize = 32 * 1024;
const MAX_ERRORS: usize = 10;
const MAX_LINE_BYTES: usize = 1_000;

/// NUL is left out: logs have stray ones, and whole runs where a file was truncated under its writer.
fn is_control(byte: u8) -> bool {
    matches!(byte, 1..=6 | 0x0e..=0x1a | 0x1c..=0x1f)
}

/// Whether a stream that starts with `sample` is no text in any encoding.
pub(crate) fn is_binary(sample: &[u8]) -> bool {
    const HEAD_BYTES: usize = 4096;
    let is_junk = |part: &[u8]| {
        let (controls, nuls) = part.iter().fold((0, 0), |(controls, nuls), &byte| {
            (controls + u16::from(is_control(byte)), nuls + u16::from(byte == 0))
        });
        usize::from(controls) * 40 > part.len() - usize::from(nuls) || usize::from(nuls) == part.len()
    };
    // Text around a blob is a log, so the junk has to start early and to make up most of the sample.
    let parts = || sample.chunks(HEAD_BYTES / 4);
    parts().take(2).any(is_junk)
        && parts().filter(|part| is_junk(part)).count() * 2 > parts().count()
        && sample.rsplit(|&byte| byte == 0).next().is_none_or(|end| end.len() <= HEAD_BYTES)
        && (sample.iter().any(|&byte| is_control(byte)) || sample.iter().all(|&byte| byte == 0))
}

#[derive(Default)]
pub(crate) struct BinaryReader {
    bytes: u64,
    tail: Vec<u8>,
}

impl Reader for BinaryReader {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        keep_last(&mut self.tail, bytes, TAIL_BYTES);
    }

    fn finish(&mut self, limits: Budget, _failed: bool) -> Page {
        let mut page = Page { strategy: "binary", ..Page::default() };
        page.omitted.add(Omission::Bytes { first: 1, last: self.bytes });
        let text = self.tail.rsplit(|&byte| byte == 0 || is_control(byte)).next().unwrap_or_default();
        let lines = text.lines_with_terminator().filter(|line| line.ends_with(b"\n") && line.is_utf8());
        for line in lines
            .filter(|line| line.len() < MAX_LINE_BYTES && classify(line).kind.is_error())
            .take(MAX_ERRORS)
        {
            if limits.minus(Budget::used_by(&page.text)).holds(line) {
                page.text.extend_from_slice(line);
            }
        }
        page
    }
}
