//! A rooted pointer that can be cloned and sent anywhere.

use crate::{
    heap::{Mode, Mutator},
    object::{Erase, Gc, Rebind},
    pointer::Root,
};
use std::{ffi::c_void, fmt, sync::Arc};

/// One rooted, unchanging [`Gc`].
///
/// Unlike a [`Root`], it can be cloned without a mutator, and it is `Send` and `Sync` whatever it
/// points to, since reading it needs the heap. Making one costs a `malloc`.
///
/// ```
/// let heap = tenure::Heap::new();
/// let handle = heap.enter(|mc| mc.handle(mc.alloc_str("kept")));
/// let returned = std::thread::spawn(move || handle.clone()).join().unwrap();
/// heap.enter(|mc| assert_eq!(&*returned.get(mc), "kept"));
/// ```
pub struct Handle<T: ?Sized>(Arc<Root<Gc<'static, T>>>);

// SAFETY: the root holds only a pointer, which is read inside its heap and dropped anywhere.
unsafe impl<T: ?Sized> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ?Sized> Sync for Handle<T> {}

impl<M: Mode> Mutator<M> {
    /// Keeps `target` for as long as the [`Handle`] or any clone of it exists.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let first = mc.handle(mc.alloc_str("kept"));
    /// let second = first.clone();
    /// drop(first);
    /// mc.collect();
    /// assert_eq!(&*second.get(mc), "kept");
    /// # });
    /// ```
    #[cfg_attr(feature = "profile", track_caller)]
    pub fn handle<'gc, T>(&'gc self, target: Gc<'gc, T>) -> Handle<T::Erased>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        // SAFETY: `T::Erased` is `T` with another GC lifetime.
        unsafe { Handle::holding(self, target) }
    }
}

impl<T: ?Sized> Handle<T> {
    /// # Safety
    /// `U` is `T` with the lifetime of `mc` for its GC lifetime.
    #[cfg_attr(feature = "profile", track_caller)]
    pub(crate) unsafe fn holding<U: ?Sized, M: Mode>(mc: &Mutator<M>, target: Gc<'_, U>) -> Self {
        // SAFETY: `U` differs from `T` only in its GC lifetime.
        Self(Arc::new(unsafe { Root::holding(mc, target) }))
    }

    /// A function that gives the handle back for as long as some clone of it exists.
    pub(crate) fn downgrade(&self) -> impl Fn() -> Option<Self> + use<T> {
        let weak = Arc::downgrade(&self.0);
        move || weak.upgrade().map(Self)
    }

    /// # Safety
    /// This thread is running in the handle's heap, and the pointer does not outlast a safepoint.
    pub(crate) unsafe fn get_unchecked(&self) -> Gc<'_, T> {
        // SAFETY: this thread runs in the root's heap, so the target stays put until its next safepoint.
        unsafe { self.0.get_unchecked() }
    }

    /// The pointer.
    ///
    /// # Panics
    /// If the handle belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::new();
    /// let name = heap.enter(|mc| mc.handle(mc.alloc_str("kept")));
    /// heap.enter(|mc| assert_eq!(&*name.get(mc), "kept"));
    /// ```
    #[inline]
    #[track_caller]
    pub fn get<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Gc<'gc, T::Output>
    where
        T: Rebind<'gc>,
    {
        self.0.get(mc)
    }

    /// Turns the handle into a word for a C callback's user data. It keeps its target until
    /// [`from_raw`](Self::from_raw) takes it back.
    ///
    /// ```
    /// use tenure::{Handle, Heap};
    ///
    /// let heap = Heap::new();
    /// let word = heap.enter(|mc| mc.handle(mc.alloc(7u8)).into_raw());
    /// // SAFETY: the word is from a `Handle<u8>`, and is taken back once.
    /// let handle = unsafe { Handle::<u8>::from_raw(word) };
    /// heap.enter(|mc| assert_eq!(*handle.get(mc), 7));
    /// ```
    #[must_use = "the target is kept for ever unless the word is turned back"]
    pub fn into_raw(self) -> *mut c_void {
        Arc::into_raw(self.0).cast_mut().cast()
    }

    /// Takes back a handle from [`into_raw`](Self::into_raw).
    ///
    /// # Safety
    /// `word` came from a `Handle<T>` of this very `T`, and has not been taken back yet.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let word = mc.handle(mc.alloc_str("user data")).into_raw();
    /// mc.collect();
    /// // SAFETY: the word is from a `Handle<str>`, and is taken back once.
    /// let handle = unsafe { Handle::<str>::from_raw(word) };
    /// assert_eq!(&*handle.get(mc), "user data");
    /// # });
    /// ```
    pub unsafe fn from_raw(word: *mut c_void) -> Self {
        // SAFETY: the word came from `into_raw`, and its count is taken over once.
        Self(unsafe { Arc::from_raw(word.cast_const().cast()) })
    }

    /// Clones the handle that `word` stands for, in a callback that will be called again.
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let word = mc.handle(mc.alloc_str("user data")).into_raw();
    /// for _ in 0..2 {
    ///     // SAFETY: the word is from a `Handle<str>`, and has not been taken back.
    ///     let handle = unsafe { Handle::<str>::clone_from_raw(word) };
    ///     assert_eq!(&*handle.get(mc), "user data");
    /// }
    /// // SAFETY: the same, and this is its last use.
    /// drop(unsafe { Handle::<str>::from_raw(word) });
    /// # });
    /// ```
    pub unsafe fn clone_from_raw(word: *mut c_void) -> Self {
        // SAFETY: the word still owns a count, which `ManuallyDrop` leaves with it.
        Self::clone(&std::mem::ManuallyDrop::new(unsafe { Self::from_raw(word) }))
    }
}

impl<T: ?Sized> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").finish_non_exhaustive()
    }
}
