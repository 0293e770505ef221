//! Single weak references, in the heap and outside it.

use super::{entry::Entry, pointer_wrapper};
use crate::{
    heap::{Mode, Mutator, or_panic},
    object::{Erase, Gc, Rebind, Role},
    pointer::Handle,
    sizing::OutOfMemory,
};
use std::fmt;

/// A pointer that does not keep its target.
///
/// It is cleared by the first collection that finds the target unreachable, before the target is
/// [finalized](crate::FinalizationQueue) or dropped. (One that only a finalized object holds is
/// revived with that object, and keeps a target that is revived too.) It is one word and `Copy`. Making one allocates
/// a small object, which its copies share.
///
/// ```
/// use tenure::{Heap, Weak};
///
/// Heap::new().enter(|mc| {
///     let strong = mc.root(mc.alloc(7));
///     let weak = mc.root(Weak::new(mc, strong.get(mc)));
///     mc.collect();
///     assert_eq!(weak.get(mc).upgrade(mc).as_deref(), Some(&7));
///     drop(strong);
///     mc.collect();
///     assert!(weak.get(mc).upgrade(mc).is_none());
/// });
/// ```
#[repr(transparent)]
pub struct Weak<'gc, T: ?Sized>(Gc<'gc, Entry<'gc, T, ()>>);
pointer_wrapper!(Weak<T>);

impl<'gc, T: ?Sized> Weak<'gc, T> {
    /// Makes a weak pointer to `target`.
    ///
    /// # Panics
    /// If there is no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let target = mc.alloc(7);
    /// let weak = Weak::new(mc, target);
    /// assert!(Gc::ptr_eq(weak.upgrade(mc).unwrap(), target));
    /// # });
    /// ```
    #[track_caller]
    pub fn new<M: Mode>(mc: &'gc Mutator<M>, target: Gc<'gc, T>) -> Self {
        or_panic(Self::try_new(mc, target))
    }

    /// Like [`new`](Self::new), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let target = mc.alloc(7);
    ///     assert!((0..1 << 20).any(|_| Weak::try_new(mc, target).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<M: Mode>(mc: &'gc Mutator<M>, target: Gc<'gc, T>) -> Result<Self, OutOfMemory> {
        Entry::new(mc, Role::Weak, target, None, None).map(Self)
    }

    /// The target, unless a collection has found it unreachable.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let weak = mc.root(Weak::new(mc, mc.alloc_str("brief")));
    /// assert_eq!(weak.get(mc).upgrade(mc).as_deref(), Some("brief"));
    /// mc.collect();
    /// assert!(weak.get(mc).upgrade(mc).is_none());
    /// # });
    /// ```
    #[inline]
    pub fn upgrade<M: Mode>(self, mc: &'gc Mutator<M>) -> Option<Gc<'gc, T>> {
        self.0.visible_key(mc)
    }
}

/// A [`Weak`] pointer that lives outside the heap, as a [`Handle`] does for a strong one.
///
/// ```
/// let heap = tenure::Heap::new();
/// let weak = heap.enter(|mc| mc.weak_handle(mc.alloc_str("brief")));
/// heap.enter(|mc| {
///     mc.collect();
///     assert!(weak.upgrade(mc).is_none());
/// });
/// ```
pub struct WeakHandle<T: ?Sized>(pub(crate) Handle<Entry<'static, T, ()>>);
crate::object::leaves! { [T: ?Sized] for WeakHandle<T>; }

impl<M: Mode> Mutator<M> {
    /// Makes a [`WeakHandle`] to `target`.
    ///
    /// # Panics
    /// If there is no room, as [`alloc`](Self::alloc) does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let strong = mc.root(mc.alloc_str("kept"));
    /// let weak = mc.weak_handle(strong.get(mc));
    /// mc.collect();
    /// assert_eq!(weak.upgrade(mc).as_deref(), Some("kept"));
    /// # });
    /// ```
    #[track_caller]
    pub fn weak_handle<'gc, T>(&'gc self, target: Gc<'gc, T>) -> WeakHandle<T::Erased>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        self.weak_handle_as(Role::Weak, target)
    }

    #[track_caller]
    pub(crate) fn weak_handle_as<'gc, T>(&'gc self, role: Role, target: Gc<'gc, T>) -> WeakHandle<T::Erased>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        let entry = or_panic(Entry::<T, ()>::new(self, role, target, None, None));
        // SAFETY: `T::Erased` is `T` with another GC lifetime.
        WeakHandle(unsafe { Handle::holding(self, entry) })
    }
}

impl<T: ?Sized> WeakHandle<T> {
    /// The target, unless a collection has found it unreachable.
    ///
    /// # Panics
    /// If the handle belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let weak = mc.weak_handle(mc.alloc_str("brief"));
    /// assert_eq!(weak.upgrade(mc).as_deref(), Some("brief"));
    /// mc.collect();
    /// assert!(weak.upgrade(mc).is_none());
    /// # });
    /// ```
    #[track_caller]
    pub fn upgrade<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Option<Gc<'gc, T::Output>>
    where
        T: Rebind<'gc>,
    {
        self.0.get(mc).visible_key(mc)
    }
}

impl<T: ?Sized> Clone for WeakHandle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> fmt::Debug for WeakHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakHandle").finish_non_exhaustive()
    }
}
