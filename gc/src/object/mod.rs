//! The object model: what the collector knows about a type, and how an object is laid out.
//!
//! ```text
//!  [ length ] [ header ] [ payload .. ] [ identity hash ]
//!   sequences            ^ `Gc` and      once a hashed
//!   only                   `Object`      object has moved
//! ```

mod backlog;
mod gc;
mod header;
mod meter;
mod pointer_map;
mod reference;
mod shape;
mod slot;
pub(crate) mod stack;
mod tracer;
mod traits;
mod type_info;
mod weak_cell;
mod weak_queue;
mod weak_table;

pub(crate) use backlog::Erased;
pub use gc::Gc;
pub(crate) use header::{Flags, Header, SEED_BYTES, State};
pub use meter::Meter;
pub(crate) use meter::Shallow;
pub use pointer_map::PointerMap;
pub(crate) use reference::Object;
pub(crate) use shape::{MAX_SMALL_BYTES, Shape};
pub(crate) use slot::Slot;
pub use tracer::Tracer;
pub(crate) use tracer::Visitor;
#[doc(hidden)]
pub use traits::macro_support;
pub use traits::{At, DynTrace, Erase, Leaf, PointerFree, Rebind, Rootable, Trace};
pub(crate) use traits::{leaves, measured};
pub use type_info::TypeInfo;
pub(crate) use type_info::{Elements, Scan};
pub(crate) use weak_cell::{DiscoveredList, Role, WeakCell, WeakRef};
pub(crate) use weak_queue::ReferenceQueue;
pub(crate) use weak_table::{WeakSlot, WeakTable};
