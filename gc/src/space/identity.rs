//! Identity hashes and ids that survive moves.
//!
//! Both come from the object's *seed*, which is its place in its block and a number that no other use of any block
//! has. Taking it only sets [`Flags::HASHED`]. When such an object first moves, its copy gets eight more bytes that
//! hold the seed. So an object that is never hashed pays nothing.
//!
//! # Ids
//!
//! Two objects have the same seed only if one took the other's place in a hole of an old block. A block knows when
//! that [may have happened](Block::note_holes_reused), and an object that is first hashed there from then on is flagged
//! [`Flags::SEED_SHARED`]. The collector keeps a table of ids for those. Any other object's [`Id`] is its seed.

use crate::{
    memory::{BLOCK_BYTES, Block},
    object::{Flags, Header, Object, SEED_BYTES, Shape},
    platform::{Address, WORD, copies::registry, hash::folded_multiply},
};
use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

/// How many seeds each use of a block has. That leaves room for 2^51 uses.
const SEEDS_PER_BLOCK: u64 = (BLOCK_BYTES / WORD) as u64;

/// A number that no other object of the process has or ever will have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Id(pub(crate) u64);

impl Id {
    /// The object's id, unless it is in the collector's table.
    #[inline]
    pub(crate) fn from_seed(object: Object) -> Option<Self> {
        let seed = take_seed(object);
        (!object.header().has(Flags::SEED_SHARED)).then_some(Self(seed))
    }
}

impl Hash for Id {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(scramble(self.0));
    }
}

/// Ids that are no object's seed, as they are those of a block that does not exist.
#[derive(Default)]
pub(crate) struct SpareIds(Range<u64>);

impl SpareIds {
    pub(crate) fn take(&mut self) -> Id {
        Id(self.0.next().unwrap_or_else(|| {
            let first = registry::unique_id() * SEEDS_PER_BLOCK;
            self.0 = first + 1..first + SEEDS_PER_BLOCK;
            first
        }))
    }
}

#[inline]
pub(crate) fn hash(object: Object) -> u64 {
    scramble(take_seed(object))
}

/// The seed, which the object has for good from now on.
#[inline]
fn take_seed(object: Object) -> u64 {
    let header = object.header();
    if header.has(Flags::HASH_STORED) {
        // SAFETY: `move_to` wrote the object's last bytes.
        return unsafe { (object.end() - SEED_BYTES).as_ptr::<u64>().read_unaligned() };
    }
    if !header.has(Flags::HASHED) {
        let is_shared = Block::of(object).has_reused_holes();
        // Threads that race may see the block differently, so the first one decides.
        object.add_flags_once(if is_shared { Flags::HASHED | Flags::SEED_SHARED } else { Flags::HASHED });
    }
    seed_in_place(object)
}

#[inline]
fn seed_in_place(object: Object) -> u64 {
    Block::of(object).serial() * SEEDS_PER_BLOCK + (object.address().0 % BLOCK_BYTES / WORD) as u64
}

/// Makes every bit of the result depend on every bit of `value`, as hash tables use both ends.
#[inline]
fn scramble(value: u64) -> u64 {
    folded_multiply(folded_multiply(value))
}

/// The room that a copy of the object needs.
#[inline]
pub(crate) fn shape_of_copy(object: Object, header: Header) -> Shape {
    object.shape(header_of_copy(header))
}

#[inline]
fn header_of_copy(header: Header) -> Header {
    if header.has(Flags::HASHED) { header.with(Flags::HASH_STORED) } else { header }
}

/// Copies an object, and its identity with it, and forwards it to the copy.
///
/// # Safety
/// The caller owns the room for [`shape_of_copy`] around `payload`, and has claimed the object or has it to itself.
#[inline(always)]
pub(crate) unsafe fn move_to(object: Object, header: Header, payload: Address) -> Object {
    let (shape, new_header) = (object.shape(header), header_of_copy(header));
    // SAFETY: the room fits the object, and has the extra bytes if the header changes.
    unsafe {
        if new_header != header {
            (payload + shape.payload).as_ptr::<u64>().write_unaligned(seed_in_place(object));
        }
        let copy = object.copy_to(payload, shape, new_header);
        object.forward_to(copy);
        copy
    }
}
