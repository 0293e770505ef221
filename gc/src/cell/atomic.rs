//! A pointer that threads change without a lock.

use crate::{
    mutator::barrier,
    object::{Gc, PointerMap, Rebind, Trace, Tracer},
};
use std::{
    fmt,
    marker::PhantomData,
    ptr,
    sync::atomic::{AtomicPtr, Ordering::SeqCst},
};

/// An `Option<Gc<T>>` that the threads of a [`Shared`](crate::Shared) heap change without a lock.
///
/// Every operation is sequentially consistent. There is no `Ordering` to choose, because a relaxed store could let
/// another thread see an object before its contents. Pointers are compared by identity, and no address is reused while
/// a `Gc` to it exists, so freed memory cannot cause an ABA problem.
///
/// The cell is one word, so `T` must be sized. Store a string or a slice as a [`Thin`](crate::Thin).
///
/// ```
/// use tenure::{AtomicGc, Gc, Heap, Trace};
///
/// #[derive(Trace)]
/// struct Cons<'gc>(u32, Option<Gc<'gc, Cons<'gc>>>);
///
/// Heap::new_shared().enter(|mc| {
///     let stack = mc.alloc(AtomicGc::new(None));
///     for number in 0..3 {
///         stack.update(|rest| Some(mc.alloc(Cons(number, rest))));
///     }
///     let popped = stack.try_update(|top| Some(top?.1));
///     assert_eq!(popped.ok().flatten().unwrap().0, 2);
/// });
/// ```
#[repr(transparent)]
pub struct AtomicGc<'gc, T> {
    /// Null, or the address of a `Gc<'gc, T>`'s target.
    pointer: AtomicPtr<T>,
    /// Without this it would be `Sync`, and could carry a pointer to a thread in another heap.
    target: PhantomData<Gc<'gc, T>>,
    /// `AtomicPtr` does the same for `T`.
    invariant: PhantomData<fn(&'gc ()) -> &'gc ()>,
}

impl<'gc, T> AtomicGc<'gc, T> {
    /// Makes a cell that holds `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let latest = mc.alloc(AtomicGc::new(Some(mc.alloc(7))));
    /// assert_eq!(latest.load().as_deref(), Some(&7));
    /// # });
    /// ```
    #[inline]
    pub fn new(value: Option<Gc<'gc, T>>) -> Self {
        Self { pointer: AtomicPtr::new(raw(value)), target: PhantomData, invariant: PhantomData }
    }

