//! A running thread's hold on its context.

use super::{
    Context, DestructorLog, Events, RootTable,
    nesting::{Nesting, State},
    tlab::Tlab,
};
use crate::{
    memory::HeapId,
    object::Shape,
    platform::{Address, fallible::TryPush},
    space::{Bump, HoleFiller},
};
use std::{ptr::NonNull, sync::Arc};

/// Proof that this thread is attached to a context, and is running, so that nothing is collecting.
///
/// The TLAB is here and not in the context, where the allocation fast path would need one more
/// load. The context is behind a pointer, as `&mut Mutator` promises that nothing else reaches these
/// bytes, and the barrier reaches the context.
pub(crate) struct Attachment {
    pub(crate) tlab: Tlab,
    context: NonNull<Context>,
    /// What was the current context when it was made. For a [second stay](super::nesting), that is its own.
    outer: *const Context,
}

impl Attachment {
    /// Attaches this thread to `context` for a first stay, with the fast path closed.
    ///
    /// # Safety
    /// This thread is not barred. The context is vacant, alive and this thread's alone until it [ends](Self::end).
    /// Its heap collects meanwhile only at a [safepoint](Self::reach_safepoint), or while it has [stepped out](Self::step_out).
    #[inline(always)]
    pub(crate) unsafe fn first(context: &Arc<Context>) -> Self {
        // SAFETY: an `Arc` points to something.
        let context = unsafe { NonNull::new_unchecked(Arc::as_ptr(context).cast_mut()) };
        let attachment = Self { tlab: Tlab::default(), context, outer: Context::current() };
        #[cfg(feature = "profile")]
        attachment.site().set(None);
        // SAFETY: the outer context is attached, and this count keeps it so.
        if let Some(outer) = unsafe { attachment.outer.as_ref() } {
            outer.nesting.inner_stays.update(one_more);
        }
        // SAFETY: the context is vacant and this thread's, and the outer one is the current one.
        unsafe { attachment.step_in() };
        attachment
    }

    /// Adds a second stay to the current context, with the fast path closed.
    ///
    /// # Safety
    /// There is one, and the attachment is [ended](Self::end) before its heap is dropped.
    pub(crate) unsafe fn second() -> Self {
        let outer = Context::current();
        // SAFETY: there is a current context, and the count keeps it attached.
        let context = unsafe { NonNull::new_unchecked(outer.cast_mut()) };
        let attachment = Self { tlab: Tlab::default(), context, outer };
        attachment.nesting().second_stays.update(one_more);
        attachment.tlab.set(attachment.context().spare_tlabs.borrow_mut().pop().unwrap_or_default());
        attachment
    }

    /// Returns whether it was a first stay's.
    ///
    /// # Safety
    /// The attachment has not stepped out, and is not used again.
    #[inline(always)]
    pub(crate) unsafe fn end(&self) -> bool {
        if !self.outer.is_null() {
            // SAFETY: the attachment is not used again.
            return unsafe { self.end_nested() };
        }
        // SAFETY: as above.
        unsafe { self.step_out() };
        true
    }

    /// # Safety
    /// As for [`Attachment::end`], and there is an outer context.
    #[inline(never)]
    unsafe fn end_nested(&self) -> bool {
        let is_first = self.outer != self.context.as_ptr();
        if is_first {
            // SAFETY: the attachment is not used again, and its count has kept the outer context attached.
            unsafe {
                self.step_out();
                (*self.outer).nesting.inner_stays.update(|count| count - 1);
            }
        } else {
            // Without memory for that, the rest of the buffer stays unused.
            _ = self.context().spare_tlabs.borrow_mut().try_push(self.tlab.get());
            self.nesting().second_stays.update(|count| count - 1);
        }
        is_first
    }

    /// Detaches the thread from the context, and leaves the outer one covered. It aborts if the context is held.
    ///
    /// # Safety
    /// The attachment is not used again, except to [step in](Self::step_in).
    #[inline(always)]
    pub(crate) unsafe fn step_out(&self) {
        self.nesting().require_free();
        self.park_tlab(State::Vacant);
        // SAFETY: a context that is not held is the innermost, so the rest of the chain stays as it was.
        unsafe { Context::set_current(self.outer) };
    }

