//! Handles that keep their targets only for as long as a traced set lives. This gives a [`table`] its types.

mod table;

use crate::{
    cell::TableLock,
    heap::{Mode, Mutator, or_panic},
    object::{Erase, Gc, PointerMap, Rebind, Trace, Tracer},
    pointer::untyped,
    sizing::OutOfMemory,
};
use std::{
    error::Error,
    fmt,
    marker::PhantomData,
    mem,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};
use table::{Lease, Table};

/// A traced set that keeps objects alive for `'static` [`HandleToken`]s, which closures and futures can capture.
///
/// An object stays alive while its token exists *and* the set is reachable. So an object can own both a set and a
/// closure whose tokens lead back to that object, and the cycle is still freed. A cycle through a
/// [`Handle`](crate::Handle) never is.
///
/// A `HandleSet` is a pointer to a table in the heap, so its copies are the same set. The table reuses the slots of
/// dropped tokens, and does not shrink.
///
/// ```
/// use tenure::{GcRefCell, HandleSet, Heap, Leaf, Trace};
///
/// #[derive(Trace)]
/// struct Button<'gc> {
///     label: String,
///     captures: HandleSet<'gc>,
///     on_click: GcRefCell<Option<Leaf<Box<dyn Fn(HandleSet<'_>) -> usize>>>>,
/// }
///
/// Heap::new().enter(|mc| {
///     let button = mc.alloc(Button { label: "OK".into(), captures: HandleSet::new(mc), on_click: None.into() });
///     let this = button.captures.insert(mc, button);
///     *button.on_click.borrow_mut() = Some(Leaf(Box::new(move |captures| captures.get(&this).label.len())));
///     assert_eq!(button.on_click.borrow().as_ref().unwrap()(button.captures), 2);
///
///     let button = mc.weak_handle(button);
///     mc.collect();
///     assert!(button.upgrade(mc).is_none());
/// });
/// ```
// The lock makes it invariant, which it must be, as it gives `'gc` to types that it has forgotten.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct HandleSet<'gc>(Gc<'gc, TableLock<Table<'gc>>>);

/// Stands for one object in a [`HandleSet`]. The set keeps the object alive until the token's last clone is dropped.
///
/// `T` is the object's type with `'static` in place of the GC lifetime. A token is `Send` and `Sync` whatever `T` is.
/// It can be cloned and dropped anywhere, even after its heap is gone.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let set = mc.root(HandleSet::new(mc));
/// let token: HandleToken<str> = set.get(mc).insert(mc, mc.alloc_str("kept"));
/// let token = std::thread::spawn(move || token.clone()).join().unwrap();
/// mc.collect();
/// assert_eq!(&*set.get(mc).get(&token), "kept");
/// # });
/// ```
pub struct HandleToken<T: ?Sized> {
    lease: Arc<Lease>,
    /// Where the target once was. Only its length or vtable is still good.
    original: *const T,
    /// With a shorter lifetime, the target could be rebound wrongly.
    invariant: PhantomData<*mut T>,
}

// SAFETY: the pointer is never followed, and the target is reached only through the set, inside its heap.
unsafe impl<T: ?Sized> Send for HandleToken<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ?Sized> Sync for HandleToken<T> {}

impl<T: ?Sized> Unpin for HandleToken<T> {}
impl<T: ?Sized> UnwindSafe for HandleToken<T> {}
impl<T: ?Sized> RefUnwindSafe for HandleToken<T> {}

crate::object::leaves! { [T: ?Sized] for HandleToken<T>; }

impl<'gc> HandleSet<'gc> {
    /// Makes an empty set.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert!(HandleSet::new(mc).is_empty());
    /// # });
    /// ```
    #[track_caller]
    pub fn new<M: Mode>(mc: &'gc Mutator<M>) -> Self {
        or_panic(Self::try_new(mc))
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
    ///     assert!((0..1 << 20).any(|_| HandleSet::try_new(mc).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<M: Mode>(mc: &'gc Mutator<M>) -> Result<Self, OutOfMemory> {
        // SAFETY: a table holds only pointers and counts, and is used under its lock.
        unsafe { mc.try_alloc_unchecked(TableLock::new(Table::default())) }.map(Self)
    }

