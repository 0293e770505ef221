//! How much room an object takes.

use crate::platform::{Address, WORD};

/// Bigger objects get blocks of their own and never move. It is half a block, which bounds the
/// waste on both sides of the line until that is trimmed.
pub(crate) const MAX_SMALL_BYTES: usize = 16 << 10;

/// The room that one object needs. Every size is a whole number of words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// The bytes before the payload: the header, and the length of a sequence.
    pub(crate) prefix: usize,
    /// At least a word, so that an empty payload has an address of its own inside its block.
    pub(crate) payload: usize,
    pub(crate) align: usize,
}

impl Shape {
    /// `payload` is at most `isize::MAX`.
    #[inline(always)]
    pub(super) const fn new(prefix: usize, payload: usize, align: usize) -> Self {
        Self {
            prefix,
            payload: if payload == 0 { WORD } else { (payload + WORD - 1) & !(WORD - 1) },
            align: if align < WORD { WORD } else { align },
        }
    }

    /// The bytes that the object counts as. Where a word has 4 bytes, any `u64` or `f64` can need
    /// padding. That counts too, or full blocks would seem to have holes, and be compacted in vain.
    #[inline(always)]
    pub(crate) const fn bytes(self) -> usize {
        let bytes = self.prefix + self.payload;
        if WORD < 8 && self.align > WORD { bytes.next_multiple_of(8) } else { bytes }
    }

    /// The bytes that suffice wherever the object is placed.
    #[inline(always)]
    pub(crate) const fn padded_bytes(self) -> usize {
        self.prefix + self.payload + self.align - WORD
    }

    #[inline(always)]
    pub(crate) const fn is_small(self) -> bool {
        self.padded_bytes() <= MAX_SMALL_BYTES
    }

    /// The first payload address that leaves the whole object at or after the word-aligned `start`.
    #[inline(always)]
    pub(crate) fn place(self, start: Address) -> Address {
        let payload = start + self.prefix;
        if self.align == WORD { payload } else { payload.align_up(self.align) }
    }
}
