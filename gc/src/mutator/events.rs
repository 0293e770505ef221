//! Counting *events*: the moments at which an object may come to hold what the heap cannot measure.
//!
//! A new object with a destructor is one, and so is a write to a cell whose content can grow unseen.
//! An event only counts down. At zero the thread reads the clock, and if enough time has passed it
//! tells its heap, which may look at the process.

use super::{Context, Listener};
use crate::{
    config::tunables::{CLOCK_STRIDE_TIME, DESCRIPTOR_PROBE_INTERVAL, MAX_CLOCK_STRIDE},
    platform::clock::Stopwatch,
};
use std::{cell::Cell, sync::Weak, time::Duration};

thread_local! {
    // Cells count here, which saves them finding the context.
    static COUNTDOWN: Cell<usize> = const { Cell::new(1) };
    static STRIDE: Cell<usize> = const { Cell::new(1) };
}

/// Counts an event for the heap that this thread is in, if any. It can be called anywhere, and never collects.
#[inline(always)]
pub(crate) fn note_unmeasured() {
    #[cold]
    #[inline(never)]
    fn pass_on() {
        let mut stride = MAX_CLOCK_STRIDE;
        Context::with_current(|context| stride = context.events.add(STRIDE.get()));
        STRIDE.set(stride);
        COUNTDOWN.set(stride);
    }
    COUNTDOWN.set(COUNTDOWN.get().wrapping_sub(1));
    if COUNTDOWN.get() == 0 {
        pass_on();
    }
}

/// One thread's events in one heap.
pub(crate) struct Events {
    countdown: Cell<usize>,
    /// What the countdown started from.
    counted: Cell<usize>,
    /// The events between two readings of the clock: one while they are slow, and more while they are fast.
    stride: Cell<usize>,
    unreported: Cell<usize>,
    clock: Stopwatch,
    read_at: Cell<Duration>,
    reported_at: Cell<Duration>,
    listener: Weak<dyn Listener>,
}

impl Events {
    pub(super) fn new(listener: Weak<dyn Listener>) -> Self {
        let [countdown, counted, stride, unreported] = [1, 1, 1, 0].map(Cell::new);
        let (read_at, reported_at) = Default::default();
        Self { countdown, counted, stride, unreported, clock: Stopwatch::start(), read_at, reported_at, listener }
    }

    #[inline(always)]
    pub(crate) fn note(&self) {
        self.countdown.set(self.countdown.get().wrapping_sub(1));
        if self.countdown.get() == 0 {
            self.restart();
        }
    }

    #[cold]
    #[inline(never)]
    fn restart(&self) {
        self.counted.set(self.add(self.counted.get()));
        self.countdown.set(self.counted.get());
    }

    /// Returns how many events to count before the next call.
    fn add(&self, events: usize) -> usize {
        let now = self.clock.elapsed();
        let is_fast = now < self.read_at.replace(now) + CLOCK_STRIDE_TIME;
        self.stride.update(|stride| if is_fast { (2 * stride + 1).min(MAX_CLOCK_STRIDE) } else { (stride / 4).max(1) });
        self.unreported.update(|earlier| earlier.saturating_add(events));
        if now >= self.reported_at.get() + DESCRIPTOR_PROBE_INTERVAL
            && self.listener.upgrade().is_some_and(|heap| heap.add_events(self.unreported.get()))
        {
            self.unreported.set(0);
            self.reported_at.set(now);
        }
        self.stride.get()
    }
}

#[cfg(test)]
mod tests {
    use super::{DESCRIPTOR_PROBE_INTERVAL, Listener, MAX_CLOCK_STRIDE, note_unmeasured};
    use crate::{
        memory::HeapId,
        mutator::{Attachment, Context},
        sizing::Growth,
    };
    use std::{
        sync::{
            Arc,
            atomic::{AtomicUsize, Ordering::Relaxed},
        },
        thread,
    };

    impl Listener for AtomicUsize {
        fn add_growth(&self, _: Growth) -> bool {
            false
        }

        fn add_dirty_cards(&self, _: usize) -> bool {
            false
        }

        fn add_events(&self, events: usize) -> bool {
            self.fetch_add(events, Relaxed);
            true
        }
    }

    #[test]
    fn a_cells_events_reach_the_heap_that_the_thread_is_in() {
        let heard = Arc::new(AtomicUsize::new(0));
        let context = Context::new(HeapId::unique(), false, Arc::default(), Arc::<AtomicUsize>::downgrade(&heard));
        (0..1000).for_each(|_| note_unmeasured());
        // SAFETY: the context is this thread's alone until it ends, and nothing collects.
        let attachment = unsafe { Attachment::first(&context) };
        (0..1000).for_each(|_| note_unmeasured());
        thread::sleep(DESCRIPTOR_PROBE_INTERVAL);
        (0..MAX_CLOCK_STRIDE).for_each(|_| note_unmeasured());
        // SAFETY: it is not used again.
        unsafe { attachment.end() };
        assert!((1000..=1000 + 2 * MAX_CLOCK_STRIDE).contains(&heard.load(Relaxed)), "{heard:?}");
    }
}
