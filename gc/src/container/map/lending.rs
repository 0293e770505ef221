//! Access to all entries at once, for saving and loading.

use super::GcMap;
use crate::{object::Trace, platform::Address};
use std::iter;

impl<K: Trace, V: Trace, S> GcMap<'_, K, V, S> {
    /// Lends the entries, in order. Changing the map meanwhile panics.
    pub(crate) fn lend_all<R>(&self, read: impl FnOnce(&mut dyn Iterator<Item = (&K, &V)>) -> R) -> R {
        self.table.entries.lend_all(|entries| read(&mut entries.iter().flatten().map(|(key, value)| (key, value))))
    }

    /// Where the entries are. No two maps that have room for one share it.
    pub(crate) fn storage_address(&self) -> Address {
        Address::of(self.table.entries.filled())
    }

    /// # Safety
    /// The storage was made since the last collection, and the entries get only pointers to objects that were too.
    pub(crate) unsafe fn entries_mut(&mut self) -> &mut [Option<(K, V)>] {
        // SAFETY: only the map leads to its storage, and such writes need no barrier.
        unsafe { &mut *self.table.entries.filled() }
    }

    /// Takes the entries out, in order, without hashing a key.
    pub(crate) fn take_all(&mut self) -> Vec<(K, V)> {
        if self.is_empty() {
            return Vec::new();
        }
        let writer = self.table.entries.write();
        let mut entries = Vec::from_iter(iter::from_fn(|| writer.buffer().pop()).flatten());
        drop(writer);
        self.clear();
        entries.reverse();
        entries
    }
}
