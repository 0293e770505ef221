//! Finding room for a new object, and telling the collector what it needs to know about it.

use super::{allocate::or_panic, visit::Visit};
use crate::{
    OutOfMemory, TypeInfo,
    config::tunables::ALLOCATE_AHEAD_BYTES,
    config::tunables::OWNED_REPORT_BYTES,
    object::{Flags, Object, Shape},
    space::Bump,
};
use std::mem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    Movable,
    Pinned,
}

/// Each `new_` method returns an object with a header and no content. Until a pointer to it exists
/// it is plain garbage, so abandoning it is harmless.
impl Visit {
    /// `shape` is that of `info` with `len` elements.
    #[inline(always)]
    pub(super) fn new_quickly(&self, info: &'static TypeInfo, shape: Shape, len: usize) -> Option<Object> {
        let mut buffer = Bump { cursor: self.cursor.get(), limit: self.limit.get() };
        let payload = if shape.is_small() { buffer.take(shape)? } else { return None };
        self.cursor.set(buffer.cursor);
        payload.prefetch_ahead(ALLOCATE_AHEAD_BYTES);
        // SAFETY: the room was taken for this shape.
        Some(unsafe { Object::create(payload, info, len) })
    }

    /// It takes one word and returns one, to keep the code at each call of `alloc` short.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn new_or_panic(&self, info: &'static TypeInfo) -> Object {
        or_panic(self.new_slowly(info, 0, Placement::Movable))
    }

    #[inline(always)]
    pub(super) fn new_unfilled(
        &self,
        info: &'static TypeInfo,
        len: usize,
        placement: Placement,
    ) -> Result<Object, OutOfMemory> {
        let shape = info.checked_shape(len).filter(|_| placement == Placement::Movable);
        match shape.and_then(|shape| self.new_quickly(info, shape, len)) {
            Some(object) => Ok(object),
            None => self.new_slowly(info, len, placement),
        }
    }

    #[cold]
    #[inline(never)]
    fn new_slowly(&self, info: &'static TypeInfo, len: usize, placement: Placement) -> Result<Object, OutOfMemory> {
        let overflow = || OutOfMemory::overflow(len, info.elements.map_or(0, |elements| elements.size));
        let shape = info.checked_shape(len).ok_or_else(overflow)?;
        let payload = self.with_collector(|collector| {
            let mut buffer = self.seat().buffer.get();
            // SAFETY: the object is created below.
            let payload = unsafe {
                collector.allocate(shape, (placement == Placement::Movable).then_some(&mut buffer), self.ticket.0)
            };
            self.seat().buffer.set(buffer);
            payload
        })?;
        // SAFETY: the room was taken for this shape.
        let object = unsafe { Object::create(payload, info, len) };
        if placement == Placement::Pinned {
            object.add_flags(Flags::PINNED);
        }
        Ok(object)
    }

    /// Lists a new object if `T`, its content, has a destructor.
    ///
    /// # Safety
    /// The object is whole, and is not listed yet.
    #[inline(always)]
    pub(super) unsafe fn adopt<T>(&self, object: Object) {
        if mem::needs_drop::<T>() {
            // SAFETY: the caller's promise.
            unsafe { self.list_droppable(object) };
        }
    }

    /// # Safety
    /// As for [`Visit::adopt`].
    unsafe fn list_droppable(&self, object: Object) {
        let seat = self.seat();
        let mut droppable = seat.droppable.borrow_mut();
        if droppable.len() == droppable.capacity() {
            self.core().home.require("allocate in a heap");
        }
        droppable.push(object);
        drop(droppable);
        // SAFETY: nothing else has the object yet.
        let owned = unsafe { object.owned_bytes() }.saturating_add(seat.unreported_bytes.take());
        if owned < OWNED_REPORT_BYTES {
            seat.unreported_bytes.set(owned);
        } else {
            self.with_collector(|collector| collector.add_owned(owned));
        }
    }
}
