//! Tracing what a container holds.
//!
//! `trace_slice` and `trace_each` skip elements whose type holds no pointers. A container asks that here and not in
//! its own `POINTERS`, where a recursive type's constant would depend on itself.
//!
//! They also [count](Tracer::count_elements) what they trace, which tells a minor collection what a value cost it.

use crate::object::{Trace, Tracer};

#[inline]
pub(super) fn trace_slice<T: Trace>(elements: &mut [T], tracer: &mut Tracer) {
    if T::POINTERS.is_none() || elements.is_empty() {
        return;
    }
    // SAFETY: these are a container's elements, and tracing them is all that its `trace` does with them.
    if unsafe { tracer.takes_over(elements) } {
        return;
    }
    tracer.count_elements(size_of_val(elements));
    elements.iter_mut().for_each(|element| element.trace(tracer));
}

#[inline]
pub(super) fn trace_each<'a, T: Trace + 'a>(elements: impl IntoIterator<Item = &'a mut T>, tracer: &mut Tracer) {
    if !T::POINTERS.is_none() {
        elements.into_iter().for_each(|element| trace_element(element, tracer));
    }
}

/// Traces what a container keeps outside itself. The container must not borrow it again afterwards.
#[inline(always)]
pub(super) fn trace_element<T: ?Sized + Trace>(element: &mut T, tracer: &mut Tracer) {
    let (bytes, before) = (size_of_val(element), tracer.element_bytes());
    // SAFETY: every container in this module lends each element once, in place.
    if !unsafe { tracer.takes_over(element) } {
        element.trace(tracer);
    }
    // What is unsized may be a slice, which has counted itself.
    let is_sized = size_of::<&T>() == size_of::<&()>();
    let counted = if is_sized { 0 } else { tracer.element_bytes().wrapping_sub(before) };
    tracer.count_elements(bytes.saturating_sub(counted));
}
