//! Saves a graph of objects in any serde format, and loads it again with its cycles and shared objects intact.
//!
//! ```
//! use tenure::{Gc, GcCell, Heap, Persist, Trace, persist};
//!
//! #[derive(Trace, Persist)]
//! struct Node<'gc> {
//!     name: String,
//!     next: GcCell<Option<Gc<'gc, Node<'gc>>>>,
//! }
//!
//! let mut file = Vec::new();
//! Heap::new().enter(|mc| {
//!     let ring = mc.alloc(Node { name: "only".into(), next: GcCell::new(None) });
//!     ring.next.set(Some(ring));
//!     persist::save(&ring, &mut serde_json::Serializer::new(&mut file))
//! })?;
//! assert_eq!(file, br#"{"version":1,"objects":[1,{"name":"only","next":1}]}"#);
//!
//! Heap::new().enter(|mc| {
//!     let ring: Gc<Node> = persist::load(mc, &mut serde_json::Deserializer::from_slice(&file))?;
//!     assert!(Gc::ptr_eq(ring, ring.next.get().unwrap()));
//!     Ok::<_, persist::Error<serde_json::Error>>(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The book's chapter "Saving and loading" lists the types that can be saved, and describes the file.

#![allow(
    private_interfaces,
    missing_docs,
    missing_debug_implementations,
    reason = "the codecs are `pub` only because a hidden associated type names them"
)]

mod codec;
mod codecs;
mod derived;
mod error;
mod load;
mod modes;
mod progress;
mod save;

pub use error::{Error, ErrorKind};
pub use load::load;
pub use modes::AdmitsGraph;
pub use save::save;

/// Implements [`Persist`](trait@Persist) for a struct or an enum that derives `Trace`.
///
/// Each field must implement `Persist`. A field that cannot hold a `Gc` may implement serde's `Serialize` and
/// `Deserialize` instead.
///
/// | Attribute | On | Effect |
/// |---|---|---|
/// | `#[persist(rename = "name")]` | A field or variant | The file uses this name for it. |
/// | `#[persist(default)]`, `default = path` | A field | If the file lacks the field, its value comes from `Default`, or from the function at `path`. |
/// | `#[persist(skip)]` | A field | The field is not saved, and is loaded as its default. |
/// | `#[persist(skip)]` | A variant | Saving a value of this variant is an error. |
/// | `#[persist(serde)]` | A type with no `Gc` | The type is saved by its own `Serialize` and `Deserialize`. |
/// | `#[persist(bound = "..")]` | A type | These bounds replace those that the derive puts on the type parameters. |
///
/// ```
/// use tenure::{Gc, GcFn, GcRefCell, Persist, Trace};
///
/// #[derive(Trace, Persist)]
/// struct Button<'gc> {
///     #[persist(rename = "text")]
///     label: Gc<'gc, str>,
///     #[persist(default = usual_width)]
///     width: u32,
///     #[persist(skip)]
///     listeners: GcRefCell<Vec<GcFn<'gc, (), ()>>>,
/// }
///
/// fn usual_width() -> u32 {
///     80
/// }
/// ```
pub use tenure_derive::Persist;

use crate::object::Trace;

/// A type that can be written by [`save()`] and read by [`load()`]. [Derive](macro@Persist) it.
///
/// `'gc` is the lifetime of the type's pointers. A type with no pointers implements the trait for every `'gc`.
///
/// ```
/// use tenure::{Persist, persist};
///
/// fn to_json<'gc>(value: &impl Persist<'gc>) -> Vec<u8> {
///     let mut file = Vec::new();
///     persist::save(value, &mut serde_json::Serializer::new(&mut file)).unwrap();
///     file
/// }
///
/// tenure::Heap::new().enter(|mc| assert_eq!(to_json(&mc.alloc_str("a")), br#"{"version":1,"objects":[1,"a"]}"#));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "this does not implement `Persist`",
    note = "add `#[derive(Persist)]` to a type of your own, or wrap a type that has serde's traits in `tenure::Leaf`",
    note = "a closure, a trait object or a handle cannot be saved: mark its field or variant `#[persist(skip)]`"
)]
pub trait Persist<'gc>: Trace + Sized + 'gc {
    /// Does the work. The choice needs no trust, as a codec is only implemented for the types that it is right for.
    #[doc(hidden)]
    type __Codec: codec::Codec<'gc, Self>;
}

/// The version of the layout that is written. Every later release must go on reading it.
const VERSION: u32 = 1;
/// The fields of a file. A later version that lays the objects out otherwise must give them another name, as the
/// version can come last.
const FILE_FIELDS: &[&str] = &["version", "objects"];

/// What the derive's expansion names. It is not part of the API, and changes without notice.
#[doc(hidden)]
pub mod __derive {
    pub use super::codec::{Form, Plain};
    pub use super::codecs::Serde;
    pub use super::derived::{
        ByNeither, ByPersist, BySerde, Choose, Chosen, Derived, Fields, Input, Shape, Source, Style, Variant, Visit,
        Visiting,
    };
    pub use super::load::Linker;
    pub use super::modes::Reached;
    pub use super::progress::Stopped;
}
