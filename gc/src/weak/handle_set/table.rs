//! The slots of a set of handles.
//!
//! A token owns a [`Lease`] on a slot. The slot watches the lease's count, and is traced only while that is not zero.
//! So dropping a token never touches the heap.

use crate::{
    cell::GcCell,
    heap::{Mode, Mutator, Placement},
    object::{Gc, PointerMap, Trace, Tracer, measured},
    platform::sync::Mutex,
    sizing::OutOfMemory,
};
use std::{
    cell::Cell,
    iter,
    sync::{self, Arc},
};

const MIN_SLOTS: usize = 4;

/// The indices of a set's free slots, with room for all. Its address identifies the set, and each lease keeps it.
type FreeSlots = Arc<Mutex<Vec<usize>>>;

pub(super) struct Lease {
    free: FreeSlots,
    index: usize,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.free.lock().push(self.index);
    }
}

#[derive(Default)]
pub(super) struct Table<'gc> {
    /// An array in the heap, so that a minor collection scans only near the slots that were written.
    slots: Option<Gc<'gc, [Slot<'gc>]>>,
    free: FreeSlots,
}

/// Only the holder of the table's lock uses it.
#[derive(Default)]
struct Slot<'gc> {
    /// It dangles once the lease has ended, and is not read again.
    target: GcCell<Option<Gc<'gc, ()>>>,
    lease: Cell<sync::Weak<Lease>>,
}

impl<'gc> Table<'gc> {
    fn slots(&self) -> &'gc [Slot<'gc>] {
        self.slots.map_or(&[], Gc::as_ref)
    }

    pub(super) fn len(&self) -> usize {
        self.slots().len() - self.free.lock().len()
    }

    /// `None` if the lease is another table's.
    pub(super) fn target_of(&self, lease: &Lease) -> Option<Gc<'gc, ()>> {
        if Arc::ptr_eq(&self.free, &lease.free) { self.slots()[lease.index].target.get() } else { None }
    }

    pub(super) fn insert<M: Mode>(
        &mut self,
        mc: &'gc Mutator<M>,
        target: Gc<'gc, ()>,
    ) -> Result<Arc<Lease>, OutOfMemory> {
        let reused = self.free.lock().pop();
        let index = reused.map_or_else(|| self.grow(mc), Ok)?;
        let (lease, slot) = (Arc::new(Lease { free: Arc::clone(&self.free), index }), &self.slots()[index]);
        slot.target.set(Some(target));
        slot.lease.set(Arc::downgrade(&lease));
        Ok(lease)
    }

    /// Doubles the slots, and takes the first new one.
    #[cold]
    fn grow<M: Mode>(&mut self, mc: &'gc Mutator<M>) -> Result<usize, OutOfMemory> {
        let old = self.slots();
        let len = (2 * old.len()).max(MIN_SLOTS);
        // Dropping a token must not need memory.
        let mut free = Vec::new();
        if free.try_reserve_exact(len).is_err() {
            return Err(mc.with_collector(|collector| collector.fail(len * size_of::<usize>(), 0)));
        }
        let empty = iter::repeat_with(Slot::default).take(len);
        // SAFETY: slots hold only pointers and counts, and are used under their table's lock.
        let new = unsafe { mc.try_alloc_slice_unchecked(empty, Placement::Movable) }?;
        for (from, to) in iter::zip(old, &*new) {
            let lease = from.lease.take();
            if lease.strong_count() > 0 {
                to.target.set(from.target.get());
                to.lease.set(lease);
            }
        }
        self.slots = Some(new);
        free.extend((old.len() + 1..len).rev());
        let mut shared = self.free.lock();
        free.append(&mut shared);
        *shared = free;
        Ok(old.len())
    }
}

// SAFETY: this is its one pointer, which changes only under the lock that it is in.
unsafe impl Trace for Table<'_> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    fn trace(&mut self, tracer: &mut Tracer) {
        self.slots.trace(tracer);
    }
}

// SAFETY: the pointer is visited for as long as it can be read. A lease can end during a collection but never
// starts again, so no pass follows a pointer that an earlier one has skipped.
unsafe impl Trace for Slot<'_> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        if self.lease.get_mut().strong_count() > 0 {
            self.target.trace(tracer);
        }
    }

    // A lease with its two counts, and a place among the free slots. A heap would not see them come, so every slot
    // counts them from the start.
    measured!(|_slot, _meter| size_of::<Lease>() + 3 * size_of::<usize>());
}
