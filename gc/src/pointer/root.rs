//! The guard that keeps a value across collections.

use crate::{
    heap::{Mode, Mutator},
    mutator::Slot,
    object::{Erase, Rebind, Trace},
};
use std::{
    fmt,
    marker::PhantomData,
    mem::ManuallyDrop,
    panic::{RefUnwindSafe, UnwindSafe},
    ptr::NonNull,
};

/// A guard that keeps a value, and every object that the value reaches, alive across collections.
///
/// `T` is the value's type with `'static` in place of the GC lifetime. Each accessor takes the mutator, and gives the
/// value's pointers the lifetime of that borrow. A root can outlive [`enter`](crate::Heap::enter) and even its heap,
/// and roots can be dropped in any order. Making and dropping one is cheap enough to do at every step of an
/// interpreter.
///
/// A root that is stored inside a heap object still keeps its value alive, so a cycle through a root is never freed.
///
/// ```
/// use tenure::{Gc, Heap, Root};
///
/// let heap = Heap::new();
/// let mut names: Root<Vec<Gc<'static, str>>> = heap.enter(|mc| mc.root(vec![mc.alloc_str("first")]));
/// heap.enter(|mc| {
///     names.get_mut(mc).push(mc.alloc_str("second"));
///     mc.collect();
///     assert_eq!(&*names.get_ref(mc)[1], "second");
/// });
/// ```
///
/// # Panics
/// Every method that takes a mutator panics if the root belongs to another heap. Those methods, and making a root, also
/// panic while the thread has entered another heap inside the root's heap.
pub struct Root<T> {
    slot: NonNull<Slot>,
    /// It owns a `T`, and is invariant: with a shorter lifetime, the value could be rebound wrongly.
    value: PhantomData<(T, *mut T)>,
}

// The bounds go through `Rebind` because rustc forgets `'static` inside async blocks. With `T: Send`,
// no future that holds a root would be `Send`.
// SAFETY: a slot can be freed from any thread, and pointers can only be read out inside their heap.
unsafe impl<T: Rebind<'static, Output: Send>> Send for Root<T> {}
// SAFETY: as for `Send`. `&Root` lends only `&T`.
unsafe impl<T: Rebind<'static, Output: Sync>> Sync for Root<T> {}

impl<T> Unpin for Root<T> {}
impl<T: UnwindSafe> UnwindSafe for Root<T> {}
impl<T: RefUnwindSafe> RefUnwindSafe for Root<T> {}

impl<M: Mode> Mutator<M> {
    /// Makes a [`Root`], which keeps `value` alive across collections. The value can be a `Gc`, or any traced value.
    ///
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let pair = mc.root((mc.alloc(1), mc.alloc_str("one")));
    ///     mc.collect();
    ///     assert_eq!(*pair.get(mc).0, 1);
    /// });
    /// ```
    // `Output = T` proves that every lifetime in `T` is this borrow: `dyn Trait<'static>` must not
    // become `dyn Trait<'gc>`.
    #[inline(always)]
    #[track_caller]
    pub fn root<'gc, T>(&'gc self, value: T) -> Root<T::Erased>
    where
        T: Trace + Rebind<'gc, Output = T> + Erase<Erased: Sized>,
    {
        // SAFETY: `T::Erased` is `T` with another GC lifetime.
        unsafe { Root::holding(self, value) }
    }
}

impl<T> Root<T> {
    /// # Safety
    /// `V` is `T` with the lifetime of `mc` for its GC lifetime.
    #[inline(always)]
    #[track_caller]
    pub(super) unsafe fn holding<V: Trace, M: Mode>(mc: &Mutator<M>, value: V) -> Self {
        let slot = if Slot::fits::<V>() { mc.roots().insert(value) } else { mc.roots().insert(Box::new(value)) };
        Self { slot, value: PhantomData }
    }

