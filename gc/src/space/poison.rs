//! Making a stale pointer fail at once. With `verify` dead memory is overwritten, and under
//! AddressSanitizer any access to it is reported.
//!
//! For the sanitizer, a block is poisoned when it starts a use and when it is freed. Each object
//! is unpoisoned as it gets its room, and poisoned again once that room may be reused, which is
//! after the destructors have run.

use crate::{
    memory::{Bitmap, Block, HeapId},
    object::Shape,
    platform::{Address, fallible::TryPush, sanitizer},
};

/// What `verify` fills dead memory with. As a header or a pointer it is misaligned and unmapped.
const DEAD_BYTE: u8 = 0xdb;

/// Notes that an object of this shape is about to be written at `payload`.
#[inline(always)]
pub(super) fn lift(payload: Address, shape: Shape) {
    if sanitizer::TRACKS_MEMORY {
        sanitizer::unpoison((payload - shape.prefix).as_ptr(), shape.bytes());
    }
}

/// Poisons memory for the sanitizer, and if `overwrites`, for `verify`.
///
/// # Safety
/// The memory is the calling heap's, and nothing in it is used again.
pub(super) unsafe fn spread(start: Address, bytes: usize, overwrites: bool) {
    if overwrites {
        sanitizer::unpoison(start.as_ptr(), bytes);
        // SAFETY: the heap owns these bytes, and nothing reads what they held.
        unsafe { start.as_ptr::<u8>().write_bytes(DEAD_BYTE, bytes) };
    }
    sanitizer::poison(start.as_ptr(), bytes);
}

/// The old blocks that the last collection left with dead objects among the living. Without the
/// sanitizer there are never any.
#[derive(Default)]
pub(super) struct Thinned(Vec<Block>);

impl Thinned {
    #[inline(always)]
    pub(super) fn add(&mut self, block: Block) {
        if sanitizer::TRACKS_MEMORY {
            // A block that is left out only goes unchecked.
            let _ = self.0.try_push(block);
        }
    }

    /// Poisons all that lies between their objects, however small. The destructors have run.
    #[inline(always)]
    pub(super) fn poison_gaps(&mut self, heap: HeapId) {
        if !sanitizer::TRACKS_MEMORY {
            return;
        }
        // A compaction may have freed a block since, and another thread or heap may have taken it.
        let is_still_old = |block: &Block| Block::find(block.start(), heap).is_some() && block.kind().is_old();
        for block in self.0.drain(..).filter(is_still_old) {
            let mut gap = block.start();
            for object in Bitmap::Starts.objects(block) {
                let shape = object.shape(object.header());
                sanitizer::poison(gap.as_ptr(), (object.address() - shape.prefix) - gap);
                gap = object.address() + shape.payload;
            }
            sanitizer::poison(gap.as_ptr(), block.end() - gap);
        }
    }
}
