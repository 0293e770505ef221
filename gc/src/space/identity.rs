//! Identity hashes that survive moves.
//!
//! A hash is made from the object's address and its block's salt, and taking it only sets
//! [`Flags::HASHED`]. When such an object first moves, its copy gets an extra word that holds the
//! hash. So an object that is never hashed pays nothing.

use crate::{
    memory::Block,
    object::{Flags, Header, Object, Shape},
    platform::{Address, WORD},
};

#[inline]
pub(crate) fn hash(object: Object) -> u64 {
    let header = object.header();
    if header.has(Flags::HASH_STORED) {
        // SAFETY: `move_to` wrote the object's last word.
        return scramble(unsafe { (object.end() - WORD).as_ptr::<usize>().read() } as u64);
    }
    if !header.has(Flags::HASHED) {
        object.add_flags(Flags::HASHED);
    }
    scramble(seed(object) as u64)
}

/// The salt changes whenever a block is reused, which is what keeps nursery addresses from colliding.
#[inline]
fn seed(object: Object) -> usize {
    object.address().0.wrapping_add(scramble(Block::of(object).salt() as u64) as usize)
}

/// Makes every bit of the result depend on every bit of `value`, as hash tables use both ends.
#[inline]
fn scramble(value: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
    let fold = |value: u64| {
        let product = u128::from(value) * GOLDEN_RATIO;
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(value))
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
#[inline]
pub(crate) unsafe fn move_to(object: Object, header: Header, payload: Address) -> Object {
    let (shape, new_header) = (object.shape(header), header_of_copy(header));
    // SAFETY: the room fits the object, and has the extra word if the header changes.
    unsafe {
        if new_header != header {
            (payload + shape.payload).as_ptr::<usize>().write(seed(object));
        }
        let copy = object.copy_to(payload, shape, new_header);
        object.forward_to(copy);
        copy
    }
}
