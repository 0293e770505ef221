//! The thread-local allocation buffer: the rest of an eden block, which one thread fills without a lock.

use crate::{
    config::tunables::ALLOCATE_AHEAD_BYTES, memory::BLOCK_BYTES, object::Shape, platform::Address, space::Bump,
};
use std::cell::Cell;

/// A buffer is all in its cursor, as it ends with that block and is never whole.
#[derive(Default)]
pub(crate) struct Tlab {
    cursor: Cell<Address>,
    /// The buffer's end, or zero to send every allocation down the slow path.
    limit: Cell<Address>,
}

/// The buffer that has been filled up to `cursor`.
#[inline(always)]
pub(super) fn buffer_at(cursor: Address) -> Bump {
    Bump { cursor, limit: cursor.align_up(BLOCK_BYTES) }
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

    #[inline(always)]
    pub(crate) fn buffer(&self) -> Bump {
        buffer_at(self.cursor.get())
    }

    /// Takes another buffer. The fast path is closed until [`Tlab::set_open`].
    ///
    /// # Safety
    /// The rest of the block from `cursor` on is eden that no other thread fills.
    #[inline(always)]
    pub(crate) unsafe fn set_cursor(&self, cursor: Address) {
        self.cursor.set(cursor);
        self.limit.set(Address(0));
    }

    /// Opens or closes the fast path.
    #[inline(always)]
    pub(crate) fn set_open(&self, is_open: bool) {
        self.limit.set(if is_open { self.buffer().limit } else { Address(0) });
    }
}
