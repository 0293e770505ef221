//! The checks and the pointer map arithmetic behind `#[derive(Trace)]` and `trace_dyn!`.
//!
//! A check is an empty function whose bounds say it all. It takes a field by `&mut`, which is
//! invariant, so that the compiler cannot adjust a lifetime to make it pass.
//!
//! # Why the macros need not trust their input
//!
//! An expansion has an `unsafe impl` in it, yet is made of a safe program's tokens, and those can
//! mean something else each time that they appear. A macro among them can expand differently, a
//! name can be an alias whose arguments are inferred in a body, and an attribute macro after the
//! derive can replace the item. So the rule is that **each implementation proves, in its own body,
//! all that it needs of `Self`**. What the tokens seem to say only chooses which proof to attempt. Here is
//! why each sort of token cannot deceive.
//!
//! - **The crate's path.** It can lead to a module with the real `Trace` and checks that check nothing. So every
//!   check is a hidden item of the trait itself or an inherent function of [`Support`], and each implementation names
//!   that type in the signature of one of the trait's own methods. Either the trait is an imitation, which the heap
//!   does not accept, or the checks are these. The path has no macro in it, and means one thing throughout an
//!   implementation.
//! - **`Support` and `PointerMap` in an expression.** They are written `<Support>::f`, which is the type of the
//!   signature, and finds an inherent item first. In `Support::f`, an alias's parameters are inferred, and `f` can
//!   come from any trait in scope.
//! - **The type's name and parameters.** They only choose `Self` and `Output`. A type for which the derive saw no
//!   lifetime and no type parameter is `'static`, as an `impl` cannot leave a lifetime out.
//! - **Fields, variants and their `cfg`s.** `trace` matches `Self` with no `..` and no wildcard, so a field or a
//!   variant that the derive did not see is an error. So is a union, or a misaligned field.
//! - **`#[trace(skip)]`, and a type that names no parameter.** The real field, bound by that pattern, must be
//!   `'static`.
//! - **`#[trace(owned_bytes = ..)]`.** The path is only ever coerced to a safe `fn` pointer, which runs no code. That
//!   goes with the real field to `Support::stated_bytes`, which trusts nothing about it.
//! - **A field's type.** Each copy that is used goes to a function that also takes the real field, and ties the two
//!   by [`Is`]. The copies are there so that errors point at the type. No field is passed where the copy's type is
//!   expected, as it would be coerced: a `&Gc<T>` becomes a `&T`, and a user's `Deref` runs in a collection. The
//!   copies in the [advice](super::advice) are never run.
//! - **A field's plan.** It is the result type of a closure that is never called, so it does not matter what the method
//!   call in that finds. It goes with the real field to a function whose bounds hold only if the
//!   [plan](super::plan) suits the field.
//! - **Bounds, where clauses and `#[trace(bound = ..)]`.** Each implementation has its own copy, and holds only where
//!   that copy does. None relies on another's: `Trace` [demands](Support::has_no_drop) the ban on `Drop`, and
//!   `Rebind` checks the fields again.
//! - **Defaults and attributes.** Every argument is written out, so no default is used. Only the lists of `allow` and
//!   `expect` are copied from the type. rustc refuses a macro that is named like a built-in attribute.
//! - **The traits given to `trace_dyn!`.** They appear once, in a type alias. A parameter is either rebound, and
//!   [checked](Support::rebinds_wholly), or has a literal `'static` bound on the same implementation.
//! - **Names in scope.** A constant that is named like a binding is an error after `ref`, and elsewhere must have the
//!   binding's type. The only method call that runs is an inherent one on a `usize` literal.
//! - **`core`.** `offset_of!` comes from `extern crate core`, which no item can take over. A build that renames a
//!   dependency to `core` can, and that is trusted.
//!
//! `unsize!` reaches `Gc` through `$crate`, and uses its expression and its type once each. The
//! expression is outside the `unsafe` block, and a constant in the type does not inherit it.
//! `safepoint!` and `__nest!` have no unsafe code, so it does not matter what their method calls find.

use super::{DynTrace, Erase, Rebind, Trace};
use crate::object::{Meter, PointerMap, Tracer};
use std::marker::PhantomData;

/// The derive's signature for `owned_bytes`, in case the user has another type named `usize`.
pub type Bytes = usize;

/// Type equality as a bound, which unlike a parameter's type invites no coercion.
///
/// # Safety
/// `Self` is `Expected`.
#[diagnostic::on_unimplemented(
    message = "the derive expected this field to be `{Expected}`, but it is `{Self}`",
    note = "an attribute macro that changes fields must come before `#[derive(Trace)]`",
    note = "a type parameter that can hold no `Gc`, such as the key of a std map, needs a `'static` bound"
)]
pub unsafe trait Is<Expected: ?Sized> {
    /// Having no receiver, it rules out a trait object with this supertrait, which would have it for any `Expected`.
    fn as_expected(this: &Self) -> &Expected;
}

