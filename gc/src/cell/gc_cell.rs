//! `Cell`, with a write barrier.

use crate::{
    mutator::{barrier, growth},
    object::{Meter, PointerMap, Rebind, Trace, Tracer, measured},
    platform::Address,
};
use std::{cell::Cell, cmp::Ordering, fmt, mem::needs_drop, ptr};

/// A [`Cell`] that can hold a `Gc`.
///
/// It works wherever it is stored: in an object, in a `Vec` that an object owns, in a root or on
/// the stack. It is fastest directly in an object. For data without a `Gc`, a plain `Cell` will do.
///
/// ```
/// use tenure::{GcCell, Heap};
///
/// Heap::new().enter(|mc| {
///     let slot = mc.alloc(GcCell::new(mc.alloc_str("old")));
///     slot.set(mc.alloc_str("new"));
///     assert_eq!(&*slot.get(), "new");
/// });
/// ```
#[derive(Default)]
#[repr(transparent)]
pub struct GcCell<T: ?Sized>(Cell<T>);

impl<T> GcCell<T> {
    /// Makes a cell that holds `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let name = mc.alloc(GcCell::new(mc.alloc_str("first")));
    /// assert_eq!(&*name.get(), "first");
    /// # });
    /// ```
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    /// Copies the value out.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let target = mc.alloc(7);
    /// assert!(Gc::ptr_eq(GcCell::new(target).get(), target));
    /// # });
    /// ```
    #[inline(always)]
    pub const fn get(&self) -> T
    where
        T: Copy,
    {
        self.0.get()
    }

    /// Stores `value`, and drops the old one.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let name = mc.root(mc.alloc(GcCell::new(mc.alloc_str("old"))));
    /// mc.collect();
    /// name.get(mc).set(mc.alloc_str("new"));
    /// mc.collect_minor(); // the barrier has told it of the new string
    /// assert_eq!(&*name.get(mc).get(), "new");
    /// # });
    /// ```
    #[inline(always)]
    pub fn set(&self, value: T)
    where
        T: Trace,
    {
        drop(self.replace(value));
    }

    /// Stores `value`, and returns the old one.
    ///
    /// ```
    /// # use tenure::*;
    /// let cell = GcCell::new(1);
    /// assert_eq!((cell.replace(2), cell.get()), (1, 2));
    /// ```
    #[inline(always)]
    pub fn replace(&self, value: T) -> T
    where
        T: Trace,
    {
        barrier::before_write(self);
        growth::replace(Address::of(self), value, |value| self.0.replace(value), || self.owned_bytes())
    }

    /// Takes the value, and leaves the default.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let pending = GcCell::new(Some(mc.alloc_str("job")));
    /// assert_eq!(pending.take().as_deref(), Some("job"));
    /// assert!(pending.get().is_none());
    /// # });
    /// ```
    #[inline]
    pub fn take(&self) -> T
    where
        T: Default + Trace,
    {
        self.replace(T::default())
    }

    /// Replaces the value with what `change` returns for it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let count = GcCell::new(mc.alloc(1u32));
    /// count.update(|old| mc.alloc(*old + 1));
    /// assert_eq!(*count.get(), 2);
    /// # });
    /// ```
    #[inline]
    pub fn update(&self, change: impl FnOnce(T) -> T)
    where
        T: Copy + Trace,
    {
        self.set(change(self.get()));
    }

    /// Exchanges the values of two cells.
    ///
    /// # Panics
    /// If the cells overlap without being the same, as [`Cell::swap`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let (left, right) = (GcCell::new(1), GcCell::new(2));
    /// left.swap(&right);
    /// assert_eq!((left.get(), right.get()), (2, 1));
    /// ```
    #[inline]
    #[track_caller]
    pub fn swap(&self, other: &Self)
    where
        T: Trace,
    {
        barrier::before_write(self);
        barrier::before_write(other);
        self.0.swap(&other.0);
        if needs_drop::<T>() {
            // SAFETY: the cells are not `Sync`, and `unguarded` runs nothing that writes.
            let [here, there] =
                [self, other].map(|cell| Meter::unguarded(|| Meter::shallow(unsafe { &*cell.as_ptr() })));
            growth::record(Address::of(self), there.bytes, here, || 0);
            growth::record(Address::of(other), here.bytes, there, || 0);
        }
    }

