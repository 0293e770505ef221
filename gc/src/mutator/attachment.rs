//! A running thread's hold on its context.

use super::{Context, DestructorLog, Events, RootTable, tlab::Tlab};
use crate::memory::HeapId;
use std::{ptr, ptr::NonNull, sync::Arc};

/// Proof that this thread is attached to a context, and is running, so that nothing is collecting.
///
/// The TLAB is here and not in the context, where the allocation fast path would need one more
/// load. The context is behind a pointer, as `&mut Mutator` promises that nothing else reaches these
/// bytes, and the barrier reaches the context.
pub(crate) struct Attachment {
    pub(crate) tlab: Tlab,
    context: NonNull<Context>,
}

impl Attachment {
    /// Attaches this thread to `context`, with the fast path closed.
    ///
    /// # Safety
    /// This thread has no context, and has this one to itself, which is alive, until it [detaches](Self::detach).
    /// Its heap collects meanwhile only while the TLAB is [parked](Self::park_tlab).
    #[inline(always)]
    pub(crate) unsafe fn new(context: &Arc<Context>) -> Self {
        // SAFETY: an `Arc` points to something.
        let context = unsafe { NonNull::new_unchecked(Arc::as_ptr(context).cast_mut()) };
        let attachment = Self { tlab: Tlab::default(), context };
        // SAFETY: this thread has no context, and has this one to itself until it detaches.
        unsafe { attachment.reattach() };
        attachment
    }

    /// # Safety
    /// The attachment is not used again, except to [reattach](Self::reattach).
    #[inline(always)]
    pub(crate) unsafe fn detach(&self) {
        // SAFETY: the thread neither allocates nor writes on the heap's behalf from here on.
        unsafe {
            self.park_tlab();
            Context::set_current(ptr::null());
        }
    }

    /// # Safety
    /// As for [`Attachment::new`].
    #[inline(always)]
    pub(crate) unsafe fn reattach(&self) {
        // SAFETY: by the contract the context is this thread's, and so is the TLAB that is parked in it.
        unsafe {
            Context::set_current(self.context.as_ptr());
            self.unpark_tlab();
        }
    }

    /// Leaves the TLAB in the context, where a collection can take it.
    ///
    /// # Safety
    /// The attachment is not used again before [`Attachment::unpark_tlab`].
    #[inline(always)]
    pub(crate) unsafe fn park_tlab(&self) {
        self.context().parked_cursor.set(self.tlab.buffer().cursor);
    }

    /// Takes back whatever TLAB the context has, with the fast path closed.
    ///
    /// # Safety
    /// The TLAB is parked, and nothing is collecting.
    #[inline(always)]
    pub(crate) unsafe fn unpark_tlab(&self) {
        // SAFETY: the cursor is the one that was parked, or zero if a collection has taken that.
        unsafe { self.tlab.set_cursor(self.context().parked_cursor.get()) };
    }

    #[inline(always)]
    fn context(&self) -> &Context {
        // SAFETY: `new` was promised that the context is alive.
        unsafe { self.context.as_ref() }
    }

    pub(crate) fn heap(&self) -> HeapId {
        self.context().heap
    }

    #[inline(always)]
    pub(crate) fn roots(&self) -> &RootTable {
        &self.context().roots
    }

    #[inline(always)]
    pub(crate) fn events(&self) -> &Events {
        &self.context().events
    }

    #[inline(always)]
    pub(crate) fn destructor_log(&self) -> &DestructorLog {
        &self.context().destructors
    }
}
