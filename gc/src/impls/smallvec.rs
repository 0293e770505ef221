//! smallvec's vector.

use super::trace_slice;
use crate::{
    impls::owned_bytes,
    object::{PointerMap, Rebind, Trace, Tracer, measured},
};
use smallvec::SmallVec;

// SAFETY: every element is traced in place, inline or spilled, and dropping the vector only drops them.
unsafe impl<T: Trace, const N: usize> Trace for SmallVec<[T; N]> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_slice(self, tracer);
    }

    measured!(|this, meter| {
        let spilled = if this.spilled() { this.capacity() } else { 0 };
        owned_bytes::buffer::<T>(spilled).saturating_add(this.as_slice().__measure(meter))
    });
}

// SAFETY: the elements are traced and rebound.
unsafe impl<'new, T: Rebind<'new, Output: Sized>, const N: usize> Rebind<'new> for SmallVec<[T; N]> {
    type Output = SmallVec<[T::Output; N]>;
}
