//! Reads a JSON request in bounded memory.
//!
//! Of a long string only the ends stay, which hold the host's own lines. Its middle goes to a temporary
//! file that has no name, so nobody can open it and it is gone when we exit.

use std::io::{self, BufReader, Read, Seek, Write};

use anyhow::{Context, Result, ensure};

use crate::app::agent::conversation::{Middle, Output};

/// Far above what any host lets a tool return.
const MAX_MB: u64 = 64;
/// A string is read in pieces of about this size. Its first and its last two stay in memory.
const PIECE_BYTES: usize = 64 * 1024;
/// A shorter request is held as it is.
const LONG_BYTES: usize = 768 * 1024;

pub struct Input {
    pub json: Vec<u8>,
    /// Each with the text that was left of its string.
    middles: Vec<(blake3::Hash, Middle)>,
}

impl Input {
    pub fn read(source: impl Read) -> Result<Self> {
        let mut source = source.take(MAX_MB * 1_000_000 + 1);
        let mut input = Self { json: Vec::with_capacity(2 * PIECE_BYTES), middles: Vec::new() };
        if source.by_ref().take(LONG_BYTES as u64).read_to_end(&mut input.json)? == LONG_BYTES {
            let start = std::mem::take(&mut input.json);
            let copied = input.copy(&mut BufReader::new(start.chain(&mut source)).bytes());
            ensure!(source.limit() > 0, "the result is larger than {MAX_MB} MB");
            copied.context("cannot read the request")?;
        }
        Ok(input)
    }

    /// Gives `output` the middle of its text, if that was taken out.
    pub fn complete(self, output: Output) -> Output {
        let is_its_own = |(ends, _): &(blake3::Hash, Middle)| *ends == blake3::hash(output.text.as_bytes());
        Output { middle: self.middles.into_iter().find(is_its_own).map(|(_, middle)| middle), ..output }
    }

    fn copy(&mut self, bytes: &mut impl Iterator<Item = io::Result<u8>>) -> Result<()> {
        while let Some(byte) = bytes.next().transpose()? {
            if byte == b'"' {
                self.copy_string(bytes)?;
            } else {
                self.json.push(byte);
            }
        }
        Ok(())
    }

    /// Starts after the opening quote.
    fn copy_string(&mut self, bytes: &mut impl Iterator<Item = io::Result<u8>>) -> Result<()> {
        let (mut kept, mut file) = (Vec::new(), None);
        loop {
            let (piece, is_last) = next_piece(bytes)?;
            kept.push(piece);
            if kept.len() > 3 {
                let file = if let Some(file) = &mut file { file } else { file.insert(tempfile::tempfile()?) };
                file.write_all(kept.remove(1).as_bytes())?;
            }
            if is_last {
                break;
            }
        }
        let ends = kept.concat();
        if let Some(mut file) = file {
            file.rewind()?;
            self.middles.push((blake3::hash(ends.as_bytes()), Middle { at: kept[0].len(), file }));
        }
        Ok(serde_json::to_writer(&mut self.json, &ends)?)
    }
}

/// The next piece of a string, decoded, and whether the string ends with it.
fn next_piece(bytes: &mut impl Iterator<Item = io::Result<u8>>) -> Result<(String, bool)> {
    let mut json = vec![b'"'];
    // The bytes that the current character or escape still needs.
    let (mut missing, mut is_escaped) = (0, false);
    loop {
        let byte = bytes.next().context("a string has no end")??;
        json.push(byte);
        missing = match byte {
            b'u' if is_escaped => 4,
            _ if missing > 0 => missing - 1,
            b'"' => return Ok((serde_json::from_slice(&json)?, true)),
            b'\\' => 1,
            _ => byte.leading_ones().saturating_sub(1),
        };
        is_escaped = byte == b'\\' && missing == 1;
        if json.len() > PIECE_BYTES && missing == 0 && !ends_in_half_a_pair(&json) {
            json.push(b'"');
            return Ok((serde_json::from_slice(&json)?, false));
        }
    }
}

fn ends_in_half_a_pair(json: &[u8]) -> bool {
    matches!(json, [.., b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_string_is_whole_again_wherever_it_was_split() {
        for shift in 0..14 {
            let json =
                format!(r#"["\\", "{}{}"]"#, "x".repeat(shift), r#"é\ud83d\ude00\\u\"日\n"#.repeat(50_000));
            let input = Input::read(json.as_bytes()).unwrap();
            let [[first, text], [_, whole]]: [[String; 2]; 2] =
                [&input.json, json.as_bytes()].map(|json| serde_json::from_slice(json).unwrap());
            let Output { mut text, middle, .. } = input.complete(Output { text, ..Output::default() });
            let Middle { at, file } = middle.unwrap();
            text.insert_str(at, &io::read_to_string(file).unwrap());
            assert!(first == "\\" && text == whole);
        }
    }
}
