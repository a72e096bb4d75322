//! Turns UTF-16 with a byte order mark, as PowerShell saves it, into UTF-8. All other bytes pass.

use encoding_rs::{Encoding, UTF_8};

/// A streaming decoder. The result does not depend on how the input is chunked.
#[derive(Default)]
pub struct Decoder {
    state: State,
    buffer: Vec<u8>,
}

#[derive(Default)]
enum State {
    #[default]
    Start,
    /// One byte is too few to tell a mark from text.
    FirstByte(u8),
    Bytes,
    Utf16(encoding_rs::Decoder),
}

impl Decoder {
    /// Decodes the next `chunk`; `last` says that no more will follow.
    pub fn decode<'a>(&'a mut self, chunk: &'a [u8], last: bool) -> &'a [u8] {
        match (&mut self.state, chunk) {
            (State::Bytes, _) | (State::Start, []) => chunk,
            (State::Start, &[first @ (0xfe | 0xff)]) if !last => {
                self.state = State::FirstByte(first);
                &[]
            }
            (State::Start, _) => {
                let utf16 = Encoding::for_bom(chunk).filter(|(encoding, _)| *encoding != UTF_8);
                self.state = utf16.map_or(State::Bytes, |(encoding, _)| State::Utf16(encoding.new_decoder()));
                self.decode(chunk, last)
            }
            (&mut State::FirstByte(first), _) => {
                self.state = State::Start;
                self.buffer = self.decode(&[&[first], chunk].concat(), last).to_vec();
                &self.buffer
            }
            (State::Utf16(decoder), _) => {
                self.buffer.resize(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or(0), 0);
                let (_, _, written, _) = decoder.decode_to_utf8(chunk, &mut self.buffer, last);
                &self.buffer[..written]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytewise(input: &[u8]) -> Vec<u8> {
        let mut decoder = Decoder::default();
        let mut text: Vec<u8> =
            input.chunks(1).flat_map(|byte| decoder.decode(byte, false).to_vec()).collect();
        text.extend(decoder.decode(&[], true));
        text
    }

    #[test]
    fn decodes_utf16_in_both_byte_orders() {
        let units = || "\u{feff}größe 🦀\n".encode_utf16();
        assert_eq!(
            bytewise(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
            "größe 🦀\n".as_bytes()
        );
        assert_eq!(
            bytewise(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
            "größe 🦀\n".as_bytes()
        );
    }

    #[test]
    fn leaves_other_bytes_alone() {
        for input in [&b"\xff"[..], b"\xffabc", b"\xef\xbb\xbfabc", b"caf\xe9"] {
            assert_eq!(bytewise(input), input);
        }
    }
}
