//! A rooted pointer that can be cloned and sent anywhere.

use crate::{
    heap::{Mode, Mutator, or_panic},
    object::{Erase, Gc, Rebind},
    pointer::Root,
    space::identity::Id,
};
use std::{
    error::Error,
    ffi::c_void,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

/// A cloneable root that keeps one object alive across collections.
///
/// Unlike a [`Root`], it holds just one [`Gc`], which cannot be changed. In return it can be cloned without a mutator,
/// and it is `Send` and `Sync` whatever it points to, since only a mutator can read it. Making one costs a `malloc`.
///
/// Handles are equal if they point to the same object, so a handle can be the key of a map. Comparing and hashing need
/// no mutator, and work on any thread, even after the heap is gone.
///
/// A handle that is stored inside a heap object still keeps its target alive, so a cycle through a handle is never
/// freed. Use a [`HandleSet`](crate::HandleSet) there.
///
/// ```
/// let heap = tenure::Heap::new();
/// let handle = heap.enter(|mc| mc.handle(mc.alloc_str("kept")));
/// let returned = std::thread::spawn(move || handle.clone()).join().unwrap();
/// heap.enter(|mc| {
///     assert_eq!(&*returned.get(mc), "kept");
///     assert!(mc.handle(returned.get(mc)) == returned && mc.handle(mc.alloc_str("kept")) != returned);
/// });
/// ```
pub struct Handle<T: ?Sized>(Arc<Rooted<T>>);

struct Rooted<T: ?Sized> {
    root: Root<Gc<'static, T>>,
    /// What it is compared by. It never changes, so reading it races with no collection.
    id: Id,
}

// SAFETY: the root holds only a pointer, which is read inside its heap and dropped anywhere.
unsafe impl<T: ?Sized> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ?Sized> Sync for Handle<T> {}

impl<M: Mode> Mutator<M> {
    /// Makes a [`Handle`], which keeps `target` alive for as long as it or any clone of it exists.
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
    #[track_caller]
    pub fn handle<'gc, T>(&'gc self, target: Gc<'gc, T>) -> Handle<T::Erased>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        let id = or_panic(self.id_of(target));
        // SAFETY: `T::Erased` is `T` with another GC lifetime.
        unsafe { Handle::holding(self, target, id) }
    }
}

impl<T: ?Sized> Handle<T> {
    /// # Safety
    /// `U` is `T` with the lifetime of `mc` for its GC lifetime.
    #[track_caller]
    pub(crate) unsafe fn holding<U: ?Sized, M: Mode>(mc: &Mutator<M>, target: Gc<'_, U>, id: Id) -> Self {
        // SAFETY: `U` differs from `T` only in its GC lifetime.
        Self(Arc::new(Rooted { root: unsafe { Root::holding(mc, target) }, id }))
    }

    /// A function that gives the handle back for as long as some clone of it exists.
    pub(crate) fn watch(&self) -> impl Fn() -> Option<Self> + use<T> {
        let weak = Arc::downgrade(&self.0);
        move || weak.upgrade().map(Self)
    }

    /// # Safety
    /// This thread is running in the handle's heap, and the pointer does not outlast a safepoint.
    pub(crate) unsafe fn get_unchecked(&self) -> Gc<'_, T> {
        // SAFETY: this thread runs in the root's heap, so the target stays put until its next safepoint.
        unsafe { self.0.root.get_unchecked() }
    }

    /// Returns a pointer to the handle's object.
    ///
    /// # Panics
    /// If the handle belongs to another heap, or if the thread has entered another heap inside that of `mc`.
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
        self.0.root.get(mc)
    }

    /// Like [`get`](Self::get), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the handle belongs to another heap, which may be gone.
    ///
    /// # Panics
    /// If the thread has entered another heap inside that of `mc`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let (own, other) = (Heap::new(), Heap::new());
    /// let name = own.enter(|mc| mc.handle(mc.alloc_str("kept")));
    /// own.enter(|mc| assert_eq!(name.try_get(mc).as_deref(), Ok("kept")));
    /// other.enter(|mc| assert!(name.try_get(mc).is_err()));
    /// ```
    #[inline]
    #[track_caller]
    pub fn try_get<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Result<Gc<'gc, T::Output>, WrongHeap>
    where
        T: Rebind<'gc>,
    {
        if self.0.root.belongs_to(mc) { Ok(self.get(mc)) } else { Err(WrongHeap) }
    }

    /// Tells the profiler that the value being measured holds this handle.
    #[inline]
    pub(super) fn report_held(&self) {
        self.0.root.report_held();
    }

    /// Turns the handle into a raw pointer, to be the user data of a C callback. The target stays alive until
    /// [`from_raw`](Self::from_raw) takes the handle back.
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
    /// `word` came from `into_raw` on a `Handle<T>` with the same `T`, and has not been passed to `from_raw` yet.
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

    /// Clones the handle that `word` stands for, and leaves `word` valid. Use it in a callback that will be called
    /// again.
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

impl<T: ?Sized> PartialEq for Handle<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl<T: ?Sized> Eq for Handle<T> {}

impl<T: ?Sized> Hash for Handle<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl<T: ?Sized> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").finish_non_exhaustive()
    }
}

/// The error of reading a [`Handle`] or a [`WeakHandle`](crate::WeakHandle) in a heap that did not make it.
///
/// ```
/// # use tenure::*;
/// let handle = Heap::new().enter(|mc| mc.handle(mc.alloc(7u8)));
/// let error: WrongHeap = Heap::new().enter(|mc| handle.try_get(mc).unwrap_err());
/// assert!(error.to_string().contains("another heap"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongHeap;

impl fmt::Display for WrongHeap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this handle belongs to another heap: use it inside `enter` of the heap that made it")
    }
}

impl Error for WrongHeap {}
