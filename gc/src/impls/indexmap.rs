//! indexmap's collections. They lend their keys mutably, so a key can be a `Gc`, which hashes by
//! value and therefore keeps its place when its target moves.

use super::{rebind, trace_each, trace_element};
use crate::{
    impls::owned_bytes,
    object::{PointerMap, Trace, Tracer, measured},
};
use indexmap::map::MutableKeys;
use indexmap::set::MutableValues;
use indexmap::{IndexMap, IndexSet};
use std::hash::BuildHasher;

/// The entries, each with its hash, and the table of their indices.
fn storage<Entry>(capacity: usize) -> usize {
    owned_bytes::buffer::<(usize, Entry)>(capacity).saturating_add(owned_bytes::hash_table::<usize>(capacity))
}

// SAFETY: every key and value is traced in place, without hashing, and the hasher holds no `Gc`.
unsafe impl<K: Trace, V: Trace, S: BuildHasher + 'static> Trace for IndexMap<K, V, S> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        if K::POINTERS.is_none() {
            trace_each(self.values_mut(), tracer);
        } else {
            // A key's slots may still wait, and a second pass would borrow it again.
            for (key, value) in self.iter_mut2() {
                trace_element(key, tracer);
                trace_each([value], tracer);
            }
        }
    }

    measured!(holding(K, V), |this, meter| {
        storage::<(K, V)>(this.capacity())
            .saturating_add(owned_bytes::elements(meter, this.keys()))
            .saturating_add(owned_bytes::elements(meter, this.values()))
    });
}

// SAFETY: every element is traced in place, without hashing, and the hasher holds no `Gc`.
unsafe impl<T: Trace, S: BuildHasher + 'static> Trace for IndexSet<T, S> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        if T::POINTERS.is_none() {
            return;
        }
        // A set has no mutable iterator. This moves, reads and hashes nothing if all are kept, though it
        // borrows the whole buffer again for each element, which Tree Borrows allows and Stacked Borrows does not.
        self.retain2(|element| {
            trace_element(element, tracer);
            true
        });
    }

    measured!(holding T, |this, meter| {
        let elements = owned_bytes::elements(meter, this);
        storage::<T>(this.capacity()).saturating_add(elements)
    });
}

rebind!(IndexMap<[K], [V]; S>, IndexSet<[T]; S>);
