//! Cards: one byte for each small span of the address space, saying who cares about writes to it.
//!
//! The top bit says that the span is part of an old object and has not been written since the last
//! collection. The other bits count the heaps that have an off-heap entry for a cell there. So zero,
//! the state of every young object, dirty card and stack frame, means that a write needs no work.
//!
//! The two parts are independent, because an entry can outlast its buffer and the address can then
//! become part of a heap.

use super::{Block, region::Region};
use crate::platform::Address;
use std::{
    ops::Range,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

/// Smaller cards make a minor collection rescan less, and the table bigger.
pub(crate) const CARD_BYTES: usize = 256;

const CLEAN: u8 = 0x80;
/// A count that reaches this sticks, which only sends more writes down the slow path.
const MANY_HEAPS: u8 = 0x7f;

/// A span of [`CARD_BYTES`] whose region exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Card(Address);

impl Card {
    /// Whether a write at `address` may need recording. This is the write barrier's fast path.
    #[inline(always)]
    pub(crate) fn is_armed(address: Address) -> bool {
        Region::find(address).is_some_and(|region| region.cards.at(address).load(Relaxed) != 0)
    }

    pub(crate) fn find(address: Address) -> Option<Self> {
        let address = untagged(address);
        (Region::covers(address) && Region::find(address).is_some()).then(|| Self(address.align_down(CARD_BYTES)))
    }

    /// The card of an address outside the heap, or `None` if it cannot have one.
    pub(crate) fn find_or_create(address: Address) -> Option<Self> {
        let address = untagged(address);
        Region::find_or_create(address).map(|_| Self(address.align_down(CARD_BYTES)))
    }

    fn state(self) -> &'static AtomicU8 {
        // SAFETY: a card is only ever made for an address whose region exists, and regions stay.
        unsafe { Region::of(self.0) }.cards.at(self.0)
    }

    pub(crate) fn start(self) -> Address {
        self.0
    }

    pub(crate) fn range(self) -> Range<Address> {
        self.0..self.0 + CARD_BYTES
    }

    pub(crate) fn is_clean(self) -> bool {
        self.state().load(Relaxed) & CLEAN != 0
    }

    /// Makes the card dirty, and says whether it was clean. Two racing threads may both be told so,
    /// which only logs the card twice: that is cheaper than a locked instruction for every card.
    pub(crate) fn make_dirty(self) -> bool {
        let was_clean = self.is_clean();
        set_clean(self.state(), false);
        was_clean
    }

    /// The card must be in a block of the calling heap, with no mutator running.
    pub(crate) fn make_clean(self) {
        set_clean(self.state(), true);
    }

    /// Makes every card of `block` clean, for an old block, or dirty, for any other.
    pub(crate) fn reset_all(block: Block, clean: bool) {
        block.region().cards.of_block(block.start()).iter().for_each(|state| set_clean(state, clean));
    }

    pub(crate) fn is_armed_off_heap(self) -> bool {
        self.state().load(Relaxed) & !CLEAN != 0
    }

    pub(crate) fn arm_off_heap(self) {
        self.change_count(|state| state + 1);
    }

    pub(crate) fn disarm_off_heap(self) {
        self.change_count(|state| state - 1);
    }

    fn change_count(self, change: fn(u8) -> u8) {
        let update = |state: u8| (state & !CLEAN != MANY_HEAPS).then(|| change(state));
        // An error means that the count has stuck.
        let _ = self.state().try_update(Relaxed, Relaxed, update);
    }
}

/// AArch64 ignores the top byte of an address, and Android's `malloc` puts a tag there.
/// [`Card::is_armed`] ignores all the high bits anyway.
#[inline(always)]
fn untagged(address: Address) -> Address {
    if cfg!(all(target_arch = "aarch64", target_pointer_width = "64")) { Address(address.0 << 8 >> 8) } else { address }
}

#[inline]
fn set_clean(state: &AtomicU8, clean: bool) {
    // Nobody makes an off-heap entry for memory that a heap holds, so a count of zero cannot change under us.
    if state.load(Relaxed) & !CLEAN == 0 {
        state.store(if clean { CLEAN } else { 0 }, Relaxed);
    } else if clean {
        state.fetch_or(CLEAN, Relaxed);
    } else {
        state.fetch_and(!CLEAN, Relaxed);
    }
}
