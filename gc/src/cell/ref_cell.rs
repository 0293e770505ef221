//! `RefCell`, with a write barrier.

use super::{forward_guard, watch::Watch};
use crate::{
    mutator::barrier,
    object::{PointerMap, Rebind, Trace, Tracer, measured},
    pointer::debug_cell,
};
use std::{
    cell::{Ref, RefCell, RefMut},
    cmp::Ordering,
    error::Error,
    fmt, mem,
};

/// A [`RefCell`] that can hold a `Gc`.
///
/// After a mutable borrow, the next [minor collection](crate::Heap#generations) scans the whole value again. For a big
/// array that changes often, prefer a [`GcVec`](crate::GcVec) or a `Gc<[GcCell<T>]>`, of which only the parts near each
/// write are scanned.
///
/// When a mutable borrow ends, the cell tells the heap how much the value's buffers have grown or shrunk.
///
/// ```
/// use tenure::{GcRefCell, Heap};
///
/// Heap::new().enter(|mc| {
///     let list = mc.alloc(GcRefCell::new(Vec::new()));
///     list.borrow_mut().push(mc.alloc(1));
///     assert_eq!(*list.borrow()[0], 1);
/// });
/// ```
#[derive(Clone, Default)]
#[repr(transparent)]
pub struct GcRefCell<T: ?Sized>(RefCell<T>);

impl<T> GcRefCell<T> {
    /// Makes a cell that holds `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let names = mc.alloc(GcRefCell::new(vec![mc.alloc_str("first")]));
    /// assert_eq!(&*names.borrow()[0], "first");
    /// # });
    /// ```
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    /// Unwraps the value.
    ///
    /// ```
    /// assert_eq!(tenure::GcRefCell::new(vec![1]).into_inner(), [1]);
    /// ```
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }

    /// Stores `value`, and returns the old one.
    ///
    /// # Panics
    /// If the value is borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// assert_eq!(cell.replace(2), 1);
    /// assert_eq!(*cell.borrow(), 2);
    /// ```
    #[track_caller]
    pub fn replace(&self, value: T) -> T
    where
        T: Trace,
    {
        mem::replace(&mut self.borrow_mut(), value)
    }

    /// Stores what `make` returns for the old value, and returns the old one.
    ///
    /// # Panics
    /// If the value is borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// assert_eq!(cell.replace_with(|old| *old + 1), 1);
    /// assert_eq!(*cell.borrow(), 2);
    /// ```
    #[track_caller]
    pub fn replace_with(&self, make: impl FnOnce(&mut T) -> T) -> T
    where
        T: Trace,
    {
        let mut old = self.borrow_mut();
        let new = make(&mut old);
        mem::replace(&mut old, new)
    }

    /// Takes the value, and leaves the default.
    ///
    /// # Panics
    /// If the value is borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let pending = GcRefCell::new(vec![1, 2]);
    /// assert_eq!(pending.take(), [1, 2]);
    /// assert!(pending.borrow().is_empty());
    /// ```
    #[track_caller]
    pub fn take(&self) -> T
    where
        T: Default + Trace,
    {
        self.replace(T::default())
    }

    /// Exchanges the values of two cells.
    ///
    /// # Panics
    /// If either is borrowed, or if they are the same.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let (left, right) = (GcRefCell::new(1), GcRefCell::new(2));
    /// left.swap(&right);
    /// assert_eq!((left.take(), right.take()), (2, 1));
    /// ```
    #[track_caller]
    pub fn swap(&self, other: &Self)
    where
        T: Trace,
    {
        mem::swap(&mut *self.borrow_mut(), &mut *other.borrow_mut());
    }
}

