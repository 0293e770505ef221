//! One thread's stay in a heap.

use super::{EnterError, core::Core, gate::Ticket};
use crate::{
    collector::{Collector, Order},
    object::Address,
    space::{Bump, RootTable, Seat},
};
use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    ptr::NonNull,
    sync::{Arc, atomic::Ordering::Relaxed},
};

/// What a `Mutator` is, apart from its mode.
///
/// What the barrier and the roots reach through thread-locals is behind pointers here, as
/// `&mut Mutator` promises that nothing else reaches these bytes.
pub(super) struct Visit {
    /// The allocation fast path's view of the seat's buffer.
    pub(super) cursor: Cell<Address>,
    /// The buffer's limit, or zero to send every allocation down the slow path.
    pub(super) limit: Cell<Address>,
    core: NonNull<Core>,
    seat: NonNull<Seat>,
    roots: NonNull<RootTable>,
    pub(super) ticket: Ticket,
}

impl Visit {
    #[inline]
    pub(super) fn begin(core: &Core, is_shared: bool) -> Result<Self, EnterError> {
        let (ticket, seat) = core.arrive(is_shared)?;
        let visit = Self {
            cursor: Cell::default(),
            limit: Cell::default(),
            core: core.into(),
            seat: seat.into(),
            roots: Arc::as_ref(&seat.roots).into(),
            ticket,
        };
        visit.load_buffer();
        Ok(visit)
    }

    #[inline]
    pub(super) fn end(&self, is_shared: bool) {
        self.save_buffer();
        self.core().leave(is_shared, self.ticket);
    }

    /// Leaves for a while. In a shared heap the thread keeps its seat, so that its roots stay on their fast path.
    pub(super) fn step_out(&mut self, is_shared: bool) {
        self.core().home.require("step outside a heap");
        if !is_shared {
            return self.end(false);
        }
        self.save_buffer();
        Seat::stand_up();
        self.core().gate.step_out(self.ticket);
    }

    /// Comes back after [`Visit::step_out`].
    pub(super) fn step_in(&mut self, is_shared: bool) -> Result<(), EnterError> {
        if !is_shared {
            self.core().arrive(false)?;
        } else if Seat::is_thread_seated() {
            return Err(EnterError);
        } else {
            self.core().gate.step_in(self.ticket);
            // SAFETY: the gate kept the seat for this thread.
            unsafe { self.seat().sit_down() };
        }
        self.load_buffer();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn core(&self) -> &Core {
        // SAFETY: `enter` borrows the heap for the whole visit.
        unsafe { self.core.as_ref() }
    }

    #[inline(always)]
    pub(super) fn seat(&self) -> &Seat {
        // SAFETY: the seat lives as long as the heap, and is this thread's.
        unsafe { self.seat.as_ref() }
    }

    #[inline(always)]
    pub(super) fn roots(&self) -> &RootTable {
        // SAFETY: the seat keeps its table alive.
        unsafe { self.roots.as_ref() }
    }

    #[inline]
    fn save_buffer(&self) {
        self.seat().buffer.update(|buffer| Bump { cursor: self.cursor.get(), ..buffer });
    }

    #[inline]
    fn load_buffer(&self) {
        let buffer = self.seat().buffer.get();
        self.cursor.set(buffer.cursor);
        self.limit.set(if self.core().checks_allocations.load(Relaxed) { Address(0) } else { buffer.limit });
    }

    /// Locks the collector for `body`, with the seat's buffer up to date on both sides of it.
    pub(super) fn with_collector<R>(&self, body: impl FnOnce(&mut Collector) -> R) -> R {
        self.save_buffer();
        let result = self.core().with_collector(body);
        self.load_buffer();
        result
    }

    /// Copies the shape of the live heap, without collecting it.
    #[cfg(feature = "profile")]
    pub(super) fn capture(&mut self, with_ids: bool) -> crate::collector::capture::Capture {
        self.core().home.require("profile a heap");
        self.save_buffer();
        let capture = |collector: &mut Collector, world: &crate::space::World<'_>| collector.capture(world, with_ids);
        let mut claims = (0..).map(|refusals| super::gate::Claim { ticket: self.ticket, refusals });
        // SAFETY: as in `collect`.
        let captured = claims.find_map(|claim| unsafe { self.core().pause(claim, capture) });
        self.load_buffer();
        captured.expect("it is tried until it succeeds")
    }

    /// Carries out `order`, or if that is `None`, what is due.
    #[inline(never)]
    pub(super) fn collect(&mut self, order: Option<Order>) {
        self.core().home.require("collect a heap");
        self.save_buffer();
        // SAFETY: every `Gc` and every reference into the heap borrows the mutator, which is borrowed uniquely.
        let collect = || unsafe { self.core().collect(self.ticket, order) };
        // Whatever unwinds, the buffer that this thread had may be another's by now.
        let outcome = panic::catch_unwind(AssertUnwindSafe(collect));
        self.load_buffer();
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)).resume();
    }
}
