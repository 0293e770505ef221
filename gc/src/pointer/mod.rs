//! Pointers into the heap, and the roots that keep their targets.

mod erased;
mod format;
mod handle;
mod identity;
mod macros;
mod pinned;
mod root;
pub(crate) mod walk;

pub(crate) use erased::untyped;
pub use erased::{AnyGc, Borrowing, CollectingFn, GcFn, Lend};
pub(crate) use format::debug_cell;
pub use handle::{Handle, WrongHeap};
pub use identity::ByIdentity;
pub use pinned::Pinned;
pub use root::Root;

// Each keeps its target by itself, wherever it is stored.
crate::object::leaves! {
    [T] for Root<T> => |root| { root.report_held(); 0 };
    [T: ?Sized] for Handle<T> => |handle| { handle.report_held(); 0 };
    [T: ?Sized] for Pinned<T>;
}
