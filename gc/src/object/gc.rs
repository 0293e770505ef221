//! The pointer to a collected object.

use crate::{
    object::{Object, PointerMap, Rebind, Slot, Trace, Tracer},
    platform::{Address, WORD},
};
use std::{
    borrow::Borrow,
    cmp::Ordering,
    error::Error,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    ops::Deref,
    panic::{RefUnwindSafe, UnwindSafe},
    ptr::{self, NonNull},
};

/// A pointer to an object in the heap.
///
/// It is `Copy`, and as cheap to follow as a reference. `'gc`, the *GC lifetime*, is a shared borrow of the
/// [`Mutator`](crate::Mutator), so a `Gc` cannot be used after anything that may collect.
///
/// A `Gc` cannot go to another thread, not even to a scoped thread or a parallel iterator. The compiler reports an
/// attempt as "borrowed data escapes" or "must outlive `'static`". Instead, send a [`Handle`](crate::Handle) and have
/// the other thread enter the shared heap, or lend that thread plain data out of the object, such as a `&[u64]`.
///
/// Comparing, hashing and formatting use the target's value, as for `Rc`. Formatting stops at a cycle and prints a
/// marker, but comparing and hashing recurse for ever. To compare or hash the pointer itself, use [`Gc::ptr_eq`] or
/// [`ByIdentity`](crate::ByIdentity).
///
/// ```
/// use tenure::{Gc, GcCell, Heap, Trace};
///
/// #[derive(Trace)]
/// struct Node<'gc> {
///     next: GcCell<Option<Gc<'gc, Node<'gc>>>>,
/// }
///
/// Heap::new().enter(|mc| {
///     let node = mc.alloc(Node { next: GcCell::new(None) });
///     node.next.set(Some(node));
///     assert!(Gc::ptr_eq(node, node.next.get().unwrap()));
/// });
/// ```
// Transparent, so that `Option<Gc>` is guaranteed to be a pointer or null.
#[repr(transparent)]
pub struct Gc<'gc, T: ?Sized> {
    pointer: NonNull<T>,
    borrow: PhantomData<&'gc ()>,
}

// SAFETY: no `Gc<'static, _>` can be made or read. These let `T::Output: Send` ask about the rest of a type.
unsafe impl<T: ?Sized> Send for Gc<'static, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ?Sized> Sync for Gc<'static, T> {}

impl<T: ?Sized + RefUnwindSafe> UnwindSafe for Gc<'_, T> {}

