//! The object model: what the collector knows about a type, and how an object is laid out.
//!
//! ```text
//!  [ length ] [ header ] [ payload .. ] [ identity hash ]
//!   sequences            ^ `Gc` and      once a hashed
//!   only                   `Object`      object has moved
//! ```

mod address;
mod backlog;
mod header;
mod link;
mod meter;
mod pointer_map;
mod reference;
mod shape;
pub(crate) mod stack;
mod tracer;
mod type_info;

pub(crate) use address::{Address, LINE_BYTES, WORD};
pub(crate) use header::{Flags, Header};
pub(crate) use link::{Inbox, Link, Role};
pub use meter::Meter;
pub use pointer_map::PointerMap;
pub(crate) use reference::Object;
pub(crate) use shape::{MAX_SMALL_BYTES, Shape};
pub use tracer::Tracer;
pub(crate) use tracer::Visitor;
pub use type_info::TypeInfo;
pub(crate) use type_info::{Elements, Scan};
