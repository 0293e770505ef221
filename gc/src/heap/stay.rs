//! One thread's stay in a heap: one call of `enter`.

use super::{EnterError, core::Core};
use crate::{
    collect::Collector,
    mutator::{Attachment, Context, safepoint::Ticket},
    sizing::Request,
};
use std::{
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

impl Stay {
    /// # Safety
    /// `is_shared` is what the heap was made with, and the heap is borrowed until the stay [ends](Self::end).
    #[inline(always)]
    pub(super) unsafe fn begin(core: &Core, is_shared: bool) -> Result<Self, EnterError> {
        core.home.require("enter a heap");
        if Context::is_any_attached() {
            return Err(EnterError);
        }
        // SAFETY: this thread has no context. The handshake or the flag gives it this one, which the
        // heap keeps alive, and lets no collection start before the thread's next safepoint.
        let (ticket, attachment) = unsafe {
            if is_shared {
                let (ticket, context) = core.handshake.arrive(&core.new_context);
                (ticket, Attachment::new(&context))
            } else {
                // Only a suspended coroutine can hold the context of a heap that this thread can reach.
                let is_free = !core.is_only_context_taken.replace(true);
                (Ticket::default(), Attachment::new(core.only_context.as_ref().filter(|_| is_free).ok_or(EnterError)?))
            }
        };
        let stay = Self { attachment, core: core.into(), ticket };
        stay.open_fast_path();
        Ok(stay)
    }

    /// # Safety
    /// The stay is not used again.
    #[inline(always)]
    pub(super) unsafe fn end(&self, is_shared: bool) {
        // SAFETY: the attachment is a part of the stay.
        unsafe { self.attachment.detach() };
        if is_shared {
            return self.core().handshake.leave(self.ticket);
        }
        self.core().is_only_context_taken.set(false);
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

    /// Leaves for a while. In a shared heap the thread keeps its context, so that its roots stay on their fast path.
    ///
    /// # Safety
    /// The stay is not used again before [`Stay::step_in`] has succeeded.
    pub(super) unsafe fn step_out(&mut self, is_shared: bool) {
        self.core().home.require("step outside a heap");
        // SAFETY: the attachment is a part of the stay.
        unsafe { self.attachment.detach() };
        if is_shared {
            self.core().handshake.step_out(self.ticket)
        } else {
            self.core().is_only_context_taken.set(false)
        }
    }

    /// # Safety
    /// It follows [`Stay::step_out`].
    pub(super) unsafe fn step_in(&mut self, is_shared: bool) -> Result<(), EnterError> {
        if Context::is_any_attached() || (!is_shared && self.core().is_only_context_taken.replace(true)) {
            return Err(EnterError);
        }
        if is_shared {
            self.core().handshake.step_in(self.ticket);
        }
        // SAFETY: this thread has no context, and the handshake or the flag has given it its own back.
        unsafe { self.attachment.reattach() };
        self.open_fast_path();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn core(&self) -> &Core {
        // SAFETY: `begin` was promised that the heap is borrowed for the whole stay.
        unsafe { self.core.as_ref() }
    }

    /// Lets the TLAB be used, unless the collector wants to see each allocation.
    #[inline(always)]
    fn open_fast_path(&self) {
        self.attachment.set_open(!self.core().checks_allocations.load(Relaxed));
    }

    /// Locks the collector for `body`.
    pub(super) fn with_collector<R>(&self, body: impl FnOnce(&mut Collector) -> R) -> R {
        let result = self.core().with_collector(body);
        self.open_fast_path();
        result
    }

    /// Runs `body` at a safepoint, where the world can be stopped.
    fn at_safepoint<R>(&mut self, body: impl FnOnce(&Core, Ticket) -> R) -> R {
        // SAFETY: the stay is borrowed uniquely until the TLAB is taken back, whatever unwinds. By
        // then this thread is running again.
        let outcome = unsafe {
            self.attachment.park_tlab();
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| body(self.core(), self.ticket)));
            self.attachment.unpark_tlab();
            outcome
        };
        self.open_fast_path();
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    /// Carries out `request`, or if that is `None`, what is due.
    #[inline(never)]
    pub(super) fn collect(&mut self, request: Option<Request>) {
        self.core().home.require("collect a heap");
        self.core().has_collected.store(true, Relaxed);
        // SAFETY: every `Gc` and every reference into the heap borrows the mutator, which is borrowed uniquely.
        self.at_safepoint(|core, ticket| unsafe { super::pause::collect(core, ticket, request) }).resume();
    }

    /// Copies the shape of the live heap, without collecting it.
    #[cfg(feature = "profile")]
    pub(super) fn capture(&mut self, with_ids: bool) -> crate::collect::capture::Capture {
        self.core().home.require("profile a heap");
        let captured = self.at_safepoint(|core, ticket| {
            let mut stops = (0..).map(|refusals| crate::mutator::safepoint::StopRequest { ticket, refusals });
            // SAFETY: as in `collect`.
            stops.find_map(|stop| unsafe {
                super::pause::with_world(core, stop, |collector, world, _| collector.capture(world, with_ids))
            })
        });
        captured.expect("it is tried until it succeeds")
    }
}
