//! The object behind a `GcVec`, and the two behind a `GcMap`: a count, and room for elements of which that many
//! are filled.
//!
//! The methods are safe, check their indices, run the barrier and record [`growth`]. They run none of the
//! program's code while they hold a slot, and lend no reference to an element, so nothing can come between.

use crate::{
    cell::GcCell,
    heap::{Admits, Mode, Mutator},
    mutator::{barrier, growth},
    object::{Gc, Meter, Object, Shallow, Trace, TypeInfo},
    platform::Address,
    sizing::OutOfMemory,
};
use std::{cell::Cell, ops::Range, ptr};

/// The fixed part of the object. The elements follow it.
#[repr(C)]
pub(super) struct Buffer<T> {
    len: Cell<usize>,
    elements: Cell<[T; 0]>,
}

impl<T: Trace> Buffer<T> {
    pub(super) fn new<M: Admits<T>>(mc: &Mutator<M>, capacity: usize) -> Result<Gc<'_, Self>, OutOfMemory> {
        // SAFETY: the mode admits `T`.
        unsafe { Self::new_part_of::<super::GcVec<'_, T>, M>(mc, capacity) }
    }

    /// Makes a buffer that profiles show under the name of `Whole`.
    ///
    /// # Safety
    /// A `T` is fit for the mode, as [`Admits`] defines that.
    pub(super) unsafe fn new_part_of<Whole, M: Mode>(
        mc: &Mutator<M>,
        capacity: usize,
    ) -> Result<Gc<'_, Self>, OutOfMemory> {
        // SAFETY: the descriptor is that of a counted buffer, which is whole once its count is zero.
        unsafe {
            let object = mc.new_counted(TypeInfo::of_counted::<Whole, T>(), capacity)?;
            Ok(Gc::from_ptr(object.address().as_ptr()))
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len.get()
    }

    #[inline(always)]
    pub(super) fn capacity(&self) -> usize {
        // SAFETY: a buffer is always the payload of an object with elements.
        unsafe { Object::at(Address::of(self)).stored_len() }
    }

    /// The slots of `range`, which must lie within the first `bound`.
    #[inline(always)]
    #[track_caller]
    fn slots(&self, range: Range<usize>, bound: usize) -> *mut T {
        if range.start > range.end || range.end > bound {
            out_of_range(range, bound);
        }
        (Address::of(self) + size_of::<Self>() + range.start * size_of::<T>()).as_ptr()
    }

    /// The filled slots. Whoever borrows them must keep the methods that write from running meanwhile.
    #[inline(always)]
    pub(super) fn filled(&self) -> *mut [T] {
        ptr::slice_from_raw_parts_mut(self.slots(0..0, 0), self.len())
    }

