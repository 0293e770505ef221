//! Objects that are shared with another memory manager, such as `Rc`, Python or GObject.
//!
//! Each side holds references that the other cannot see, so a cycle through both would live for
//! ever. There are two ways to break it:
//!
//! - A [`ToggleRoot`] keeps an object alive only while the other side says that it is using the object. That is enough
//!   if the other side counts references, and has no references of its own from one shared object to another.
//! - A [`Bridge`] reports the shared objects that this heap no longer needs, and how they point to one another. The
//!   other side adds its own references to that graph, and decides which objects to keep.

mod bridge;
mod toggle;

pub use bridge::{Bridge, BridgeReport, Component};
pub use toggle::ToggleRoot;

crate::weak::pointer_wrapper!(Bridge<T>);
