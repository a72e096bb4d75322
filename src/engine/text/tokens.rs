//! An estimate of tokens, as the o200k vocabulary counts them.
//!
//! Each pair of adjacent byte classes has a cost, fitted by non-negative least squares to exact counts
//! of logs, source and prose. A real tokenizer would take longer to load than a whole run takes.

const CLASSES: usize = 15;
const NEWLINE: u8 = 6;
const PARTS_PER_TOKEN: u64 = 32;
/// Every byte costs at least one part.
pub(crate) const MAX_TOKEN_BYTES: usize = PARTS_PER_TOKEN as usize;

const fn class_of(byte: u8) -> u8 {
    match byte {
        b'a' | b'e' | b'i' | b'o' | b'u' | b'y' => 0,
        b'j' | b'k' | b'q' | b'v' | b'w' | b'x' | b'z' => 2,
        b'b'..=b't' => 1,
        b'A'..=b'Z' => 3,
        b'0'..=b'9' => 4,
        b' ' => 5,
        b'\n' | b'\r' => NEWLINE,
        b'-' | b'=' | b'*' | b'#' | b'~' => 7,
        b'.' | b'/' | b'_' => 8,
        0x80..=0xbf => 10,
        0xc0..=0xdf => 11,
        0xe2 => 12,
        0xe0..=0xff => 13,
        0..=0x1f => 14,
        _ => 9,
    }
}

/// Parts of a token, by the class of the previous byte (row) and of this one (column).
#[rustfmt::skip]
const PAIR_COST: [[u8; CLASSES]; CLASSES] = [
    [ 3,  3,  2,  1, 18, 14, 47,  9,  1,  6, 17, 54,  1,  1, 21],
    [ 1,  6,  1,  8,  8, 10, 20,  1, 10, 11, 17, 45,  1,  6,  1],
    [ 3, 19, 34, 17, 21, 37, 14, 20, 16,  6, 17, 29, 53, 26,  1],
    [18, 23, 18,  6, 15, 16, 45,  1, 18, 35, 17, 96, 96, 33,  1],
    [32, 52, 75, 48, 11, 38, 43, 36, 40, 43, 17,  5, 37, 24,  1],
    [ 7, 11, 11,  1, 23,  1, 43, 20, 30, 17, 17,  1, 26,  9, 43],
    [ 1, 45, 52, 32,  1, 40,  4, 49, 22, 38, 17, 38, 96, 26,  9],
    [22, 33, 55, 52, 28, 23,  1,  1, 17,  1, 17,  1, 19, 96, 11],
    [20, 27, 13, 18, 21, 16,  1, 55,  1, 16, 17,  1,  1, 33, 19],
    [31, 33, 51, 17,  9, 23,  1, 27, 25,  6, 17, 71, 51, 27,  6],
    [62,  1, 29,  1, 61,  1, 59, 75, 29, 40,  1,  7, 11,  1,  1],
    [17, 17, 17, 17, 17, 17, 17, 17, 17, 17,  1, 17, 17, 17, 17],
    [17, 17, 17, 17, 17, 17, 17, 17, 17, 17,  1, 17, 17, 17, 17],
    [17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 16, 17, 17, 17, 17],
    [ 1, 88,  1, 37,  1, 51, 28, 55, 27, 66, 17, 37, 17,  1, 19],
];

/// `PAIR_COST` by the bytes themselves would take 64 KB; two lookups stay in the fastest cache.
static CLASS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = class_of(byte as u8);
        byte += 1;
    }
    table
};

/// `PAIR_COST` with the two classes packed into one byte, which spares a bounds check.
static PACKED_COST: [u8; 256] = {
    let mut table = [0; 256];
    let mut pair = 0;
    while pair < CLASSES * CLASSES {
        table[pair / CLASSES * 16 + pair % CLASSES] = PAIR_COST[pair / CLASSES][pair % CLASSES];
        pair += 1;
    }
    table
};

/// The cost of `text` after a byte of class `previous`, and the class of its last byte.
fn parts(text: &[u8], mut previous: u8) -> (u64, u8) {
    let mut sum = 0;
    for &byte in text {
        let class = CLASS[usize::from(byte)];
        sum += u64::from(PACKED_COST[usize::from(previous << 4 | class)]);
        previous = class;
    }
    (sum, previous)
}

/// Estimates the tokens in `text`. On average it is within a tenth of the o200k count.
pub fn estimate_tokens(text: &[u8]) -> usize {
    parts(text, NEWLINE).0.div_ceil(PARTS_PER_TOKEN) as usize
}

/// The tokens of `line` and its newline. Summed over lines, it is never below the estimate of the whole.
pub(crate) fn line_tokens(line: &[u8]) -> usize {
    let (sum, last) = parts(line, NEWLINE);
    (sum + parts(b"\n", last).0).div_ceil(PARTS_PER_TOKEN) as usize
}

/// Estimates the tokens of a stream of any length, from samples at fixed offsets.
#[derive(Default)]
pub(crate) struct TokenMeter {
    bytes: u64,
    parts: u64,
    previous: Option<u8>,
}

impl TokenMeter {
    const EXACT_BYTES: u64 = 4 * 1024;
    const SAMPLE_BYTES: u64 = 64;

    /// How many bytes each sampled byte stands for: the longer the stream, the fewer samples it needs.
    fn stride(offset: u64) -> u64 {
        if offset < Self::EXACT_BYTES { 1 } else { 2 << (offset / Self::EXACT_BYTES).ilog2().min(5) }
    }

    pub(crate) fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let stride = Self::stride(self.bytes);
            let period = if stride == 1 { Self::EXACT_BYTES } else { Self::SAMPLE_BYTES * stride };
            let (phase, sampled) = (self.bytes % period, period / stride);
            let until = if phase < sampled { sampled } else { period };
            let (run, rest) = bytes.split_at(bytes.len().min((until - phase) as usize));
            if phase < sampled {
                self.parts += parts(run, self.previous.unwrap_or(NEWLINE)).0 * stride;
            }
            self.previous = run.last().map(|&byte| CLASS[usize::from(byte)]);
            self.bytes += run.len() as u64;
            bytes = rest;
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn tokens(&self) -> u64 {
        self.parts.div_ceil(PARTS_PER_TOKEN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampling_stays_close_to_the_full_estimate() {
        let text: String = (0..40_000).map(|n| format!("worker {n} took {} ms\n", n * 7 % 1000)).collect();
        let mut meter = TokenMeter::default();
        text.as_bytes().chunks(1000).for_each(|chunk| meter.push(chunk));
        let ratio = meter.tokens() as f64 / estimate_tokens(text.as_bytes()) as f64;
        assert!((0.97..1.03).contains(&ratio), "{ratio}");
    }
}
