//! The guard that keeps an object at its address.

use super::root::wrong_heap;
use crate::{
    heap::{Mode, Mutator},
    memory::HeapId,
    object::{Erase, Gc, Rebind},
};
use std::{fmt, marker::PhantomData, mem, ptr::NonNull, sync::Arc};

/// A guard that keeps an object alive and stops it from moving, so that foreign code can hold a pointer to it.
///
/// The address is valid until the last clone of the guard, or the heap, is dropped. A young object that is pinned
/// during a collection becomes [old](crate::Heap#generations) where it lies. For an object that is always pinned,
/// [`Mutator::alloc_pinned`] wastes less memory.
///
/// ```
/// tenure::Heap::new().enter(|mc| {
///     let buffer = mc.pin(mc.alloc_slice([0u8; 64]));
///     let address = buffer.as_ptr();
///     mc.compact();
///     assert_eq!(tenure::Gc::as_ptr(buffer.get(mc)), address);
/// });
/// ```
pub struct Pinned<T: ?Sized> {
    pointer: NonNull<T>,
    heap: HeapId,
    token: Arc<()>,
    invariant: PhantomData<*mut T>,
}

// SAFETY: outside its heap, the guard gives only a raw pointer.
unsafe impl<T: ?Sized> Send for Pinned<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ?Sized> Sync for Pinned<T> {}

impl<M: Mode> Mutator<M> {
    /// Keeps `target` alive and at its address for as long as the [`Pinned`] guard exists.
    ///
    /// # Panics
    /// If the target belongs to another heap, or if the thread has entered another heap inside this one.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let text = mc.alloc_str("stays here");
    /// let (address, pinned) = (Gc::as_ptr(text), mc.pin(text));
    /// mc.collect();
    /// assert_eq!(Gc::as_ptr(pinned.get(mc)), address);
    /// # });
    /// ```
    #[track_caller]
    pub fn pin<'gc, T>(&'gc self, target: Gc<'gc, T>) -> Pinned<T::Erased>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        self.require_innermost();
        self.require_own(Gc::object(target));
        Pinned {
            // SAFETY: `T::Erased` is `T` with another GC lifetime, so the pointers are alike.
            pointer: unsafe { mem::transmute_copy(&target) },
            heap: self.heap_id(),
            token: self.with_collector(|collector| collector.pin(Gc::object(target))),
            invariant: PhantomData,
        }
    }
}

impl<T: ?Sized> Pinned<T> {
    /// The object's address.
    ///
    /// The caller must make sure that dereferencing it is safe:
    ///
    /// - The collector never touches plain data, such as the bytes of a `[Cell<u8>]`.
    /// - The collector does access an object that can hold a `Gc` or has a destructor. Read such an object only while
    ///   no collection runs.
    /// - Use a `Gc` in the object only while inside the heap, and only until the next safepoint.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let buffer = mc.pin(mc.alloc_slice([0u8; 64]));
    /// let (start, len) = (buffer.as_ptr().cast::<u8>(), buffer.as_ptr().len()); // what C would take
    /// mc.compact();
    /// assert_eq!((buffer.get(mc).as_ptr(), len), (start, 64));
    /// # });
    /// ```
    pub fn as_ptr(&self) -> *const T {
        self.pointer.as_ptr()
    }

    /// Returns a `Gc` to the pinned object.
    ///
    /// # Panics
    /// If the guard belongs to another heap, or the thread has entered another heap inside its own.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let pinned = mc.pin(mc.alloc_str("kept"));
    /// mc.collect();
    /// assert_eq!(&*pinned.get(mc), "kept");
    /// # });
    /// ```
    #[track_caller]
    pub fn get<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Gc<'gc, T::Output>
    where
        T: Rebind<'gc>,
    {
        mc.require_innermost();
        if self.heap != mc.heap_id() {
            wrong_heap();
        }
        // SAFETY: the object is alive and in this heap, and only the GC lifetime changes.
        unsafe { mem::transmute_copy(&self.pointer) }
    }
}

impl<T: ?Sized> Clone for Pinned<T> {
    fn clone(&self) -> Self {
        Self { token: Arc::clone(&self.token), ..*self }
    }
}

impl<T: ?Sized> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pinned").field(&self.pointer.cast::<()>()).finish()
    }
}
