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
//! 3. A `Gc` stays in its [`Heap`], and on its thread. Heaps can be [entered](Heap::enter) inside one
//!    another, and the outer one then puts its collections off.
//! 4. A type that can hold a `Gc` cannot implement `Drop`. Its fields can.
//!
//! # Cargo features
//!
#![doc = include_str!("features.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations)]

// The layers, from the bottom. Each uses only those before it, which a test checks.
mod platform;

mod config;

mod object;

mod memory;

mod sizing;

mod space;

mod mutator;

mod tracing;

mod collect;

mod stats;

mod heap;

mod pointer;

mod cell;

mod container;

mod weak;

pub mod foreign;

#[cfg(feature = "profile")]
pub mod profile;

mod impls;

#[cfg(feature = "serde")]
pub mod persist;

pub use cell::{AtomicGc, BorrowError, BorrowMutError, GcCell, GcOnceCell, GcOnceLock, GcRef, GcRefCell, GcRefMut};
#[cfg(feature = "locks")]
pub use cell::{
    GcMappedMutexGuard, GcMappedRwLockReadGuard, GcMappedRwLockWriteGuard, GcMutex, GcMutexGuard, GcRwLock,
    GcRwLockReadGuard, GcRwLockUpgradableReadGuard, GcRwLockWriteGuard,
};
pub use config::{Compaction, ConfigError, Stress};
pub use container::{GcMap, GcVec, MapCursor, Sequence, Thin, WithTail};
#[doc(no_inline)]
pub use equivalent::Equivalent;
pub use heap::{Admits, EnterError, ExternalMemory, Heap, HeapBuilder, Local, Mode, Mutator, Sendable, Shared};
#[doc(hidden)]
pub use object::macro_support;
pub use object::{
    At, DynTrace, Erase, Gc, Leaf, Pack, Packed, PointerFree, PointerMap, Rebind, Rootable, Trace, Tracer, TypeInfo,
};
#[cfg(feature = "serde")]
#[doc(no_inline)]
pub use persist::Persist;
pub use pointer::{AnyGc, Borrowing, ByIdentity, CollectingFn, GcFn, Handle, Lend, Pinned, Root, WrongHeap};
pub use sizing::{CollectionCause, CollectionKind, OutOfMemory};
pub use stats::{Collection, SpaceStats, Stats};
pub use weak::{FinalizationQueue, HandleSet, HandleToken, Registration, Weak, WeakHandle, WeakMap, WeakSet, WrongSet};
