//! Keeping a heap's slow paths to the copy that made the heap.

use super::registry;
use crate::platform::{Address, abort::abort};

/// The copy of the crate that made something. See [Copies](super#copies).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Home(Address);

impl Home {
    #[inline(always)]
    pub(crate) fn here() -> Self {
        Self(registry::address_of_this_copy())
    }

    /// Ends the process if this is another copy. `action` completes "one of them tried to".
    #[inline(always)]
    pub(crate) fn require(self, action: &'static str) {
        if self != Self::here() {
            refuse(action);
        }
    }
}

/// It does not panic, as one binary's panic cannot be caught in another.
#[cold]
#[inline(never)]
fn refuse(action: &str) -> ! {
    abort(format_args!(
        "this process has two copies of the tenure crate, and one of them tried to {action} that the other made. \
         Have the binary that made the heap lend a trait object or functions that do this, so that only its copy \
         runs. See \"Native modules\" in the book."
    ))
}
