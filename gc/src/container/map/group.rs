//! Comparing a group of one-byte tags at once, as a Swiss table does.
//!
//! A slot in use has seven bits of its hash for a tag. The other two tags have the top bit set.

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(super) use portable::{Group, WIDTH};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) use sse2::{Group, WIDTH};

/// A search ends at a group that has such a slot.
pub(super) const EMPTY: u8 = 0xff;
/// The slot is free, but a search goes on past it.
pub(super) const DELETED: u8 = 0x80;

/// Places in a group, each of which takes `STRIDE` bits.
pub(super) struct Places<const STRIDE: u32>(u64);

impl<const STRIDE: u32> Iterator for Places<STRIDE> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() / STRIDE)?;
        self.0 &= self.0 - 1;
        Some(place as usize)
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use super::{EMPTY, Places};
    use std::{
        arch::x86_64::{__m128i, _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set1_epi8},
        mem,
    };

    pub const WIDTH: usize = 16;

    #[derive(Clone, Copy)]
    pub struct Group(__m128i);

    impl Group {
        #[inline(always)]
        pub fn new(tags: [u8; WIDTH]) -> Self {
            // SAFETY: any sixteen bytes are a vector.
            Self(unsafe { mem::transmute::<[u8; WIDTH], __m128i>(tags) })
        }

        #[inline(always)]
        pub(in super::super) fn matching(self, tag: u8) -> Places<1> {
            // SAFETY: the target has SSE2.
            Self(unsafe { _mm_cmpeq_epi8(self.0, _mm_set1_epi8(tag as i8)) }).free()
        }

        #[inline(always)]
        pub(in super::super) fn free(self) -> Places<1> {
            // SAFETY: the target has SSE2.
            Places(u64::from(unsafe { _mm_movemask_epi8(self.0) } as u32))
        }

        #[inline(always)]
        pub fn has_empty(self) -> bool {
            self.matching(EMPTY).0 != 0
        }
    }
}

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable {
    use super::Places;

    pub const WIDTH: usize = 8;
    const TOP_BITS: u64 = u64::from_ne_bytes([0x80; WIDTH]);

    #[derive(Clone, Copy)]
    pub struct Group(u64);

    impl Group {
        #[inline(always)]
        pub fn new(tags: [u8; WIDTH]) -> Self {
            Self(u64::from_le_bytes(tags))
        }

        #[inline(always)]
        pub(in super::super) fn matching(self, tag: u8) -> Places<8> {
            let difference = self.0 ^ u64::from_ne_bytes([tag; WIDTH]);
            // The sum carries into a byte's top bit unless its other bits are all zero.
            Places(!(((difference & !TOP_BITS) + !TOP_BITS) | difference) & TOP_BITS)
        }

        #[inline(always)]
        pub(in super::super) fn free(self) -> Places<8> {
            Places(self.0 & TOP_BITS)
        }

        #[inline(always)]
        pub fn has_empty(self) -> bool {
            self.0 & (self.0 << 1) & TOP_BITS != 0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_group_agrees_with_a_loop() {
        let choices = [0, 1, 0x7f, DELETED, EMPTY];
        for number in 0..5usize.pow(8) {
            let tags = std::array::from_fn(|place| choices[number / 5usize.pow(place as u32) % 5]);
            let (group, places) = (portable::Group::new(tags), 0..portable::WIDTH);
            for tag in [0, 1, 0x7f] {
                assert!(group.matching(tag).eq(places.clone().filter(|&place| tags[place] == tag)));
            }
            assert!(group.free().eq(places.filter(|&place| tags[place] >= DELETED)));
            assert_eq!(group.has_empty(), tags.contains(&EMPTY));
        }
    }
}
