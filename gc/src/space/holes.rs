//! The free room between the live objects of an old block.
//!
//! Holes are not recorded anywhere. They are read off [`Bitmap::Starts`] when an allocator reaches
//! the block, which is all the sweeping that a block with live objects gets.

use super::Bump;
use crate::{
    config::tunables::MIN_HOLE_BYTES,
    memory::{Bitmap, Block},
    object::Object,
    platform::Address,
};

/// The holes of one block, in order. Its tail is not one.
pub(super) struct Holes {
    block: Block,
    from: Address,
}

impl Holes {
    pub(super) fn of(block: Block) -> Self {
        Self { block, from: block.start() }
    }
}

impl Iterator for Holes {
    type Item = Bump;

    fn next(&mut self) -> Option<Bump> {
        let block = self.block;
        loop {
            let gap = Bitmap::Starts.next_gap(block, self.from)?;
            let next = Bitmap::Starts.objects_in(block, gap..block.end()).next();
            // The exact start lets a hole take as many objects of one size as have died there.
            let start = |next: Object| next.address() - next.info().shape(0).prefix;
            let limit = next.map_or_else(|| block.end() - block.tail_bytes(), start);
            let cursor = Bitmap::Starts.last_before(block, gap).map_or(block.start(), Object::end);
            self.from = next.map_or(block.end(), Object::address);
            if cursor + MIN_HOLE_BYTES <= limit {
                return Some(Bump { cursor, limit });
            }
        }
    }
}