impl<T: ?Sized> GcRefCell<T> {
    /// Borrows the value.
    ///
    /// # Panics
    /// If it is mutably borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// let (first, second) = (cell.borrow(), cell.borrow());
    /// assert_eq!(*first + *second, 2);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[allow(clippy::should_implement_trait, reason = "it is named as on `RefCell`")]
    pub fn borrow(&self) -> GcRef<'_, T> {
        match self.try_borrow() {
            Ok(guard) => guard,
            Err(error) => refuse(&error),
        }
    }

    /// Borrows the value mutably.
    ///
    /// # Panics
    /// If it is borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let names = mc.root(mc.alloc(GcRefCell::new(Vec::<Gc<str>>::new())));
    /// mc.collect();
    /// names.get(mc).borrow_mut().push(mc.alloc_str("new"));
    /// mc.collect_minor(); // the barrier has told it of the new string
    /// assert_eq!(&*names.get(mc).borrow()[0], "new");
    /// # });
    /// ```
    #[inline(always)]
    #[track_caller]
    #[allow(clippy::should_implement_trait, reason = "it is named as on `RefCell`")]
    pub fn borrow_mut(&self) -> GcRefMut<'_, T>
    where
        T: Trace,
    {
        match self.try_borrow_mut() {
            Ok(guard) => guard,
            Err(error) => refuse(&error),
        }
    }

    /// Borrows the value.
    ///
    /// # Errors
    /// If it is mutably borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// assert_eq!(*cell.try_borrow().unwrap(), 1);
    /// let _writer = cell.borrow_mut();
    /// assert!(cell.try_borrow().is_err());
    /// ```
    #[inline(always)]
    pub fn try_borrow(&self) -> Result<GcRef<'_, T>, BorrowError> {
        self.0.try_borrow().map(GcRef).map_err(|_| BorrowError)
    }

    /// Borrows the value mutably.
    ///
    /// # Errors
    /// If it is borrowed.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// *cell.try_borrow_mut().unwrap() += 1;
    /// let reader = cell.borrow();
    /// assert!(*reader == 2 && cell.try_borrow_mut().is_err());
    /// ```
    #[inline(always)]
    pub fn try_borrow_mut(&self) -> Result<GcRefMut<'_, T>, BorrowMutError>
    where
        T: Trace,
    {
        barrier::before_write(self);
        let guard = self.0.try_borrow_mut().map_err(|_| BorrowMutError)?;
        // SAFETY: the watch is kept with the guard.
        Ok(GcRefMut { watch: unsafe { Watch::of_ref_cell(&self.0, &guard) }, guard })
    }

    /// Borrows the value mutably. `&mut self` proves that no check is needed at run time.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut cell = GcRefCell::new(1);
    /// *cell.get_mut() += 1;
    /// assert_eq!(*cell.borrow(), 2);
    /// ```
    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// Returns a raw pointer to the value. Do not write a `Gc` through it, as the collector would not learn of the
    /// write.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// assert!(std::ptr::eq(cell.as_ptr(), &*cell.borrow()));
    /// ```
    pub fn as_ptr(&self) -> *mut T {
        self.0.as_ptr()
    }
}

#[cold]
#[track_caller]
fn refuse(error: &dyn Error) -> ! {
    panic!("{error}: drop the other guard first, or use `try_borrow` or `try_borrow_mut`")
}

// SAFETY: the value is traced in place, and every mutable borrow through `&self` runs the barrier.
// A guard that is still counted while the world is stopped was leaked, so the count is ignored.
unsafe impl<T: ?Sized + Trace> Trace for GcRefCell<T> {
    const POINTERS: PointerMap = PointerMap::NONE.with_traced(T::POINTERS);

    #[inline(always)]
    fn trace(&mut self, tracer: &mut Tracer) {
        if !T::POINTERS.is_none() {
            tracer.note_cell(self);
            self.get_mut().trace(tracer);
        }
    }

    measured!(|this, meter| {
        if meter.leaves_out::<T>() {
            return 0;
        }
        // SAFETY: `in_cell` runs nothing that writes, so no mutable borrow can start during the measurement.
        unsafe { this.0.try_borrow_unguarded() }.map_or(0, |value| meter.in_cell(value))
    });
}

// SAFETY: only the traced parameter changes.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for GcRefCell<T> {
    type Output = GcRefCell<T::Output>;
}

impl<T> From<T> for GcRefCell<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: ?Sized + PartialEq> PartialEq for GcRefCell<T> {
    fn eq(&self, other: &Self) -> bool {
        *self.borrow() == *other.borrow()
    }
}

impl<T: ?Sized + Eq> Eq for GcRefCell<T> {}

impl<T: ?Sized + PartialOrd> PartialOrd for GcRefCell<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.borrow().partial_cmp(&*other.borrow())
    }
}

impl<T: ?Sized + Ord> Ord for GcRefCell<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.borrow().cmp(&*other.borrow())
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for GcRefCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_cell(self, f, |f| {
            let mut shown = f.debug_struct("GcRefCell");
            match self.try_borrow() {
                Ok(value) => shown.field("value", &value),
                Err(_) => shown.field("value", &format_args!("<borrowed>")),
            };
            shown.finish()
        })
    }
}

/// A borrow of a [`GcRefCell`]'s value.
///
/// ```
/// # use tenure::*;
/// let cell = GcRefCell::new("text");
/// let text: GcRef<&str> = cell.borrow();
/// assert_eq!(text.len(), 4);
/// ```
#[must_use]
pub struct GcRef<'a, T: ?Sized>(Ref<'a, T>);
forward_guard!(GcRef);

