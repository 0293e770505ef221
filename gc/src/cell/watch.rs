//! The part of a write guard that [records](growth) how much its cell has grown.

use crate::{
    mutator::growth,
    object::{Erased, Meter, Shallow, Trace},
    platform::Address,
};
use std::{cell::RefCell, marker::PhantomData, mem::needs_drop};

/// Measures a cell's content again when it is dropped. It is empty if the content has no destructor.
///
/// It has no type, so that a guard that is mapped to a part still watches the whole: `map` may itself
/// insert the part. Where the guard is inlined, so is the function.
pub(super) struct Watch<'a>(Option<Watched>, PhantomData<&'a ()>);

#[derive(Clone, Copy)]
struct Watched {
    cell: Erased,
    bytes: usize,
    /// Measures the content. If it is given the earlier size, it records the difference.
    check: unsafe fn(Erased, Option<usize>) -> usize,
}

// SAFETY: `&Watch` gives access to nothing.
unsafe impl Sync for Watch<'_> {}
// SAFETY: it goes only where its guard does, which has the content to itself, and a measurement may run on any thread.
unsafe impl Send for Watch<'_> {}

impl<'a> Watch<'a> {
    /// For a guard of `cell` that borrows `content`, and is dropped before the watch.
    ///
    /// # Safety
    /// The watch is kept with the guard, and so on this thread.
    #[inline(always)]
    pub(super) unsafe fn of_ref_cell<T: ?Sized + Trace>(cell: &'a RefCell<T>, content: &T) -> Self {
        /// # Safety
        /// `cell` is a `&RefCell<T>` of this thread.
        #[inline]
        unsafe fn check<T: ?Sized + Trace>(cell: Erased, before: Option<usize>) -> usize {
            // SAFETY: this is the type that was erased, and the watch borrows the cell.
            let cell = unsafe { cell.restore::<&RefCell<T>>() };
            // Of the guards that one was split into, only the last finds the cell free.
            let Ok(after) = cell.try_borrow_mut().map(|content| Meter::shallow::<T>(&content)) else { return 0 };
            // Borrowing again on the slow path lets the compiler drop the borrow above.
            let exact = || cell.try_borrow().map_or(0, |content| T::owned_bytes(&content));
            record(Address::of(cell), before, after, exact)
        }
        Self::new(Erased::new(cell), content, check::<T>)
    }

    /// For a guard of a lock.
    ///
    /// # Safety
    /// `content` lies in a lock that lasts for `'a`. That is held for writing, and nothing borrows the
    /// content, now and when the watch is dropped.
    #[inline(always)]
    #[cfg(feature = "locks")]
    pub(super) unsafe fn of_locked<T: ?Sized + Trace + 'a>(content: *const T) -> Self {
        /// # Safety
        /// `content` is a `*const T`, which this thread has to itself.
        #[inline]
        unsafe fn check<T: ?Sized + Trace>(content: Erased, before: Option<usize>) -> usize {
            // SAFETY: this is the type that was erased, and the lock is held.
            let content = unsafe { &*content.restore::<*const T>() };
            record(Address::of(content), before, Meter::shallow(content), || content.owned_bytes())
        }
        // SAFETY: the lock is held.
        Self::new(Erased::new(content), unsafe { &*content }, check::<T>)
    }

    #[inline(always)]
    fn new<T: ?Sized + Trace>(cell: Erased, content: &T, check: unsafe fn(Erased, Option<usize>) -> usize) -> Self {
        let watched = needs_drop::<T>().then(|| Watched { cell, bytes: Meter::shallow(content).bytes, check });
        Self(watched, PhantomData)
    }

    /// A watch for the other half of a guard that is split.
    ///
    /// # Safety
    /// This one is [of a `RefCell`](Self::of_ref_cell), whose contract holds for the copy too.
    pub(super) unsafe fn split(&self) -> Self {
        Self(self.0, PhantomData)
    }

    /// Runs `body`, which owns the guard. If it unwinds the lock is released, so the watch must not look.
    #[inline(always)]
    #[cfg(feature = "locks")]
    pub(super) fn across<R>(self, body: impl FnOnce() -> R) -> (Self, R) {
        let this = std::mem::ManuallyDrop::new(self);
        let result = body();
        (std::mem::ManuallyDrop::into_inner(this), result)
    }

    /// Runs `body`, during which other threads make changes that they record themselves.
    ///
    /// # Safety
    /// The watch could be dropped, both now and when `body` returns.
    #[cfg(feature = "locks")]
    pub(super) unsafe fn suspended<R>(&mut self, body: impl FnOnce() -> R) -> R {
        let watched = self.0.take();
        drop(Self(watched, PhantomData));
        let result = body();
        // SAFETY: `new` paired the cell with the function, and by the contract the content may be measured.
        self.0 = watched.map(|watched| Watched { bytes: unsafe { (watched.check)(watched.cell, None) }, ..watched });
        result
    }
}

impl Drop for Watch<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(Watched { cell, bytes, check }) = self.0 {
            // SAFETY: `new` paired the cell with the function, and was promised that it may be measured now.
            unsafe { check(cell, Some(bytes)) };
        }
    }
}

#[inline(always)]
fn record(cell: Address, before: Option<usize>, after: Shallow, exact: impl FnOnce() -> usize) -> usize {
    if let Some(before) = before {
        growth::record(cell, before, after, exact);
    }
    after.bytes
}
