//! arrayvec's vector and string.

use super::trace_slice;
use crate::object::{PointerMap, Rebind, Trace, Tracer, leaves, measured};
use arrayvec::{ArrayString, ArrayVec, CapacityError};

// SAFETY: every element is traced in place, and dropping the vector only drops them. The map is no bitmap of
// pointers, which would take in the unused slots.
unsafe impl<T: Trace, const N: usize> Trace for ArrayVec<T, N> {
    const POINTERS: PointerMap = PointerMap::NONE.with_traced(T::POINTERS);

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_slice(self, tracer);
    }

    measured!(|this, meter| this.as_slice().__measure(meter));
}

// SAFETY: the elements are traced and rebound.
unsafe impl<'new, T: Rebind<'new, Output: Sized>, const N: usize> Rebind<'new> for ArrayVec<T, N> {
    type Output = ArrayVec<T::Output, N>;
}

leaves! {
    [const N: usize] for ArrayString<N>;
    [T] for CapacityError<T>;
}
