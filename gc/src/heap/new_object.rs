//! Finding room for a new object, and telling the collector what it needs to know about it.

use super::{allocate::or_panic, stay::Stay};
use crate::{
    config::tunables::OWNED_REPORT_BYTES,
    object::{Flags, Object, Trace, TypeInfo},
    sizing::OutOfMemory,
};
use std::mem;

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
        let (shape, tlab) = (info.checked_shape(len).ok_or_else(overflow)?, &self.attachment.tlab);
        // SAFETY: the collector leaves the buffer as it was or gives it a new block of eden, and the
        // object is created at once in the room that it took for this shape.
        let object = self.with_collector(|collector| unsafe {
            let mut buffer = tlab.buffer();
            let payload =
                collector.allocate(shape, (placement == Placement::Movable).then_some(&mut buffer), self.ticket.0);
            tlab.set_cursor(buffer.cursor);
            payload.map(|payload| Object::create(payload, info, len))
        })?;
        if placement == Placement::Pinned {
            object.add_flags(Flags::PINNED);
        }
        Ok(object)
    }

    /// Lists a new object if `T`, its content, has a destructor. If there is no memory for that, it
    /// drops the content.
    ///
    /// # Safety
    /// The object is whole and is not listed yet, and is not used again after an error.
    #[inline(always)]
    pub(super) unsafe fn adopt<T>(&self, object: Object) -> Result<(), OutOfMemory> {
        // SAFETY: this function has the same contract.
        if mem::needs_drop::<T>() && !unsafe { self.list_fast(object) } {
            // SAFETY: it is still not listed.
            return unsafe { self.list_slow(object) };
        }
        Ok(())
    }

    /// Returns false if the log has no room.
    ///
    /// # Safety
    /// As for [`Stay::adopt`].
    unsafe fn list_fast(&self, object: Object) -> bool {
        let log = self.attachment.destructor_log();
        // SAFETY: the object is whole, unlisted and of this heap, and nothing else has it yet.
        let Some(owned) = (unsafe { log.push(object).then(|| object.owned_bytes()) }) else { return false };
        let owned = owned.saturating_add(log.unreported_bytes.take());
        if owned < OWNED_REPORT_BYTES {
            log.unreported_bytes.set(owned);
        } else {
            self.with_collector(|collector| collector.add_owned(owned));
        }
        true
    }

    /// # Safety
    /// As for [`Stay::adopt`].
    #[cold]
    unsafe fn list_slow(&self, object: Object) -> Result<(), OutOfMemory> {
        let renewed =
            self.with_collector(|collector| collector.renew_destructor_log(self.attachment.destructor_log(), object));
        // SAFETY: the object is whole and unlisted. If it stays so, this is the only call of its destructor.
        unsafe { if renewed.is_ok() { assert!(self.list_fast(object)) } else { object.drop_in_place() } };
        renewed
    }
}
