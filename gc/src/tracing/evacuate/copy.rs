//! Copying one young object, or keeping it where it is.

use super::{Evacuating, General};
use crate::{
    config::tunables::{COPY_AHEAD_BYTES, COPY_SOURCE_OFFSETS},
    memory::{Bitmap, Block, BlockKind},
    object::{Flags, Header, Object, Scan, Shape, State, TypeInfo},
    platform::{Address, WORD},
    space::identity,
    tracing::work::Grey,
};

/// Where an object is now, and if this worker has just copied it and must scan it, the copy again.
pub(super) type Evacuated = (Object, Option<Grey>);

impl<const IN_CYCLE: bool, const PARALLEL: bool> Evacuating<'_, '_, IN_CYCLE, PARALLEL> {
    /// `object` is in a block of eden, or if `is_aged`, in one of the aged.
    #[inline(always)]
    pub(super) fn evacuate(&mut self, object: Object, is_aged: bool) -> Evacuated {
        object.address().prefetch_around(COPY_SOURCE_OFFSETS);
        let header = match if self.is_parallel() { object.claim() } else { object.state() } {
            State::Present(header) => header,
            State::Forwarded(copy) => return (self.note_forwarded(copy), None),
        };
        let promotes = is_aged || (self.0.is_promoting && !(IN_CYCLE && self.0.ages_all));
        let bytes = header.info().plain_bytes;
        if bytes != 0 && header.is_plain() {
            let shape = Shape { prefix: WORD, payload: bytes - WORD, align: WORD };
            let room = if promotes { self.0.old.take_fast(shape) } else { self.0.survivors.take(shape) };
            if let Some(payload) = room {
                // SAFETY: the object is claimed, and the room was taken for its shape.
                let copy = unsafe {
                    let copy = object.copy_to(payload, shape, header);
                    object.forward_to(copy);
                    copy
                };
                return self.note_copy(copy, header.info(), bytes, promotes);
            }
        }
        self.general().evacuate_any(object, header, promotes)
    }

    #[inline(always)]
    fn note_copy(&mut self, copy: Object, info: &TypeInfo, bytes: usize, is_old: bool) -> Evacuated {
        copy.address().prefetch_ahead(COPY_AHEAD_BYTES);
        if is_old {
            // No other worker fills this block.
            Bitmap::Starts.insert::<false>(copy);
            self.mark_if_marking(copy);
            self.0.survived.promoted += bytes;
        } else {
            // Only `ages_all` leaves an old holder with a new copy that is young.
            if IN_CYCLE {
                self.note_young()
            } else {
                self.0.saw_young = true
            }
            self.0.survived.aged += bytes;
        }
        (copy, (info.scan != Scan::Never).then(|| if is_old { Grey::old(copy) } else { Grey::young(copy) }))
    }

    /// Takes the copy that a target turns out to have.
    #[inline(always)]
    pub(super) fn note_forwarded(&mut self, copy: Object) -> Object {
        if Block::of(copy).kind() == BlockKind::Survivor {
            self.note_young();
        }
        copy
    }

    #[inline(always)]
    fn note_young(&mut self) {
        self.0.saw_young = true;
        if self.0.is_promoting {
            self.0.findings.keep_holder_dirty();
        }
    }
}

impl General<'_, '_> {
    /// Takes any shape, and looks for more room if need be.
    #[inline(never)]
    fn evacuate_any(&mut self, object: Object, header: Header, promotes: bool) -> Evacuated {
        if header.has(Flags::KEPT) {
            self.0.any_kept = true;
            return (self.keep(object), None);
        }
        let shape = identity::shape_of_copy(object, header);
        let room = if promotes { self.0.old.take(shape, self.0.space) } else { self.take_survivor_room(shape) };
        let Some(payload) = room else {
            // SAFETY: the object is claimed, and that is the header that it had.
            unsafe { object.keep_in_place(header) };
            self.0.any_kept = true;
            return (self.keep(object), None);
        };
        // SAFETY: the object is claimed, and the room was taken for its shape.
        let copy = unsafe { identity::move_to(object, header, payload) };
        self.0.discovered.note_if_awaited(object, header);
        self.note_copy(copy, header.info(), shape.bytes(), promotes)
    }

    fn take_survivor_room(&mut self, shape: Shape) -> Option<Address> {
        self.0.survivors.take(shape).or_else(|| {
            self.0.survivors = self.0.space.new_survivor_block(&mut self.0.old)?.into();
            self.0.survivors.take(shape)
        })
    }

    #[inline(never)]
    pub(super) fn keep(&mut self, object: Object) -> Object {
        if Bitmap::Starts.insert_racing(object, self.is_parallel()) {
            object.address().prefetch_around(COPY_SOURCE_OFFSETS);
            self.mark_if_marking(object);
            let header = object.header();
            self.0.survived.in_place += object.bytes(header);
            self.0.discovered.note_if_awaited(object, header);
            self.0.push(Grey::old(object));
        }
        object
    }
}
