//! A running thread's hold on its context.

use super::{Context, DestructorLog, Events, RootTable, tlab::Tlab};
use crate::{
    memory::HeapId,
    object::Shape,
    platform::Address,
    space::{Bump, HoleFiller},
};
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
        self.context().parked_cursor.set(self.tlab.cursor.get());
    }

    /// Takes back whatever TLAB the context has, with the fast path closed.
    ///
    /// # Safety
    /// The TLAB is parked, and nothing is collecting.
    #[inline(always)]
    pub(crate) unsafe fn unpark_tlab(&self) {
        self.tlab.cursor.set(self.context().parked_cursor.get());
        self.tlab.limit.set(Address(0));
    }

    /// Opens or closes the allocation fast path.
    #[inline(always)]
    pub(crate) fn set_open(&self, is_open: bool) {
        self.tlab.limit.set(if is_open { self.context().tlab_end.get() } else { Address(0) });
    }

    #[inline(always)]
    fn buffer(&self) -> Bump {
        Bump { cursor: self.tlab.cursor.get(), limit: self.context().tlab_end.get() }
    }

    /// Lends `body` the TLAB and the holes that follow it. The fast path is then closed.
    ///
    /// # Safety
    /// `body` leaves the buffer with free room of this heap that no other thread fills.
    #[inline(always)]
    pub(crate) unsafe fn with_tlab<R>(&self, body: impl FnOnce(&mut Bump, &mut HoleFiller) -> R) -> R {
        let mut buffer = self.buffer();
        let result = body(&mut buffer, &mut self.context().hole_filler.borrow_mut());
        self.tlab.cursor.set(buffer.cursor);
        self.tlab.limit.set(Address(0));
        self.context().tlab_end.set(buffer.limit);
        result
    }

    /// Returns the payload address for an object that the TLAB has no room for, if that takes no lock.
    #[inline]
    pub(crate) fn take_from_holes(&self, shape: Shape) -> Option<Address> {
        if self.tlab.limit.get() == Address(0) || !shape.is_small() {
            return None;
        }
        // SAFETY: a filler gives out only the holes of the block that this thread has to itself.
        let payload = unsafe { self.with_tlab(|tlab, filler| filler.take(shape, tlab)) };
        self.set_open(true);
        payload
    }

    /// See [`HoleFiller::unused_bytes`].
    pub(crate) fn unused_bytes(&self) -> isize {
        self.context().hole_filler.borrow().unused_bytes(self.buffer())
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
