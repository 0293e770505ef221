//! A growable array in the collected heap.

#[cfg(feature = "serde")]
mod lending;
mod ranges;

use super::buffer::{Buffer, out_of_range};
use crate::{
    cell::GcCell,
    heap::{Admits, Mutator, or_panic},
    object::{Gc, PointerMap, Rebind, Trace, Tracer},
    sizing::OutOfMemory,
};
use std::{
    fmt, iter, mem,
    ops::{Bound, Range, RangeBounds},
};

/// A growable array whose elements are in the collected heap.
///
/// After a change, a [minor collection](crate::Heap#generations) scans only the elements near the write, whereas it
/// would scan all of a `GcRefCell<Vec<T>>`. So a push to a huge, long-lived array stays cheap. A `GcVec` is one word,
/// and needs no destructor.
///
/// The array works like a cell: it changes through `&self`, and copies elements in and out instead of lending them. So
/// it can be changed while it is iterated. Methods that take the mutator may allocate, and panic as [`Mutator::alloc`]
/// does if the heap has no room. Elements that are left in the array are dropped when a collection frees its storage.
///
/// ```
/// use tenure::{GcVec, Heap};
///
/// Heap::new().enter(|mc| {
///     let words = mc.alloc(GcVec::new());
///     words.extend(mc, ["b", "c"].map(|word| mc.alloc_str(word)));
///     words.insert(mc, 0, mc.alloc_str("a"));
///     assert_eq!(words.iter().map(|word| word.to_string()).collect::<String>(), "abc");
/// });
/// ```
#[repr(transparent)]
pub struct GcVec<'gc, T>(GcCell<Option<Gc<'gc, Buffer<T>>>>);

// SAFETY: it is its cell. The buffer is an object that is scanned by its own descriptor.
unsafe impl<T> Trace for GcVec<'_, T> {
    const POINTERS: PointerMap = GcCell::<Option<Gc<'_, ()>>>::POINTERS;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

// SAFETY: the pointer's lifetime changes, and those in the elements.
unsafe impl<'new, T: Rebind<'new, Output: Sized>> Rebind<'new> for GcVec<'_, T> {
    type Output = GcVec<'new, T::Output>;
}

impl<T> GcVec<'_, T> {
    /// Makes an empty array, without allocating.
    ///
    /// ```
    /// assert_eq!(tenure::GcVec::<u8>::new().capacity(), 0);
    /// ```
    pub const fn new() -> Self {
        Self(GcCell::new(None))
    }
}

impl<'gc, T: Trace> GcVec<'gc, T> {
    /// Makes an empty array with room for `capacity` elements.
    ///
    /// # Panics
    /// If the heap has no room. [`try_reserve`](Self::try_reserve) on a new array returns an error instead.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::<u8>::with_capacity(mc, 100);
    /// assert!(list.is_empty() && list.capacity() >= 100);
    /// # });
    /// ```
    #[track_caller]
    pub fn with_capacity<M: Admits<T>>(mc: &'gc Mutator<M>, capacity: usize) -> Self {
        Self(GcCell::new(Some(or_panic(Buffer::new(mc, capacity)))))
    }

    /// The number of elements.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// assert_eq!(list.len(), 3);
    /// # });
    /// ```
    #[inline]
    pub fn len(&self) -> usize {
        self.0.get().map_or(0, |buffer| buffer.len())
    }

    /// Whether there are no elements.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// assert!(list.is_empty());
    /// list.push(mc, 1);
    /// assert!(!list.is_empty());
    /// # });
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many elements fit before the storage must be replaced.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert_eq!(GcVec::<u8>::with_capacity(mc, 10).capacity(), 10);
    /// # });
    /// ```
    pub fn capacity(&self) -> usize {
        self.0.get().map_or(0, |buffer| buffer.capacity())
    }

    /// Makes room for `more` elements.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.push(mc, 1);
    /// list.reserve(mc, 100);
    /// assert!(list.capacity() >= 101);
    /// # });
    /// ```
    #[track_caller]
    pub fn reserve<M: Admits<T>>(&self, mc: &'gc Mutator<M>, more: usize) {
        or_panic(self.try_reserve(mc, more));
    }

    /// Like [`reserve`](Self::reserve), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The array is unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::<u64>::new();
    /// assert!(list.try_reserve(mc, usize::MAX).is_err());
    /// assert!(list.try_reserve(mc, 100).is_ok() && list.capacity() >= 100);
    /// # });
    /// ```
    pub fn try_reserve<M: Admits<T>>(&self, mc: &'gc Mutator<M>, more: usize) -> Result<(), OutOfMemory> {
        if more == 0 { Ok(()) } else { self.with_room(mc, more).map(drop) }
    }

