//! Reads input that is compressed with gzip or zstd as the text it holds.

use std::io::{self, Cursor, Read};
use std::mem;
use std::time::Duration;

use super::unix::{Event, Source};

const GZIP: &[u8] = b"\x1f\x8b\x08";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";

/// What `file` holds, whether or not it is compressed.
pub fn reader<'a>(mut file: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    file.by_ref().take(ZSTD.len() as u64).read_to_end(&mut start)?;
    unpacked(start, file)
}

fn unpacked<'a>(start: Vec<u8>, rest: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (is_gzip, is_zstd) = (start.starts_with(GZIP), start.starts_with(ZSTD));
    let all = Cursor::new(start).chain(rest);
    Ok(match (is_gzip, is_zstd) {
        (true, _) => Box::new(flate2::read::MultiGzDecoder::new(all)),
        (_, true) => Box::new(zstd::Decoder::new(all)?),
        _ => Box::new(all),
    })
}

/// A source that is unpacked if its first bytes call for that. It then has no silences.
pub enum Unpacked<'a, S> {
    Unread(&'a mut S),
    Plain(&'a mut S),
    Packed(Box<dyn Read + 'a>),
}

impl<S: Source> Source for Unpacked<'_, S> {
    fn next(&mut self, buffer: &mut Vec<u8>, timeout: Option<Duration>) -> io::Result<Event> {
        match self {
            Self::Plain(source) => source.next(buffer, timeout),
            Self::Packed(text) => {
                buffer.resize(buffer.capacity(), 0);
                let read = text.read(buffer);
                buffer.truncate(*read.as_ref().unwrap_or(&0));
                read.map_err(|error| io::Error::other(format!("it does not decompress ({error})")))?;
                Ok(if buffer.is_empty() { Event::End(None) } else { Event::Data })
            }
            Self::Unread(source) => {
                let event = source.next(buffer, timeout)?;
                if buffer.is_empty() {
                    return Ok(event);
                }
                let is_open = |start: &[u8]| {
                    [GZIP, ZSTD].iter().any(|magic| magic[..magic.len() - 1].starts_with(start))
                };
                while is_open(buffer) && matches!(source.next(buffer, timeout)?, Event::Data) {}
                let Self::Unread(source) = mem::replace(self, Self::Packed(Box::new(io::empty()))) else {
                    unreachable!()
                };
                if !buffer.starts_with(GZIP) && !buffer.starts_with(ZSTD) {
                    *self = Self::Plain(source);
                    return Ok(event);
                }
                *self = Self::Packed(unpacked(buffer.split_off(0), Waiting(source))?);
                self.next(buffer, timeout)
            }
        }
    }

    fn is_live(&self) -> bool {
        matches!(self, Self::Unread(source) | Self::Plain(source) if source.is_live())
    }
}

/// A source as a plain reader.
struct Waiting<'a, S>(&'a mut S);

impl<S: Source> Read for Waiting<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut chunk = Vec::with_capacity(buffer.len());
        while chunk.is_empty() && !matches!(self.0.next(&mut chunk, None)?, Event::End(_)) {}
        chunk.as_slice().read(buffer)
    }
}