    /// Like [`Mutator::root`], but `T` is inferred from the result, so it works in generic code.
    ///
    /// ```
    /// use tenure::{At, Mutator, Root, Rootable};
    ///
    /// fn keep<'gc, T: Rootable>(mc: &'gc Mutator, value: At<'gc, T>) -> Root<T> {
    ///     Root::new(mc, value)
    /// }
    /// # tenure::Heap::new().enter(|mc| assert_eq!(keep::<u8>(mc, 1).get(mc), 1));
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn new<'gc, M: Mode>(mc: &'gc Mutator<M>, value: T::Output) -> Self
    where
        T: Rebind<'gc, Output: Sized + Trace>,
    {
        // SAFETY: that is what `T::Output` is.
        unsafe { Self::holding(mc, value) }
    }

    /// Copies the value out.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let name = mc.root(mc.alloc_str("kept"));
    /// mc.collect();
    /// assert_eq!(&*name.get(mc), "kept");
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn get<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> T::Output
    where
        T: Rebind<'gc, Output: Copy>,
    {
        // SAFETY: the value is current, as no collection can run while `mc` is borrowed.
        unsafe { *self.value(mc) }
    }

    /// Borrows the value.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let names = mc.root(vec![mc.alloc_str("first"), mc.alloc_str("second")]);
    /// mc.collect();
    /// assert_eq!(&*names.get_ref(mc)[1], "second");
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn get_ref<'a, 'gc: 'a, M: Mode>(&'a self, mc: &'gc Mutator<M>) -> &'a T::Output
    where
        T: Rebind<'gc, Output: Sized>,
    {
        // SAFETY: as in `get`. The slot is lent, as a cell in the value can be written.
        unsafe { &*self.lend(mc) }
    }

    /// Borrows the value mutably.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let mut stack = mc.root(Vec::<Gc<str>>::new());
    /// stack.get_mut(mc).push(mc.alloc_str("top"));
    /// mc.collect();
    /// assert_eq!(stack.get_mut(mc).pop().as_deref(), Some("top"));
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn get_mut<'a, 'gc: 'a, M: Mode>(&'a mut self, mc: &'gc Mutator<M>) -> &'a mut T::Output
    where
        T: Rebind<'gc, Output: Sized>,
    {
        // SAFETY: as in `get_ref`, and the root is borrowed uniquely.
        unsafe { &mut *self.lend(mc) }
    }

    /// Replaces the value.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let mut name = mc.root(mc.alloc_str("old"));
    /// name.set(mc, mc.alloc_str("new"));
    /// mc.collect();
    /// assert_eq!(&*name.get(mc), "new");
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn set<'gc, M: Mode>(&mut self, mc: &'gc Mutator<M>, value: T::Output)
    where
        T: Rebind<'gc, Output: Sized>,
    {
        *self.get_mut(mc) = value;
    }

    /// Makes another root, with a clone of the value.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let first = mc.root(mc.alloc(7));
    ///     let second = first.duplicate(mc);
    ///     drop(first);
    ///     mc.collect();
    ///     assert_eq!(*second.get(mc), 7);
    /// });
    /// ```
    #[inline]
    #[track_caller]
    #[must_use]
    pub fn duplicate<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Self
    where
        T: Rebind<'gc, Output: Clone + Trace>,
    {
        Self::new(mc, self.get_ref(mc).clone())
    }

    /// Ends the root, and gives the value back.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let names = mc.root(vec![mc.alloc_str("kept")]);
    /// mc.collect();
    /// let names: Vec<Gc<str>> = names.into_inner(mc);
    /// assert_eq!(&*names[0], "kept");
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn into_inner<'gc, M: Mode>(self, mc: &'gc Mutator<M>) -> T::Output
    where
        T: Rebind<'gc, Output: Sized>,
    {
        self.checked_slot(mc);
        // SAFETY: the slot is of this heap, and the root is not dropped.
        unsafe { remove(ManuallyDrop::new(self).slot) }
    }

    /// # Safety
    /// The value fits in its slot, and this thread is running in the root's heap.
    pub(super) unsafe fn get_unchecked(&self) -> T
    where
        T: Copy,
    {
        // SAFETY: the slot holds a `T`, which no collection is changing while this thread runs.
        unsafe { *self.slot.as_ref().storage() }
    }

    #[inline]
    #[track_caller]
    pub(super) fn belongs_to<M: Mode>(&self, mc: &Mutator<M>) -> bool {
        // SAFETY: the slot is in use until the root is dropped.
        mc.roots().shares_heap_with(unsafe { self.slot.as_ref() })
    }

    /// Tells the profiler that the value being measured holds this root.
    #[inline]
    pub(super) fn report_held(&self) {
        // A slot starts with its value, whose address is how a capture knows the root.
        #[cfg(feature = "profile")]
        crate::collect::capture::held::report(crate::platform::Address::of(self.slot.as_ptr()));
    }

    #[inline(always)]
    #[track_caller]
    fn checked_slot<M: Mode>(&self, mc: &Mutator<M>) -> &Slot {
        // SAFETY: the slot is in use until the root is dropped.
        let slot = unsafe { self.slot.as_ref() };
        if !mc.roots().shares_heap_with(slot) {
            wrong_heap();
        }
        slot
    }

    /// Where the value is. `V` is `T` with another GC lifetime.
    #[inline(always)]
    #[track_caller]
    fn value<V, M: Mode>(&self, mc: &Mutator<M>) -> *mut V {
        value_in(self.checked_slot(mc))
    }

    #[inline(always)]
    #[track_caller]
    fn lend<V, M: Mode>(&self, mc: &Mutator<M>) -> *mut V {
        let slot = self.checked_slot(mc);
        mc.roots().lend(slot);
        value_in(slot)
    }
}

/// Where the `V` that `slot` holds is.
#[inline(always)]
fn value_in<V>(slot: &Slot) -> *mut V {
    // SAFETY: a value that does not fit is in a box, which is laid out as a pointer.
    if Slot::fits::<V>() { slot.storage() } else { unsafe { slot.storage::<*mut V>().read() } }
}

/// # Safety
/// The slot holds a `V`, but for the GC lifetime, and is never used again.
#[inline(always)]
unsafe fn remove<V>(slot: NonNull<Slot>) -> V {
    // SAFETY: `holding` made the same choice, so that is what the slot holds.
    unsafe { if Slot::fits::<V>() { Slot::remove(slot) } else { *Slot::remove::<Box<V>>(slot) } }
}

#[cold]
#[track_caller]
pub(super) fn wrong_heap() -> ! {
    panic!("this root belongs to another heap: use it inside `enter` of the heap that made it")
}

impl<T> Drop for Root<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this is the slot's last use. The value's pointers may dangle, but dropping follows none.
        drop(unsafe { remove::<T>(self.slot) });
    }
}

/// Does not show the value, which can only be read through a mutator.
impl<T> fmt::Debug for Root<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Root").finish_non_exhaustive()
    }
}
