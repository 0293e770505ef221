//! The thread-local allocation buffer: the rest of an eden block or of a hole, which one stay fills without a lock.

use crate::{config::tunables::ALLOCATE_AHEAD_BYTES, object::Shape, platform::Address, space::Bump};
use std::cell::Cell;

#[derive(Default)]
pub(crate) struct Tlab {
    cursor: Cell<Address>,
    /// The buffer's end, a sample point before that, or zero to send every allocation down the slow path.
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

/// What is known of the sample points on an object that has left the fast path.
#[cfg(feature = "profile")]
#[derive(Clone, Copy)]
pub(crate) enum Chance {
    Hit,
    /// There may be one on this many of its bytes, and there is none on the others.
    Undecided(usize),
}

#[cfg(feature = "profile")]
impl Tlab {
    /// Opens the fast path up to a sample point that is `gap` bytes ahead, or to the end if that comes first.
    pub(crate) fn open_for(&self, gap: usize) {
        self.limit.set(self.cursor.get() + gap.min(self.get().room()));
    }

    /// For a small object that [`Tlab::take`] has just refused.
    pub(crate) fn chance(&self, shape: Shape) -> Chance {
        let (bytes, limit) = (shape.prefix + shape.payload, self.limit.get());
        let start = shape.place(self.cursor.get()) - shape.prefix;
        // A point on the padding before the object says nothing about it.
        if !self.is_open() || limit < start {
            Chance::Undecided(bytes)
        } else if limit < self.end.get() {
            Chance::Hit
        } else {
            Chance::Undecided(bytes - (limit - start))
        }
    }
}
