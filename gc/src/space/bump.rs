//! Bump allocation.

use super::poison;
use crate::{memory::Block, object::Shape, platform::Address};

/// Free room that is filled from its low end. The default has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bump {
    pub(crate) cursor: Address,
    pub(crate) limit: Address,
}

impl Bump {
    /// Returns the payload address for a small object, if it fits.
    #[inline(always)]
    pub(crate) fn take(&mut self, shape: Shape) -> Option<Address> {
        let payload = shape.place(self.cursor);
        let end = payload + shape.payload;
        (end <= self.limit).then(|| {
            self.cursor = end;
            poison::lift(payload, shape);
            payload
        })
    }

    pub(crate) fn room(self) -> usize {
        self.limit - self.cursor
    }
}

impl From<Block> for Bump {
    fn from(block: Block) -> Self {
        Self { cursor: block.start(), limit: block.end() }
    }
}
