//! An object with a fixed part and an inline array.

use crate::{
    heap::{Admits, Mode, Mutator, Placement, or_panic},
    object::{Gc, Rebind, Trace, TypeInfo},
    sizing::OutOfMemory,
};
use std::ptr;

/// A `head` followed by any number of elements in one object, such as a closure's code and its captured variables.
///
/// Compared with a struct that has a `Gc<[T]>` field, it saves one object and one pointer. Make one with
/// [`Mutator::alloc_with_tail`].
///
/// ```
/// tenure::Heap::new().enter(|mc| {
///     let row = mc.alloc_with_tail(mc.alloc_str("primes"), [2u8, 3, 5]);
///     assert_eq!((&*row.head, &row.tail), ("primes", &[2, 3, 5][..]));
/// });
/// ```
// The layout is the one that descriptors assume.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct WithTail<H, T> {
    /// The fixed part.
    pub head: H,
    /// The elements.
    pub tail: [T],
}

// SAFETY: only the parts' lifetimes change, and both are traced.
unsafe impl<'new, H: Rebind<'new, Output: Sized>, T: Rebind<'new, Output: Sized>> Rebind<'new> for WithTail<H, T> {
    type Output = WithTail<H::Output, T::Output>;
}

impl<M: Mode> Mutator<M> {
    /// Moves `head` and the items of `tail` into [one object](WithTail).
    ///
    /// # Panics
    /// As [`alloc_slice`](Self::alloc_slice) does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let call = mc.alloc_with_tail(mc.alloc_str("max"), [1u32, 2].map(|argument| mc.alloc(argument)));
    /// assert_eq!((&*call.head, *call.tail[1]), ("max", 2));
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn alloc_with_tail<'gc, H: Trace, T: Trace>(
        &'gc self,
        head: H,
        tail: impl IntoIterator<Item = T>,
    ) -> Gc<'gc, WithTail<H, T>>
    where
        M: Admits<H> + Admits<T>,
    {
        or_panic(self.try_alloc_with_tail(head, tail))
    }

    /// Like [`alloc_with_tail`](Self::alloc_with_tail), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert_eq!(mc.try_alloc_with_tail("few", 0..3u32).unwrap().tail.len(), 3);
    ///     assert!(mc.try_alloc_with_tail("too many", 0..1_000_000u32).is_err());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    pub fn try_alloc_with_tail<'gc, H: Trace, T: Trace>(
        &'gc self,
        head: H,
        tail: impl IntoIterator<Item = T>,
    ) -> Result<Gc<'gc, WithTail<H, T>>, OutOfMemory>
    where
        M: Admits<H> + Admits<T>,
    {
        let info = TypeInfo::of_sequence::<WithTail<H, T>, H, T>();
        // SAFETY: the descriptor is that of such an object, whose parts the mode admits.
        unsafe {
            let (object, len) = self.new_sequence(info, head, tail.into_iter(), Placement::Movable)?;
            Ok(Gc::from_ptr(ptr::slice_from_raw_parts_mut(object.address().as_ptr::<T>(), len) as *mut _))
        }
    }
}
