//! How the derive takes a field whose type no implementation of `Trace` can cover.
//!
//! `fn(&str)` is generic over a lifetime, so each such signature is a type of its own. `PhantomData<U>` would need one
//! implementation for a `U` that is rebound, and another for any other. So the derive describes such a field by a
//! *plan*, which says how to treat each part: that of `Vec<(Gc<'gc, str>, fn(&str))>` is `Each<(Whole, Opaque)>`.
//!
//! A plan is a guess, and is not trusted. A [`View`] is `Trace`, and a plan [`Rebinds`], only for the real types that
//! the plan suits. Two plans that suit one type find the same pointers, because a part is left out only if it is
//! `'static` or a [marker](super::marker). So it does not matter if two uses of a field have different plans.

use super::{
    Rebind, Trace,
    derive_support::{Is, Support},
};
use crate::object::{Meter, PointerMap};
use std::{collections::VecDeque, marker::PhantomData, ops::Deref, ptr};

/// The part is `Trace`.
#[derive(Debug)]
pub struct Whole;

/// Like [`Whole`], for a field that its plan does not [fit](Fits). Only the error differs.
#[derive(Debug)]
pub struct Namesake;

/// `Trace`, as the bound of a [`Namesake`].
#[diagnostic::on_unimplemented(
    message = "the derive took a part of `{Self}` for a type of std by its name, and cannot trace it otherwise",
    note = "if the type is `Trace`, an alias with another name keeps the derive from doing so"
)]
pub trait TraceAsNamesake: Trace {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Trace> TraceAsNamesake for T {}

/// The part is `'static`, and is left out.
#[derive(Debug)]
pub struct Opaque;

/// The part is a container, whose elements have the plan `P`. The plan of a tuple is a tuple of plans.
#[derive(Debug)]
pub struct Each<P>(P);

/// A `T` that is traced by the plan `P`. It only exists behind a reference.
#[derive(Debug)]
#[repr(transparent)]
pub struct View<P, T: ?Sized>(PhantomData<P>, pub(crate) T);

impl<P, T: ?Sized> View<P, T> {
    #[inline(always)]
    pub(crate) fn of(part: &T) -> &Self {
        // SAFETY: the view is transparent.
        unsafe { &*(ptr::from_ref(part) as *const Self) }
    }

    #[inline(always)]
    pub(crate) fn of_mut(part: &mut T) -> &mut Self {
        // SAFETY: the view is transparent.
        unsafe { &mut *(ptr::from_mut(part) as *mut Self) }
    }
}

/// `T` has the shape that the plan expects. The derive goes by names, and a `Vec` may be the user's own.
pub trait Fits<T: ?Sized> {}

impl<T: ?Sized> Fits<T> for Whole {}
impl<T: ?Sized> Fits<T> for Opaque {}

/// Rebinding `Old` by this plan gives `New`.
///
/// # Safety
/// `New` keeps rules 2 and 3 of [`Rebind`], as the `Output` of `Old`.
pub unsafe trait Rebinds<'new, Old: ?Sized, New: ?Sized> {
    /// Having no receiver, it rules out a trait object with this supertrait.
    fn forbid_objects() {}
}

// SAFETY: `Rebind` says so.
unsafe impl<'new, Old: ?Sized + Rebind<'new>, New: ?Sized + Is<Old::Output>> Rebinds<'new, Old, New> for Whole {}

// SAFETY: it is the same plan.
unsafe impl<'new, Old: ?Sized, New: ?Sized> Rebinds<'new, Old, New> for Namesake where Whole: Rebinds<'new, Old, New> {}

// SAFETY: there is no `Gc`, and nothing changes.
unsafe impl<Old: ?Sized + 'static, New: ?Sized + Is<Old>> Rebinds<'_, Old, New> for Opaque {}

macro_rules! containers {
    ($(<$size:tt $($sized:ident)? $(, const $length:ident)?> $old:ty => $new:ty;)+) => {$(
        impl<P: Fits<Old>, Old: $size $($sized)? $(, const $length: usize)?> Fits<$old> for Each<P> {}

        // SAFETY: the elements are all that it owns.
        unsafe impl<'new, P, Old: $size $($sized)?, New: $size $($sized)? $(, const $length: usize)?>
            Rebinds<'new, $old, $new> for Each<P>
        where
            P: Rebinds<'new, Old, New>,
        {
        }
    )+};
}

containers! {
    <Sized> Option<Old> => Option<New>;
    <Sized> Vec<Old> => Vec<New>;
    <Sized> VecDeque<Old> => VecDeque<New>;
    <Sized> [Old] => [New];
    <Sized, const N> [Old; N] => [New; N];
    <?Sized> Box<Old> => Box<New>;
}