    /// Moves the elements to storage of just their size.
    ///
    /// # Panics
    /// If the heap has no room for the new storage, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::with_capacity(mc, 100);
    /// list.push(mc, 1);
    /// list.shrink_to_fit(mc);
    /// assert_eq!((list.capacity(), list.get(0)), (1, Some(1)));
    /// # });
    /// ```
    #[track_caller]
    pub fn shrink_to_fit<M: Admits<T>>(&self, mc: &'gc Mutator<M>) {
        if self.len() < self.capacity() {
            or_panic(self.reallocate(mc, self.len()));
        }
    }

    /// Adds `value` at the end.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let names = mc.root(mc.alloc(GcVec::<Gc<str>>::new()));
    /// names.get(mc).push(mc, mc.alloc_str("first"));
    /// mc.collect();
    /// assert_eq!(names.get(mc).last().as_deref(), Some("first"));
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn push<M: Admits<T>>(&self, mc: &'gc Mutator<M>, value: T) {
        or_panic(self.with_room(mc, 1)).push(value);
    }

    /// Like [`push`](Self::push), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The array is unchanged, and the value is dropped.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let list = GcVec::new();
    ///     let refused = (0usize..).find(|&number| list.try_push(mc, number).is_err());
    ///     assert_eq!(refused, Some(list.len()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    pub fn try_push<M: Admits<T>>(&self, mc: &'gc Mutator<M>, value: T) -> Result<(), OutOfMemory> {
        self.with_room(mc, 1).map(|buffer| buffer.push(value))
    }

    /// Adds the items at the end.
    ///
    /// # Panics
    /// If the heap has no room, or if the iterator panics. The items that were added by then stay.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let squares = GcVec::new();
    /// squares.extend(mc, (1..=3).map(|n| n * n));
    /// assert_eq!(squares.to_vec(), [1, 4, 9]);
    /// # });
    /// ```
    #[track_caller]
    pub fn extend<M: Admits<T>>(&self, mc: &'gc Mutator<M>, items: impl IntoIterator<Item = T>) {
        let items = items.into_iter();
        self.reserve(mc, items.size_hint().0);
        for item in items {
            self.push(mc, item);
        }
    }

    /// Removes the last element, and returns it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let stack = GcVec::new();
    /// stack.extend(mc, [1, 2]);
    /// assert_eq!([stack.pop(), stack.pop(), stack.pop()], [Some(2), Some(1), None]);
    /// # });
    /// ```
    #[inline]
    pub fn pop(&self) -> Option<T> {
        self.0.get()?.pop()
    }

    /// Stores `value` at `index`, and drops what was there.
    ///
    /// # Panics
    /// If `index` is out of range.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// list.set(1, 7);
    /// assert_eq!(list.to_vec(), [1, 7, 3]);
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn set(&self, index: usize, value: T) {
        drop(self.replace(index, value));
    }

    /// Stores `value` at `index`, and returns what was there.
    ///
    /// # Panics
    /// If `index` is out of range.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.push(mc, String::from("old"));
    /// assert_eq!(list.replace(0, String::from("new")), "old");
    /// assert_eq!(list.pop().unwrap(), "new");
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn replace(&self, index: usize, value: T) -> T {
        self.holding(index).replace(index, value)
    }

    /// Exchanges two elements.
    ///
    /// # Panics
    /// If an index is out of range.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// list.swap(0, 2);
    /// assert_eq!(list.to_vec(), [3, 2, 1]);
    /// # });
    /// ```
    #[track_caller]
    pub fn swap(&self, first: usize, second: usize) {
        self.holding(first.max(second)).swap(first, second);
    }

    /// Puts `value` at `index`, and moves the later elements up.
    ///
    /// # Panics
    /// If `index` is past the length, or if the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 3, 4]);
    /// list.insert(mc, 1, 2);
    /// assert_eq!(list.to_vec(), [1, 2, 3, 4]);
    /// # });
    /// ```
    #[track_caller]
    pub fn insert<M: Admits<T>>(&self, mc: &'gc Mutator<M>, index: usize, value: T) {
        let later = self.checked(index..);
        self.push(mc, value);
        self.holding(index).rotate(index..later.end + 1, later.len());
    }

    /// Removes and returns the element at `index`, and moves the later ones down.
    ///
    /// # Panics
    /// If `index` is out of range.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// assert_eq!((list.remove(0), list.to_vec()), (1, vec![2, 3]));
    /// # });
    /// ```
    #[track_caller]
    pub fn remove(&self, index: usize) -> T {
        self.holding(index).rotate(index..self.len(), 1);
        self.pop().expect("the array has that element")
    }

    /// Removes and returns the element at `index`, and puts the last element in its place.
    ///
    /// # Panics
    /// If `index` is out of range.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// assert_eq!((list.swap_remove(0), list.to_vec()), (1, vec![3, 2]));
    /// # });
    /// ```
    #[track_caller]
    pub fn swap_remove(&self, index: usize) -> T {
        self.holding(index).swap(index, self.len() - 1);
        self.pop().expect("the array has that element")
    }

    /// Drops the elements from `len` on, the last first.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let stack = GcVec::new();
    /// stack.extend(mc, [1, 2, 3]);
    /// stack.truncate(1);
    /// assert_eq!(stack.to_vec(), [1]);
    /// # });
    /// ```
    pub fn truncate(&self, len: usize) {
        if mem::needs_drop::<T>() {
            (len..self.len()).for_each(|_| drop(self.pop()));
        } else if let Some(buffer) = self.0.get() {
            buffer.forget_from(len);
        }
    }

    /// Drops every element, and keeps the storage.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// list.clear();
    /// assert!(list.is_empty() && list.capacity() >= 3);
    /// # });
    /// ```
    pub fn clear(&self) {
        self.truncate(0);
    }

    #[inline(always)]
    #[track_caller]
    fn holding(&self, index: usize) -> Gc<'gc, Buffer<T>> {
        match self.0.get() {
            Some(buffer) if index < buffer.len() => buffer,
            _ => out_of_range(index..index.wrapping_add(1), self.len()),
        }
    }

    #[track_caller]
    fn checked(&self, range: impl RangeBounds<usize>) -> Range<usize> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        if start <= end && end <= self.len() { start..end } else { out_of_range(start..end, self.len()) }
    }

    #[inline(always)]
    fn with_room<M: Admits<T>>(&self, mc: &'gc Mutator<M>, more: usize) -> Result<Gc<'gc, Buffer<T>>, OutOfMemory> {
        match self.0.get() {
            Some(buffer) if more <= buffer.capacity() - buffer.len() => Ok(buffer),
            _ => self.grow(mc, more),
        }
    }

    #[cold]
    fn grow<M: Admits<T>>(&self, mc: &'gc Mutator<M>, more: usize) -> Result<Gc<'gc, Buffer<T>>, OutOfMemory> {
        let needed = self.len().checked_add(more).ok_or(OutOfMemory::overflow(usize::MAX, size_of::<T>()))?;
        self.reallocate(mc, needed.max(self.capacity().saturating_mul(2)).max(4))
    }

    fn reallocate<M: Admits<T>>(
        &self,
        mc: &'gc Mutator<M>,
        capacity: usize,
    ) -> Result<Gc<'gc, Buffer<T>>, OutOfMemory> {
        let buffer = Buffer::new(mc, capacity)?;
        if let Some(old) = self.0.replace(Some(buffer)) {
            buffer.append(&old);
        }
        Ok(buffer)
    }
}

