//! The new objects with destructors that a thread has not yet passed on to its heap.

use crate::{config::tunables::DESTRUCTOR_LOG_LEN, object::Object};
use std::{cell::Cell, mem::MaybeUninit};

pub(crate) struct DestructorLog {
    len: Cell<usize>,
    /// How many objects the heap has reserved room for: none, or as many as the log holds.
    reserved: Cell<usize>,
    /// What the objects own, as far as the heap has not been told.
    pub(crate) unreported_bytes: Cell<usize>,
    objects: [Cell<MaybeUninit<Object>>; DESTRUCTOR_LOG_LEN],
}

impl DestructorLog {
    pub(super) fn new() -> Self {
        let [len, reserved, unreported_bytes] = [0; 3].map(Cell::new);
        Self { len, reserved, unreported_bytes, objects: [const { Cell::new(MaybeUninit::uninit()) }; _] }
    }

    /// Returns false if the log must be [drained](Self::drain) and [renewed](Self::renew) first.
    ///
    /// # Safety
    /// The object is whole, is of this log's heap, and is in no list of destructors.
    #[inline(always)]
    pub(crate) unsafe fn push(&self, object: Object) -> bool {
        let len = self.len.get();
        let has_room = len < self.reserved.get();
        if has_room {
            self.objects[len % DESTRUCTOR_LOG_LEN].set(MaybeUninit::new(object));
            self.len.set(len + 1);
        }
        has_room
    }

    /// Empties the log. Returns the room that was reserved for it, and its objects.
    pub(crate) fn drain(&self) -> (usize, impl Iterator<Item = Object>) {
        // SAFETY: `push` has written that many.
        (
            self.reserved.take(),
            self.objects[..self.len.take()].iter().map(|object| unsafe { object.get().assume_init() }),
        )
    }

    /// Notes that the heap has reserved room for a whole log.
    pub(crate) fn renew(&self) {
        self.reserved.set(DESTRUCTOR_LOG_LEN);
    }
}
