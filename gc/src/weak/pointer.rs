//! Single weak references, in the heap and outside it.

use super::{entry::Entry, pointer_wrapper};
use crate::{
    heap::{Mode, Mutator, or_panic},
    object::{Erase, Gc, Rebind, Role},
    pointer::{Handle, WrongHeap},
    sizing::OutOfMemory,
    space::identity::Id,
};
use std::{
    fmt,
    hash::{Hash, Hasher},
};

/// A pointer that does not keep its target alive.
///
/// It is cleared by the first collection that finds the target unreachable, before the target is
/// [finalized](crate::FinalizationQueue) or dropped. There is one exception: if a `Weak` is itself reachable only from
/// an object that is being finalized, and its target is revived for finalization too, it is not cleared.
///
/// A `Weak` is one word and `Copy`. Making one allocates a small object, which its copies share.
///
/// Weak pointers are equal if they were made for the same object. Equality and the hash stay the same when the object
/// moves or dies, so a `Weak` can be the key of an `IndexMap`.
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
///
///     let (first, twin) = (mc.alloc(7), mc.alloc(7));
///     assert!(Weak::new(mc, first) == Weak::new(mc, first) && Weak::new(mc, first) != Weak::new(mc, twin));
/// });
/// ```
#[repr(transparent)]
pub struct Weak<'gc, T: ?Sized>(pub(crate) Gc<'gc, Entry<'gc, T, ()>>);
pointer_wrapper!(Weak<T>);

impl<'gc, T: ?Sized> Weak<'gc, T> {
    /// Makes a weak pointer to `target`.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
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
    /// If the heap has no room.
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
        Self::with_role(mc, Role::Weak, target)
    }

    fn with_role<M: Mode>(mc: &'gc Mutator<M>, role: Role, target: Gc<'gc, T>) -> Result<Self, OutOfMemory> {
        Entry::new(mc, role, target, None, None, mc.id_of(target)?.0).map(Self)
    }

    /// That of the target.
    #[inline]
    fn id(self) -> Id {
        Id(self.0.cell.hash)
    }

    /// Returns the target, or `None` if a collection has found it unreachable.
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

impl<T: ?Sized> PartialEq for Weak<'_, T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<T: ?Sized> Eq for Weak<'_, T> {}

impl<T: ?Sized> Hash for Weak<'_, T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

/// A weak [`Handle`]: it can be kept outside the heap and across collections, and does not keep its target alive.
///
/// It is compared and hashed as a [`Weak`] is, on any thread, and even after the heap is gone.
///
/// ```
/// let heap = tenure::Heap::new();
/// let weak = heap.enter(|mc| mc.weak_handle(mc.alloc_str("brief")));
/// heap.enter(|mc| {
///     mc.collect();
///     assert!(weak.upgrade(mc).is_none());
/// });
/// ```
// The handle has the id of the target, and not that of the entry.
pub struct WeakHandle<T: ?Sized>(pub(crate) Handle<Entry<'static, T, ()>>);
crate::object::leaves! { [T: ?Sized] for WeakHandle<T>; }

impl<M: Mode> Mutator<M> {
    /// Makes a [`WeakHandle`] to `target`.
    ///
    /// # Panics
    /// If the heap has no room, as [`alloc`](Self::alloc) does.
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
        or_panic(self.try_weak_handle(target))
    }

    /// Like [`weak_handle`](Self::weak_handle), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let target = mc.alloc(7u8);
    ///     assert!((0..1 << 20).any(|_| mc.try_weak_handle(target).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[track_caller]
    pub fn try_weak_handle<'gc, T>(&'gc self, target: Gc<'gc, T>) -> Result<WeakHandle<T::Erased>, OutOfMemory>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        self.weak_handle_as(Role::Weak, target)
    }

    #[track_caller]
    pub(crate) fn weak_handle_as<'gc, T>(
        &'gc self,
        role: Role,
        target: Gc<'gc, T>,
    ) -> Result<WeakHandle<T::Erased>, OutOfMemory>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        let weak = Weak::with_role(self, role, target)?;
        // SAFETY: `T::Erased` is `T` with another GC lifetime.
        Ok(unsafe { WeakHandle::holding(self, weak) })
    }
}

impl<T: ?Sized> Handle<T> {
    /// Makes a [`WeakHandle`] to the same object.
    ///
    /// # Panics
    /// If the handle belongs to another heap, or if the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let strong = mc.handle(mc.alloc_str("brief"));
    /// let weak = strong.downgrade(mc);
    /// assert_eq!(weak.upgrade(mc).as_deref(), Some("brief"));
    /// drop(strong);
    /// mc.collect();
    /// assert!(weak.upgrade(mc).is_none());
    /// # });
    /// ```
    #[track_caller]
    pub fn downgrade<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> WeakHandle<T>
    where
        T: Rebind<'gc>,
    {
        or_panic(self.try_downgrade(mc))
    }

    /// Like [`downgrade`](Self::downgrade), but returns an error if the heap has no room.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Panics
    /// If the handle belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let strong = mc.handle(mc.alloc(7u8));
    ///     assert!((0..1 << 20).any(|_| strong.try_downgrade(mc).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[track_caller]
    pub fn try_downgrade<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Result<WeakHandle<T>, OutOfMemory>
    where
        T: Rebind<'gc>,
    {
        let weak = Weak::try_new(mc, self.get(mc))?;
        // SAFETY: `T::Output` is `T` with the lifetime of `mc`.
        Ok(unsafe { WeakHandle::holding(mc, weak) })
    }
}

impl<T: ?Sized> WeakHandle<T> {
    /// # Safety
    /// `U` is `T` with the lifetime of `mc` for its GC lifetime.
    #[track_caller]
    unsafe fn holding<U: ?Sized, M: Mode>(mc: &Mutator<M>, weak: Weak<'_, U>) -> Self {
        // SAFETY: the entries' types differ as `U` and `T` do.
        Self(unsafe { Handle::holding(mc, weak.0, weak.id()) })
    }

    /// Returns the target, or `None` if a collection has found it unreachable.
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

    /// Like [`upgrade`](Self::upgrade), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the handle belongs to another heap, which may be gone.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let weak = Heap::new().enter(|mc| {
    ///     let weak = mc.weak_handle(mc.alloc(7u8));
    ///     assert!(weak.try_upgrade(mc).unwrap().is_some());
    ///     weak
    /// });
    /// Heap::new().enter(|mc| assert!(weak.try_upgrade(mc).is_err()));
    /// ```
    #[track_caller]
    pub fn try_upgrade<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Result<Option<Gc<'gc, T::Output>>, WrongHeap>
    where
        T: Rebind<'gc>,
    {
        Ok(self.0.try_get(mc)?.visible_key(mc))
    }
}

impl<T: ?Sized> PartialEq for WeakHandle<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ?Sized> Eq for WeakHandle<T> {}

impl<T: ?Sized> Hash for WeakHandle<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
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
