//! One-word pointers to strings and slices.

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

/// A string, a slice or a [`WithTail`], seen through a pointer that leaves the length in the object.
///
/// A `Gc<Thin<str>>` is one word where a `Gc<str>` is two, so an enum of them fits in 16 bytes, and
/// a struct of them is scanned by its bitmap. [`Gc::thin`] and [`Gc::wide`] convert without copying.
/// A `Thin` exists only behind a pointer, and dereferences to its content.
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
pub trait Sequence: sealed::FromParts {}

mod sealed {
    pub trait FromParts {
        fn from_parts(start: *mut u8, len: usize) -> *mut Self;
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<$($generics)*> Sequence for $sequence {}

        impl<$($generics)*> sealed::FromParts for $sequence {
            #[inline(always)]
            fn from_parts(start: *mut u8, len: usize) -> *mut Self {
                ptr::slice_from_raw_parts_mut(start, len) as *mut Self
            }
        }
    )*};
}
sequences! { [] str; [T] [T]; [H, T] WithTail<H, T>; }

impl<'gc, T: ?Sized + Sequence> Gc<'gc, T> {
    /// The same pointer in [one word](Thin).
    ///
    /// # Panics
    /// If the slice was made by [`unsize!`](crate::unsize) from an array, whose object has no length.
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

impl<'gc, T: ?Sized + Sequence> Gc<'gc, Thin<T>> {
    /// The same pointer in two words, with its length.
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
        // SAFETY: only `Gc::thin` makes such a pointer, from an object that is a `T` with a length.
        unsafe { Gc::from_ptr(content(Self::object(this))) }
    }
}

/// Points to an object's content with its mapping's provenance. That of a reference would end at
/// the content's bounds, and allow no writes.
///
/// # Safety
/// The object is a `T` with a length.
#[inline(always)]
unsafe fn content<T: ?Sized + Sequence>(object: Object) -> *mut T {
    // SAFETY: the object is a sequence, so it has a length word.
    T::from_parts(object.address().as_ptr(), unsafe { object.stored_len() })
}

impl<T: ?Sized + Sequence> Deref for Thin<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: only `Gc::thin` makes a pointer to a `Thin`, so `self` is the payload of an object
        // that is a `T` with a length.
        unsafe { &*content(Object::at(Address::of(self))) }
    }
}

impl<T: ?Sized + Sequence> AsRef<T> for Thin<T> {
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Sequence> Borrow<T> for Thin<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Sequence + PartialEq> PartialEq for Thin<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ?Sized + Sequence + Eq> Eq for Thin<T> {}

impl<T: ?Sized + Sequence + PartialOrd> PartialOrd for Thin<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (**self).partial_cmp(other)
    }
}

impl<T: ?Sized + Sequence + Ord> Ord for Thin<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl<T: ?Sized + Sequence + Hash> Hash for Thin<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: ?Sized + Sequence + fmt::Debug> fmt::Debug for Thin<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: ?Sized + Sequence + fmt::Display> fmt::Display for Thin<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
