//! One original on disk: a header, then a zstd frame with a checksum.
//!
//! The header is a skippable zstd frame, so `zstd -d` opens the file too. It holds the format's name
//! and version, the whole hash (to tell a collision of ids) and the original's length. Version 2 goes
//! on to say whether anything is masked, and ends with the label.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zstd::stream::read::Decoder;

const SKIPPABLE_FRAME: &[u8; 4] = b"\x50\x2a\x4d\x18";
const NAME: &[u8; 8] = b"headroom";
const VERSION: u8 = 2;
/// Lower levels are a little quicker, but leave text full of hashes and ids nearly as large as it was.
pub const COMPRESSION_LEVEL: i32 = 1;

#[derive(Clone, PartialEq, Eq)]
pub struct Header {
    /// Of the masked bytes. That of the others would let a reader test guesses at a password.
    pub hash: blake3::Hash,
    pub length_bytes: u64,
    pub has_masks: bool,
    /// The command's label, as the stats have it.
    pub label: String,
}

impl Header {
    pub fn of(masked: &[u8], has_masks: bool, label: &str) -> Self {
        Self { hash: blake3::hash(masked), length_bytes: masked.len() as u64, has_masks, label: label.into() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (length, masks) = (self.length_bytes.to_le_bytes(), [self.has_masks.into()]);
        let fields = [&NAME[..], &[VERSION], self.hash.as_bytes(), &length, &masks, self.label.as_bytes()];
        let fields = fields.concat();
        [&SKIPPABLE_FRAME[..], &(fields.len() as u32).to_le_bytes(), &fields].concat()
    }

    fn read(mut file: &File) -> Option<Self> {
        let (mut start, mut fields) = ([[0; 4]; 2], Vec::new());
        file.read_exact(start.as_flattened_mut()).ok().filter(|()| start[0] == *SKIPPABLE_FRAME)?;
        fields.resize(u16::try_from(u32::from_le_bytes(start[1])).ok()?.into(), 0);
        file.read_exact(&mut fields).ok()?;
        let [1..=VERSION, fields @ ..] = fields.strip_prefix(NAME)? else { return None };
        let (hash, fields) = fields.split_first_chunk()?;
        let (length, fields) = fields.split_first_chunk()?;
        let (masks, label) = fields.split_first().unwrap_or((&0, b""));
        Some(Self {
            hash: blake3::Hash::from_bytes(*hash),
            length_bytes: u64::from_le_bytes(*length),
            has_masks: *masks != 0,
            label: String::from_utf8_lossy(label).into(),
        })
    }
}

/// The bytes of an original. Damage gives an error, at the latest where the original should end.
pub struct Reader {
    pub header: Header,
    decoder: Decoder<'static, BufReader<File>>,
}

impl Reader {
    pub(super) fn new(file: File) -> io::Result<Self> {
        let header = Header::read(&file).ok_or_else(|| damaged("unknown header"))?;
        Ok(Self { header, decoder: Decoder::new(file)?.single_frame() })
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
