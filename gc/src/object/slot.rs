//! The place of a pointer, as a pass sees it.

use super::{Object, PackedWord};
use crate::platform::Address;

/// A word that holds the address of an object, either bare or [packed](super::Packed).
///
/// Whoever makes one promises that the word stays where it is, and that nothing else uses it, until the
/// slot has been visited. That is what lets [`Slot::target`] read it safely.
#[derive(Clone, Copy)]
pub(crate) struct Slot(Address);

/// Added to the address of a packed word.
const PACKED: usize = 1;

impl Slot {
    /// # Safety
    /// `word` is such a word, with a bare address, in memory whose provenance is exposed.
    #[inline(always)]
    pub(crate) unsafe fn at(word: Address) -> Self {
        // SAFETY: the word is aligned.
        unsafe { std::hint::assert_unchecked(word.0 & PACKED == 0) };
        Self(word)
    }

    /// # Safety
    /// As for [`Slot::at`], with a packed pointer.
    #[inline(always)]
    pub(crate) unsafe fn packed(word: Address) -> Self {
        Self(Address(word.0 | PACKED))
    }

    #[inline(always)]
    fn as_packed(self) -> Option<*mut PackedWord> {
        (self.0.0 & PACKED != 0).then(|| (self.0 - PACKED).as_ptr())
    }

    #[inline(always)]
    pub(crate) fn target(self) -> Object {
        // SAFETY: the promise made to `at` or `packed`.
        unsafe {
            Object::at(match self.as_packed() {
                Some(word) => word.read().address(),
                None => Address::of(self.0.as_ptr::<*mut u8>().read()),
            })
        }
    }

    /// # Safety
    /// `copy` is the target, or the copy that takes its place.
    #[inline(always)]
    pub(crate) unsafe fn set(self, copy: Object) {
        // SAFETY: the promise made to `at` or `packed`. A bare word is written whole, so it has the provenance of the copy.
        unsafe {
            match self.as_packed() {
                Some(word) => word.write(word.read().with_target(copy)),
                None => self.0.as_ptr::<*mut u8>().write(copy.address().as_ptr()),
            }
        }
    }
}
