//! One-word pointers to strings and slices, and what they share with those to [trait objects](super::thin_dyn).

use super::WithTail;
use crate::{
    object::{Gc, Object, Rebind},
    platform::Address,
};
use std::{
    borrow::Borrow,
    cell::UnsafeCell,
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    ops::Deref,
    panic::RefUnwindSafe,
    ptr,
};

/// Wraps a string, a slice, a [`WithTail`] or a trait object, so that a `Gc` to it is one word instead of two.
///
/// A `Gc<Thin<str>>` finds the length or the vtable through the object, where a `Gc<str>` carries it in the pointer. So
/// an enum of thin pointers fits in 16 bytes, and the collector scans a struct of them without calling `trace`.
///
/// [`Gc::thin`] and [`Gc::wide`] convert between the two kinds of pointer without copying. For a trait object, use
/// [`alloc_thin!`](crate::alloc_thin). A `Thin` exists only behind a pointer, and dereferences to its content.
///
/// ```
/// use tenure::{Gc, Heap, Thin};
///
/// Heap::new().enter(|mc| {
///     let name: Gc<Thin<str>> = Gc::thin(mc.alloc_str("thin"));
///     assert_eq!((name.len(), size_of_val(&name)), (4, size_of::<usize>()));
/// });
/// ```
pub struct Thin<T: ?Sized> {
    /// The content may have cells, so a reference to this must not promise that nothing changes.
    _mutable: UnsafeCell<()>,
    content: PhantomData<T>,
}

// SAFETY: all that it gives is `&T`.
unsafe impl<T: ?Sized + Sync> Sync for Thin<T> {}
impl<T: ?Sized + RefUnwindSafe> RefUnwindSafe for Thin<T> {}

// SAFETY: it stands for its content.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for Thin<T> {
    type Output = Thin<T::Output>;
}

/// The types whose length is stored in their object: `str`, slices and [`WithTail`].
///
/// ```
/// # use tenure::*;
/// fn pack<'gc, T: ?Sized + Sequence>(all: &[Gc<'gc, T>]) -> Vec<Gc<'gc, Thin<T>>> {
///     all.iter().map(|&wide| Gc::thin(wide)).collect()
/// }
///
/// # Heap::new().enter(|mc| {
/// assert_eq!(pack(&[mc.alloc_str("text")])[0].len(), 4);
/// assert_eq!(pack(&[mc.alloc_slice([1u8, 2])])[0].len(), 2);
/// # });
/// ```
pub trait Sequence: sealed::HasLength {}

pub(super) mod sealed {
    /// What a `Thin` can stand for.
    #[diagnostic::on_unimplemented(
        message = "there is no thin pointer to `{Self}`",
        note = "a `Thin` holds a `Sequence`, or an object of a trait that has `tenure::DynTrace` as a supertrait"
    )]
    pub trait Content {
        /// Points to an object's content with its mapping's provenance. That of a reference would end at
        /// the content's bounds, and allow no writes.
        ///
        /// # Safety
        /// `thin` is the target of a `Gc`.
        unsafe fn content(thin: *const super::Thin<Self>) -> *mut Self;
    }

    /// `Content` would not do as the seal, as every traced type has it.
    pub trait HasLength: Content {}
}
use sealed::Content;

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<$($generics)*> Sequence for $sequence {}

        impl<$($generics)*> sealed::HasLength for $sequence {}

        impl<$($generics)*> Content for $sequence {
            #[inline(always)]
            unsafe fn content(thin: *const Thin<Self>) -> *mut Self {
                let address = Address::of(thin);
                // SAFETY: only `Gc::thin` makes a pointer to a thin sequence, from an object that has a length word.
                let len = unsafe { Object::at(address).stored_len() };
                ptr::slice_from_raw_parts_mut(address.as_ptr::<u8>(), len) as *mut Self
            }
        }
    )*};
}
sequences! { [] str; [T] [T]; [H, T] WithTail<H, T>; }

impl<'gc, T: ?Sized + Sequence> Gc<'gc, T> {
    /// Converts this two-word pointer into a [one-word pointer](Thin) to the same object.
    ///
    /// # Panics
    /// If the slice was made from an array by [`unsize!`](crate::unsize), as an array's object stores no length.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let primes = Gc::thin(mc.alloc_slice([2u8, 3, 5]));
    /// assert_eq!((primes[2], size_of_val(&primes)), (5, size_of::<usize>()));
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn thin(this: Self) -> Gc<'gc, Thin<T>> {
        let object = Self::object(this);
        assert!(object.info().elements.is_some(), "an unsized array has no thin pointer: make it with `alloc_slice`");
        // SAFETY: the object is a `T` with a length, which is all that a `Thin<T>` stands for.
        unsafe { Gc::from_ptr(object.address().as_ptr()) }
    }
}

impl<'gc, T: ?Sized + Content> Gc<'gc, Thin<T>> {
    /// Converts this one-word pointer into an ordinary `Gc<T>` to the same object, which carries the length or the
    /// vtable.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let text = mc.alloc_str("text");
    /// let again: Gc<str> = Gc::wide(Gc::thin(text));
    /// assert!(Gc::ptr_eq(again, text) && again.len() == 4);
    /// # });
    /// ```
    #[inline(always)]
    pub fn wide(this: Self) -> Gc<'gc, T> {
        // SAFETY: it is a `Gc`, and the content is the whole payload of its object.
        unsafe { Gc::from_ptr(T::content(Gc::as_ptr(this))) }
    }
}

impl<T: ?Sized + Content> Deref for Thin<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: a `Thin` exists only as the target of a `Gc`, which is valid while `self` is borrowed.
        unsafe { &*T::content(self) }
    }
}

impl<T: ?Sized + Content> AsRef<T> for Thin<T> {
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Content> Borrow<T> for Thin<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Content + PartialEq> PartialEq for Thin<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ?Sized + Content + Eq> Eq for Thin<T> {}

impl<T: ?Sized + Content + PartialOrd> PartialOrd for Thin<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (**self).partial_cmp(other)
    }
}

impl<T: ?Sized + Content + Ord> Ord for Thin<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl<T: ?Sized + Content + Hash> Hash for Thin<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: ?Sized + Content + fmt::Debug> fmt::Debug for Thin<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: ?Sized + Content + fmt::Display> fmt::Display for Thin<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
