//! The write barrier, which lets a minor collection find every pointer from old to young.
//!
//! A cell runs it on its own address before each write. It dirties that address's card, and logs
//! the card the first time. Only cards are logged, never the cell: by the next collection its enum
//! variant, buffer or stack frame may be gone.
//!
//! # Writes from outside the heap
//!
//! A `GcMutex` can be written by a thread that is in no heap, or in another one. Such a thread has
//! no `Gc` of this heap to store, as nothing that can hold one is `Send`. So the barrier acts only
//! on cards that belong to the heap that its thread is in, and leaves all others armed.

use super::Seat;
use crate::{
    memory::{Block, CARD_BYTES, Card},
    object::{Address, WORD},
    platform::copies::registry,
};

/// Runs before `cell` is written, or lent for writing.
#[inline(always)]
pub(crate) fn before_write<T: ?Sized>(cell: &T) {
    let address = Address::of(cell);
    if size_of_val(cell) >= WORD && Card::is_armed(address) {
        record(address);
    }
}

/// Runs before `count` adjacent elements of an array in the heap are written. Dirtying the card
/// that an element starts on has all of it scanned.
#[inline(always)]
pub(crate) fn before_writing_elements<T>(first: *const T, count: usize) {
    let Some(last) = count.checked_sub(1) else { return };
    let (mut address, last) = (Address::of(first), Address::of(first) + last * size_of::<T>());
    loop {
        if Card::is_armed(address) {
            record(address);
        }
        address = address.align_down(CARD_BYTES) + CARD_BYTES;
        if count == 1 || address > last {
            break;
        }
    }
}

#[cold]
#[inline(never)]
fn record(address: Address) {
    record_here(address);
    registry::record_elsewhere(address);
}

/// Records a write for the heap that this thread has entered through this [copy](crate::platform::copies) of the crate.
#[inline]
pub(crate) fn record_here(address: Address) {
    let Some(card) = Card::find(address) else { return };
    Seat::with_current(|seat| {
        dirty(seat, address);
        if card.is_watched() {
            let owners = seat.watches.lock().remove(card);
            owners.for_each(|owner| dirty(seat, owner));
        }
    });
}

fn dirty(seat: &Seat, address: Address) {
    if let Some(card) = Card::find(address)
        && card.is_clean()
        && Block::find(address, seat.heap).is_some()
        && card.make_dirty()
    {
        seat.dirty_cards.borrow_mut().push(card);
    }
}
