//! Types that hold their parts in place: tuples, and std's small structs and enums.

use super::rebind;
use crate::object::{PointerMap, Rebind, Trace, Tracer, measured};
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, ControlFlow, Range, RangeFrom, RangeTo, RangeToInclusive};
use std::panic::AssertUnwindSafe;
use std::task::Poll;

/// Implements `Trace` for types whose fields are all public.
macro_rules! structs {
    ($(<$($param:ident),+> $this:ty { $($field:tt: $part:ident),+ })+) => {$(
        // SAFETY: the map and both methods cover every field, and the type has no destructor.
        unsafe impl<$($param: Trace),+> Trace for $this {
            const POINTERS: PointerMap = PointerMap::NONE $(.with_field(offset_of!(Self, $field), $part::POINTERS))+;

            #[inline]
            fn trace(&mut self, tracer: &mut Tracer) {
                $(self.$field.trace(tracer);)+
            }

            measured!(|this, meter| 0usize $(.saturating_add(this.$field.__measure(meter)))+);
        }
    )+};
}

structs! {
    <T> AssertUnwindSafe<T> { 0: T }
    <T> Range<T> { start: T, end: T }
    <T> RangeFrom<T> { start: T }
    <T> RangeTo<T> { end: T }
    <T> RangeToInclusive<T> { end: T }
    <T> Reverse<T> { 0: T }
    <T> Saturating<T> { 0: T }
    <T> Wrapping<T> { 0: T }
}

rebind! {
    AssertUnwindSafe<[T]>, Range<[T]>, RangeFrom<[T]>, RangeTo<[T]>, RangeToInclusive<[T]>,
    Reverse<[T]>, Saturating<[T]>, Wrapping<[T]>,
}

/// Implements both traits for the tuple of each prefix of the fields.
macro_rules! tuples {
    ([$($field:tt: $part:ident),*]) => {};
    ([$($field:tt: $part:ident),*] $last_field:tt: $last:ident $($rest:tt)*) => {
        structs! { <$($part,)* $last> ($($part,)* $last,) { $($field: $part,)* $last_field: $last } }

        // SAFETY: every field is traced and rebound.
        unsafe impl<'new, $($part: Rebind<'new, Output: Sized>,)* $last: Rebind<'new, Output: Sized>> Rebind<'new>
            for ($($part,)* $last,)
        {
            type Output = ($($part::Output,)* $last::Output,);
        }

        tuples!([$($field: $part,)* $last_field: $last] $($rest)*);
    };
}

tuples!([] 0: A 1: B 2: C 3: D 4: E 5: F 6: G 7: H 8: I 9: J 10: K 11: L);

/// Implements `Trace` for enums whose variants hold one value, or none after the semicolon.
macro_rules! enums {
    ($($name:ident<$($param:ident),+> { $($variant:ident),+ $(; $empty:ident)? } = $pointers:expr;)+) => {$(
        // SAFETY: the matches are exhaustive, and the type has no destructor. The map is a bitmap
        // only where the language guarantees the layout.
        unsafe impl<$($param: Trace),+> Trace for $name<$($param),+> {
            const POINTERS: PointerMap = $pointers;

            #[inline]
            fn trace(&mut self, tracer: &mut Tracer) {
                match self {
                    $(Self::$variant(value) => value.trace(tracer),)+
                    $(Self::$empty => {})?
                }
            }

            measured!(|this, meter| {
                match this {
                    $(Self::$variant(value) => value.__measure(meter),)+
                    $(Self::$empty => 0,)?
                }
            });
        }

        rebind!($name<$([$param]),+>);
    )+};
}
#[cfg(feature = "either")]
pub(super) use enums;

enums! {
    Option<T> { Some; None } = T::POINTERS.optional();
    Result<T, E> { Ok, Err } = PointerMap::NONE.with_traced(T::POINTERS).with_traced(E::POINTERS);
    ControlFlow<B, C> { Break, Continue } = PointerMap::NONE.with_traced(B::POINTERS).with_traced(C::POINTERS);
    Bound<T> { Included, Excluded; Unbounded } = PointerMap::NONE.with_traced(T::POINTERS);
    Poll<T> { Ready; Pending } = PointerMap::NONE.with_traced(T::POINTERS);
}

// SAFETY: there is no value, and the bound keeps the marker from standing for a borrow.
unsafe impl<T: ?Sized + Trace> Trace for PhantomData<T> {
    const POINTERS: PointerMap = PointerMap::NONE;

    #[inline]
    fn trace(&mut self, _: &mut Tracer) {}
}

// SAFETY: the marker changes exactly as a real `T` would.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for PhantomData<T> {
    type Output = PhantomData<T::Output>;
}
