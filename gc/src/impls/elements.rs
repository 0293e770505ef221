//! Tracing what a container holds, in batches that are [prefetched](prefetch) first if the pass asks.
//!
//! `trace_slice` and `trace_each` skip elements whose type holds no pointers. A container asks that here and not in
//! its own `POINTERS`, where a recursive type's constant would depend on itself.
//!
//! They also [count](Tracer::count_elements) what they trace, which tells a minor collection what a value cost it.

use crate::{
    config::tunables::PREFETCH_DISTANCE,
    object::{Trace, Tracer},
    tracing::prefetch::prefetch,
};

#[inline]
pub(super) fn trace_slice<T: Trace>(elements: &mut [T], tracer: &mut Tracer) {
    if T::POINTERS.is_none() || elements.is_empty() || tracer.stops_at(elements) {
        return;
    }
    // SAFETY: these are a container's elements, and tracing them is all that its `trace` does with them.
    if unsafe { tracer.takes_over(elements) } {
        return;
    }
    tracer.count_elements(size_of_val(elements));
    for batch in elements.chunks_mut(PREFETCH_DISTANCE) {
        if tracer.wants_prefetching() {
            prefetch(|prefetcher| batch.iter_mut().for_each(|element| element.trace(prefetcher)));
        }
        batch.iter_mut().for_each(|element| element.trace(tracer));
    }
}

#[inline]
pub(super) fn trace_each<'a, T: Trace + 'a>(elements: impl IntoIterator<Item = &'a mut T>, tracer: &mut Tracer) {
    if T::POINTERS.is_none() || tracer.is_prefetching() {
        return;
    }
    if !tracer.wants_prefetching() {
        return elements.into_iter().for_each(|element| trace_element(element, tracer));
    }
    let mut waiting = [const { None }; PREFETCH_DISTANCE];
    let mut count = 0;
    for element in elements {
        prefetch(|prefetcher| element.trace(prefetcher));
        if let Some(earlier) = waiting[count % PREFETCH_DISTANCE].replace(element) {
            trace_element(earlier, tracer);
        }
        count += 1;
    }
    let rest = count.saturating_sub(PREFETCH_DISTANCE)..count;
    rest.filter_map(|index| waiting[index % PREFETCH_DISTANCE].take())
        .for_each(|element| trace_element(element, tracer));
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
