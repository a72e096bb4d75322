//! Tests a whole block of bytes in the widest vectors that the processor has.
//!
//! Choosing them costs a call, so this is for passes over much text, and `lanes` is for a look at one line.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::lanes::BLOCK_BYTES;

#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    /// The first bytes of `text`, padded with zeros if they are too few.
    #[inline(always)]
    pub(crate) fn of(simd: S, text: &[u8]) -> Self {
        if let Some(bytes) = text.first_chunk() {
            return Self(u8x64::load_array_ref(simd, bytes));
        }
        let mut bytes = [0; BLOCK_BYTES];
        bytes[..text.len()].copy_from_slice(text);
        Self(u8x64::load_array_ref(simd, &bytes))
    }

    /// A bit for each byte from `low` to `high`. Bit 0 is the first byte.
    #[inline(always)]
    pub(crate) fn between(self, low: u8, high: u8) -> u64 {
        (self.0 - low).simd_le(high - low).to_bitmask()
    }

    #[inline(always)]
    pub(crate) fn equal(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    /// Makes capitals lower-case, and garbles what is no letter.
    #[inline(always)]
    pub(crate) fn fold_case(self) -> Self {
        Self(self.0 | 0x20)
    }

    /// The bytes that `kept` marks, moved together and followed by zeros. Those that `blanked` marks are 0.
    #[inline(always)]
    pub(crate) fn squeeze(self, kept: u64, blanked: u64) -> [u8; BLOCK_BYTES] {
        let simd = self.0.simd;
        let bytes = mask8x64::from_bitmask(simd, blanked).select(u8x64::splat(simd, 0), self.0);
        bytes.compress(mask8x64::from_bitmask(simd, kept)).into()
    }
}
