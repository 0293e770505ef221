//! Sharing a sequence of items, which each worker takes a few at a time.

use crate::{config::tunables::BATCH_BLOCKS, platform::spin_lock::SpinLock};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) struct Batches<'i, I> {
    items: SpinLock<&'i mut (dyn Iterator<Item = I> + Send)>,
    len: usize,
    /// Cleared under the lock, once the items have ended.
    is_open: AtomicBool,
}

impl<'i, I> Batches<'i, I> {
    /// A batch has `len` items, which is at most [`BATCH_BLOCKS`].
    pub(super) fn new(items: &'i mut (dyn Iterator<Item = I> + Send), len: usize) -> Self {
        Self { items: SpinLock::new(items), len, is_open: AtomicBool::new(true) }
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open.load(Relaxed)
    }

    /// Passes `task` the items that no other worker takes.
    #[inline(never)]
    pub(super) fn for_each(&self, task: &mut dyn FnMut(I)) {
        let mut batch = [const { None }; BATCH_BLOCKS];
        while self.is_open() {
            let len = self.fill(&mut batch[..self.len]);
            batch[..len].iter_mut().filter_map(Option::take).for_each(&mut *task);
        }
    }

    #[inline(never)]
    fn fill(&self, batch: &mut [Option<I>]) -> usize {
        let (mut items, mut len) = (self.items.lock(), 0);
        while len < batch.len() && self.is_open() {
            batch[len] = items.next();
            match batch[len] {
                Some(_) => len += 1,
                None => self.is_open.store(false, Relaxed),
            }
        }
        len
    }
}
