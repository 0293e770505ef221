//! Writing many elements of a [`GcVec`] at once.

use super::GcVec;
use crate::{
    heap::{Admits, Mutator, or_panic},
    object::Trace,
};
use std::ops::RangeBounds;

/// These methods record a whole range as written at once, which is faster than writing its elements one by one.
impl<'gc, T: Trace + Copy> GcVec<'gc, T> {
    /// Adds `values` at the end.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let bytes = GcVec::new();
    /// bytes.push(mc, b'>');
    /// bytes.extend_from_slice(mc, b"text");
    /// assert_eq!(bytes.to_vec(), b">text");
    /// # });
    /// ```
    #[track_caller]
    pub fn extend_from_slice<M: Admits<T>>(&self, mc: &'gc Mutator<M>, values: &[T]) {
        if !values.is_empty() {
            or_panic(self.with_room(mc, values.len())).write_slice(self.len(), values);
        }
    }

    /// Changes the length, filling new places with `value`.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.push(mc, 7);
    /// list.resize(mc, 3, 0);
    /// assert_eq!(list.to_vec(), [7, 0, 0]);
    /// # });
    /// ```
    #[track_caller]
    pub fn resize<M: Admits<T>>(&self, mc: &'gc Mutator<M>, len: usize, value: T) {
        self.truncate(len);
        if let more @ 1.. = len - self.len() {
            or_panic(self.with_room(mc, more)).write_repeated(self.len(), more, value);
        }
    }

    /// Overwrites `range` with `value`.
    ///
    /// # Panics
    /// If `range` is out of bounds.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3]);
    /// list.fill_range(1.., 0);
    /// assert_eq!(list.to_vec(), [1, 0, 0]);
    /// # });
    /// ```
    #[track_caller]
    pub fn fill_range(&self, range: impl RangeBounds<usize>, value: T) {
        let range = self.checked(range);
        if let Some(buffer) = self.0.get() {
            buffer.write_repeated(range.start, range.len(), value);
        }
    }

    /// Overwrites the elements from `at` on with `values`.
    ///
    /// # Panics
    /// If they would run past the end.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [0; 4]);
    /// list.copy_from_slice_at(1, &[7, 8]);
    /// assert_eq!(list.to_vec(), [0, 7, 8, 0]);
    /// # });
    /// ```
    #[track_caller]
    pub fn copy_from_slice_at(&self, at: usize, values: &[T]) {
        self.checked(at..at.saturating_add(values.len()));
        if let Some(buffer) = self.0.get() {
            buffer.write_slice(at, values);
        }
    }

    /// Overwrites the elements from `at` on with those in `range` of `source`, which may be this array.
    ///
    /// # Panics
    /// If `range` is out of the bounds of `source`, or its elements would run past the end of this array.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let list = GcVec::new();
    /// list.extend(mc, [1, 2, 3, 4]);
    /// list.copy_from(1, &list, ..3);
    /// assert_eq!(list.to_vec(), [1, 1, 2, 3]);
    /// # });
    /// ```
    #[track_caller]
    pub fn copy_from(&self, at: usize, source: &Self, range: impl RangeBounds<usize>) {
        let range = source.checked(range);
        self.checked(at..at.saturating_add(range.len()));
        if let Some((buffer, source)) = self.0.get().zip(source.0.get()) {
            buffer.write_from(at, &source, range);
        }
    }
}
