//! Filling an object from an iterator, which may allocate, panic or lie about its length.

use super::{Mode, Mutator, new_object::Placement};
use crate::{
    object::{Object, TypeInfo},
    sizing::OutOfMemory,
};
use std::{mem, ptr};

impl<M: Mode> Mutator<M> {
    /// An object that holds `fixed` and then the items, and their number.
    ///
    /// # Safety
    /// `info` describes such an object, and the heap's mode admits its parts.
    #[inline(always)]
    pub(crate) unsafe fn new_sequence<H, T>(
        &self,
        info: &'static TypeInfo,
        fixed: H,
        mut items: impl Iterator<Item = T>,
        placement: Placement,
    ) -> Result<(Object, usize), OutOfMemory> {
        // The usual iterator knows its length, and is written straight into the heap.
        let (least, most) = items.size_hint();
        let room = if most == Some(least) { least } else { 0 };
        let mut filled = Filling::<T>::new(self.stay.new_unfilled(info, room, placement)?, info);
        while let Some(item) = items.next() {
            if filled.len == room {
                filled = self.finish_elsewhere(filled, item, &mut items, placement)?;
                break;
            }
            // SAFETY: there is room for another element.
            unsafe { filled.first.add(filled.len).write(item) };
            filled.len += 1;
        }
        // If the iterator's destructor panics, the elements are still this function's to drop.
        drop(items);
        let (object, len) = (filled.object, filled.len);
        mem::forget(filled);
        // SAFETY: the object has `len` elements, in room for at least that many, and now gets the rest.
        unsafe {
            object.set_len(len);
            object.address().as_ptr::<H>().write(fixed);
            self.stay.adopt(object, info, len)?;
        }
        Ok((object, len))
    }

    /// Gathers the items in a vector to count them, and moves them to an object of the right size.
    #[inline(never)]
    fn finish_elsewhere<T>(
        &self,
        mut start: Filling<T>,
        next: T,
        rest: impl Iterator<Item = T>,
        placement: Placement,
    ) -> Result<Filling<T>, OutOfMemory> {
        let mut items = Vec::new();
        self.grow(&mut items, start.len + 1)?;
        // SAFETY: the elements move to the vector, which has room for them.
        unsafe {
            start.first.copy_to_nonoverlapping(items.as_mut_ptr(), start.len);
            items.set_len(mem::take(&mut start.len));
        }
        for item in [next].into_iter().chain(rest) {
            if items.len() == items.capacity() {
                self.grow(&mut items, 1)?;
            }
            items.push(item);
        }
        let info = start.object.info();
        let mut filled = Filling::<T>::new(self.stay.new_unfilled(info, items.len(), placement)?, info);
        filled.len = items.len();
        // SAFETY: the elements move to the object, which has room for them.
        unsafe {
            items.set_len(0);
            filled.first.copy_from_nonoverlapping(items.as_ptr(), filled.len);
        }
        Ok(filled)
    }

    /// Fails, where a plain vector would abort or outgrow the heap's limit.
    pub(crate) fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
        let bytes = (items.len() + more).saturating_mul(size_of::<T>());
        let fits =
            self.with_collector(|collector| collector.sizer().could_ever_fit(bytes)) && items.try_reserve(more).is_ok();
        if fits { Ok(()) } else { Err(self.with_collector(|collector| collector.fail(bytes, bytes))) }
    }
}

/// The elements written so far, which are dropped if the object is never finished.
struct Filling<T> {
    object: Object,
    first: *mut T,
    len: usize,
}

impl<T> Filling<T> {
    #[inline(always)]
    fn new(object: Object, info: &TypeInfo) -> Self {
        Self { object, first: (object.address() + info.size()).as_ptr(), len: 0 }
    }
}

impl<T> Drop for Filling<T> {
    fn drop(&mut self) {
        // SAFETY: that many elements were written, and the object is in no list of destructors.
        unsafe { ptr::slice_from_raw_parts_mut(self.first, self.len).drop_in_place() }
    }
}