impl<'a, T: ?Sized> GcRef<'a, T> {
    /// Borrows the same value again. It is not a method, so that `guard.clone()` clones the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(1);
    /// let second = GcRef::clone(&cell.borrow());
    /// assert!(*second == 1 && cell.try_borrow_mut().is_err());
    /// ```
    #[allow(clippy::should_implement_trait, reason = "`Clone` would hide the value's")]
    pub fn clone(this: &Self) -> Self {
        Self(Ref::clone(&this.0))
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new((1, 2));
    /// assert_eq!(*GcRef::map(cell.borrow(), |pair| &pair.1), 2);
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&T) -> &U) -> GcRef<'a, U> {
        GcRef(Ref::map(this.0, part))
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// # Errors
    /// Gives the borrow back if `part` returns `None`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(vec![7]);
    /// assert_eq!(*GcRef::filter_map(cell.borrow(), |list| list.first()).unwrap(), 7);
    /// assert!(GcRef::filter_map(cell.borrow(), |list| list.get(1)).is_err());
    /// ```
    pub fn filter_map<U: ?Sized>(this: Self, part: impl FnOnce(&T) -> Option<&U>) -> Result<GcRef<'a, U>, Self> {
        Ref::filter_map(this.0, part).map(GcRef).map_err(Self)
    }

    /// Splits the borrow between two parts of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new((1, 2));
    /// let (left, right) = GcRef::map_split(cell.borrow(), |pair| (&pair.0, &pair.1));
    /// assert_eq!((*left, *right), (1, 2));
    /// ```
    pub fn map_split<U: ?Sized, V: ?Sized>(
        this: Self,
        parts: impl FnOnce(&T) -> (&U, &V),
    ) -> (GcRef<'a, U>, GcRef<'a, V>) {
        let (first, second) = Ref::map_split(this.0, parts);
        (GcRef(first), GcRef(second))
    }
}

/// A mutable borrow of a [`GcRefCell`]'s value.
///
/// ```
/// # use tenure::*;
/// let cell = GcRefCell::new(vec![1]);
/// let mut list: GcRefMut<Vec<u8>> = cell.borrow_mut();
/// list.push(2);
/// assert_eq!(*list, [1, 2]);
/// ```
#[must_use]
pub struct GcRefMut<'a, T: ?Sized> {
    guard: RefMut<'a, T>,
    // It comes second, as it borrows the cell anew.
    watch: Watch<'a>,
}
forward_guard!(mut GcRefMut);

impl<'a, T: ?Sized> GcRefMut<'a, T> {
    /// Narrows the borrow to a part of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new((1, 2));
    /// *GcRefMut::map(cell.borrow_mut(), |pair| &mut pair.1) = 7;
    /// assert_eq!(*cell.borrow(), (1, 7));
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&mut T) -> &mut U) -> GcRefMut<'a, U> {
        GcRefMut { guard: RefMut::map(this.guard, part), watch: this.watch }
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// # Errors
    /// Gives the borrow back if `part` returns `None`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new(vec![1]);
    /// *GcRefMut::filter_map(cell.borrow_mut(), |list| list.first_mut()).unwrap() = 7;
    /// assert_eq!(*cell.borrow(), [7]);
    /// ```
    pub fn filter_map<U: ?Sized>(
        this: Self,
        part: impl FnOnce(&mut T) -> Option<&mut U>,
    ) -> Result<GcRefMut<'a, U>, Self> {
        match RefMut::filter_map(this.guard, part) {
            Ok(guard) => Ok(GcRefMut { guard, watch: this.watch }),
            Err(guard) => Err(Self { guard, watch: this.watch }),
        }
    }

    /// Splits the borrow between two separate parts of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcRefCell::new((1, 2));
    /// let (mut left, mut right) = GcRefMut::map_split(cell.borrow_mut(), |pair| (&mut pair.0, &mut pair.1));
    /// std::mem::swap(&mut *left, &mut *right);
    /// assert_eq!((*left, *right), (2, 1));
    /// ```
    pub fn map_split<U: ?Sized, V: ?Sized>(
        this: Self,
        parts: impl FnOnce(&mut T) -> (&mut U, &mut V),
    ) -> (GcRefMut<'a, U>, GcRefMut<'a, V>) {
        let (first, second) = RefMut::map_split(this.guard, parts);
        // SAFETY: the watch is of a `RefCell`, and the copy is kept with a guard of that.
        let watch = unsafe { this.watch.split() };
        (GcRefMut { guard: first, watch }, GcRefMut { guard: second, watch: this.watch })
    }
}

/// The error of [`GcRefCell::try_borrow`]: the value is mutably borrowed.
///
/// ```
/// # use tenure::*;
/// let cell = GcRefCell::new(1);
/// let _writer = cell.borrow_mut();
/// let error: BorrowError = cell.try_borrow().unwrap_err();
/// assert!(error.to_string().contains("already mutably borrowed"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BorrowError;

impl fmt::Display for BorrowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GcRefCell already mutably borrowed")
    }
}

impl Error for BorrowError {}

/// The error of [`GcRefCell::try_borrow_mut`]: the value is borrowed.
///
/// ```
/// # use tenure::*;
/// let cell = GcRefCell::new(1);
/// let _reader = cell.borrow();
/// let error: BorrowMutError = cell.try_borrow_mut().unwrap_err();
/// assert!(error.to_string().contains("already borrowed"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BorrowMutError;

impl fmt::Display for BorrowMutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GcRefCell already borrowed")
    }
}

impl Error for BorrowMutError {}
