//! One original on disk: a header, then a zstd frame with a checksum.
//!
//! The header is a skippable zstd frame, so `zstd -d` opens the file too. It holds the format's
//! name and version, the whole hash (to tell a collision of ids) and the original's length.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zstd::stream::read::Decoder;

const PREFIX: &[u8; 17] = b"\x50\x2a\x4d\x18\x31\0\0\0headroom\x01";
pub const HEADER_BYTES: usize = PREFIX.len() + blake3::OUT_LEN + size_of::<u64>();
/// Lower levels are a little quicker, but leave text full of hashes and ids nearly as large as it was.
pub const COMPRESSION_LEVEL: i32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Header {
    pub hash: blake3::Hash,
    pub length_bytes: u64,
}

impl Header {
    pub fn to_bytes(self) -> Vec<u8> {
        [PREFIX.as_slice(), self.hash.as_bytes(), &self.length_bytes.to_le_bytes()].concat()
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (hash, length) = bytes.strip_prefix(PREFIX)?.split_first_chunk()?;
        Some(Self {
            hash: blake3::Hash::from_bytes(*hash),
            length_bytes: u64::from_le_bytes(length.try_into().ok()?),
        })
    }
}

/// The bytes of an original. Damage gives an error, at the latest where the original should end.
pub struct Reader {
    pub(super) header: Header,
    decoder: Decoder<'static, BufReader<File>>,
}

impl Reader {
    pub(super) fn new(mut file: File) -> io::Result<Self> {
        let mut bytes = [0; HEADER_BYTES];
        file.read_exact(&mut bytes).map_err(damaged)?;
        let header = Header::parse(&bytes).ok_or_else(|| damaged("unknown header"))?;
        Ok(Self { header, decoder: Decoder::new(file)?.single_frame() })
    }

    pub fn length_bytes(&self) -> u64 {
        self.header.length_bytes
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(damaged)
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the stored original is damaged ({cause}); run the command again"))
}
