//! The word before each object's payload.
//!
//! While a collection copies, a header goes through these states:
//!
//! ```text
//! descriptor | flags --claim--> BUSY --copy--> new address | FORWARDED
//!                                '---no memory--> descriptor | flags | KEPT
//! ```
//!
//! Only the worker that made it `BUSY` reads the payload, and the others wait, so none of them
//! sees half a copy. A lone worker skips `BUSY`.

use super::{Object, TypeInfo};
use crate::platform::Address;
use std::{ops::BitOr, ptr};

/// State bits, kept in the low bits of the descriptor's address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Flags(usize);

impl Flags {
    /// The object stays where it is until this collection ends.
    pub(crate) const KEPT: Self = Self(1 << 1);
    /// The object never moves.
    pub(crate) const PINNED: Self = Self(1 << 2);
    /// The object's identity hash has been taken.
    pub(crate) const HASHED: Self = Self(1 << 3);
    /// The object moved after it was hashed, and carries the hash after its payload.
    pub(crate) const HASH_STORED: Self = Self(1 << 4);
    /// An ephemeron waits for the running collection to reach the object.
    pub(crate) const AWAITED: Self = Self(1 << 5);
    /// Another object may have had the same [seed](crate::space::identity#ids). It is set with `HASHED` or never.
    pub(crate) const SEED_SHARED: Self = Self(1 << 6);

    /// The bits, for flags that can come and go without changing the object's size.
    #[inline(always)]
    pub(super) fn changeable_bits(self) -> usize {
        assert!(self.0 & Self::HASH_STORED.0 == 0);
        self.0
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How much bigger [`Flags::HASH_STORED`] makes an object.
pub(crate) const SEED_BYTES: usize = size_of::<u64>();

const FORWARDED: usize = 1;
const LOW_BITS: usize = align_of::<TypeInfo>() - 1;

/// The header of an object that a worker has claimed.
pub(super) const BUSY: usize = FORWARDED;

/// What a header word says.
#[derive(Clone, Copy)]
pub(crate) enum State {
    Present(Header),
    Forwarded(Object),
}

impl State {
    /// # Safety
    /// `word` was read from an object's header.
    #[inline(always)]
    pub(super) unsafe fn of(word: usize) -> Self {
        if word & FORWARDED == 0 {
            return Self::Present(Header(word));
        }
        assert!(word != BUSY, "only `claim` may look at an object while workers copy");
        // SAFETY: `forwarding` is the only maker of any other such word, and it takes an object.
        Self::Forwarded(unsafe { Object::at(Address(word - FORWARDED)) })
    }
}

#[inline(always)]
pub(super) fn forwarding(copy: Object) -> usize {
    copy.address().0 | FORWARDED
}

/// A descriptor and flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Header(usize);

impl Header {
    #[inline(always)]
    pub(crate) fn new(info: &'static TypeInfo) -> Self {
        Self(ptr::from_ref(info).expose_provenance())
    }

    /// # Safety
    /// `word` was read from the header of an object that is not claimed and has not moved.
    #[inline(always)]
    pub(super) unsafe fn of(word: usize) -> Self {
        debug_assert!(word & FORWARDED == 0);
        Self(word)
    }

    #[inline(always)]
    pub(super) fn word(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub(crate) fn info(self) -> &'static TypeInfo {
        // SAFETY: every header comes from `new`, which exposed the descriptor, and flags are low bits.
        unsafe { &*ptr::with_exposed_provenance(self.0 & !LOW_BITS) }
    }

    /// Whether the header is a descriptor and nothing else.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        self.0 & LOW_BITS == 0
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub(crate) fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 != 0
    }

    pub(crate) fn with(self, flags: Flags) -> Self {
        Self(self.0 | flags.0)
    }
}
