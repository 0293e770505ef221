//! hashbrown's tables. `HashTable` lends its entries mutably, so any part of one can be a `Gc`.

use super::{maps::hash_map_and_set, rebind, trace_each};
use crate::{
    impls::owned_bytes,
    object::{PointerMap, Rebind, Trace, Tracer, leaves, measured},
};
use hashbrown::{HashMap, HashSet, HashTable};

hash_map_and_set!(HashMap, HashSet);

// SAFETY: every entry is traced in place. The table has no hasher to call.
unsafe impl<T: Trace> Trace for HashTable<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_each(self.iter_mut(), tracer);
    }

    measured!(holding T, |this, meter| {
        this.allocation_size().saturating_add(owned_bytes::elements(meter, this.iter()))
    });
}

rebind!(HashTable<[T]>);
