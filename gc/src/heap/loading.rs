//! What loading a saved graph needs of a mutator.

use super::{Local, Mode, Mutator};
use crate::{mutator::nesting::Seal, sizing::OutOfMemory};
use std::ptr;

impl<M: Mode> Mutator<M> {
    /// The same mutator, without its mode's demands on what it allocates.
    ///
    /// # Safety
    /// The result is only used to allocate, and only what the real mode admits.
    pub(crate) unsafe fn admitting_all(&self) -> &Mutator<Local> {
        // SAFETY: a mutator is its stay in every mode, and allocating does not depend on the mode.
        unsafe { &*(ptr::from_ref(self) as *const Mutator<Local>) }
    }

    pub(crate) fn seal(&self) -> Seal<'_> {
        Seal::new(self.stay.attachment.nesting())
    }

    /// Fails if what the new objects own has taken the heap past its limit.
    pub(crate) fn require_within_limit(&self) -> Result<(), OutOfMemory> {
        self.with_collector(|collector| collector.require_within_limit())
    }
}
