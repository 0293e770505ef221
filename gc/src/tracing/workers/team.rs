//! The states of one pass's workers.

use crate::{memory::Block, platform::spin_lock::SpinLock, tracing::WorkList};
use std::iter;

/// What one worker of a pass has to itself.
pub(in crate::tracing) trait Hire: Send + Sized {
    /// The state for another worker of the same pass. It must not allocate.
    fn hire(&self) -> Self;
}

impl Hire for () {
    fn hire(&self) {}
}

/// A worker of a pass that has work lists.
pub(in crate::tracing) trait Worker: Send {
    fn work(&mut self) -> &mut WorkList;

    /// Scans about `fuel` objects of its work, or all of it.
    ///
    /// # Safety
    /// The world is stopped. Unless `is_parallel`, no other worker is running.
    unsafe fn run(&mut self, fuel: usize, is_parallel: bool);

    /// How many objects it has scanned since the last call.
    fn take_scanned(&mut self) -> usize;

    /// A block with an object that did not fit in its work list.
    fn take_overflowed(&mut self) -> Option<Block>;

    /// Scans every object in `block` that the pass has reached.
    ///
    /// # Safety
    /// The world is stopped, no other worker can touch the block's objects, and no edge is waiting.
    unsafe fn rescan(&mut self, block: Block);
}

/// The leader runs on the thread that collects. The others are hired when a pass proves large.
pub(in crate::tracing) struct Team<W> {
    pub(in crate::tracing) leader: W,
    others: Vec<W>,
}

impl<W: Hire> Team<W> {
    pub(in crate::tracing) fn new(leader: W) -> Self {
        Self { leader, others: Vec::new() }
    }

    /// Brings the team up to `size`, if there is memory, and says whether the leader has company.
    pub(super) fn grow_to(&mut self, size: usize) -> bool {
        let more = size.saturating_sub(self.len());
        if self.others.try_reserve_exact(more).is_ok() {
            self.others.resize_with(self.others.len() + more, || self.leader.hire());
        }
        !self.others.is_empty()
    }

    pub(in crate::tracing) fn len(&self) -> usize {
        1 + self.others.len()
    }

    /// The leader has index zero.
    pub(in crate::tracing) fn member(&mut self, index: usize) -> &mut W {
        index.checked_sub(1).map_or(&mut self.leader, |index| &mut self.others[index])
    }

    /// A function that gives each member out once, with its index: the leader if it is passed true, and else another.
    pub(super) fn lender<'t>(&'t mut self) -> impl Fn(bool) -> Option<(usize, &'t mut W)> + Sync {
        let members = SpinLock::new((Some((0, &mut self.leader)), (1..).zip(&mut self.others)));
        move |is_leader| {
            let (leader, others) = &mut *members.lock();
            if is_leader { leader.take() } else { others.next() }
        }
    }

    pub(in crate::tracing) fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut W> {
        iter::once(&mut self.leader).chain(&mut self.others)
    }
}
