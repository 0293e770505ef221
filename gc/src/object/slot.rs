//! The place of a pointer, as a pass sees it.

use super::Object;
use crate::platform::Address;

/// A word that holds the address of an object.
///
/// Whoever makes one promises that the word stays where it is, and that nothing else uses it, until the
/// slot has been visited. That is what lets [`Slot::target`] read it safely.
#[derive(Clone, Copy)]
pub(crate) struct Slot(Address);

impl Slot {
    /// # Safety
    /// `word` is such a word, in memory whose provenance is exposed.
    #[inline(always)]
    pub(crate) unsafe fn at(word: Address) -> Self {
        Self(word)
    }

    #[inline(always)]
    pub(crate) fn target(self) -> Object {
        // SAFETY: the promise made to `at`.
        unsafe { Object::at(Address::of(self.0.as_ptr::<*mut u8>().read())) }
    }

    /// # Safety
    /// `copy` is the target, or the copy that takes its place.
    #[inline(always)]
    pub(crate) unsafe fn set(self, copy: Object) {
        // SAFETY: the promise made to `at`. The whole word is written, so it has the provenance of the copy.
        unsafe { self.0.as_ptr::<*mut u8>().write(copy.address().as_ptr()) }
    }
}
