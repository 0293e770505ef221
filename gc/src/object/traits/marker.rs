//! Which `PhantomData` a derived type may have.
//!
//! A marker holds nothing, but unsafe code relies on its lifetime: a pointer beside a `PhantomData<&'a [u8]>` is a
//! borrow. A root would replace that `'a`, and a trait object would hide it. So each type that a marker names must be
//! `Trace`, `'static` or a [`Brand`], none of which borrows data. That goes for a type parameter too, as its argument
//! could be a reference.
//!
//! The marker of a [`Composite`] is taken as one marker for each of its parts.

use super::{
    Trace,
    plan::{Fits, Rebinds, View, Whole},
};
use crate::object::{PointerMap, Tracer};
use std::cell::{Cell, RefCell, UnsafeCell};
use std::marker::PhantomData;

/// The part is the marker of a reference to `()`.
#[derive(Debug)]
pub struct Brand;

/// The part is the marker of a `Composite`, whose parts have the tuple of plans `P`.
#[derive(Debug)]
pub struct Marker<P>(P);

/// A marker with the plan `P` may name this type. Other crates cannot name this trait.
#[diagnostic::on_unimplemented(
    message = "a marker of `{Self}` can stand for a borrow, which a root would keep past its end",
    label = "use a `Gc` or an owned value in place of the borrow",
    note = "if nothing is borrowed, mark the lifetime with `PhantomData<&'gc ()>`, and a type with `PhantomData<T>`"
)]
pub trait BorrowsNothing<P = Brand> {}

#[diagnostic::do_not_recommend]
impl BorrowsNothing for &() {}
#[diagnostic::do_not_recommend]
impl BorrowsNothing for &mut () {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized + Trace> BorrowsNothing<Whole> for T {}

/// A type that has no lifetime but those of its parts. Other crates cannot name this trait.
pub trait Composite {
    /// A tuple with a marker of each part.
    type Parts;
}

macro_rules! composites {
    ($([$($part:ident $(: ?$sized:ident)?),+] $composite:ty;)+) => {$(
        impl<$($part $(: ?$sized)?),+> Composite for $composite {
            type Parts = ($(PhantomData<$part>,)+);
        }
    )+};
}

composites! {
    [T: ?Sized] Cell<T>;
    [T: ?Sized] RefCell<T>;
    [T: ?Sized] UnsafeCell<T>;
    [T: ?Sized] *const T;
    [T: ?Sized] *mut T;
    [A: ?Sized] (A,);
    [A, B: ?Sized] (A, B);
    [A, B, C: ?Sized] (A, B, C);
    [A, B, C, D: ?Sized] (A, B, C, D);
    [R: ?Sized] fn() -> R;
    [A: ?Sized, R: ?Sized] fn(A) -> R;
    [A: ?Sized, B: ?Sized, R: ?Sized] fn(A, B) -> R;
    [A: ?Sized, B: ?Sized, C: ?Sized, R: ?Sized] fn(A, B, C) -> R;
    [A: ?Sized, B: ?Sized, C: ?Sized, D: ?Sized, R: ?Sized] fn(A, B, C, D) -> R;
}

impl<T: ?Sized> Fits<PhantomData<T>> for Brand {}

// SAFETY: there is no value, and no data that the marker could stand for.
unsafe impl<T: ?Sized + BorrowsNothing> Trace for View<Brand, PhantomData<T>> {
    const POINTERS: PointerMap = PointerMap::NONE;

    #[inline]
    fn trace(&mut self, _: &mut Tracer) {}
}

// SAFETY: the lifetime that changes is that of no data.
unsafe impl<Old: ?Sized + BorrowsNothing, New: ?Sized> Rebinds<'_, PhantomData<Old>, PhantomData<New>> for Brand {}

impl<P: Fits<T::Parts>, T: ?Sized + Composite> Fits<PhantomData<T>> for Marker<P> {}

// SAFETY: there is no value, and no part stands for a borrow.
unsafe impl<P, T: ?Sized + Composite> Trace for View<Marker<P>, PhantomData<T>>
where
    View<P, T::Parts>: Trace,
{
    const POINTERS: PointerMap = PointerMap::NONE;

    #[inline]
    fn trace(&mut self, _: &mut Tracer) {}
}

// SAFETY: every lifetime is in a part, and each part is rebound.
unsafe impl<'new, P, Old, New> Rebinds<'new, PhantomData<Old>, PhantomData<New>> for Marker<P>
where
    P: Rebinds<'new, Old::Parts, New::Parts>,
    Old: ?Sized + Composite,
    New: ?Sized + Composite,
{
}