// SAFETY: it is.
unsafe impl<T: ?Sized> Is<T> for T {
    #[inline(always)]
    fn as_expected(this: &T) -> &T {
        this
    }
}

/// The ban on `Drop`. The derive implements it with a `Destructor` of `()`.
///
/// A where clause can keep that implementation from conflicting with the one below, but only by
/// keeping it from applying. So no type with `Drop` has that `Destructor`, whoever implements this.
pub trait TypeThatCanHoldGcMustNotImplementDrop {
    /// Tells the two implementations apart.
    type Destructor;
}

#[expect(drop_bounds, reason = "the fields may have destructors, and only the type's own is meant")]
impl<T: ?Sized + Drop> TypeThatCanHoldGcMustNotImplementDrop for T {
    type Destructor = fn(&mut T);
}

/// The pointer map of `T`.
#[derive(Debug)]
pub struct PointersOf<T: ?Sized>(PointerMap, PhantomData<*mut T>);

impl<T: ?Sized> PointersOf<T> {
    pub(super) const fn new(map: PointerMap) -> Self {
        Self(map, PhantomData)
    }
}

/// The functions that an expansion calls.
#[derive(Debug)]
pub struct Support;

impl Support {
    /// Traces a field, under a name that only the profiler sees.
    #[inline(always)]
    pub fn trace_field<T: ?Sized + Trace>(field: &mut T, name: &'static str, tracer: &mut Tracer) {
        tracer.field(name, field);
    }

    /// The map of the field that the function picks. It is not called.
    pub const fn field_pointers<Owner: ?Sized, Seen: ?Sized, Real: ?Sized + Is<Seen>>(
        seen: PointersOf<Seen>,
        _: fn(&mut Owner) -> &mut Real,
    ) -> PointerMap {
        seen.0
    }

    /// What such a function does with a value that lacks the field.
    pub fn other_variant() -> ! {
        unreachable!("only the function's type is used")
    }

    /// Adds a field that is always present, `offset` bytes into the value.
    pub const fn with_field(map: PointerMap, offset: usize, field: PointerMap) -> PointerMap {
        map.with_field(offset, field)
    }

    /// Adds a field that has no fixed place.
    pub const fn with_traced(map: PointerMap, field: PointerMap) -> PointerMap {
        map.with_traced(field)
    }

    /// The field's real type is the one that the derive saw. Where it is not, this gives the clearest error.
    #[inline(always)]
    pub fn field_is<Seen: ?Sized, Real: ?Sized + Is<Seen>>(_: &mut Real) {}

    /// The field holds no `Gc` and no borrow. The bound on `Seen` alone would not do: in a function,
    /// a lifetime that is left out is inferred, and `'static` would be.
    #[inline(always)]
    pub fn field_is_static<Seen: ?Sized + 'static, Real: ?Sized + Is<Seen>>(_: &mut Real) {}

    /// The type does not implement `Drop`.
    pub fn has_no_drop<T: ?Sized + TypeThatCanHoldGcMustNotImplementDrop<Destructor = ()>>() {}

    /// Rebinding the field's old type gives its new one.
    pub fn field_rebinds<'new, 'field, Old, New>(_: &'field mut Old, _: &'field mut New)
    where
        Old: ?Sized + Rebind<'new> + 'field,
        New: ?Sized + Is<Old::Output>,
    {
    }

    /// Rebinding the type leaves none of its lifetimes behind.
    pub fn rebinds_wholly<T: ?Sized + Erase<Erased: 'static>>() {}

    /// Traces an object through its vtable, whatever inherent methods it has.
    #[inline]
    pub fn trace_object<T: ?Sized + DynTrace>(object: &mut T, tracer: &mut Tracer) {
        object.dyn_trace(tracer);
    }

    /// The `owned_bytes` of a type whose `__measure` is generated.
    #[inline]
    pub fn total_bytes<T: ?Sized + Trace>(value: &T) -> usize {
        Meter::total(value)
    }

    /// What a skipped field counts for. The meter notes that it may own something.
    #[inline(always)]
    pub fn skipped_bytes<T: ?Sized>(_: &T, meter: &mut Meter<'_>) -> usize {
        meter.leaves_out::<T>();
        0
    }

    /// Measures an object through its vtable, whatever inherent methods it has.
    #[inline]
    pub fn measure_object<'a, T: ?Sized + DynTrace>(object: &'a T, meter: &mut Meter<'a>) -> usize {
        object.__dyn_measure(meter)
    }
}
