//! Keeping a hot cell's writes cheap while its card stays armed for a costly neighbour.
//!
//! Only the first write to an address between two collections can change the remembered set. So a
//! thread caches the addresses that it has recorded on such cards, and the next writes take no lock.
//!
//! They still leave the barrier's fast path. Each address therefore has an allowance of writes, after
//! which rescanning the neighbour is the cheaper choice, and the barrier disarms the card.

use crate::{
    config::tunables::{MAX_REPEAT_SLOTS, MIN_REPEAT_SLOTS},
    platform::{Address, WORD, fallible::try_repeat},
};
use std::cell::{Cell, RefCell};

/// A direct-mapped cache. A miss only costs time.
#[derive(Default)]
pub(super) struct Repeats {
    /// None, or a power of two.
    slots: RefCell<Vec<Slot>>,
    insertions: Cell<usize>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    address: Address,
    writes_left: usize,
}

#[inline(always)]
fn slot_for(slots: &mut [Slot], address: Address) -> Option<&mut Slot> {
    slots.get_mut((address.0 / WORD) & slots.len().wrapping_sub(1))
}

/// What is known of a write's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Write {
    New,
    /// It is recorded, and needs no work.
    Repeated,
    /// It is recorded, and has used up its allowance.
    TooFrequent,
}

impl Repeats {
    #[inline(always)]
    pub(super) fn count(&self, address: Address) -> Write {
        match slot_for(&mut self.slots.borrow_mut(), address).filter(|slot| slot.address == address) {
            None => Write::New,
            Some(Slot { writes_left: 0, .. }) => Write::TooFrequent,
            Some(slot) => {
                slot.writes_left -= 1;
                Write::Repeated
            }
        }
    }

    /// Notes an address that was just recorded.
    pub(super) fn insert(&self, address: Address, allowance: usize) {
        let len = self.slots.borrow().len();
        // So many insertions mean that the slots are too few, or that two hot addresses share one.
        if self.insertions.get() >= len && len < MAX_REPEAT_SLOTS {
            self.insertions.set(0);
            if let Ok(slots) = try_repeat((2 * len).max(MIN_REPEAT_SLOTS), Slot::default) {
                self.slots.replace(slots);
            }
        }
        self.insertions.set(self.insertions.get().saturating_add(1));
        if let Some(slot) = slot_for(&mut self.slots.borrow_mut(), address) {
            *slot = Slot { address, writes_left: allowance };
        }
    }

    /// Comes before the cards are cleaned.
    pub(super) fn clear(&self) {
        self.slots.take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_repeats_until_its_allowance_ends_or_a_collection_comes() {
        let (repeats, address) = (Repeats::default(), Address(4096));
        repeats.insert(address, 2);
        assert_eq!(repeats.count(address + MIN_REPEAT_SLOTS * WORD), Write::New);
        assert_eq!([(); 3].map(|()| repeats.count(address)), [Write::Repeated, Write::Repeated, Write::TooFrequent]);
        repeats.clear();
        assert_eq!(repeats.count(address), Write::New);
    }

    #[test]
    fn hot_addresses_soon_stop_colliding() {
        let repeats = Repeats::default();
        let addresses = (0..1000).flat_map(|_| (1..=100).map(|index| Address(index * MIN_REPEAT_SLOTS * WORD)));
        let misses = addresses.filter(|&address| repeats.count(address) == Write::New);
        assert!(misses.map(|address| repeats.insert(address, usize::MAX)).count() < 10_000);
    }
}
