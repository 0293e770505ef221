//! What one thread inside a heap has to itself.

use super::{
    DestructorLog, EventListener, Events, OffHeapSet, RootTable,
    barrier::{self, CardLog},
    growth::{GrowthLog, GrowthSink},
};
use crate::{
    memory::HeapId,
    platform::{Address, sync::Mutex},
};
use std::{
    cell::Cell,
    ptr,
    sync::{Arc, Weak},
};

thread_local! {
    // It has no destructor, so it works while a thread exits.
    static CURRENT: Cell<*const Context> = const { Cell::new(ptr::null()) };
}

/// A mutator context: one thread's place in a heap.
///
/// It outlasts each stay, so that entering a heap is cheap and wastes no part of a block. It even
/// outlasts its heap, for as long as any of its roots does.
// The alignment keeps two threads' contexts off each other's cache lines.
#[repr(C, align(128))]
pub(crate) struct Context {
    pub(super) roots: RootTable,
    pub(super) heap: HeapId,
    /// Where its [TLAB](super::tlab) was, while no thread is running in it.
    pub(super) parked_cursor: Cell<Address>,
    pub(super) dirty_cards: CardLog,
    pub(super) off_heap: Arc<Mutex<OffHeapSet>>,
    pub(super) events: Events,
    pub(super) destructors: DestructorLog,
    pub(super) growth: GrowthLog,
}

// SAFETY: its cells are reached only through an `Attachment`, the thread-local or the stopped `World`,
// and so by one thread at a time. Any other thread takes the lock of the root table.
unsafe impl Sync for Context {}
// SAFETY: as for `Sync`.
unsafe impl Send for Context {}

impl Context {
    pub(crate) fn new(heap: HeapId, off_heap: Arc<Mutex<OffHeapSet>>, sink: Weak<dyn GrowthSink>) -> Arc<Self> {
        barrier::offer_to_other_copies();
        Arc::new_cyclic(|this| Self {
            roots: RootTable::new(this.as_ptr()),
            heap,
            parked_cursor: Cell::default(),
            dirty_cards: CardLog::default(),
            off_heap,
            events: Events::new(),
            destructors: DestructorLog::new(),
            growth: GrowthLog::new(sink),
        })
    }

    /// Without a listener, its events are ignored.
    pub(crate) fn report_events_to(&self, listener: Weak<dyn EventListener>) {
        self.events.report_to(listener);
    }

    /// Whether this thread is inside some heap.
    #[inline]
    pub(crate) fn is_any_attached() -> bool {
        !Self::current().is_null()
    }

    #[inline(always)]
    pub(super) fn current() -> *const Self {
        CURRENT.get()
    }

    /// # Safety
    /// Unless `context` is null, it is this thread's alone, and alive, until the next call.
    #[inline(always)]
    pub(super) unsafe fn set_current(context: *const Self) {
        CURRENT.set(context);
    }

    pub(super) fn with_current(body: impl FnOnce(&Self)) {
        // SAFETY: `set_current` was promised that it is alive, and this thread's.
        if let Some(context) = unsafe { Self::current().as_ref() } {
            body(context);
        }
    }
}
