//! Copies ranges of an original, holding one chunk of it at a time however long its lines are.

use std::io::{self, BufRead, Read, Write};

use super::range::{Range, Ranges};
use crate::Decoder;
use crate::app::store::Reader;

pub const BUFFER_BYTES: usize = 64 * 1024;

/// An original as the engine read it, so that line numbers agree with the markers.
pub struct Text {
    original: Reader,
    decoder: Decoder,
    raw: Vec<u8>,
    decoded: Vec<u8>,
    consumed: usize,
    ended: bool,
}

impl Text {
    pub fn new(original: Reader) -> Self {
        let raw = vec![0; BUFFER_BYTES];
        Self { original, decoder: Decoder::default(), raw, decoded: Vec::new(), consumed: 0, ended: false }
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.decoded.len() && !self.ended {
            let length = self.original.read(&mut self.raw)?;
            self.ended = length == 0;
            self.consumed = 0;
            self.decoded.clear();
            self.decoded.extend_from_slice(self.decoder.decode(&self.raw[..length], self.ended));
        }
        Ok(&self.decoded[self.consumed..])
    }

    fn consume(&mut self, length: usize) {
        self.consumed += length;
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

/// Passes the rest of the current line to `visit` in pieces, its newline included.
pub fn visit_line(text: &mut Text, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    loop {
        let chunk = text.fill_buf()?;
        let newline = memchr::memchr(b'\n', chunk);
        let length = newline.map_or(chunk.len(), |index| index + 1);
        visit(&chunk[..length])?;
        text.consume(length);
        if newline.is_some() || length == 0 {
            return Ok(());
        }
    }
}

/// Passes the number of each selected line to `visit`, which must consume that line.
pub fn visit_selected(
    text: &mut Text,
    mut lines: Ranges,
    mut visit: impl FnMut(&mut Text, u64) -> io::Result<()>,
) -> io::Result<()> {
    let mut number = 1;
    while let Some(selected) = lines.select(number)
        && !text.fill_buf()?.is_empty()
    {
        if selected {
            visit(text, number)?
        } else {
            visit_line(text, |_| Ok(()))?
        }
        number += 1;
    }
    Ok(())
}

pub fn copy_lines(text: &mut Text, lines: Ranges, numbered: bool, out: &mut impl Write) -> io::Result<()> {
    visit_selected(text, lines, |text, number| {
        if numbered {
            write!(out, "{number}:")?;
        }
        visit_line(text, |piece| out.write_all(piece))
    })
}

pub fn copy_bytes(text: &mut Text, range: Range, out: &mut impl Write) -> io::Result<()> {
    io::copy(&mut text.take(range.first - 1), &mut io::sink())?;
    io::copy(&mut text.take(range.last - range.first + 1), out).map(drop)
}