    /// Like `slots`, for writing.
    #[inline(always)]
    #[track_caller]
    fn slots_to_write(&self, range: Range<usize>, bound: usize) -> *mut T {
        let (slots, count) = (self.slots(range.clone(), bound), range.len());
        if !T::POINTERS.is_none() {
            barrier::before_writing_elements(slots, count);
        }
        slots
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<T>
    where
        T: Copy,
    {
        // SAFETY: the slot is filled.
        (index < self.len()).then(|| unsafe { self.slots(index..index + 1, self.len()).read() })
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn replace(&self, index: usize, value: T) -> T {
        // SAFETY: the slot is filled, and stays so.
        let write = |value| unsafe { self.slots_to_write(index..index.wrapping_add(1), self.len()).replace(value) };
        growth::replace(Address::of(self), value, write, || self.owned_by(index))
    }

    /// There must be room.
    #[inline(always)]
    pub(super) fn push(&self, value: T) {
        let size = Meter::shallow(&value);
        let len = self.len();
        // SAFETY: the slot is the first empty one.
        unsafe { self.slots_to_write(len..len + 1, self.capacity()).write(value) };
        self.len.set(len + 1);
        growth::record(Address::of(self), 0, size, || self.owned_by(len));
    }

    #[inline(always)]
    pub(super) fn pop(&self) -> Option<T> {
        let last = self.len().checked_sub(1)?;
        self.len.set(last);
        // SAFETY: the slot was filled, and no longer counts as such.
        let value = unsafe { self.slots(last..last + 1, last + 1).read() };
        growth::record(Address::of(self), Meter::shallow(&value).bytes, Shallow::default(), || 0);
        Some(value)
    }

    /// All that the element at `index` owns, if there is one.
    fn owned_by(&self, index: usize) -> usize {
        // SAFETY: the slot is filled, and a cell is its value. Like a cell, it is written through `&self`.
        let cell = || unsafe { &*self.slots(index..index + 1, self.len()).cast::<GcCell<T>>() };
        if index < self.len() { cell().owned_bytes() } else { 0 }
    }

    /// Forgets the elements from `len` on, without dropping them.
    pub(super) fn forget_from(&self, len: usize) {
        self.len.set(len.min(self.len()));
    }

    /// Moves the first `count` elements of `range` to its end.
    #[track_caller]
    pub(super) fn rotate(&self, range: Range<usize>, count: usize) {
        let len = range.len();
        // SAFETY: the slots are filled, and nothing else refers to them.
        unsafe { &mut *ptr::slice_from_raw_parts_mut(self.slots_to_write(range, self.len()), len) }.rotate_left(count);
    }

    #[track_caller]
    pub(super) fn swap(&self, first: usize, second: usize) {
        let [first, second] =
            [first, second].map(|index| self.slots_to_write(index..index.wrapping_add(1), self.len()));
        // SAFETY: both slots are filled, and they may be the same.
        unsafe { ptr::swap(first, second) };
    }

    /// Moves all of `other`'s elements to this one's end. There must be room.
    pub(super) fn append(&self, other: &Self) {
        let (len, count) = (self.len(), other.len());
        // SAFETY: filled slots move to empty ones, and `other` then forgets them.
        unsafe {
            self.slots_to_write(len..len + count, self.capacity()).copy_from(other.slots(0..count, count), count)
        };
        other.len.set(0);
        self.len.set(len + count);
    }

    /// The slots for `count` copies from `at` on. They may run past the end, which then moves.
    #[track_caller]
    fn overwrite(&self, at: usize, count: usize) -> *mut T
    where
        T: Copy,
    {
        self.slots(at..at, self.len());
        let slots = self.slots_to_write(at..at.saturating_add(count), self.capacity());
        self.len.set(self.len().max(at + count));
        slots
    }

    #[track_caller]
    pub(super) fn write_slice(&self, at: usize, values: &[T])
    where
        T: Copy,
    {
        // SAFETY: no reference leads into a buffer, so the two do not overlap.
        unsafe { self.overwrite(at, values.len()).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }

    #[track_caller]
    pub(super) fn write_repeated(&self, at: usize, count: usize, value: T)
    where
        T: Copy,
    {
        let slots = self.overwrite(at, count);
        // SAFETY: there are that many slots.
        (0..count).for_each(|index| unsafe { slots.add(index).write(value) });
    }

    /// `source` may be this buffer.
    #[track_caller]
    pub(super) fn write_from(&self, at: usize, source: &Self, range: Range<usize>)
    where
        T: Copy,
    {
        let (from, count) = (source.slots(range.clone(), source.len()), range.len());
        // SAFETY: the source's slots are filled.
        unsafe { self.overwrite(at, count).copy_from(from, count) };
    }
}

#[cold]
#[track_caller]
pub(super) fn out_of_range(range: Range<usize>, len: usize) -> ! {
    if range.end == range.start.wrapping_add(1) {
        panic!("index {} is out of range for a GcVec of length {len}", range.start)
    }
    panic!("range {range:?} is out of range for a GcVec of length {len}")
}
