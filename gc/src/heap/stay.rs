//! One thread's stay in a heap: one call of `enter`.

use super::{
    Mode,
    core::Core,
    entry::{STRAY, clear_taint},
    pause::Safepoint,
    stopping::stopping,
};
use crate::{
    collect::Collector,
    mutator::{Attachment, nesting::Stamp, safepoint::Ticket},
    platform::abort::abort,
    sizing::Request,
};
use std::{
    marker::PhantomData,
    panic::{self, AssertUnwindSafe},
    ptr::NonNull,
    sync::atomic::Ordering::Relaxed,
};

/// What a `Mutator` is, apart from its mode.
///
/// Its functions take `is_shared` as a constant, so that a heap that is not shared does not even test it.
pub(super) struct Stay {
    pub(super) attachment: Attachment,
    core: NonNull<Core>,
    pub(super) ticket: Ticket,
}

/// Ends a stay when it is dropped.
pub(super) struct Leave<M: Mode>(pub(super) Stay, pub(super) PhantomData<M>);

impl Stay {
    /// # Safety
    /// The attachment and the ticket are this heap's, which is borrowed until the stay [ends](Self::end).
    #[inline(always)]
    pub(super) unsafe fn new(core: &Core, attachment: Attachment, ticket: Ticket) -> Self {
        let stay = Self { attachment, core: core.into(), ticket };
        stay.open_fast_path();
        stay
    }

    /// # Safety
    /// The stay is not used again.
    #[inline(always)]
    pub(super) unsafe fn end(&self, is_shared: bool) {
        // SAFETY: the attachment is a part of the stay.
        if !unsafe { self.attachment.end() } {
            return;
        }
        if is_shared {
            return self.core().handshake.leave(self.ticket);
        }
        if self.core().has_collected.load(Relaxed) {
            Self::share_free_blocks(self.core());
        }
    }

    /// The heap may now lie idle for long, with a whole nursery free.
    #[cold]
    fn share_free_blocks(core: &Core) {
        core.has_collected.store(false, Relaxed);
        core.collector.lock().share_free_blocks();
    }

    /// Whether another stay keeps this one from collecting, and from stepping out.
    #[inline(always)]
    pub(super) fn is_held(&self) -> bool {
        self.attachment.nesting().is_held()
    }

    /// Leaves for a while. In a shared heap the thread keeps its context, so that its roots stay on their fast path.
    ///
    /// # Safety
    /// The stay is not held, and is not used again before [`Stay::step_in`].
    pub(super) unsafe fn step_out(&mut self, is_shared: bool) {
        // SAFETY: the attachment is a part of the stay.
        unsafe { self.attachment.step_out() };
        if is_shared {
            self.core().handshake.step_out(self.ticket);
        }
    }

    /// It aborts if it cannot, as the mutator exists already.
    ///
    /// # Safety
    /// It follows [`Stay::step_out`].
    pub(super) unsafe fn step_in(&mut self) {
        let core = self.core();
        if core.only_context.is_none() {
            core.handshake.step_in(self.ticket);
        }
        if !self.attachment.can_step_in() {
            abort(format_args!("came back from `outside` while inside another heap"));
        }
        if let Some(context) = &core.only_context
            && let taint = Stamp::around(core.heap)
            && context.nesting.taint() != taint
        {
            // SAFETY: the context is vacant, and the taint is set once there is none.
            unsafe {
                clear_taint(core, context).unwrap_or_else(|_| abort(format_args!("{STRAY}")));
                context.nesting.set_taint(taint);
            }
        }
        // SAFETY: it can, and the handshake or the heap's mode has given this thread its context back.
        unsafe { self.attachment.step_in() };
        self.open_fast_path();
    }

    #[inline(always)]
    pub(super) fn core(&self) -> &Core {
        // SAFETY: `new` was promised that the heap is borrowed for the whole stay.
        unsafe { self.core.as_ref() }
    }

    /// Lets the TLAB be used, unless the collector wants to see each allocation.
    #[inline(always)]
    fn open_fast_path(&self) {
        self.attachment.tlab.set_open(!self.core().checks_allocations.load(Relaxed));
    }

    /// Locks the collector for `body`.
    pub(super) fn with_collector<R>(&self, body: impl FnOnce(&mut Collector) -> R) -> R {
        let result = self.core().with_collector(body);
        self.open_fast_path();
        result
    }

    /// Runs `body` at a safepoint, where the world can be stopped.
    ///
    /// # Safety
    /// The stay is not held.
    unsafe fn at_safepoint<R>(&mut self, is_entering: bool, body: impl FnOnce(Safepoint<'_>) -> R) -> R {
        // SAFETY: every `Gc` and every reference into the heap borrows a mutator. This is the only one on this thread,
        // and is borrowed uniquely until the TLAB is taken back, whatever unwinds. By then this thread is running again.
        let outcome = unsafe {
            self.attachment.reach_safepoint();
            let safepoint = Safepoint::new(self.core(), self.attachment.nesting(), self.ticket, is_entering);
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| body(safepoint)));
            self.attachment.nesting().require_free();
            self.attachment.leave_safepoint();
            outcome
        };
        self.open_fast_path();
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    /// Carries out `request`, or if that is `None`, what is due. A stay that is held leaves that to the next safepoint.
    #[inline(never)]
    pub(super) fn collect(&mut self, request: Option<Request>) {
        self.collect_as(request, false);
    }

    /// Carries out what is due, unless other threads keep this one waiting.
    #[inline(never)]
    pub(super) fn collect_on_entry(&mut self) {
        if self.core().only_context.is_some() || !(stopping().is_out_of_patience)(&self.core().handshake, self.ticket) {
            self.collect_as(None, true);
        }
    }

    fn collect_as(&mut self, request: Option<Request>, is_entering: bool) {
        self.core().home.require("collect a heap");
        if self.is_held() {
            return request
                .into_iter()
                .for_each(|request| self.with_collector(|collector| collector.postpone(request)));
        }
        self.core().has_collected.store(true, Relaxed);
        // SAFETY: it is not held.
        unsafe { self.at_safepoint(is_entering, |safepoint| safepoint.collect(request)) }.resume();
    }

    /// Copies the shape of the live heap, without collecting it.
    #[cfg(feature = "profile")]
    #[track_caller]
    pub(super) fn capture(&mut self, with_ids: bool) -> crate::collect::capture::Capture {
        self.core().home.require("profile a heap");
        assert!(
            !self.is_held(),
            "a heap cannot be profiled while it is entered twice, or while another heap is entered inside it"
        );
        // SAFETY: it is not held.
        unsafe { self.at_safepoint(false, |safepoint| safepoint.capture(with_ids)) }
            .unwrap_or_else(|_| panic!("{STRAY}"))
    }
}

impl<M: Mode> Drop for Leave<M> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this is the end of the stay.
        unsafe { self.0.end(M::IS_SHARED) };
    }
}
