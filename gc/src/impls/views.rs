//! Tracing a field by the derive's plan for it. A container's view follows that container's own implementation.

use super::{owned_bytes, trace_each, trace_element};
use crate::object::{
    PointerMap, Trace, Tracer,
    macro_support::{Each, Namesake, Opaque, TraceAsNamesake, View, Whole},
    measured,
};
use std::{collections::VecDeque, mem::offset_of, ptr};

/// Implements `Trace` for the views that use the type's own implementation.
macro_rules! wholes {
    ($($plan:ident: $bound:ident),+) => {$(
        // SAFETY: the view is transparent, and forwards everything.
        unsafe impl<T: ?Sized + $bound> Trace for View<$plan, T> {
            const POINTERS: PointerMap = T::POINTERS;

            #[inline(always)]
            fn trace(&mut self, tracer: &mut Tracer) {
                self.1.trace(tracer);
            }

            measured!(|this, meter| this.1.__measure(meter));
        }
    )+};
}

wholes!(Whole: Trace, Namesake: TraceAsNamesake);

// SAFETY: a `'static` value holds no `Gc` and no borrow.
unsafe impl<T: ?Sized + 'static> Trace for View<Opaque, T> {
    const POINTERS: PointerMap = PointerMap::NONE;

    #[inline]
    fn trace(&mut self, _: &mut Tracer) {}
}

/// Implements `Trace` for views of containers, given how to trace and to measure one.
macro_rules! containers {
    ($(
        [$($generics:tt)*] $container:ty = $pointers:expr;
        |$value:ident, $tracer:ident| $trace:expr;
        $(holding $element:ty,)? |$this:ident, $meter:ident| $bytes:expr;
    )+) => {$(
        // SAFETY: every element is traced in place, and dropping the container only drops them. Only an array's map
        // is a bitmap of pointers, and it is that of an array of views, which are transparent.
        unsafe impl<P, $($generics)*> Trace for View<Each<P>, $container>
        where
            View<P, T>: Trace,
        {
            const POINTERS: PointerMap = $pointers;

            #[inline]
            fn trace(&mut self, $tracer: &mut Tracer) {
                let $value = &mut self.1;
                $trace
            }

            measured!($(holding $element,)? |$this, $meter| $bytes);
        }
    )+};
}

containers! {
    [T] Option<T> = PointerMap::NONE.with_traced(View::<P, T>::POINTERS);
    |option, tracer| option.iter_mut().for_each(|value| View::<P, T>::of_mut(value).trace(tracer));
    |this, meter| this.1.as_ref().map_or(0, |value| View::<P, T>::of(value).__measure(meter));

    [T] [T] = PointerMap::NONE.with_traced(View::<P, T>::POINTERS);
    |slice, tracer| elements_mut::<P, T>(slice).trace(tracer);
    |this, meter| elements::<P, T>(&this.1).__measure(meter);

    [T, const N: usize] [T; N] = <[View<P, T>; N]>::POINTERS;
    |array, tracer| if !View::<P, T>::POINTERS.is_none() {
        array.iter_mut().for_each(|element| View::<P, T>::of_mut(element).trace(tracer));
    };
    |this, meter| elements::<P, T>(&this.1).__measure(meter);

    [T] Vec<T> = PointerMap::TRACED;
    |vec, tracer| elements_mut::<P, T>(vec).trace(tracer);
    |this, meter| {
        owned_bytes::buffer::<T>(this.1.capacity()).saturating_add(elements::<P, T>(&this.1).__measure(meter))
    };

    [T] VecDeque<T> = PointerMap::TRACED;
    |queue, tracer| trace_each(queue.iter_mut().map(View::<P, T>::of_mut), tracer);
    holding T, |this, meter| {
        let elements = owned_bytes::elements(meter, this.1.iter().map(View::<P, T>::of));
        owned_bytes::buffer::<T>(this.1.capacity()).saturating_add(elements)
    };

    [T: ?Sized] Box<T> = PointerMap::TRACED;
    |boxed, tracer| if !View::<P, T>::POINTERS.is_none() {
        trace_element(View::<P, T>::of_mut(boxed), tracer);
    };
    holding T, |this, meter| size_of_val::<T>(&this.1).saturating_add(meter.boxed(View::<P, T>::of(&this.1)));
}

#[inline(always)]
fn elements<P, T>(slice: &[T]) -> &[View<P, T>] {
    // SAFETY: a view is transparent.
    unsafe { &*(ptr::from_ref(slice) as *const [View<P, T>]) }
}

#[inline(always)]
fn elements_mut<P, T>(slice: &mut [T]) -> &mut [View<P, T>] {
    // SAFETY: a view is transparent.
    unsafe { &mut *(ptr::from_mut(slice) as *mut [View<P, T>]) }
}

/// Implements `Trace` for views of the tuple of each prefix of the fields.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $field:tt $plan:ident $part:ident $($rest:tt)*) => {
        tuples!(@tuple $($done)* $field $plan $part);
        tuples!([$($done)* $field $plan $part] $($rest)*);
    };
    (@tuple $($field:tt $plan:ident $part:ident)+) => {
        tuples!(@view ($($part,)+), $($field $plan $part)+);
    };
    (@view $tuple:ty, $($field:tt $plan:ident $part:ident)+) => {
        // SAFETY: the map and both methods cover every field, and the view is transparent.
        unsafe impl<$($plan, $part),+> Trace for View<($($plan,)+), $tuple>
        where
            $(View<$plan, $part>: Trace,)+
        {
            const POINTERS: PointerMap =
                PointerMap::NONE $(.with_field(offset_of!($tuple, $field), View::<$plan, $part>::POINTERS))+;

            #[inline]
            fn trace(&mut self, tracer: &mut Tracer) {
                let tuple = &mut self.1;
                $(View::<$plan, $part>::of_mut(&mut tuple.$field).trace(tracer);)+
            }

            measured!(|this, meter| {
                let tuple = &this.1;
                0usize $(.saturating_add(View::<$plan, $part>::of(&tuple.$field).__measure(meter)))+
            });
        }
    };
}

tuples!([] 0 PA A 1 PB B 2 PC C 3 PD D 4 PE E 5 PF F 6 PG G 7 PH H 8 PI I 9 PJ J 10 PK K 11 PL L);
