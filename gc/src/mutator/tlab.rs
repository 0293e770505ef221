//! The thread-local allocation buffer: the rest of an eden block or of a hole, which one thread fills without a lock.

use crate::{config::tunables::ALLOCATE_AHEAD_BYTES, object::Shape, platform::Address, space::Bump};
use std::cell::Cell;

/// What the fast path needs of a buffer. Its context has the rest.
#[derive(Default)]
pub(crate) struct Tlab {
    pub(super) cursor: Cell<Address>,
    /// The buffer's end, or zero to send every allocation down the slow path.
    pub(super) limit: Cell<Address>,
}

impl Tlab {
    /// The allocation fast path. Returns the payload address for an object.
    #[inline(always)]
    pub(crate) fn take(&self, shape: Shape) -> Option<Address> {
        let mut buffer = Bump { cursor: self.cursor.get(), limit: self.limit.get() };
        let payload = if shape.is_small() { buffer.take(shape)? } else { return None };
        self.cursor.set(buffer.cursor);
        payload.prefetch_ahead(ALLOCATE_AHEAD_BYTES);
        Some(payload)
    }
}
