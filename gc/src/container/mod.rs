//! Objects whose size is chosen at run time.

mod buffer;
mod map;
mod thin;
mod thin_dyn;
mod vec;
mod with_tail;

pub use map::{GcMap, MapCursor};
pub use thin::{Sequence, Thin};
pub use vec::GcVec;
pub use with_tail::WithTail;
