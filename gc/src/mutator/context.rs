//! What one thread inside a heap has to itself.

use super::{
    DestructorLog, Events, Listener, OffHeapSet, RootTable,
    barrier::{self, CardLog},
    growth::GrowthLog,
    nesting::Nesting,
};
use crate::{
    memory::HeapId,
    platform::{abort::abort, sync::Mutex},
    space::{Bump, HoleFiller},
};
use std::{
    cell::{Cell, RefCell},
    iter, ptr,
    sync::{Arc, Weak},
};

thread_local! {
    /// The innermost of the contexts that this thread is attached to.
    // It has no destructor, so it works while a thread exits.
    static CURRENT: Cell<*const Context> = const { Cell::new(ptr::null()) };
    /// How often this thread has been [barred](Context::barred).
    static BARRINGS: Cell<usize> = const { Cell::new(0) };
}

/// The current context of a thread that is [barred](Context::barred). One comparison rules out both this and null.
const BARRED: *const Context = ptr::without_provenance(1);

/// A mutator context: one thread's place in a heap.
///
/// It outlasts each stay, so that entering a heap is cheap and wastes no part of a block. It even
/// outlasts its heap, for as long as any of its roots does.
// The alignment keeps two threads' contexts off each other's cache lines.
#[repr(C, align(128))]
pub(crate) struct Context {
    pub(super) roots: RootTable,
    pub(super) heap: HeapId,
    pub(crate) nesting: Nesting,
    /// Its [TLAB](super::tlab), while no thread is running in it.
    pub(super) parked_tlab: Cell<Bump>,
    /// The TLABs of second stays that have ended.
    pub(super) spare_tlabs: RefCell<Vec<Bump>>,
    pub(super) dirty_cards: CardLog,
    pub(super) off_heap: Arc<Mutex<OffHeapSet>>,
    pub(super) events: Events,
    pub(super) destructors: DestructorLog,
    pub(super) growth: GrowthLog,
    pub(super) hole_filler: RefCell<HoleFiller>,
    /// The number of the allocation site that its thread has set.
    #[cfg(feature = "profile")]
    pub(super) site: Cell<Option<std::num::NonZeroU32>>,
}

// SAFETY: its cells are reached only through an `Attachment`, the thread-local or the stopped `World`,
// and so by one thread at a time. Any other thread takes the lock of the root table.
unsafe impl Sync for Context {}
// SAFETY: as for `Sync`.
unsafe impl Send for Context {}

impl Context {
    pub(crate) fn new(
        heap: HeapId,
        is_shared: bool,
        off_heap: Arc<Mutex<OffHeapSet>>,
        listener: Weak<dyn Listener>,
    ) -> Arc<Self> {
        barrier::offer_to_other_copies();
        Arc::new_cyclic(|this| Self {
            roots: RootTable::new(this.as_ptr()),
            heap,
            nesting: Nesting::new(is_shared),
            parked_tlab: Cell::default(),
            spare_tlabs: RefCell::default(),
            dirty_cards: CardLog::new(listener.clone()),
            off_heap,
            events: Events::new(listener.clone()),
            destructors: DestructorLog::new(),
            growth: GrowthLog::new(listener),
            hole_filler: RefCell::default(),
            #[cfg(feature = "profile")]
            site: Cell::default(),
        })
    }

    /// By how much the nursery's count of allocated bytes is too high, on account of this context, whose running stay has `tlab`.
    pub(super) fn unused_bytes(&self, tlab: Bump) -> isize {
        let spare: usize = self.spare_tlabs.borrow().iter().map(|spare| spare.room()).sum();
        self.hole_filler.borrow().unused_bytes(tlab) + spare as isize
    }

    /// The same without a stay at hand. It leaves out the TLAB of one that is running.
    ///
    /// # Safety
    /// No other thread is attached to the context, or has stopped its world.
    pub(crate) unsafe fn known_unused_bytes(&self) -> isize {
        self.unused_bytes(if self.nesting.is_tlab_parked() { self.parked_tlab.get() } else { Bump::default() })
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
    /// Unless `context` is null, it and the rest of its [chain](super::nesting) are this thread's alone, and alive,
    /// until the next call.
    #[inline(always)]
    pub(super) unsafe fn set_current(context: *const Self) {
        CURRENT.set(context);
    }

    /// Runs `body` for the innermost context, if there is one.
    #[inline(always)]
    pub(super) fn with_current(body: impl FnOnce(&Self)) {
        let context = Self::current();
        if context > BARRED {
            // SAFETY: `set_current` was promised that it is alive, and this thread's.
            body(unsafe { &*context });
        } else {
            Self::require_not_barred("write to a cell");
        }
    }

    /// The first answer of `body` for a context that this thread is attached to, from the innermost out.
    #[inline(always)]
    pub(super) fn find_attached<R>(mut body: impl FnMut(&Self) -> Option<R>) -> Option<R> {
        let mut found = None;
        Self::with_current(|innermost| {
            // SAFETY: `set_current` was promised that the whole chain is alive, and this thread's.
            let mut chain =
                iter::successors(Some(innermost), |context| unsafe { context.nesting.outer.get().as_ref() });
            found = chain.find_map(&mut body);
        });
        found
    }

    /// Runs `body`, which does not unwind, as if in a heap that nothing belongs to. So it cannot
    /// enter another, and takes the slow path to free a root.
    #[inline]
    pub(super) fn barred<R>(body: impl FnOnce() -> R) -> R {
        let outer = CURRENT.replace(BARRED);
        if outer == BARRED {
            return body();
        }
        let barring = BARRINGS.get().wrapping_add(1);
        BARRINGS.set(barring);
        let result = body();
        // If `body` was suspended while its thread left the heap, `outer` may be gone.
        if CURRENT.replace(outer) != BARRED || BARRINGS.get() != barring {
            refuse("switch coroutines");
        }
        result
    }

    #[inline]
    pub(super) fn is_barred() -> bool {
        Self::current() == BARRED
    }

    #[inline]
    pub(crate) fn require_not_barred(action: &str) {
        if Self::is_barred() {
            refuse(action);
        }
    }
}

#[cold]
#[inline(never)]
fn refuse(action: &str) -> ! {
    abort(format_args!("an `owned_bytes` function tried to {action}: it may only read its field"))
}
