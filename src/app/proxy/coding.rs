//! The content codings that are understood.

use std::io::{self, Read, Write};

use flate2::Compression;
use hyper::HeaderMap;
use hyper::body::Bytes;
use hyper::header::CONTENT_ENCODING;

/// Of a request, before and after decompression. Twice what Anthropic accepts.
pub const MAX_BODY_BYTES: usize = 64_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Identity,
    Gzip,
    Zstd,
}

impl Coding {
    /// `None` for any other coding, and for several.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        let mut values = headers.get_all(CONTENT_ENCODING).iter();
        let coding = match values.next().map(|value| value.as_bytes().to_ascii_lowercase()).as_deref() {
            None | Some(b"identity") => Self::Identity,
            Some(b"gzip" | b"x-gzip") => Self::Gzip,
            Some(b"zstd") => Self::Zstd,
            Some(_) => return None,
        };
        values.next().is_none().then_some(coding)
    }

    /// Stops at one byte more than [`MAX_BODY_BYTES`].
    pub fn decode(self, body: Bytes) -> io::Result<Bytes> {
        let decoder: Box<dyn Read> = match self {
            Self::Identity => return Ok(body),
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(&body[..])),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(&body[..])?),
        };
        let mut decoded = Vec::new();
        decoder.take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut decoded)?;
        Ok(decoded.into())
    }

    pub fn encode(self, body: Vec<u8>) -> io::Result<Vec<u8>> {
        match self {
            Self::Identity => Ok(body),
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Compression::fast());
                encoder.write_all(&body)?;
                encoder.finish()
            }
            Self::Zstd => zstd::bulk::compress(&body, 1),
        }
    }
}