    /// Unwraps the value.
    ///
    /// ```
    /// assert_eq!(tenure::GcCell::new(vec![1]).into_inner(), [1]);
    /// ```
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T: ?Sized> GcCell<T> {
    /// Borrows the value mutably.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut list = GcCell::new(vec![1]);
    /// list.get_mut().push(2);
    /// assert_eq!(list.take(), [1, 2]);
    /// ```
    #[inline(always)]
    pub const fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// Views a unique borrow as a cell.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut count = 0;
    /// GcCell::from_mut(&mut count).set(1);
    /// assert_eq!(count, 1);
    /// ```
    pub const fn from_mut(value: &mut T) -> &Self {
        // SAFETY: the wrapper is transparent.
        unsafe { &*(ptr::from_ref(Cell::from_mut(value)) as *const Self) }
    }

    /// Returns a raw pointer to the value. Do not write a `Gc` through it, as the collector would not learn of the
    /// write.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut cell = GcCell::new(1);
    /// assert_eq!(cell.as_ptr(), std::ptr::from_mut(cell.get_mut()));
    /// ```
    pub const fn as_ptr(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T> GcCell<[T]> {
    /// Views a cell of a slice as a slice of cells.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut numbers = [1, 2, 3];
    /// let cells = GcCell::from_mut(&mut numbers[..]).as_slice_of_cells();
    /// cells[0].swap(&cells[2]);
    /// assert_eq!(numbers, [3, 2, 1]);
    /// ```
    pub const fn as_slice_of_cells(&self) -> &[GcCell<T>] {
        // SAFETY: both wrappers are transparent, and the barrier works at any address within a cell.
        unsafe { &*(ptr::from_ref(self.0.as_slice_of_cells()) as *const [GcCell<T>]) }
    }
}

impl<T, const N: usize> GcCell<[T; N]> {
    /// Views a cell of an array as an array of cells.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let registers = mc.alloc(GcCell::new([0; 3]));
    /// registers.as_array_of_cells()[1].set(7);
    /// assert_eq!(registers.get(), [0, 7, 0]);
    /// # });
    /// ```
    pub const fn as_array_of_cells(&self) -> &[GcCell<T>; N] {
        // SAFETY: as in `as_slice_of_cells`.
        unsafe { &*ptr::from_ref(self.0.as_array_of_cells()).cast() }
    }
}

// SAFETY: the cell is its value, and every write through `&self` runs the barrier.
unsafe impl<T: ?Sized + Trace> Trace for GcCell<T> {
    // Adding the map as a field drops its niche, which a cell hides.
    const POINTERS: PointerMap = PointerMap::NONE.with_field(0, T::POINTERS);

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
        // SAFETY: the cell is not `Sync`, and `in_cell` runs nothing that writes.
        meter.in_cell(unsafe { &*this.as_ptr() })
    });
}

// SAFETY: only the traced parameter changes.
unsafe impl<'new, T: ?Sized + Rebind<'new>> Rebind<'new> for GcCell<T> {
    type Output = GcCell<T::Output>;
}

impl<T> From<T> for GcCell<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Copy> Clone for GcCell<T> {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

impl<T: Copy + PartialEq> PartialEq for GcCell<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Copy + Eq> Eq for GcCell<T> {}

impl<T: Copy + PartialOrd> PartialOrd for GcCell<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.partial_cmp(&other.0)
    }
}

impl<T: Copy + Ord> Ord for GcCell<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for GcCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GcCell").field("value", &self.get()).finish()
    }
}
