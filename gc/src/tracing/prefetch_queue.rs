//! A short queue in which work waits while the memory that it needs is fetched.

use crate::config::tunables::PREFETCH_DISTANCE;
use std::mem::MaybeUninit;

/// The room is apart from the queue, so that the compiler can keep the counts in registers.
pub(super) type Room<T> = [MaybeUninit<T>; PREFETCH_DISTANCE];

pub(super) struct PrefetchQueue<'r, T> {
    room: &'r mut Room<T>,
    taken: usize,
    added: usize,
}

impl<'r, T: Copy> PrefetchQueue<'r, T> {
    pub(super) const ROOM: Room<T> = [MaybeUninit::uninit(); PREFETCH_DISTANCE];

    #[inline(always)]
    pub(super) fn new(room: &'r mut Room<T>) -> Self {
        Self { room, taken: 0, added: 0 }
    }

    /// How many items it has ever had.
    #[inline(always)]
    pub(super) fn added(&self) -> usize {
        self.added
    }

    /// Adds `item`, and gives up the oldest if it is then full.
    #[inline(always)]
    pub(super) fn exchange(&mut self, item: T) -> Option<T> {
        self.room[self.added % PREFETCH_DISTANCE].write(item);
        self.added += 1;
        if self.added - self.taken == PREFETCH_DISTANCE { self.pop() } else { None }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        (self.taken != self.added).then(|| {
            // SAFETY: `exchange` has written the place of each count below `added`.
            let item = unsafe { self.room[self.taken % PREFETCH_DISTANCE].assume_init() };
            self.taken += 1;
            item
        })
    }
}