impl<'gc, T: Trace + Copy> GcVec<'gc, T> {
    /// Returns a copy of the element at `index`, or `None` if that is out of range.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.push(mc, 7);
    /// assert_eq!((list.get(0), list.get(1)), (Some(7), None));
    /// # });
    /// ```
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        self.0.get()?.get(index)
    }

    /// Returns a copy of the last element, or `None` if the array is empty.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let stack = GcVec::new();
    /// stack.extend(mc, [1, 2]);
    /// assert_eq!(stack.last(), Some(2));
    /// # });
    /// ```
    #[inline]
    pub fn last(&self) -> Option<T> {
        self.get(self.len().checked_sub(1)?)
    }

    /// Iterates over copies of the elements, in order. The iterator reads by index, so it sees changes that are made to
    /// the array meanwhile.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let work = GcVec::new();
    /// work.push(mc, 8u32);
    /// for number in work.iter().filter(|&number| number > 1) {
    ///     work.push(mc, number / 2);
    /// }
    /// assert_eq!(work.to_vec(), [8, 4, 2, 1]);
    /// # });
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = T> {
        iter::successors(Some(0usize), |index| index.checked_add(1)).map_while(|index| self.get(index))
    }

    /// Copies the elements out.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, ["a", "b"]);
    /// assert_eq!(list.to_vec().join("+"), "a+b");
    /// # });
    /// ```
    pub fn to_vec(&self) -> Vec<T> {
        (0..self.len()).filter_map(|index| self.get(index)).collect()
    }
}

impl<T> Default for GcVec<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Trace + Copy + fmt::Debug> fmt::Debug for GcVec<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Trace + Copy + PartialEq> PartialEq for GcVec<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Trace + Copy + Eq> Eq for GcVec<'_, T> {}
