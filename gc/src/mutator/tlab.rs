//! The thread-local allocation buffer: the rest of an eden block or of a hole, which one stay fills without a lock.

use crate::{config::tunables::ALLOCATE_AHEAD_BYTES, object::Shape, platform::Address, space::Bump};
use std::cell::Cell;

#[derive(Default)]
pub(crate) struct Tlab {
    cursor: Cell<Address>,
    /// The buffer's end, or zero to send every allocation down the slow path.
    limit: Cell<Address>,
    end: Cell<Address>,
}

impl Tlab {
    #[inline(always)]
    pub(super) fn get(&self) -> Bump {
        Bump { cursor: self.cursor.get(), limit: self.end.get() }
    }

    /// The fast path is then closed.
    #[inline(always)]
    pub(super) fn set(&self, buffer: Bump) {
        self.cursor.set(buffer.cursor);
        self.limit.set(Address(0));
        self.end.set(buffer.limit);
    }

    #[inline(always)]
    pub(super) fn is_open(&self) -> bool {
        self.limit.get() != Address(0)
    }

    /// Opens or closes the fast path.
    #[inline(always)]
    pub(crate) fn set_open(&self, is_open: bool) {
        self.limit.set(if is_open { self.end.get() } else { Address(0) });
    }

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
