//! Cards: one byte for each small span of the address space, saying who cares about writes to it.
//!
//! The top bit says that the span is part of an old object and has not been written since the last
//! collection. The other bits count the tables, of any heap, that have an entry for it: for a cell outside
//! the heap, or for a costly object that shares the card. So zero, the state of nearly every young
//! object, dirty card and stack frame, means that a write needs no work.
//!
//! The two parts are independent, because an entry can outlast its buffer and the address can then
//! become part of a heap.

use super::{Block, region::Region};
use crate::platform::{Address, WORD};
use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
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

    /// The first of the aligned run of `cards` that it is in. That is a power of two, and fits in a region.
    pub(crate) fn first_of_run(self, cards: usize) -> Self {
        Self(self.0.align_down(cards * CARD_BYTES))
    }

    pub(crate) fn range(self) -> Range<Address> {
        self.0..self.0 + CARD_BYTES
    }

    /// The words of this card that `range`, which reaches into it, has a byte of.
    #[inline]
    pub(crate) fn words_in(self, range: Range<Address>) -> Words {
        let start = untagged(range.start).0.saturating_sub(self.0.0);
        let last = (untagged(range.end) - self.0).min(CARD_BYTES) - 1;
        Words(u64::MAX << (start / WORD) & u64::MAX >> (63 - last / WORD))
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
    #[inline(never)]
    pub(crate) fn reset_all(block: Block, clean: bool) {
        block.region().cards.of_block(block.start()).iter().for_each(|state| set_clean(state, clean));
    }

    /// Whether a table has an entry for it.
    pub(crate) fn has_entry(self) -> bool {
        self.state().load(Relaxed) & !CLEAN != 0
    }

    pub(crate) fn add_entry(self) {
        self.change_count(|state| state + 1);
    }

    pub(crate) fn remove_entry(self) {
        self.change_count(|state| state - 1);
    }

    fn change_count(self, change: fn(u8) -> u8) {
        let update = |state: u8| (state & !CLEAN != MANY_HEAPS).then(|| change(state));
        // An error means that the count has stuck.
        let _ = self.state().try_update(Relaxed, Relaxed, update);
    }
}

/// Some of the words of one card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Words(u64);

impl Words {
    /// The word that `address` lies in.
    #[inline]
    pub(crate) fn at(address: Address) -> Self {
        Self(1 << (address.0 % CARD_BYTES / WORD))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    #[inline]
    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Leaves out the run of adjacent words that `address` lies in, if there is one.
    pub(crate) fn without_run_at(self, address: Address) -> Self {
        let word = Self::at(address).0;
        let (gaps_below, gaps_from) = (!self.0 & (word - 1), !self.0 & !(word - 1));
        let below = gaps_below.checked_ilog2().map_or(0, |gap| (1 << gap) - 1);
        let above = u64::MAX.checked_shl(gaps_from.trailing_zeros()).unwrap_or(0);
        if self.0 & word == 0 { self } else { Self(self.0 & (below | above)) }
    }
}

/// A map that the barrier and the pauses can afford. No input chooses its keys, so it needs no SipHash.
pub(crate) type CardMap<V> = HashMap<Card, V, BuildHasherDefault<CardHasher>>;

/// Fibonacci hashing of a card's number.
#[derive(Default)]
pub(crate) struct CardHasher(u64);

impl Hasher for CardHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a card hashes as one word");
    }

    #[inline]
    fn write_usize(&mut self, start: usize) {
        self.0 = ((start / CARD_BYTES) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn finish(&self) -> u64 {
        // The high bits are the well mixed ones, and the table indexes by the low.
        self.0 ^ self.0 >> 32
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
    // Only the heap that holds this memory makes entries for it, on one thread and with the world stopped,
    // so a count of zero cannot change under us.
    if state.load(Relaxed) & !CLEAN == 0 {
        state.store(if clean { CLEAN } else { 0 }, Relaxed);
    } else if clean {
        state.fetch_or(CLEAN, Relaxed);
    } else {
        state.fetch_and(!CLEAN, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CARD: Card = Card(Address(4 * CARD_BYTES));
    const WORDS: usize = CARD_BYTES / WORD;

    #[test]
    fn a_range_has_each_word_that_it_touches() {
        let start = CARD.start();
        assert_eq!(CARD.words_in(start + WORD..start + 3 * WORD), Words(0b110));
        assert_eq!(CARD.words_in(start + WORD - 1..start + WORD + 1), Words(0b11));
        assert_eq!(CARD.words_in(start - 1000..start + 1), Words(0b1));
        assert_eq!(CARD.words_in(start + CARD_BYTES - 1..start + 1000), Words(1 << (WORDS - 1)));
        assert_eq!(CARD.words_in(CARD.range()).0.count_ones() as usize, WORDS);
    }

    #[test]
    fn only_the_run_that_is_hit_goes() {
        let without = |words, index: usize| Words(words).without_run_at(CARD.start() + index * WORD).0;
        let expected = [0b101_1100, 0b101_1101, 0b100_0001, 0b100_0001, 0b100_0001, 0b101_1101, 0b1_1101];
        assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|index| without(0b101_1101, index)), expected);
        assert_eq!(without(CARD.words_in(CARD.range()).0, WORDS - 1), 0);
    }
}
