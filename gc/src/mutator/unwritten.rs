//! Sparing a costly old object from being rescanned for its neighbours' writes.
//!
//! A dirty card has all its objects scanned, and a small one may own a big table. When a minor
//! collection has rescanned such an object, its words on the cards that it shares are noted here. An
//! entry keeps the barrier armed on a dirty card, so the words stay until one of them is the reason
//! for dirtying it. A minor collection skips an object whose words on the card are all still here.
//!
//! An entry says something about addresses, and nothing about an object. So it stays true when its
//! object dies or moves: whatever is promoted there is scanned then, and is dirtied like any other.

use crate::{
    memory::{Card, CardMap, Words},
    platform::Address,
};
use std::{mem, ops::Range};

/// Words of old objects that have not dirtied their cards.
#[derive(Default)]
pub(crate) struct UnwrittenSet(CardMap<Unwritten>);

#[derive(Clone, Copy)]
struct Unwritten {
    /// Each object is one run, as a header lies between any two.
    words: Words,
    /// The bytes that the costliest of them took to scan.
    cost: usize,
}

impl UnwrittenSet {
    /// Notes the payload of an object that was just scanned. Without memory, it is only scanned more often.
    #[inline(never)]
    pub(crate) fn insert(&mut self, payload: Range<Address>, cost: usize) {
        // A card that is dirty already may be so for this object's sake.
        for card in [payload.start, payload.end - 1].into_iter().filter_map(Card::find).filter(|card| card.is_clean()) {
            let words = card.words_in(payload.clone());
            if let Some(known) = self.0.get_mut(&card) {
                *known = Unwritten { words: known.words.with(words), cost: known.cost.max(cost) };
            } else if words != card.words_in(card.range()) && self.0.try_reserve(1).is_ok() {
                self.0.insert(card, Unwritten { words, cost });
                card.add_entry();
            }
        }
    }

    #[inline]
    pub(crate) fn words(&self, card: Card) -> Words {
        if card.has_entry() { self.0.get(&card).map(|known| known.words).unwrap_or_default() } else { Words::default() }
    }

    /// The most bytes that an object on `card` would take to scan, if it has an entry.
    pub(super) fn cost(&self, card: Card) -> Option<usize> {
        self.0.get(&card).map(|known| known.cost)
    }

    /// Forgets the object at `address`. Whoever dirties a card that has an entry calls this.
    #[inline]
    pub(crate) fn remove_at(&mut self, address: Address) {
        let Some(card) = Card::find(address).filter(|card| card.has_entry()) else { return };
        let Some(known) = self.0.get_mut(&card) else { return };
        known.words = known.words.without_run_at(address);
        if known.words.is_empty() {
            self.remove(card);
        }
    }

    #[inline(never)]
    pub(super) fn remove(&mut self, card: Card) {
        self.0.remove(&card).inspect(|_| card.remove_entry());
    }

    #[inline(never)]
    pub(super) fn clear(&mut self) {
        mem::take(&mut self.0).into_keys().for_each(Card::remove_entry);
    }
}
