//! slotmap's maps and keys. A type from `new_key_type!` can derive `Trace`, as `KeyData` has it.

use super::trace_each;
use crate::{
    impls::owned_bytes,
    object::{PointerMap, Rebind, Trace, Tracer, leaves, measured},
};
use slotmap::{DefaultKey, DenseSlotMap, Key, KeyData, SecondaryMap, SlotMap, SparseSecondaryMap};
use std::hash::BuildHasher;

leaves! {
    for DefaultKey;
    for KeyData;
}

/// Implements both traits for maps, each with a type as big as what it stores for one entry.
macro_rules! maps {
    ($($map:ident<K, V $(, $hasher:ident)?> stores $entry:ty;)+) => {$(
        // SAFETY: every value is traced in place, without hashing. The other parameters hold no
        // `Gc`, and the contract of `Key` leaves the keys that are made on the way no code of their own.
        unsafe impl<K: Key + 'static, V: Trace $(, $hasher: BuildHasher + 'static)?> Trace for $map<K, V $(, $hasher)?> {
            const POINTERS: PointerMap = PointerMap::TRACED;

            #[inline]
            fn trace(&mut self, tracer: &mut Tracer) {
                trace_each(self.values_mut(), tracer);
            }

            measured!(holding V, |this, meter| {
                let values = owned_bytes::elements(meter, this.values());
                owned_bytes::buffer::<$entry>(this.capacity()).saturating_add(values)
            });
        }

        // SAFETY: the values are traced and rebound, and `Trace` requires the rest to be `'static`.
        unsafe impl<'new, K: Key, V: Rebind<'new, Output: Sized> $(, $hasher: BuildHasher)?> Rebind<'new>
            for $map<K, V $(, $hasher)?>
        {
            type Output = $map<K, V::Output $(, $hasher)?>;
        }
    )+};
}

maps! {
    SlotMap<K, V> stores (V, u32);
    DenseSlotMap<K, V> stores (V, [KeyData; 2]);
    SecondaryMap<K, V> stores (V, u32);
    SparseSecondaryMap<K, V, S> stores (V, KeyData);
}
