//! Arrays, slices, boxes and std's lists.

use super::{rebind, trace_each, trace_element, trace_slice};
use crate::{
    impls::owned_bytes,
    object::{PointerMap, Rebind, Trace, Tracer, measured},
};
use std::collections::{LinkedList, VecDeque};
use std::vec::IntoIter;

// SAFETY: every element is traced in place.
unsafe impl<T: Trace> Trace for [T] {
    const POINTERS: PointerMap = PointerMap::NONE.with_traced(T::POINTERS);

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_slice(self, tracer);
    }

    measured!(holding T, |this, meter| owned_bytes::elements(meter, this));
}

// SAFETY: the elements are traced and rebound.
unsafe impl<'new, T: Rebind<'new, Output: Sized>> Rebind<'new> for [T] {
    type Output = [T::Output];
}

// SAFETY: every element is traced in place, and element `i` lies `i * size_of::<T>()` bytes in.
unsafe impl<T: Trace, const N: usize> Trace for [T; N] {
    const POINTERS: PointerMap = {
        let mut map = PointerMap::NONE;
        let mut index = 0;
        // A bitmap overflows within 64 elements, so a huge array costs the compiler nothing.
        while index < N && !T::POINTERS.is_none() && map.bitmap().is_some() {
            map = map.with_field(index * size_of::<T>(), T::POINTERS);
            index += 1;
        }
        map
    };

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        if !T::POINTERS.is_none() {
            self.iter_mut().for_each(|element| element.trace(tracer));
        }
    }

    measured!(|this, meter| {
        // A few elements are like so many fields, which even a shallow measurement counts.
        if N <= 8 {
            owned_bytes::sum(this.iter().map(|element| element.__measure(meter)))
        } else {
            this.as_slice().__measure(meter)
        }
    });
}

// SAFETY: the elements are traced and rebound.
unsafe impl<'new, T: Rebind<'new, Output: Sized>, const N: usize> Rebind<'new> for [T; N] {
    type Output = [T::Output; N];
}

// SAFETY: the content is traced in place, and dropping the box only drops it.
unsafe impl<T: ?Sized + Trace> Trace for Box<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        if !T::POINTERS.is_none() {
            trace_element::<T>(self, tracer);
        }
    }

    measured!(holding T, |this, meter| size_of_val::<T>(this).saturating_add(meter.boxed::<T>(this)));
}

// SAFETY: the content is traced and rebound.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for Box<T> {
    type Output = Box<T::Output>;
}

// SAFETY: every element is traced in place, and dropping the vector only drops them.
unsafe impl<T: Trace> Trace for Vec<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_slice(self, tracer);
    }

    measured!(|this, meter| {
        owned_bytes::buffer::<T>(this.capacity()).saturating_add(this.as_slice().__measure(meter))
    });
}

// SAFETY: as for `Vec`; the iterator no longer owns the elements that it has yielded.
unsafe impl<T: Trace> Trace for IntoIter<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_slice(self.as_mut_slice(), tracer);
    }

    measured!(|this, meter| owned_bytes::buffer::<T>(this.len()).saturating_add(this.as_slice().__measure(meter)));
}

// SAFETY: as for `Vec`.
unsafe impl<T: Trace> Trace for VecDeque<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        let (front, back) = self.as_mut_slices();
        trace_slice(front, tracer);
        trace_slice(back, tracer);
    }

    measured!(holding T, |this, meter| {
        let elements = owned_bytes::elements(meter, this);
        owned_bytes::buffer::<T>(this.capacity()).saturating_add(elements)
    });
}

// SAFETY: as for `Vec`.
unsafe impl<T: Trace> Trace for LinkedList<T> {
    const POINTERS: PointerMap = PointerMap::TRACED;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        trace_each(self, tracer);
    }

    measured!(holding T, |this, meter| {
        let nodes = owned_bytes::buffer::<(T, [usize; 2])>(this.len());
        nodes.saturating_add(owned_bytes::elements(meter, this.iter()))
    });
}

rebind!(Vec<[T]>, IntoIter<[T]>, VecDeque<[T]>, LinkedList<[T]>);
