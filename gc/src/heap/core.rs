//! The part of a heap that does not depend on its mode.

use super::{callbacks::PreCollection, observers::Observers, span::OpenSpans};
use crate::{
    collect::Collector,
    config::Config,
    memory::HeapId,
    mutator::{Context, Listener, World, growth, safepoint::Handshake},
    platform::{copies::Home, first_panic::FirstPanic, outlined::Outlined, sync::Mutex},
    sizing::Growth,
    stats::{Counters, Stats},
    tracing::Verdict,
};
use std::{
    mem, slice,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicU8, Ordering::Relaxed},
    },
    time::Duration,
};

pub(super) struct Core {
    pub(super) home: Home,
    pub(super) heap: HeapId,
    pub(super) is_due: AtomicBool,
    /// Whether every allocation must ask the collector, or the profiler is sampling.
    pub(super) checks_allocations: AtomicBool,
    /// The discriminant of the marking's [`Verdict`]. It changes only while the world is stopped.
    pub(super) verdict: AtomicU8,
    pub(super) sharding: (usize, usize),
    pub(super) stall_warning: Option<Duration>,
    pub(super) logs: bool,
    pub(super) pre_collection: PreCollection,
    pub(super) observers: Observers,
    pub(super) open_spans: OpenSpans,
    /// This and the counters are boxed, or making a heap would copy them about on the stack.
    pub(super) collector: Mutex<Box<Outlined<Collector>>>,
    /// Locked after the collector.
    pub(super) counters: Mutex<Outlined<Box<Counters>>>,
    /// The contexts of a shared heap.
    pub(super) handshake: Outlined<Handshake<Arc<Context>>>,
    pub(super) new_context: Box<dyn Fn() -> Arc<Context> + Send + Sync>,
    /// The context of any other heap, which needs no lock.
    pub(super) only_context: Option<Arc<Context>>,
    /// Whether there has been a collection since a thread last left.
    pub(super) has_collected: AtomicBool,
}

impl Core {
    pub(super) fn new(config: &Config, is_shared: bool) -> Arc<Self> {
        Arc::new_cyclic(|this| Self::within(this, config, is_shared))
    }

    fn within(this: &Weak<Self>, config: &Config, is_shared: bool) -> Self {
        let collector = Box::new(Outlined::new(Collector::new(config)));
        let new_context = Box::new(collector.context_maker(is_shared, this.clone()));
        Self {
            home: Home::here(),
            heap: collector.spaces().store.heap(),
            is_due: AtomicBool::new(collector.sizer().is_due()),
            checks_allocations: AtomicBool::new(collector.checks_allocations()),
            verdict: AtomicU8::new(Verdict::Open as u8),
            sharding: config.sharding(),
            stall_warning: config.stall_warning(),
            logs: config.log,
            pre_collection: PreCollection::default(),
            observers: Observers::default(),
            open_spans: OpenSpans::default(),
            collector: Mutex::new(collector),
            counters: Mutex::new(Outlined::new(Box::new(Counters::new()))),
            handshake: Outlined::new(Handshake::new()),
            only_context: (!is_shared).then(&new_context),
            has_collected: AtomicBool::new(false),
            new_context,
        }
    }

    /// Locks the collector for `body`, and asks for a safepoint if that makes a collection due.
    pub(super) fn with_collector<R>(&self, body: impl FnOnce(&mut Collector) -> R) -> R {
        self.home.require("allocate in or manage a heap");
        let mut collector = self.collector.lock();
        let result = body(&mut collector);
        self.publish(&collector);
        result
    }

    /// `unused_bytes` is what the caller knows of the room in the threads' TLABs.
    pub(super) fn stats(&self, unused_bytes: isize) -> Stats {
        self.with_collector(|collector| self.counters.lock().stats(collector, unused_bytes))
    }

    #[inline(never)]
    fn publish(&self, collector: &Collector) {
        // Every safepoint reads this cache line, so it is written only when it changes.
        for (flag, value) in
            [(&self.is_due, collector.sizer().is_due()), (&self.checks_allocations, collector.checks_allocations())]
        {
            if flag.load(Relaxed) != value {
                flag.store(value, Relaxed);
            }
        }
    }

    /// Runs `body` only if the collector is free. A `Trace` impl can write to a cell during a pause,
    /// in which this very thread holds the lock.
    fn try_with_collector(&self, body: impl FnOnce(&mut Collector)) -> bool {
        let Some(mut collector) = self.collector.try_lock() else { return false };
        body(&mut collector);
        self.publish(&collector);
        true
    }
}

impl Listener for Core {
    fn add_growth(&self, growth: Growth) -> bool {
        self.try_with_collector(|collector| collector.add_cell_growth(growth))
    }

    fn add_events(&self, events: usize) -> bool {
        self.try_with_collector(|collector| collector.note_events(events))
    }

    fn add_dirty_cards(&self, cards: usize) -> bool {
        self.try_with_collector(|collector| collector.add_dirty_cards(cards))
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        self.home.require("drop a heap");
        let (shared, is_any_running) = self.handshake.contexts();
        if is_any_running || self.only_context.as_ref().is_some_and(|context| !context.nesting.is_vacant()) {
            // A coroutine that was forgotten inside `enter` has left its thread pointing at its context.
            return mem::forget((shared, self.only_context.take()));
        }
        let contexts = self.only_context.as_ref().map_or(&*shared, slice::from_ref);
        let (collector, mut panic) = (self.collector.get_mut(), FirstPanic::default());
        // SAFETY: no mutator borrows the heap, so its contexts are free, and nothing uses an object again.
        unsafe {
            let world = World::stopped(contexts, 1, &|_, _| 0);
            let mut dead = collector.condemn_all(&world);
            growth::while_dropping(|| dead.drop_all(&mut panic));
            collector.free_all();
            world.orphan_roots();
        }
        self.pre_collection.drop_all(&mut panic);
        self.observers.drop_all(&mut panic);
        panic.resume_unless_unwinding();
    }
}
