//! A generational, parallel, optionally compacting garbage collector for safe Rust.
//!
//! ```
//! use tenure::{Gc, GcCell, Heap, Trace};
//!
//! #[derive(Trace)]
//! struct Node<'gc> {
//!     value: u64,
//!     next: GcCell<Option<Gc<'gc, Node<'gc>>>>,
//! }
//!
//! let heap = Heap::new();
//! heap.enter(|mc| {
//!     let a = mc.alloc(Node { value: 1, next: GcCell::new(None) });
//!     let b = mc.alloc(Node { value: 2, next: GcCell::new(Some(a)) });
//!     a.next.set(Some(b)); // a cycle
//!     let a = mc.root(a); // keeps `a` until the guard is dropped
//!     mc.collect(); // objects move, so using `b` after this does not compile
//!     assert_eq!(a.get(mc).next.get().unwrap().value, 2);
//! });
//! ```
//!
//! Four rules make this safe, and the compiler or a panic enforces each:
//!
//! 1. A [`Gc`] is a plain `Copy` pointer. Its lifetime is a shared borrow of the [`Mutator`].
//! 2. Allocating takes `&Mutator` and never collects. Whatever may collect takes `&mut Mutator`. So
//!    only what is in a [`Root`] or a [`Handle`] outlasts a collection.
//! 3. A thread is inside at most one [`Heap`] at a time, and a `Gc` cannot cross threads.
//! 4. A type that can hold a `Gc` cannot implement `Drop`. Its fields can.

#![warn(missing_docs, missing_debug_implementations)]

// Each layer uses only those above it. The exceptions are `trace`, which any type may implement,
// and the `Gc` that `heap` hands out.
mod clock;
mod platform;
mod sanitizer;

mod object;

mod config;
mod memory;
mod sync;

mod space;

mod collector;

mod heap;

mod cell;
mod pointer;
mod trace;

mod container;
mod weak;

pub mod foreign;

#[cfg(feature = "profile")]
pub mod profile;

#[cfg(feature = "serde")]
mod serialize;

pub use cell::{
    AtomicGc, BorrowError, BorrowMutError, GcCell, GcMappedMutexGuard, GcMappedRwLockReadGuard,
    GcMappedRwLockWriteGuard, GcMutex, GcMutexGuard, GcOnceCell, GcOnceLock, GcRef, GcRefCell, GcRefMut, GcRwLock,
    GcRwLockReadGuard, GcRwLockUpgradableReadGuard, GcRwLockWriteGuard,
};
pub use collector::{Collection, CollectionCause, CollectionKind, OutOfMemory, SpaceStats, Stats};
pub use config::{Compaction, ConfigError};
pub use container::{GcVec, Sequence, Thin, WithTail};
pub use heap::{Admits, EnterError, ExternalMemory, Heap, HeapBuilder, Local, Mode, Mutator, Sendable, Shared};
pub use object::{PointerMap, Tracer, TypeInfo};
pub use pointer::{AnyGc, ByIdentity, CollectingFn, Gc, GcFn, Handle, Pinned, Root};
#[doc(hidden)]
pub use trace::__private;
pub use trace::{At, DynTrace, Erase, Leaf, Rebind, Rootable, Trace};
pub use weak::{FinalizationQueue, Registration, Weak, WeakHandle, WeakMap, WeakSet};
