//! Entering a heap from inside one. A *stay* is one call of `enter`.
//!
//! A thread's contexts form a chain, from the innermost out, with one context for each heap that it is in.
//!
//! # The same heap again
//!
//! A *second stay* shares the context of the first, and has a TLAB of its own. Either stay's closure may hold the other's
//! `&mut Mutator`, so the context counts them, and is *held* meanwhile: it does not collect, and is not left.
//!
//! # Another heap
//!
//! An *inner* stay in heap B *covers* the context of the heap A around it, which holds that too. B collects as usual.
//! The barrier serves the whole chain. The lifetimes of the two heaps' pointers can be made to agree, so two more rules
//! keep the heaps apart.
//!
//! **No pointer of B stays in A.** A is in use and cannot be searched, so this is prevented. A type that can hide a cell
//! is invariant, so what A keeps takes only pointers that outlive B's stay. Only a root, a handle or a pin could give it a
//! shorter lifetime, or keep something that has one. So those of a covered heap cannot be made or read, and the heap cannot
//! be entered again. That lasts through B's `outside`, whose result comes back into B.
//!
//! **A pointer of A in B is found before it is stale or on another thread.** B's *taint* is the [`Stamp`] of the
//! nearest context around it that can have pointers. A tainted heap is [searched](crate::collect::strays) before each
//! pause, and before its taint changes. That comes before it takes new blocks, which may have been A's. A context gets a new
//! stamp at each pause of its heap, and when its own taint changes, which covers the heaps further out.
//!
//! A shared heap is never tainted, as its other threads could read such a pointer at once.
//!
//! # Destructors and callbacks
//!
//! A stay at a safepoint has no pointers, so the code that it runs can enter even a shared heap. It keeps its context,
//! or the dead could be overwritten before their destructors have run.
//!
//! # Coroutines
//!
//! With stackful coroutines, stays can end in any order. If a held context would be left or would collect, the process
//! [ends](Nesting::require_free).

use super::Context;
use crate::{
    memory::HeapId,
    platform::{abort::abort, copies::registry},
};
use std::{cell::Cell, num::NonZeroU64, ptr};

/// Stands for a time in which no object that a context can point to moves or dies. No two are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp(NonZeroU64);

/// A context's place among its thread's stays.
pub(crate) struct Nesting {
    pub(super) state: Cell<State>,
    is_shared: bool,
    pub(super) second_stays: Cell<u32>,
    /// Those that are in `outside` count too.
    pub(super) inner_stays: Cell<u32>,
    /// The next context of the chain, or null.
    pub(super) outer: Cell<*const Context>,
    /// It is made when it is first needed.
    stamp: Cell<Option<Stamp>>,
    taint: Cell<Option<Stamp>>,
}

/// Covers a context as an inner stay would, so that the program's code can keep no pointer that it is shown meanwhile.
#[cfg(feature = "serde")]
pub(crate) struct Seal<'a> {
    nesting: &'a Nesting,
    inner_stays: u32,
}

#[cfg(feature = "serde")]
impl<'a> Seal<'a> {
    pub(crate) fn new(nesting: &'a Nesting) -> Self {
        nesting.inner_stays.update(|count| count + 1);
        Self { nesting, inner_stays: nesting.inner_stays.get() }
    }

    /// # Panics
    /// If a coroutine has entered another heap since, and is still in it. That heap could be keeping a pointer.
    pub(crate) fn require_unbroken(&self) {
        assert!(
            self.nesting.inner_stays.get() == self.inner_stays,
            "a key's `Hash` or `Eq` left a coroutine inside a heap"
        );
    }
}

#[cfg(feature = "serde")]
impl Drop for Seal<'_> {
    fn drop(&mut self) {
        self.nesting.inner_stays.update(|count| count - 1);
    }
}

/// What the first stay is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// There is none, or it is in `outside`.
    Vacant,
    Running,
    AtSafepoint,
}

/// How this thread can get into a heap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    First,
    Second,
}

/// Why it cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Covered,
    SharedInsideAnother,
    Barred,
}

impl Way {
    pub(crate) fn to(heap: HeapId, is_shared: bool) -> Result<Self, Obstacle> {
        if Context::is_barred() {
            return Err(Obstacle::Barred);
        }
        let way_in = |nesting: &Nesting| if nesting.is_covered() { Err(Obstacle::Covered) } else { Ok(Self::Second) };
        Context::find_attached(|context| (context.heap == heap).then(|| way_in(&context.nesting))).unwrap_or_else(
            || {
                // The destructors of two shared heaps would wait for each other's collections.
                let is_in_the_way = |nesting: &Nesting| nesting.can_have_pointers() || nesting.is_shared;
                let is_blocked =
                    is_shared && Context::find_attached(|outer| is_in_the_way(&outer.nesting).then_some(())).is_some();
                if is_blocked { Err(Obstacle::SharedInsideAnother) } else { Ok(Self::First) }
            },
        )
    }
}

impl Stamp {
    /// The taint of a heap that this thread enters now, or is innermost in.
    pub(crate) fn around(heap: HeapId) -> Option<Self> {
        let has_pointers = |context: &Context| context.heap != heap && context.nesting.can_have_pointers();
        Context::find_attached(|context| has_pointers(context).then(|| context.nesting.stamp()))
    }
}

impl Nesting {
    pub(super) fn new(is_shared: bool) -> Self {
        let (second_stays, inner_stays, stamp, taint) = Default::default();
        let (state, outer) = (Cell::new(State::Vacant), Cell::new(ptr::null()));
        Self { state, is_shared, second_stays, inner_stays, outer, stamp, taint }
    }

    #[inline(always)]
    pub(crate) fn is_vacant(&self) -> bool {
        self.state.get() == State::Vacant
    }

    pub(super) fn is_tlab_parked(&self) -> bool {
        self.state.get() != State::Running
    }

    #[inline(always)]
    pub(crate) fn is_covered(&self) -> bool {
        self.inner_stays.get() != 0
    }

    #[inline(always)]
    pub(crate) fn is_held(&self) -> bool {
        self.second_stays.get() | self.inner_stays.get() != 0
    }

    /// Comes before the context is left or collects, where the stays that could hold it have had to end.
    #[inline(always)]
    pub(crate) fn require_free(&self) {
        #[cold]
        #[inline(never)]
        fn refuse() -> ! {
            abort(format_args!(
                "a coroutine is still inside `enter`, and the `enter` or the destructor around it has ended"
            ))
        }
        if self.is_held() {
            refuse();
        }
    }

    fn can_have_pointers(&self) -> bool {
        self.state.get() == State::Running || self.second_stays.get() != 0
    }

    fn stamp(&self) -> Stamp {
        let stamp = self.stamp.get().unwrap_or_else(|| Stamp(NonZeroU64::MIN.saturating_add(registry::unique_id())));
        self.stamp.set(Some(stamp));
        stamp
    }

    pub(super) fn expire_stamp(&self) {
        self.stamp.set(None);
    }

    #[inline(always)]
    pub(crate) fn taint(&self) -> Option<Stamp> {
        self.taint.get()
    }

    /// # Safety
    /// The heap has no pointer of another heap: it is not tainted, or a search has just found none.
    pub(crate) unsafe fn set_taint(&self, taint: Option<Stamp>) {
        self.taint.set(taint);
        self.expire_stamp();
    }
}
