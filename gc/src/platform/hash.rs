//! Mixing the bits of a hash.

pub(crate) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Both halves of a wide product in one word, so that high bits of `value` reach low ones too.
#[inline(always)]
pub(crate) fn folded_multiply(value: u64) -> u64 {
    let product = u128::from(value) * u128::from(GOLDEN_RATIO);
    product as u64 ^ (product >> 64) as u64
}
