//! The free room between the live objects of an old block.
//!
//! Holes are not recorded anywhere. They are read off [`Bitmap::Starts`] when an allocator reaches
//! the block, which is all the sweeping that a block with live objects gets.

use super::Bump;
use crate::{
    config::tunables::{MIN_HOLE_BYTES, PREFETCH_DISTANCE},
    memory::{Bitmap, Block},
    object::Object,
    platform::Address,
};
use std::{mem, ops::Range};

/// The holes of one block, in order. Its tail is not one.
pub(super) struct Holes {
    block: Block,
    from: Address,
    /// Found together, so that the headers around them are fetched together.
    gaps: [Gap; PREFETCH_DISTANCE],
    unread: Range<usize>,
    has_found_any: bool,
}

/// The objects on either side of what may be a hole. Only their headers say how big it is.
#[derive(Clone, Copy, Default)]
struct Gap {
    before: Option<Object>,
    after: Option<Object>,
}

impl Holes {
    pub(super) fn of(block: Block) -> Self {
        Self { block, from: block.start(), gaps: [Gap::default(); _], unread: 0..0, has_found_any: false }
    }

    /// Returns the index of the first, if there are more.
    fn find_gaps(&mut self) -> Option<usize> {
        let block = self.block;
        self.unread = 0..0;
        for gap in &mut self.gaps {
            let Some(address) = Bitmap::Starts.next_gap(block, self.from) else { break };
            gap.before = Bitmap::Starts.last_before(block, address).inspect(|object| object.prefetch());
            gap.after =
                Bitmap::Starts.objects_in(block, address..block.end()).next().inspect(|object| object.prefetch());
            self.from = gap.after.map_or(block.end(), Object::address);
            self.unread.end += 1;
        }
        self.unread.next()
    }
}

impl Iterator for Holes {
    type Item = Bump;

    fn next(&mut self) -> Option<Bump> {
        let block = self.block;
        loop {
            let index = self.unread.next().or_else(|| self.find_gaps())?;
            let Gap { before, after } = self.gaps[index];
            // The exact start lets a hole take as many objects of one size as have died there.
            let start = |next: Object| next.address() - next.info().shape(0).prefix;
            let limit = after.map_or_else(|| block.end() - block.tail_bytes(), start);
            let cursor = before.map_or(block.start(), Object::end);
            if cursor + MIN_HOLE_BYTES <= limit {
                if !mem::replace(&mut self.has_found_any, true) {
                    block.note_holes_reused();
                }
                return Some(Bump { cursor, limit });
            }
        }
    }
}