impl<'gc, T: ?Sized> Gc<'gc, T> {
    /// # Safety
    /// `pointer` is the payload of a whole object, in the heap whose mutator `'gc` borrows.
    #[inline(always)]
    pub(crate) unsafe fn from_ptr(pointer: *mut T) -> Self {
        // SAFETY: no object is at address zero.
        Self { pointer: unsafe { NonNull::new_unchecked(pointer) }, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn object(this: Self) -> Object {
        // SAFETY: the promise made to `from_ptr`.
        unsafe { Object::at(Address::of(this.pointer.as_ptr())) }
    }

    /// The same pointer, to where its target has moved.
    ///
    /// # Safety
    /// `object` is the target, or a copy of it.
    #[inline(always)]
    pub(crate) unsafe fn moved_to(mut this: Self, object: Object) -> Self {
        // `with_addr` would keep the old mapping's provenance, so the address's word is overwritten instead.
        // SAFETY: the word is a part of `this`.
        unsafe { Self::address_word(&mut this).write(object.address().as_ptr()) };
        this
    }

    /// The word of the pointer that is its address. The layout of a fat pointer is not guaranteed, so the word is
    /// found by trying, which the compiler folds away.
    #[inline(always)]
    fn address_word(this: &mut Self) -> *mut *mut u8 {
        const { assert!(size_of::<Self>() <= 2 * WORD) };
        let [one, other] = [1, 2].map(|address| this.pointer.as_ptr().with_addr(address));
        // SAFETY: a pointer is one or two words, and one of them is its address.
        unsafe {
            let first_word = |pointer: *mut T| (&raw const pointer).cast::<*mut u8>().read();
            let is_first = size_of::<Self>() == WORD || first_word(one) != first_word(other);
            (&raw mut this.pointer).cast::<*mut u8>().add(usize::from(!is_first))
        }
    }

    /// Borrows the value for the whole of `'gc`. A reference from `Deref` lasts only as long as this copy of the
    /// pointer.
    ///
    /// ```
    /// use tenure::Gc;
    ///
    /// fn first_word<'gc>(text: Gc<'gc, str>) -> Option<&'gc str> {
    ///     Gc::as_ref(text).split(' ').next()
    /// }
    /// # tenure::Heap::new().enter(|mc| assert_eq!(first_word(mc.alloc_str("a b")), Some("a")));
    /// ```
    #[inline(always)]
    #[allow(clippy::should_implement_trait, reason = "`AsRef` is implemented too, and cannot lend for `'gc`")]
    pub fn as_ref(this: Self) -> &'gc T {
        // SAFETY: nothing moves or drops an object while the mutator is borrowed.
        unsafe { this.pointer.as_ref() }
    }

    /// The value's address. Unless the object is [pinned](crate::Pinned), it is only good until the
    /// next collection.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let number = mc.alloc(7);
    /// assert!(std::ptr::eq(Gc::as_ptr(number), &*number));
    /// # });
    /// ```
    #[inline(always)]
    pub fn as_ptr(this: Self) -> *const T {
        this.pointer.as_ptr()
    }

    /// Whether both point to the same object. Objects of size zero are distinct too.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let (a, b) = (mc.alloc(1), mc.alloc(1));
    ///     assert!(a == b && !tenure::Gc::ptr_eq(a, b));
    /// });
    /// ```
    #[inline(always)]
    pub fn ptr_eq(this: Self, other: Self) -> bool {
        ptr::addr_eq(this.pointer.as_ptr(), other.pointer.as_ptr())
    }

    /// The body of `unsize!`.
    ///
    /// # Safety
    /// `coerce` returns its argument, changed by nothing but an implicit coercion.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn __coerce<U: ?Sized>(this: Self, coerce: fn(*mut T) -> *mut U) -> Gc<'gc, U> {
        // SAFETY: a coercion keeps the address, and the collector takes the type from the header.
        unsafe { Gc::from_ptr(coerce(this.pointer.as_ptr())) }
    }
}

// SAFETY: the one pointer is visited. A thin one is the value's only word.
unsafe impl<T: ?Sized> Trace for Gc<'_, T> {
    const POINTERS: PointerMap = if size_of::<Self>() == WORD { PointerMap::THIN_POINTER } else { PointerMap::TRACED };

    #[inline(always)]
    fn trace(&mut self, tracer: &mut Tracer) {
        // SAFETY: the collector has the value to itself, and by rule 1 of `Trace` this pointer stays in place.
        tracer.gather(unsafe { Slot::at(Address(Self::address_word(self).expose_provenance())) });
    }
}

// SAFETY: only the lifetime changes, here and in the target.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for Gc<'_, T> {
    type Output = Gc<'new, T::Output>;
}

impl<T: ?Sized> Clone for Gc<'_, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Gc<'_, T> {}

impl<T: ?Sized> Deref for Gc<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: as in `Gc::as_ref`.
        unsafe { self.pointer.as_ref() }
    }
}

impl<T: ?Sized> AsRef<T> for Gc<'_, T> {
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ?Sized> Borrow<T> for Gc<'_, T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: ?Sized + PartialEq> PartialEq for Gc<'_, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ?Sized + Eq> Eq for Gc<'_, T> {}

impl<T: ?Sized + PartialOrd> PartialOrd for Gc<'_, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (**self).partial_cmp(other)
    }
}

impl<T: ?Sized + Ord> Ord for Gc<'_, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl<T: ?Sized + Hash> Hash for Gc<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

/// The address, which is only good until the next collection.
impl<T: ?Sized> fmt::Pointer for Gc<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.pointer.cast::<()>(), f)
    }
}

impl<T: ?Sized + Error> Error for Gc<'_, T> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        (**self).source()
    }
}
