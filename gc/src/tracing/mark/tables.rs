//! Taking the marks off what weak tables let go of as a marking ends, so that its own sweep frees that.
//!
//! It is sound because [nothing else points](crate::object::WeakTable) to an entry or to an array of slots.

use super::{Marker, with_marking};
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

    /// Shrinks the sparse ones among the tables that this worker has scanned.
    ///
    /// # Safety
    /// The marking is complete, no object is young, and no other worker is running.
    pub(super) unsafe fn shrink_weak_tables(&mut self) {
        // A table that was scanned twice would take its second turn for a cycle in which it was not used.
        self.weak_tables.sort_unstable();
        self.weak_tables.dedup();
        while let Some(object) = self.weak_tables.pop() {
            // SAFETY: `note_weak_table` was given a table, which has not moved, and nothing else is using it.
            let table = unsafe { WeakTable::open(object) };
            let (array, owned) = (table.array(), table.spilled_bytes());
            // SAFETY: no object is young.
            if unsafe { table.spill_if_sparse() } {
                array.into_iter().for_each(|array| self.unmark(array));
                self.unmarked.owned += owned;
                self.marked.owned = self.marked.owned.saturating_add(table.spilled_bytes());
                // The entries are marked, but those in the collection set have a new referrer.
                self.findings.holder = object.address();
                with_marking!(self, false, |marking| table.slots().iter().for_each(|slot| marking.visit_entry(slot)));
            }
        }
    }
}
