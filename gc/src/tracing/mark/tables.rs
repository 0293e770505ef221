//! Taking the marks off what weak tables let go of as a marking ends, so that its own sweep frees that.
//!
//! It is sound because [nothing else points](crate::object::WeakTable) to an entry, an array of slots or a shard.

use super::Marker;
use crate::{
    memory::Bitmap,
    object::{Object, Visitor, WeakTable},
};

impl Marker {
    /// `object` is marked and scanned, and nothing points to it any more.
    pub(super) fn unmark(&mut self, object: Object) {
        Bitmap::Marks.remove(object);
        self.unmarked.objects += 1;
        self.unmarked.bytes += object.bytes(object.header());
    }

    /// Shrinks the sparse ones among the tables that this worker has scanned, for about `fuel` objects' worth of
    /// work. Returns whether it has done all.
    ///
    /// # Safety
    /// The marking has no work and no weak cell left, no object is young, and no other worker is running.
    pub(in crate::tracing) unsafe fn shrink_weak_tables(&mut self, mut fuel: usize) -> bool {
        // A table that was scanned twice would take its second turn for a cycle in which it was not used.
        if self.weak_tables.len() > self.sorted_tables {
            self.weak_tables.sort_unstable();
            self.weak_tables.dedup();
        }
        while fuel > 0
            && let Some(object) = self.weak_tables.pop()
        {
            // SAFETY: `note_weak_table` was given a table, which has not moved, and nothing else is using it.
            let table = unsafe { WeakTable::open(object) };
            let (owned, mut slots) = (table.owned_bytes(), 0);
            table.for_each_shard(&mut |shard| (slots, fuel) = (slots + shard.slots().len(), fuel.saturating_sub(1)));
            let mut discard = |object, owned| {
                self.unmark(object);
                self.unmarked.owned += owned;
            };
            // SAFETY: no object is young.
            if unsafe { table.spill_if_sparse(&mut discard) } {
                fuel = fuel.saturating_sub(slots);
                self.unmarked.owned += owned;
                self.marked.owned = self.marked.owned.saturating_add(table.owned_bytes());
                // The entries are marked, but those in the collection set have a new referrer.
                self.findings.holder = object.address();
                table.slots().iter().for_each(|slot| self.visit_entry(slot));
            }
        }
        self.sorted_tables = self.weak_tables.len();
        self.weak_tables.is_empty()
    }
}
