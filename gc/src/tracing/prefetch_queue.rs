//! A short queue in which work waits while the memory that it needs is fetched.

use crate::config::tunables::PREFETCH_DISTANCE;

pub(super) struct PrefetchQueue<T> {
    items: [Option<T>; PREFETCH_DISTANCE],
    taken: usize,
    added: usize,
}

impl<T: Copy> PrefetchQueue<T> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { items: [None; PREFETCH_DISTANCE], taken: 0, added: 0 }
    }

    /// How many items it has ever had.
    #[inline(always)]
    pub(super) fn added(&self) -> usize {
        self.added
    }

    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        self.added - self.taken < PREFETCH_DISTANCE
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) {
        debug_assert!(self.has_room());
        self.items[self.added % PREFETCH_DISTANCE] = Some(item);
        self.added += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        let item = self.items[self.taken % PREFETCH_DISTANCE].take()?;
        self.taken += 1;
        Some(item)
    }

    #[inline(always)]
    pub(super) fn pop_if_full(&mut self) -> Option<T> {
        if self.has_room() { None } else { self.pop() }
    }

    /// What is still waiting, oldest first.
    pub(super) fn into_rest(self) -> impl DoubleEndedIterator<Item = T> {
        (self.taken..self.added).filter_map(move |index| self.items[index % PREFETCH_DISTANCE])
    }
}
