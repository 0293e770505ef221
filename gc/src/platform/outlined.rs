//! Keeping a value's drop glue out of its owners' code.
//!
//! rustc copies drop glue to each place that may drop the value, and again to each landing pad. For a lock's guard,
//! or a struct of many lists, those copies add up to a tenth of the library.

use std::{
    mem::ManuallyDrop,
    ops::{Deref, DerefMut},
};

/// A `T` that one shared function drops. That aborts if it panics, so `T` must not own any of the program's values.
#[derive(Default)]
pub(crate) struct Outlined<T>(ManuallyDrop<T>);

impl<T> Outlined<T> {
    #[inline(always)]
    pub(crate) fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }

    #[inline(always)]
    pub(crate) fn into_inner(self) -> T {
        // SAFETY: `self` is never dropped or used again.
        unsafe { ManuallyDrop::take(&mut ManuallyDrop::new(self).0) }
    }
}

impl<T> Drop for Outlined<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // This ABI cannot unwind, so a caller needs no landing pad for it.
        #[inline(never)]
        unsafe extern "C" fn drop_value<T>(value: &mut ManuallyDrop<T>) {
            // SAFETY: its one caller is the destructor, after which nothing uses the value.
            unsafe { ManuallyDrop::drop(value) }
        }
        // SAFETY: this is that caller.
        unsafe { drop_value(&mut self.0) }
    }
}

impl<T> Deref for Outlined<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Outlined<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
