//! Roots that are strong or weak as their owner says.

use crate::{
    heap::{Admits, Mode, Mutator, or_panic},
    object::{Erase, Gc, Leaf, Rebind, Role},
    sizing::OutOfMemory,
    weak::WeakHandle,
};
use std::fmt;

/// A root that is strong or weak as a callback decides, before each collection that could free its target.
///
/// ```
/// use std::rc::Rc;
/// use tenure::{Heap, foreign::ToggleRoot};
///
/// Heap::new().enter(|mc| {
///     let widget = Rc::new("widget");
///     let watched = Rc::downgrade(&widget);
///     // The wrapper has one count itself, so any other means that the widget is in use.
///     let wrapper = ToggleRoot::new(mc, mc.alloc(widget.clone()), move || watched.strong_count() > 1);
///     mc.collect();
///     assert!(wrapper.get(mc).is_some());
///     drop(widget);
///     mc.collect();
///     assert!(wrapper.get(mc).is_none());
/// });
/// ```
pub struct ToggleRoot<T: ?Sized>(WeakHandle<T>);
crate::object::leaves! { [T: ?Sized] for ToggleRoot<T>; }

impl<T: ?Sized> ToggleRoot<T> {
    /// Makes a root that keeps `target` alive through a collection only if `is_strong` returns true just before it.
    ///
    /// `is_strong` runs on the thread that starts the collection, with no lock held. If it panics, the panic propagates
    /// from the call that would have collected, and nothing is collected. In a shared heap, other threads keep running
    /// for a moment after it has returned. The callback is dropped at the first major collection after the root or its
    /// target is gone.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # use std::{cell::Cell, rc::Rc};
    /// # Heap::new().enter(|mc| {
    /// let is_shown = Rc::new(Cell::new(true));
    /// let asked = is_shown.clone();
    /// let window = ToggleRoot::new(mc, mc.alloc_str("window"), move || asked.get());
    /// mc.collect();
    /// assert!(window.get(mc).is_some());
    /// is_shown.set(false);
    /// mc.collect();
    /// assert!(window.get(mc).is_none());
    /// # });
    /// ```
    #[track_caller]
    pub fn new<'gc, U, F, M>(mc: &'gc Mutator<M>, target: Gc<'gc, U>, is_strong: F) -> Self
    where
        U: ?Sized + Rebind<'gc, Output = U> + Erase<Erased = T>,
        T: 'static,
        F: Fn() -> bool + 'static,
        M: Admits<Leaf<F>>,
    {
        or_panic(Self::try_new(mc, target, is_strong))
    }

    /// Like [`new`](Self::new), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. `is_strong` is dropped, and is never called.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let window = mc.alloc_str("window");
    ///     assert!((0..1 << 20).any(|_| ToggleRoot::try_new(mc, window, || true).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[track_caller]
    pub fn try_new<'gc, U, F, M>(mc: &'gc Mutator<M>, target: Gc<'gc, U>, is_strong: F) -> Result<Self, OutOfMemory>
    where
        U: ?Sized + Rebind<'gc, Output = U> + Erase<Erased = T>,
        T: 'static,
        F: Fn() -> bool + 'static,
        M: Admits<Leaf<F>>,
    {
        let handle = mc.weak_handle_as(Role::Toggle, target)?;
        // Another thread may already have run the callbacks for the next collection.
        // SAFETY: this thread is running in the heap.
        unsafe { handle.0.get_unchecked() }.cell.set_strong(true);
        let entry = handle.0.watch();
        let ask = move || {
            let Some(entry) = entry() else { return false };
            // SAFETY: the heap runs this on a thread inside it, where nothing can collect meanwhile.
            let cell = unsafe { &Gc::as_ref(entry.get_unchecked()).cell };
            cell.key().inspect(|_| cell.set_strong(is_strong())).is_some()
        };
        // SAFETY: the mode admits `is_strong`, and the rest of the closure is a handle.
        unsafe { mc.call_before_collections(ask) };
        Ok(Self(handle))
    }

    /// Returns the target, or `None` if a collection found it unreachable while this root was weak.
    ///
    /// # Panics
    /// If the root belongs to another heap.
    ///
    /// # Examples
    /// ```
    /// # use tenure::{foreign::*, *};
    /// # Heap::new().enter(|mc| {
    /// let window = ToggleRoot::new(mc, mc.alloc_str("window"), || false);
    /// assert_eq!(window.get(mc).as_deref(), Some("window"));
    /// mc.collect();
    /// assert!(window.get(mc).is_none());
    /// # });
    /// ```
    #[track_caller]
    pub fn get<'gc, M: Mode>(&self, mc: &'gc Mutator<M>) -> Option<Gc<'gc, T::Output>>
    where
        T: Rebind<'gc>,
    {
        self.0.upgrade(mc)
    }
}

impl<T: ?Sized> fmt::Debug for ToggleRoot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToggleRoot").finish_non_exhaustive()
    }
}