macro_rules! tuples {
    () => {};
    ($($plan:ident $old:ident $new:ident),+) => {
        impl<$($plan: Fits<$old>, $old),+> Fits<($($old,)+)> for ($($plan,)+) {}

        // SAFETY: every field is rebound.
        unsafe impl<'new, $($plan: Rebinds<'new, $old, $new>, $old, $new),+> Rebinds<'new, ($($old,)+), ($($new,)+)>
            for ($($plan,)+)
        {
        }
        tuples!(@rest $($plan $old $new),+);
    };
    (@rest $plan:ident $old:ident $new:ident $(, $($rest:tt)+)?) => { tuples!($($($rest)+)?); };
}

tuples!(
    PA A NA, PB B NB, PC C NC, PD D ND, PE E NE, PF F NF, PG G NG, PH H NH, PI I NI, PJ J NJ, PK K NK, PL L NL
);

/// Chooses the plan of a field that names no parameter, and so may be an alias of anything.
///
/// A call of `__plan` takes the first method along the chain of `Deref`s whose `impl` applies. Its argument is the
/// field's type, for an error to point at.
#[derive(Debug)]
pub struct IfTrace<T: ?Sized, Otherwise>(IfCopy<T, Otherwise>);

/// What is `Copy` owns nothing, so leaving it out loses no bytes.
#[derive(Debug)]
pub struct IfCopy<T: ?Sized, Otherwise>(PhantomData<T>, Otherwise);

/// Chooses the plan `P` if it [fits](Fits), and else the plan `Otherwise`.
#[derive(Debug)]
pub struct IfFits<T: ?Sized, P, Otherwise>(PhantomData<(P, T)>, Planned<Otherwise>);

/// Chooses the plan `P`.
#[derive(Debug)]
pub struct Planned<P>(P);

/// Gives the error for a field that has no plan.
#[derive(Debug)]
pub struct Unplanned;

impl<T: ?Sized + Trace, Otherwise> IfTrace<T, Otherwise> {
    /// The type's own implementation.
    pub fn __plan<Field: ?Sized>(&self) -> PhantomData<Whole> {
        PhantomData
    }
}

impl<T: Copy, Otherwise> IfCopy<T, Otherwise> {
    /// As if the field were skipped.
    pub fn __plan<Field: ?Sized>(&self) -> PhantomData<Opaque> {
        PhantomData
    }
}

impl<T: ?Sized, P: Fits<T>, Otherwise> IfFits<T, P, Otherwise> {
    /// What the derive saw.
    pub fn __plan<Field: ?Sized>(&self) -> PhantomData<P> {
        PhantomData
    }
}

impl<P> Planned<P> {
    /// The last resort.
    pub fn __plan<Field: ?Sized>(&self) -> PhantomData<P> {
        PhantomData
    }
}

impl Unplanned {
    /// Never compiles. The plan that it gives adds no second error.
    pub fn __plan<Field: ?Sized + Trace>(&self) -> PhantomData<Opaque> {
        PhantomData
    }
}

impl<T: ?Sized, Otherwise> Deref for IfTrace<T, Otherwise> {
    type Target = IfCopy<T, Otherwise>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: ?Sized, Otherwise> Deref for IfCopy<T, Otherwise> {
    type Target = Otherwise;

    fn deref(&self) -> &Otherwise {
        &self.1
    }
}

impl<T: ?Sized, P, Otherwise> Deref for IfFits<T, P, Otherwise> {
    type Target = Planned<Otherwise>;

    fn deref(&self) -> &Self::Target {
        &self.1
    }
}

/// A plan comes to these as the result type of a closure. That is never called, and being `Copy` has no destructor.
impl Support {
    /// The field, to be traced by a plan.
    #[inline(always)]
    pub fn view_mut<Choice, P, T: ?Sized>(
        field: &mut T,
        _: impl Copy + FnOnce(Choice) -> PhantomData<P>,
    ) -> &mut View<P, T> {
        View::of_mut(field)
    }

    /// The field, to be measured by a plan.
    #[inline(always)]
    pub fn view_ref<Choice, P, T: ?Sized>(field: &T, _: impl Copy + FnOnce(Choice) -> PhantomData<P>) -> &View<P, T> {
        View::of(field)
    }

    /// The map of the view that the function picks. It is not called.
    pub const fn view_pointers<Owner: ?Sized, V: ?Sized + Trace>(_: fn(&mut Owner) -> &mut V) -> PointerMap {
        V::POINTERS
    }

    /// Measures a view. A bound on `View<P, T>` would send rustc through every plan before it knows `P`.
    #[inline(always)]
    pub fn measure_view<'a, V: ?Sized + Trace>(view: &'a V, meter: &mut Meter<'a>) -> usize {
        view.__measure(meter)
    }

    /// Rebinding the field's old type by a plan gives its new one.
    pub fn view_rebinds<'new, 'field, Choice, P, Old: ?Sized + 'field, New: ?Sized>(
        _: &'field mut Old,
        _: &'field mut New,
        _: impl Copy + FnOnce(Choice) -> PhantomData<P>,
    ) where
        P: Rebinds<'new, Old, New>,
    {
    }
}
