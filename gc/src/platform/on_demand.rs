//! Code that only some programs need.

use std::{
    hint, ptr,
    sync::atomic::{AtomicPtr, Ordering::Relaxed},
};

/// The way to a static table of functions. Only the call that enables it names the table, so a program without that
/// call links none of them.
///
/// It needs no ordering of its own: whatever shows a thread the thing that needs the functions shows it this too.
pub(crate) struct OnDemand<T>(AtomicPtr<T>);

impl<T: Sync> OnDemand<T> {
    pub(crate) const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    #[inline]
    pub(crate) fn enable(&self, functions: &'static T) {
        if self.0.load(Relaxed).is_null() {
            // If the compiler saw that only one table is ever stored, it would call the functions directly, and link them.
            self.0.store(ptr::from_ref(hint::black_box(functions)).cast_mut(), Relaxed);
        }
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<&'static T> {
        // SAFETY: it is null, or came from such a reference.
        unsafe { self.0.load(Relaxed).as_ref() }
    }
}
