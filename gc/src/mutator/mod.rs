//! The mutators' side of the collector: what each thread inside a heap has to itself, what it
//! records between collections, and how it is stopped.
//!
//! A thread reaches its [`Context`] through its [`Attachment`], or from the [barrier] through one
//! thread-local. The collector reaches all contexts through the stopped [`World`].

mod attachment;
pub(crate) mod barrier;
mod card_chains;
mod context;
mod destructor_log;
mod events;
pub(crate) mod growth;
mod listener;
pub(crate) mod nesting;
mod off_heap;
mod repeats;
mod roots;
pub(crate) mod safepoint;
mod stated_size;
mod tlab;
mod unwritten;
mod world;

pub(crate) use attachment::Attachment;
pub(crate) use card_chains::OffHeapEntry;
pub(crate) use context::Context;
pub(crate) use destructor_log::DestructorLog;
pub(crate) use events::{Events, note_unmeasured};
pub(crate) use listener::Listener;
pub(crate) use off_heap::OffHeapSet;
pub(crate) use roots::{RootRef, RootTable, Slot};
#[cfg(feature = "profile")]
pub(crate) use tlab::Chance;
pub(crate) use unwritten::UnwrittenSet;
pub(crate) use world::World;
