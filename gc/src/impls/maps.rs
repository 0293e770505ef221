//! std's maps, sets and priority queue. They lend no `&mut` to a key, so keys hold no `Gc`.

use super::trace_each;
use crate::{
    impls::owned_bytes,
    object::{PointerMap, Rebind, Trace, Tracer, leaves, measured},
};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};

/// Implements both traits for a `HashMap` and a `HashSet` that have std's interface.
macro_rules! hash_map_and_set {
    ($map:ident, $set:ident) => {
        // SAFETY: only the values can hold a `Gc`. Iterating and dropping hash nothing.
        unsafe impl<K: 'static, V: Trace, S: 'static> Trace for $map<K, V, S> {
            const POINTERS: PointerMap = PointerMap::TRACED;

            #[inline]
            fn trace(&mut self, tracer: &mut Tracer) {
                trace_each(self.values_mut(), tracer);
            }

            measured!(holding V, |this, meter| {
                owned_bytes::hash_table::<(K, V)>(this.capacity())
                    .saturating_add(owned_bytes::keys(meter, this.keys()))
                    .saturating_add(owned_bytes::elements(meter, this.values()))
            });
        }

        // SAFETY: the values are traced and rebound, and `Trace` requires the rest to be `'static`.
        unsafe impl<'new, K, V: Rebind<'new, Output: Sized>, S> Rebind<'new> for $map<K, V, S> {
            type Output = $map<K, V::Output, S>;
        }

        leaves! {
            [T, S] for $set<T, S> => |set, meter| {
                let keys = owned_bytes::keys(meter, set.iter());
                owned_bytes::hash_table::<T>(set.capacity()).saturating_add(keys)
            };
        }
    };
}
#[cfg(feature = "hashbrown")]
pub(super) use hash_map_and_set;

hash_map_and_set!(HashMap, HashSet);

// SAFETY: only the values can hold a `Gc`. Iterating and dropping compare nothing.
unsafe impl<K: 'static, V: Trace> Trace for BTreeMap<K, V> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_each(self.values_mut(), tracer);
    }

    measured!(holding V, |this, meter| {
        owned_bytes::buffer::<(K, V)>(this.len())
            .saturating_add(owned_bytes::keys(meter, this.keys()))
            .saturating_add(owned_bytes::elements(meter, this.values()))
    });
}

// SAFETY: the values are traced and rebound, and `Trace` requires the keys to be `'static`.
unsafe impl<'new, K, V: Rebind<'new, Output: Sized>> Rebind<'new> for BTreeMap<K, V> {
    type Output = BTreeMap<K, V::Output>;
}

leaves! {
    [T] for BTreeSet<T> => |set, meter| {
        owned_bytes::buffer::<T>(set.len()).saturating_add(owned_bytes::keys(meter, set.iter()))
    };
    [T] for BinaryHeap<T> => |queue, meter| {
        owned_bytes::buffer::<T>(queue.capacity()).saturating_add(owned_bytes::keys(meter, queue.iter()))
    };
}
