//! What the collector has to tell a weak table about its cells.

use crate::platform::fallible::Refused;
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
    mem,
};

/// The ids of the finalizers that one collection has fired. They come out in order, and no pause has to sort them.
type Batch = BinaryHeap<Reverse<u64>>;

/// It holds no pointers, so that writing to it needs no barrier.
#[derive(Default)]
pub(crate) struct ReferenceQueue {
    /// What the program may pop, the oldest first. It has room for the batches that are held back.
    ready: VecDeque<Batch>,
    /// What the running minor collection has fired, and what the running marking has.
    held_back: [Batch; 2],
    /// For each component that a bridge is yet to hear of, the components that it points to.
    pub(crate) components: Vec<Vec<usize>>,
}

impl ReferenceQueue {
    #[inline]
    pub(crate) fn holds_back(&self, is_major: bool) -> bool {
        !self.held_back[usize::from(is_major)].is_empty()
    }

    /// Adds `id` to the batch of the running minor collection or marking.
    #[inline]
    pub(crate) fn hold_back(&mut self, is_major: bool, id: u64) -> Result<(), Refused> {
        self.ready.try_reserve(self.held_back.len())?;
        let batch = &mut self.held_back[usize::from(is_major)];
        batch.try_reserve(1)?;
        batch.push(Reverse(id));
        Ok(())
    }

    /// Ends that batch.
    pub(crate) fn release(&mut self, is_major: bool) {
        if self.holds_back(is_major) {
            self.ready.push_back(mem::take(&mut self.held_back[usize::from(is_major)]));
        }
    }

    /// Queues `ids`, in one batch with those that a marking holds back.
    pub(crate) fn release_with(&mut self, ids: Vec<u64>) {
        self.held_back[usize::from(true)].extend(ids.into_iter().map(Reverse));
        self.release(true);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<u64> {
        let batch = self.ready.front_mut()?;
        let id = batch.pop();
        if batch.is_empty() {
            self.ready.pop_front();
        }
        id.map(|Reverse(id)| id)
    }
}