    /// Copies the pointer out.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let target = mc.alloc(7);
    /// assert!(Gc::ptr_eq(AtomicGc::new(Some(target)).load().unwrap(), target));
    /// # });
    /// ```
    #[inline]
    pub fn load(&self) -> Option<Gc<'gc, T>> {
        // SAFETY: it was read from the cell.
        unsafe { Self::typed(self.pointer.load(SeqCst)) }
    }

    /// Stores `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::new_shared();
    /// let result = heap.enter(|mc| mc.handle(mc.alloc(AtomicGc::<u32>::new(None))));
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| heap.enter(|mc| result.get(mc).store(Some(mc.alloc(42)))));
    /// });
    /// heap.enter(|mc| assert_eq!(result.get(mc).load().as_deref(), Some(&42)));
    /// ```
    #[inline]
    pub fn store(&self, value: Option<Gc<'gc, T>>) {
        self.for_writing().store(raw(value), SeqCst);
    }

    /// Stores `value`, and returns the old one.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let job = AtomicGc::new(Some(mc.alloc(7)));
    /// assert_eq!(job.swap(None).as_deref(), Some(&7));
    /// assert!(job.load().is_none());
    /// # });
    /// ```
    #[inline]
    pub fn swap(&self, value: Option<Gc<'gc, T>>) -> Option<Gc<'gc, T>> {
        // SAFETY: it was read from the cell.
        unsafe { Self::typed(self.for_writing().swap(raw(value), SeqCst)) }
    }

    /// Stores `new` if the cell points to the same object as `current`, and returns the old pointer.
    ///
    /// # Errors
    /// Returns the pointer that the cell holds, if that is not `current`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (first, twin) = (mc.alloc(1), mc.alloc(1));
    /// let owner = AtomicGc::new(Some(first));
    /// assert!(owner.compare_exchange(Some(twin), None).is_err()); // equal, but another object
    /// assert!(owner.compare_exchange(Some(first), None).is_ok() && owner.load().is_none());
    /// # });
    /// ```
    #[inline]
    pub fn compare_exchange(
        &self,
        current: Option<Gc<'gc, T>>,
        new: Option<Gc<'gc, T>>,
    ) -> Result<Option<Gc<'gc, T>>, Option<Gc<'gc, T>>> {
        match self.for_writing().compare_exchange(raw(current), raw(new), SeqCst, SeqCst) {
            Ok(_) => Ok(current),
            // SAFETY: it was read from the cell.
            Err(found) => Err(unsafe { Self::typed(found) }),
        }
    }

    /// Replaces the pointer with what `change` returns for it, and returns the old pointer. If another thread changes
    /// the cell meanwhile, `change` is called again.
    ///
    /// # Errors
    /// If `change` returns `None`, the cell is unchanged, and the error has the pointer that `change` was given.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let stock = AtomicGc::new(Some(mc.alloc(1u32)));
    /// let take_one = || stock.try_update(|count| Some(Some(mc.alloc(count?.checked_sub(1)?))));
    /// assert_eq!(take_one().unwrap().as_deref(), Some(&1));
    /// assert_eq!(take_one().unwrap_err().as_deref(), Some(&0));
    /// # });
    /// ```
    #[inline]
    pub fn try_update(
        &self,
        mut change: impl FnMut(Option<Gc<'gc, T>>) -> Option<Option<Gc<'gc, T>>>,
    ) -> Result<Option<Gc<'gc, T>>, Option<Gc<'gc, T>>> {
        let mut current = self.load();
        while let Some(new) = change(current) {
            match self.compare_exchange(current, new) {
                Ok(old) => return Ok(old),
                Err(found) => current = found,
            }
        }
        Err(current)
    }

    /// Like [`try_update`](Self::try_update), for a `change` that always returns the new value.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let count = AtomicGc::new(Some(mc.alloc(1u32)));
    /// let old = count.update(|count| Some(mc.alloc(*count? + 1)));
    /// assert_eq!((*old.unwrap(), *count.load().unwrap()), (1, 2));
    /// # });
    /// ```
    #[inline]
    pub fn update(&self, mut change: impl FnMut(Option<Gc<'gc, T>>) -> Option<Gc<'gc, T>>) -> Option<Gc<'gc, T>> {
        let (Ok(old) | Err(old)) = self.try_update(|current| Some(change(current)));
        old
    }

    /// Borrows the pointer mutably. `&mut self` proves that no other thread is using the cell.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let mut latest = AtomicGc::new(None);
    /// *latest.get_mut() = Some(mc.alloc(7));
    /// assert_eq!(latest.load().as_deref(), Some(&7));
    /// # });
    /// ```
    #[inline]
    pub fn get_mut(&mut self) -> &mut Option<Gc<'gc, T>> {
        // SAFETY: an optional thin `Gc` is guaranteed to be laid out as its address or null.
        unsafe { &mut *ptr::from_mut(self.pointer.get_mut()).cast() }
    }

    /// Unwraps the pointer.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert_eq!(AtomicGc::new(Some(mc.alloc(7))).into_inner().as_deref(), Some(&7));
    /// # });
    /// ```
    pub fn into_inner(mut self) -> Option<Gc<'gc, T>> {
        *self.get_mut()
    }

    #[inline(always)]
    fn for_writing(&self) -> &AtomicPtr<T> {
        barrier::before_write(self);
        &self.pointer
    }

    /// # Safety
    /// `pointer` was read from a cell of this type.
    #[inline(always)]
    unsafe fn typed(pointer: *mut T) -> Option<Gc<'gc, T>> {
        // SAFETY: only a `Gc<'gc, T>` is ever stored, and reading it acquired its target.
        (!pointer.is_null()).then(|| unsafe { Gc::from_ptr(pointer) })
    }
}

#[inline(always)]
fn raw<T>(value: Option<Gc<'_, T>>) -> *mut T {
    value.map_or(ptr::null_mut(), |target| Gc::as_ptr(target).cast_mut())
}

// SAFETY: its one word is a pointer or null, and every write through `&self` runs the barrier.
unsafe impl<T> Trace for AtomicGc<'_, T> {
    const POINTERS: PointerMap = Option::<Gc<'_, T>>::POINTERS;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        tracer.note_cell(self);
        self.get_mut().trace(tracer);
    }
}

// SAFETY: as for `Gc`.
unsafe impl<'new, T: Rebind<'new, Output: Sized>> Rebind<'new> for AtomicGc<'_, T> {
    type Output = AtomicGc<'new, T::Output>;
}

impl<T> Default for AtomicGc<'_, T> {
    fn default() -> Self {
        Self::new(None)
    }
}

impl<'gc, T> From<Gc<'gc, T>> for AtomicGc<'gc, T> {
    fn from(target: Gc<'gc, T>) -> Self {
        Self::new(Some(target))
    }
}

impl<T: fmt::Debug> fmt::Debug for AtomicGc<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AtomicGc").field(&self.load()).finish()
    }
}
