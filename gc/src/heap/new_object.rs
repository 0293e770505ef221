//! Finding room for a new object, and telling the collector what it needs to know about it.

use super::{allocate::or_panic, stay::Stay};
use crate::{
    collect::Collector,
    config::tunables::OWNED_REPORT_BYTES,
    object::{Flags, Object, Shape, Trace, TypeInfo},
    sizing::OutOfMemory,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    Movable,
    Pinned,
}

/// Each `new_` method returns an object with a header and no content. Until a pointer to it exists
/// it is plain garbage, so abandoning it is harmless.
impl Stay {
    #[inline(always)]
    pub(super) fn new_fast<T: Trace>(&self) -> Option<Object> {
        let payload = self.attachment.tlab.take(const { TypeInfo::of::<T>().shape(0) })?;
        // SAFETY: the room was taken for this shape.
        Some(unsafe { Object::create(payload, TypeInfo::of::<T>(), 0) })
    }

    /// It takes one word and returns one, to keep the code at each call of `alloc` short.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn new_or_panic(&self, info: &'static TypeInfo) -> Object {
        or_panic(self.new_slow(info, 0, Placement::Movable))
    }

    #[inline(always)]
    pub(super) fn new_unfilled(
        &self,
        info: &'static TypeInfo,
        len: usize,
        placement: Placement,
    ) -> Result<Object, OutOfMemory> {
        let shape = info.checked_shape(len).filter(|_| placement == Placement::Movable);
        match shape.and_then(|shape| self.attachment.tlab.take(shape)) {
            // SAFETY: the room was taken for this shape.
            Some(payload) => Ok(unsafe { Object::create(payload, info, len) }),
            None => self.new_slow(info, len, placement),
        }
    }

    #[cold]
    #[inline(never)]
    fn new_slow(&self, info: &'static TypeInfo, len: usize, placement: Placement) -> Result<Object, OutOfMemory> {
        let overflow = || OutOfMemory::overflow(len, info.elements.map_or(0, |elements| elements.size));
        let (shape, is_movable) = (info.checked_shape(len).ok_or_else(overflow)?, placement == Placement::Movable);
        #[cfg(feature = "profile")]
        if self.core().checks_allocations.load(std::sync::atomic::Ordering::Relaxed) {
            // SAFETY: that is the shape.
            return unsafe { self.new_sampled(info, len, shape, is_movable) };
        }
        if is_movable && let Some(payload) = self.attachment.take_from_holes(shape) {
            // SAFETY: the room was taken for this shape.
            return Ok(unsafe { Object::create(payload, info, len) });
        }
        self.new_from_collector(info, len, shape, is_movable)
    }

    #[inline(never)]
    fn new_from_collector(
        &self,
        info: &'static TypeInfo,
        len: usize,
        shape: Shape,
        is_movable: bool,
    ) -> Result<Object, OutOfMemory> {
        // SAFETY: it is this heap's collector, and `new_slow` computed the shape.
        self.with_collector(|collector| unsafe { self.new_in(collector, info, len, shape, is_movable) })
    }

    /// # Safety
    /// `collector` is this heap's, and `shape` is that of `info` with `len` elements.
    #[inline(always)]
    pub(super) unsafe fn new_in(
        &self,
        collector: &mut Collector,
        info: &'static TypeInfo,
        len: usize,
        shape: Shape,
        is_movable: bool,
    ) -> Result<Object, OutOfMemory> {
        // SAFETY: the collector leaves the buffer as it was or gives it room that is this thread's alone,
        // and the object is created at once in the room that it took for this shape.
        let object = unsafe {
            let allocate = |tlab: &mut _, filler: &mut _| {
                collector.allocate(shape, is_movable.then_some((tlab, filler)), self.ticket.0)
            };
            Object::create(self.attachment.with_tlab(allocate)?, info, len)
        };
        if !is_movable {
            object.add_flags(Flags::PINNED);
        }
        Ok(object)
    }

    /// Lists a new object if its descriptor, `info`, has a destructor. If there is no memory for that,
    /// it drops the content.
    ///
    /// # Safety
    /// The object is whole, has `len` elements and is not listed yet, and is not used again after an error.
    #[inline(always)]
    pub(super) unsafe fn adopt(&self, object: Object, info: &'static TypeInfo, len: usize) -> Result<(), OutOfMemory> {
        if !info.needs_drop() {
            return Ok(());
        }
        // SAFETY: the object is whole, unlisted and of this heap, and nothing else has it yet.
        let owned = unsafe {
            if !self.attachment.destructor_log().push(object) {
                self.list_slow(object)?;
            }
            (info.owned_bytes)(object.address(), len)
        };
        if owned != 0 {
            self.add_owned(owned);
        }
        self.attachment.events().note();
        Ok(())
    }

    /// # Safety
    /// As for [`Stay::adopt`].
    #[cold]
    #[inline(never)]
    unsafe fn list_slow(&self, object: Object) -> Result<(), OutOfMemory> {
        let log = self.attachment.destructor_log();
        let renewed = self.with_collector(|collector| collector.renew_destructor_log(log, object));
        // SAFETY: the object is whole and unlisted. If it stays so, this is the only call of its destructor.
        unsafe { if renewed.is_ok() { assert!(log.push(object)) } else { object.drop_in_place() } };
        renewed
    }

    #[inline]
    fn add_owned(&self, bytes: usize) {
        let unreported = &self.attachment.destructor_log().unreported_bytes;
        unreported.update(|earlier| earlier.saturating_add(bytes));
        if unreported.get() >= OWNED_REPORT_BYTES {
            self.report_owned();
        }
    }

    #[cold]
    #[inline(never)]
    fn report_owned(&self) {
        self.with_collector(|collector| collector.add_owned(self.attachment.destructor_log().unreported_bytes.take()));
    }
}