    /// Adds `target`, and returns its token. The target stays alive for as long as the set is reachable and the token
    /// or a clone of it exists.
    ///
    /// Each call takes a slot and a `malloc`, even for an object that is in the set already.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does, or if the set belongs to another heap than `mc`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (set, text) = (mc.root(HandleSet::new(mc)), mc.alloc_str("kept"));
    /// let (token, weak) = (set.get(mc).insert(mc, text), mc.weak_handle(text));
    /// mc.collect();
    /// assert!(weak.upgrade(mc).is_some());
    /// drop(token);
    /// mc.collect();
    /// assert!(weak.upgrade(mc).is_none());
    /// # });
    /// ```
    #[track_caller]
    pub fn insert<T, M: Mode>(self, mc: &'gc Mutator<M>, target: Gc<'gc, T>) -> HandleToken<T::Erased>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        or_panic(self.try_insert(mc, target))
    }

    /// Like [`insert`](Self::insert), but returns an error if there is no room.
    ///
    /// # Errors
    /// If there is no room for more slots. The set is unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (set, target) = (HandleSet::new(mc), mc.alloc(7u8));
    ///     let tokens: Vec<_> = std::iter::from_fn(|| set.try_insert(mc, target).ok()).collect();
    ///     assert_eq!(set.len(), tokens.len());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    // `Output = T` proves that `'gc` is the only lifetime in which `T` differs from `T::Erased`.
    pub fn try_insert<T, M: Mode>(
        self,
        mc: &'gc Mutator<M>,
        target: Gc<'gc, T>,
    ) -> Result<HandleToken<T::Erased>, OutOfMemory>
    where
        T: ?Sized + Rebind<'gc, Output = T> + Erase,
    {
        mc.home().require("use a set of handles in a heap");
        mc.require_own(Gc::object(self.0));
        let lease = self.0.lock().insert(mc, untyped(target))?;
        // SAFETY: the two types differ only in lifetimes, so pointers to them are alike.
        let original = unsafe { mem::transmute_copy::<*const T, *const T::Erased>(&Gc::as_ptr(target)) };
        Ok(HandleToken { lease, original, invariant: PhantomData })
    }

    /// The object that `token` stands for.
    ///
    /// # Panics
    /// If the token belongs to another set.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let set = HandleSet::new(mc);
    /// let (number, text) = (set.insert(mc, mc.alloc(7u8)), set.insert(mc, mc.alloc_str("seven")));
    /// assert_eq!((*set.get(&number), &*set.get(&text)), (7, "seven"));
    /// # });
    /// ```
    #[track_caller]
    pub fn get<T: ?Sized + Rebind<'gc>>(self, token: &HandleToken<T>) -> Gc<'gc, T::Output> {
        match self.try_get(token) {
            Ok(target) => target,
            Err(error) => panic!("{error}"),
        }
    }

    /// Like [`get`](Self::get), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the token belongs to another set.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (own, other) = (HandleSet::new(mc), HandleSet::new(mc));
    /// let token = own.insert(mc, mc.alloc(7u8));
    /// assert!(own.try_get(&token).is_ok() && other.try_get(&token).is_err());
    /// # });
    /// ```
    pub fn try_get<T: ?Sized + Rebind<'gc>>(self, token: &HandleToken<T>) -> Result<Gc<'gc, T::Output>, WrongSet> {
        let target = Gc::object(self.0.lock().target_of(&token.lease).ok_or(WrongSet)?);
        // SAFETY: the slot has followed the object that `original` pointed to, as the lease has lasted. That object
        // is a `T` under the set's own GC lifetime, and pointers to the two types are alike.
        unsafe {
            let original = mem::transmute_copy::<*const T, *mut T::Output>(&token.original);
            Ok(Gc::moved_to(Gc::from_ptr(original), target))
        }
    }

    /// How many tokens exist, not counting clones.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let set = HandleSet::new(mc);
    /// let token = set.insert(mc, mc.alloc(7u8));
    /// let _clone = token.clone();
    /// assert_eq!(set.len(), 1);
    /// # });
    /// ```
    pub fn len(self) -> usize {
        self.0.lock().len()
    }

    /// Whether no token exists.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let set = HandleSet::new(mc);
    /// drop(set.insert(mc, mc.alloc(7u8)));
    /// assert!(set.is_empty());
    /// # });
    /// ```
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

// SAFETY: it is one thin `Gc`.
unsafe impl Trace for HandleSet<'_> {
    const POINTERS: PointerMap = PointerMap::THIN_POINTER;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

// SAFETY: `try_insert` proved that the hidden types have no other lifetime.
unsafe impl<'new> Rebind<'new> for HandleSet<'_> {
    type Output = HandleSet<'new>;
}

impl fmt::Debug for HandleSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HandleSet").finish_non_exhaustive()
    }
}

impl<T: ?Sized> Clone for HandleToken<T> {
    fn clone(&self) -> Self {
        Self { lease: Arc::clone(&self.lease), ..*self }
    }
}

impl<T: ?Sized> fmt::Debug for HandleToken<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HandleToken").finish_non_exhaustive()
    }
}

/// The error of using a [`HandleToken`] with a set that did not make it.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let token = HandleSet::new(mc).insert(mc, mc.alloc(7u8));
/// let error: WrongSet = HandleSet::new(mc).try_get(&token).unwrap_err();
/// assert!(error.to_string().contains("another set"));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongSet;

impl fmt::Display for WrongSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this token belongs to another set: use it with the `HandleSet` that made it")
    }
}

impl Error for WrongSet {}
