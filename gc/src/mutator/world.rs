//! A heap whose threads are all stopped.

use super::{Context, DestructorLog, RootRef, RootTable, barrier::CardLog, growth::GrowthLog, safepoint::Task};
use std::sync::Arc;

/// Proof that no mutator of a heap is running, so that no `Gc` and no reference into the heap or
/// into a root exists. Whatever reads or moves objects on the collector's behalf needs it. It cannot
/// be shared with another thread, so whoever has it knows that no other worker is running either,
/// unless it has started them.
pub(crate) struct World<'a> {
    contexts: &'a [Arc<Context>],
    threads: usize,
    recruit: &'a dyn Fn(Task, usize) -> usize,
}

impl<'a> World<'a> {
    /// `recruit` offers a task to at most so many of the stopped threads, and returns to how many.
    ///
    /// # Safety
    /// These are all of the heap's contexts that have been used. Each one's TLAB is parked, and its
    /// thread, if it has one, stays at a safepoint for `'a`.
    pub(crate) unsafe fn stopped(
        contexts: &'a [Arc<Context>],
        threads: usize,
        recruit: &'a dyn Fn(Task, usize) -> usize,
    ) -> Self {
        Self { contexts, threads, recruit }
    }

    /// How many threads are inside the heap.
    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Offers `task` to at most `wanted` of the stopped threads, and returns to how many.
    pub(crate) fn recruit(&self, task: Task, wanted: usize) -> usize {
        (self.recruit)(task, wanted)
    }

    /// Takes every thread's TLABs and holes away, and returns their unused bytes.
    pub(crate) fn retire_tlabs(&self) -> isize {
        let retire = |context: &Arc<Context>| {
            let unused = context.unused_bytes(context.parked_tlab.take());
            context.spare_tlabs.borrow_mut().clear();
            context.hole_filler.take();
            unused
        };
        self.contexts.iter().map(retire).sum()
    }

    /// Comes before any object moves or dies.
    pub(crate) fn expire_stamps(&self) {
        self.contexts.iter().for_each(|context| context.nesting.expire_stamp());
    }

    pub(crate) fn card_logs(&self) -> impl Iterator<Item = &CardLog> {
        self.contexts.iter().map(|context| &context.dirty_cards)
    }

    pub(crate) fn destructor_logs(&self) -> impl Iterator<Item = &DestructorLog> {
        self.contexts.iter().map(|context| &context.destructors)
    }

    pub(crate) fn growth_logs(&self) -> impl Iterator<Item = &GrowthLog> {
        self.contexts.iter().map(|context| &context.growth)
    }

    /// Passes each listed root to `scan`, which says whether it stays listed.
    pub(crate) fn scan_listed_roots(&self, mut scan: impl FnMut(&RootRef) -> bool) {
        // SAFETY: the world is stopped.
        self.root_tables().for_each(|table| unsafe { table.scan_listed(&mut scan) });
    }

    /// Passes every root to `scan`.
    #[inline(never)]
    pub(crate) fn scan_all_roots(&self, scan: &mut dyn FnMut(&RootRef)) {
        // SAFETY: the world is stopped.
        self.root_tables().for_each(|table| unsafe { table.scan_all(scan) });
    }

    /// How many slots [`World::scan_all_roots`] would look at.
    pub(crate) fn root_slots(&self) -> usize {
        self.root_tables().map(RootTable::capacity).sum()
    }

    /// Comes before [`World::mark_root_page`] and [`World::shrink_root_tables`], in each marking.
    pub(crate) fn start_marking_roots(&self) {
        self.root_tables().for_each(RootTable::start_marking);
    }

    /// Passes the roots of one more page to `scan`, and says whether there was one. In the end it has passed
    /// every root that has not been filled, lent or dropped since the start.
    pub(crate) fn mark_root_page(&self, mut scan: impl FnMut(&RootRef)) -> bool {
        // SAFETY: the world is stopped.
        self.root_tables().any(|table| unsafe { table.mark_page(&mut scan) })
    }

    /// Works on freeing the pages that a burst of roots left empty, for about `fuel` slots. Returns whether it is done.
    pub(crate) fn shrink_root_tables(&self, fuel: usize) -> bool {
        // SAFETY: the world is stopped.
        self.root_tables().all(|table| unsafe { table.shrink(fuel) })
    }

    /// Lets the roots that are left keep their contexts alive, for a heap that is being dropped.
    pub(crate) fn orphan_roots(self) {
        self.contexts.iter().for_each(RootTable::orphan);
    }

    fn root_tables(&self) -> impl Iterator<Item = &RootTable> {
        self.contexts.iter().map(|context| &context.roots)
    }
}
