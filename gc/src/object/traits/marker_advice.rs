//! Compile errors for a [marker](super::marker) that has the GC lifetime in a way that the derive refuses.
//!
//! The derive mentions a function of `Kind<T>`. As in the other [advice](super::advice), the real type decides whether
//! that is an inherent one or that of [`OtherKind`].
//!
//! Only [`beside_brand`](Kind::beside_brand) refuses what would otherwise compile. It catches a slip, and proves
//! nothing: unsafe code can also keep an address in an integer, or in a struct that the derive does not see.

use super::{Leaf, Trace, marker::BorrowsNothing};
use std::borrow::Cow;
use std::cell::{Cell, RefCell, UnsafeCell};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::{Arc, Mutex, atomic::AtomicPtr};

/// `Trace`, as the bound of a parameter that only markers name. The cure is in the message, because rustc drops the
/// notes of an error about a function's argument.
#[diagnostic::on_unimplemented(
    message = "a `PhantomData` names `{Self}`, which is not `Trace`: derive that, or declare the parameter `'static`"
)]
pub trait TraceInMarker: Trace {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Trace> TraceInMarker for T {}

/// Asks in a signature whether a marker with the plan `P` may name `T`.
#[derive(Debug)]
pub struct Marked<T: ?Sized + BorrowsNothing<P>, P>(PhantomData<T>, PhantomData<P>);

/// Asks what kind of type `T` is.
#[derive(Debug)]
pub struct Kind<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized + Trace> Kind<T> {
    /// A marker may name this type.
    pub fn marks_traced() {}
}

impl<T: ?Sized + StaticOnly> Kind<T> {
    /// A marker names this type, which is not `Trace` with the lifetime in it.
    pub fn marks_no_borrow()
    where
        T: BorrowsNothing,
    {
    }
}

impl<T: ?Sized + StaticOnly> Kind<PhantomData<T>> {
    /// The marker needs a plan, and has none. Never compiles.
    pub fn unplanned_marker()
    where
        T: FitsInUnplannedMarker,
    {
    }
}

impl<T: ?Sized + RawPointer> Kind<T> {
    /// A type with a brand holds this pointer. Never compiles.
    pub fn beside_brand()
    where
        T: FitsBesideBrand,
    {
    }
}

/// The opposite answers.
pub trait OtherKind<T: ?Sized> {
    /// Never compiles, as a reference is `Trace`.
    fn marks_traced()
    where
        T: BorrowsNothing,
    {
    }

    /// Always compiles.
    fn marks_no_borrow() {}

    /// Always compiles.
    fn unplanned_marker() {}

    /// Always compiles.
    fn beside_brand() {}
}

impl<T: ?Sized> OtherKind<T> for Kind<T> {}

#[diagnostic::on_unimplemented(
    message = "the derive cannot change the lifetime of a marker that is behind an alias or in this container",
    label = "give the marker a struct of its own that derives `Trace`",
    note = "write the marker out there, as in `struct Brand<'gc>(PhantomData<&'gc ()>)`"
)]
pub trait FitsInUnplannedMarker {}

#[diagnostic::on_unimplemented(
    message = "a raw pointer beside a marker of the lifetime can be a borrow, which a root would keep past its end",
    label = "use a `Gc` or an owned value in place of the pointer",
    note = "if the pointer does not depend on the lifetime, move it to a struct without one that derives `Trace`"
)]
pub trait FitsBesideBrand {}

macro_rules! members {
    ($kind:ident: $([$($generics:tt)*] $member:ty),+ $(,)?) => { $(impl<$($generics)*> $kind for $member {})+ };
}

/// The types common in markers that are `Trace` only if they are `'static`.
pub trait StaticOnly {}
members! {
    StaticOnly: [T: ?Sized] &T, [T: ?Sized] &mut T, [T: ?Sized + ToOwned] Cow<'_, T>,
    [T: ?Sized] *const T, [T: ?Sized] *mut T, [T: ?Sized] NonNull<T>, [T: ?Sized] Rc<T>, [T: ?Sized] Arc<T>,
    [T: ?Sized] Cell<T>, [T: ?Sized] RefCell<T>, [T: ?Sized] UnsafeCell<T>, [T: ?Sized] Mutex<T>,
    [R] fn() -> R, [A, R] fn(A) -> R,
}

/// A raw pointer, or a container of them that an alias could hide.
pub trait RawPointer {}
members! {
    RawPointer: [T: ?Sized] *const T, [T: ?Sized] *mut T, [T: ?Sized] NonNull<T>, [T] AtomicPtr<T>,
    [P: RawPointer] Option<P>, [P: RawPointer] Cell<P>, [P: RawPointer] Leaf<P>, [P: RawPointer] Vec<P>,
    [P: RawPointer] [P], [P: RawPointer, const N: usize] [P; N], [P: ?Sized + RawPointer] Box<P>,
}
