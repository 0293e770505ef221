//! Mixing the bits of a hash.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasherDefault, Hasher},
};

pub(crate) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Both halves of a wide product in one word, so that high bits of `value` reach low ones too.
#[inline(always)]
pub(crate) fn folded_multiply(value: u64) -> u64 {
    let product = u128::from(value) * u128::from(GOLDEN_RATIO);
    product as u64 ^ (product >> 64) as u64
}

// For keys that are addresses, or wrap one.
pub(crate) type AddressMap<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;
pub(crate) type AddressSet<K> = HashSet<K, BuildHasherDefault<WordHasher>>;

/// Fibonacci hashing. No input chooses an address, so the maps need no SipHash.
#[derive(Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key hashes as one word");
    }

    fn write_usize(&mut self, word: usize) {
        self.0 = (word as u64).wrapping_mul(GOLDEN_RATIO);
    }

    fn finish(&self) -> u64 {
        // The high bits are the well mixed ones, and the table indexes by the low.
        self.0 ^ self.0 >> 32
    }
}
