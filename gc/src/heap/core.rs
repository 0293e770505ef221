//! The part of a heap that does not depend on its mode.

use super::{
    EnterError,
    gate::{Gate, Ticket},
    observers::Observers,
    questions::Questions,
};
use crate::{
    collector::{Collector, FirstPanic},
    config::Config,
    platform::copies::Home,
    space::{Seat, SeatMaker, World},
};
use parking_lot::Mutex;
use std::{
    cell::Cell,
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

pub(super) struct Core {
    pub(super) home: Home,
    pub(super) is_due: AtomicBool,
    /// Whether every allocation must ask the collector.
    pub(super) checks_allocations: AtomicBool,
    pub(super) max_heap: usize,
    pub(super) stall_warning: Option<Duration>,
    pub(super) questions: Questions,
    pub(super) observers: Observers,
    pub(super) collector: Mutex<Collector>,
    /// The seats of a shared heap.
    pub(super) gate: Gate<Arc<Seat>>,
    seat_maker: SeatMaker,
    /// The seat of any other heap, which needs no lock.
    pub(super) only_seat: Option<Arc<Seat>>,
    is_only_seat_taken: Cell<bool>,
}

// SAFETY: the cell is used only in a heap that one thread reaches at a time, as its mode ensures.
unsafe impl Sync for Core {}

impl Core {
    pub(super) fn new(config: Config, is_shared: bool) -> Self {
        let (max_heap, stall_warning) = (config.max_heap.unwrap_or(usize::MAX), config.stall_warning());
        let collector = Collector::new(config);
        let seat_maker = collector.seat_maker();
        Self {
            home: Home::here(),
            is_due: AtomicBool::new(collector.is_due()),
            checks_allocations: AtomicBool::new(collector.checks_allocations()),
            max_heap,
            stall_warning,
            questions: Questions::default(),
            observers: Observers::default(),
            collector: Mutex::new(collector),
            gate: Gate::new(),
            only_seat: (!is_shared).then(|| Arc::new(seat_maker.make())),
            is_only_seat_taken: Cell::new(false),
            seat_maker,
        }
    }

    /// Seats this thread in the heap. `is_shared` is a constant at each call, so that a heap that is
    /// not shared does not even test it.
    #[inline(always)]
    pub(super) fn arrive(&self, is_shared: bool) -> Result<(Ticket, &Seat), EnterError> {
        self.home.require("enter a heap");
        if Seat::is_thread_seated() {
            return Err(EnterError);
        }
        let (ticket, seat) = if is_shared {
            let (ticket, seat) = self.gate.arrive(|| Arc::new(self.seat_maker.make()));
            // SAFETY: the gate keeps each seat for as long as the heap.
            (ticket, unsafe { &*Arc::as_ptr(&seat) })
        } else {
            // Only a suspended coroutine can hold the seat of a heap that this thread can reach.
            let is_free = !self.is_only_seat_taken.replace(true);
            (Ticket::default(), self.only_seat.as_deref().filter(|_| is_free).ok_or(EnterError)?)
        };
        // SAFETY: the seat was free, and it is not dropped while it is taken.
        unsafe { seat.sit_down() };
        Ok((ticket, seat))
    }

    #[inline(always)]
    pub(super) fn leave(&self, is_shared: bool, ticket: Ticket) {
        Seat::stand_up();
        if is_shared { self.gate.leave(ticket) } else { self.is_only_seat_taken.set(false) }
    }

    /// Locks the collector for `body`, and asks for a safepoint if that makes a collection due.
    pub(super) fn with_collector<R>(&self, body: impl FnOnce(&mut Collector) -> R) -> R {
        self.home.require("allocate in or manage a heap");
        let mut collector = self.collector.lock();
        let result = body(&mut collector);
        // Every safepoint reads this cache line, so it is written only when it changes.
        for (flag, value) in
            [(&self.is_due, collector.is_due()), (&self.checks_allocations, collector.checks_allocations())]
        {
            if flag.load(Relaxed) != value {
                flag.store(value, Relaxed);
            }
        }
        result
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        self.home.require("drop a heap");
        let Some(mut seats) = self.gate.idle_seats().filter(|_| !self.is_only_seat_taken.get()) else {
            // A coroutine that was forgotten inside `enter` has left its thread pointing at its seat.
            return mem::forget((mem::replace(&mut self.gate, Gate::new()), self.only_seat.take()));
        };
        seats.extend(self.only_seat.clone());
        let collector = self.collector.get_mut();
        let mut panic = FirstPanic::default();
        // SAFETY: no mutator borrows the heap, so its seats are free, and nothing collects or allocates again.
        unsafe {
            let dead = collector.condemn_all(&World::stopped(&seats, 1, &|_, _| 0));
            // A destructor finds its thread inside a heap, as it does in a collection.
            let seat = seats.first().filter(|_| !Seat::is_thread_seated()).inspect(|seat| seat.sit_down());
            dead.drop_all(&mut panic);
            seat.inspect(|_| Seat::stand_up());
            collector.free_all();
        }
        self.questions.drop_all(&mut panic);
        self.observers.drop_all(&mut panic);
        panic.resume_unless_unwinding();
    }
}
