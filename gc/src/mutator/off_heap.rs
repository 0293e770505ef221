//! The remembered set's entries for cells that old objects own outside the heap.
//!
//! A cell in a `Vec` or a `Box` does not know its owner, but the collector sees both while it
//! traces the owner. It then arms the cell's card and records the owner under that card. The first
//! write there dirties the owner, whose next scan makes the entry again.
//!
//! Both addresses are only keys, so an entry that outlives its buffer or its owner costs one
//! needless scan at most.

use crate::{
    memory::Card,
    platform::{Address, fallible::Refused},
};
use std::collections::HashMap;

/// A card outside the heap, and an address in the old object that owns a cell on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct OffHeapEntry {
    pub(crate) card: Card,
    pub(crate) owner: Address,
}

/// One heap's entries. It arms each card here once.
#[derive(Default)]
pub(crate) struct OffHeapSet {
    cards: HashMap<Card, Owners>,
    /// Counts the refreshes.
    refresh: u64,
}

#[derive(Clone, Copy)]
struct Owner {
    address: Address,
    /// The refresh during or after which it was last seen.
    seen_in: u64,
}

/// Most cards have one owner, which takes no allocation.
struct Owners {
    first: Owner,
    /// In order of address.
    others: Vec<Owner>,
}

impl Owners {
    fn insert(&mut self, owner: Owner) -> Result<(), Refused> {
        match self.others.binary_search_by_key(&owner.address, |other| other.address) {
            _ if self.first.address == owner.address => self.first = owner,
            Ok(index) => self.others[index] = owner,
            Err(index) => self.others.try_reserve(1).map(|()| self.others.insert(index, owner))?,
        }
        Ok(())
    }

    /// Keeps those that `refresh` has seen, and says whether there are any.
    fn retain_seen_in(&mut self, refresh: u64) -> bool {
        self.others.retain(|owner| owner.seen_in == refresh);
        self.first.seen_in == refresh || self.others.pop().map(|owner| self.first = owner).is_some()
    }
}

impl OffHeapSet {
    pub(crate) fn insert(&mut self, OffHeapEntry { card, owner }: OffHeapEntry) -> Result<(), Refused> {
        let owner = Owner { address: owner, seen_in: self.refresh };
        if let Some(owners) = self.cards.get_mut(&card) {
            return owners.insert(owner);
        }
        self.cards.try_reserve(1)?;
        self.cards.insert(card, Owners { first: owner, others: Vec::new() });
        card.arm_off_heap();
        Ok(())
    }

    /// Comes before a pass over all old objects, which makes again the entries that are needed. They
    /// must go on meanwhile, as a marking can take many pauses.
    pub(crate) fn start_refresh(&mut self) {
        self.refresh += 1;
    }

    /// Removes the entries that the pass did not come across.
    pub(crate) fn end_refresh(&mut self) {
        let unseen = self.cards.extract_if(|_, owners| !owners.retain_seen_in(self.refresh));
        unseen.for_each(|(card, _)| card.disarm_off_heap());
        let mut smaller = HashMap::new();
        if self.cards.len() < self.cards.capacity() / 4 && smaller.try_reserve(self.cards.len()).is_ok() {
            smaller.extend(self.cards.drain());
            self.cards = smaller;
        }
    }

    pub(crate) fn clear(&mut self) {
        std::mem::take(&mut self.cards).into_keys().for_each(Card::disarm_off_heap);
    }

    pub(crate) fn owners(&self, card: Card) -> impl Iterator<Item = Address> {
        let owners = self.cards.get(&card).into_iter().flat_map(|owners| owners.others.iter().chain([&owners.first]));
        owners.map(|owner| owner.address)
    }

    /// Removes the entries of `card`, and returns their owners.
    pub(super) fn remove(&mut self, card: Card) -> impl Iterator<Item = Address> + use<> {
        let owners = self.cards.remove(&card).inspect(|_| card.disarm_off_heap());
        owners.into_iter().flat_map(|owners| owners.others.into_iter().chain([owners.first])).map(|owner| owner.address)
    }
}