    /// Whether the thread is where it was when this was made.
    pub(crate) fn can_step_in(&self) -> bool {
        Context::current() == self.outer && self.nesting().is_vacant()
    }

    /// # Safety
    /// It [can](Self::can_step_in), and the context is this thread's alone again.
    #[inline(always)]
    pub(crate) unsafe fn step_in(&self) {
        self.nesting().outer.set(self.outer);
        // SAFETY: by the contract the context is this thread's, and so is the TLAB that is parked in it.
        unsafe {
            Context::set_current(self.context.as_ptr());
            self.leave_safepoint();
        }
    }

    /// Leaves the TLAB in the context, where a collection can take it.
    ///
    /// # Safety
    /// The context is not held. The stay has no pointers, and the attachment is not used again before
    /// [`Attachment::leave_safepoint`].
    #[inline(always)]
    pub(crate) unsafe fn reach_safepoint(&self) {
        self.park_tlab(State::AtSafepoint);
    }

    #[inline(always)]
    fn park_tlab(&self, state: State) {
        self.context().parked_tlab.set(self.tlab.get());
        self.nesting().state.set(state);
    }

    /// Takes back whatever TLAB the context has, with the fast path closed.
    ///
    /// # Safety
    /// The TLAB is parked, and nothing is collecting.
    #[inline(always)]
    pub(crate) unsafe fn leave_safepoint(&self) {
        self.tlab.set(self.context().parked_tlab.get());
        self.nesting().state.set(State::Running);
    }

    /// Lends `body` the TLAB and the holes that follow it. The fast path is then closed.
    ///
    /// # Safety
    /// `body` leaves the buffer with free room of this heap that no other thread fills.
    #[inline(always)]
    pub(crate) unsafe fn with_tlab<R>(&self, body: impl FnOnce(&mut Bump, &mut HoleFiller) -> R) -> R {
        let mut buffer = self.tlab.get();
        let result = body(&mut buffer, &mut self.context().hole_filler.borrow_mut());
        self.tlab.set(buffer);
        result
    }

    /// Returns the payload address for an object that the TLAB has no room for, if that takes no lock.
    #[inline]
    pub(crate) fn take_from_holes(&self, shape: Shape) -> Option<Address> {
        if !self.tlab.is_open() || !shape.is_small() {
            return None;
        }
        // SAFETY: a filler gives out only the holes of the block that this thread has to itself.
        let payload = unsafe { self.with_tlab(|tlab, filler| filler.take(shape, tlab)) };
        self.tlab.set_open(true);
        payload
    }

    /// See [`HoleFiller::unused_bytes`].
    pub(crate) fn unused_bytes(&self) -> isize {
        self.context().unused_bytes(self.tlab.get())
    }

    #[inline(always)]
    fn context(&self) -> &Context {
        // SAFETY: `first` was promised that the context is alive, and a second stay ends before the first.
        unsafe { self.context.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn nesting(&self) -> &Nesting {
        &self.context().nesting
    }

    /// Whether this thread is inside another heap too.
    #[inline(always)]
    pub(crate) fn has_company(&self) -> bool {
        self.nesting().is_covered() || !self.nesting().outer.get().is_null()
    }

    #[inline]
    pub(crate) fn heap(&self) -> HeapId {
        self.context().heap
    }

    #[inline(always)]
    pub(crate) fn roots(&self) -> &RootTable {
        &self.context().roots
    }

    #[cfg(feature = "profile")]
    #[inline(always)]
    pub(crate) fn site(&self) -> &std::cell::Cell<Option<std::num::NonZeroU32>> {
        &self.context().site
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

#[inline]
fn one_more(stays: u32) -> u32 {
    stays.checked_add(1).expect("that many stays would not fit on any stacks")
}
