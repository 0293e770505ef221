//! The remembered set's entries for cells that old objects own outside the heap.
//!
//! A cell in a `Vec` or a `Box` does not know its owner, but the collector sees both while it
//! traces the owner. It then arms the cell's card and records the owner under that card. The first
//! write there dirties the owner, whose next scan makes the entry again. An owner that is costly to
//! scan is dirtied only by a write to its own cells, as any buffer may share their card.
//!
//! Both addresses are only keys, so an entry that outlives its buffer or its owner costs one
//! needless scan at most.
//!
//! # Entries outlast a marking
//!
//! An old object's cells come, go and move only by a write that dirties it. So each old object is
//! dirty or has all its entries, and a marking need not make them again. It drops those of the dead,
//! and counts how many the living need. If most of the rest are stale, the next marking is a
//! *refresh*, which makes every entry again and drops the others.

use super::UnwrittenSet;
use crate::{
    memory::{Card, CardMap, Words},
    platform::{Address, fallible::Refused},
};
use std::mem;

/// A card outside the heap, and an address in the old object that owns cells on it.
#[derive(Clone, Copy)]
pub(crate) struct OffHeapEntry {
    pub(crate) card: Card,
    pub(crate) owner: Address,
    /// Where on the card the cells lie.
    pub(crate) words: Words,
    /// The bytes that the owner took to scan if it is known to be costly, and otherwise zero.
    pub(crate) cost: u32,
}

/// One heap's entries.
#[derive(Default)]
pub(crate) struct OffHeapSet {
    cards: CardMap<Owners>,
    /// It is under the same lock, as dirtying an owner changes it.
    pub(crate) unwritten: UnwrittenSet,
    /// Counts the refreshes.
    refresh: u32,
    /// How many entries the running marking would have made, unless it is a refresh.
    needed: usize,
    wants_refresh: bool,
}

#[derive(Clone, Copy)]
struct Owner {
    address: Address,
    words: Words,
    cost: u32,
    /// The refresh during or after which it was last seen.
    seen_in: u32,
}

impl Owner {
    /// Words are never taken away, as one scan can come to a card more than once.
    fn merge(&mut self, new: Self) {
        *self = Self { words: self.words.with(new.words), cost: self.cost.max(new.cost), ..new };
    }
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
            _ if self.first.address == owner.address => self.first.merge(owner),
            Ok(index) => self.others[index].merge(owner),
            Err(index) => self.others.try_reserve(1).map(|()| self.others.insert(index, owner))?,
        }
        Ok(())
    }

    fn iter(&self) -> impl Iterator<Item = &Owner> {
        self.others.iter().chain([&self.first])
    }

    /// Asks `keeps` once about each, and says whether any are left.
    fn retain(&mut self, mut keeps: impl FnMut(&Owner) -> bool) -> bool {
        self.others.retain(&mut keeps);
        keeps(&self.first) || self.others.pop().map(|owner| self.first = owner).is_some()
    }
}

impl OffHeapSet {
    pub(crate) fn insert(&mut self, OffHeapEntry { card, owner, words, cost }: OffHeapEntry) -> Result<(), Refused> {
        let owner = Owner { address: owner, words, cost, seen_in: self.refresh };
        if let Some(owners) = self.cards.get_mut(&card) {
            return owners.insert(owner);
        }
        self.cards.try_reserve(1)?;
        self.cards.insert(card, Owners { first: owner, others: Vec::new() });
        card.add_entry();
        Ok(())
    }

    /// Returns whether the marking must be a refresh.
    pub(crate) fn start_marking(&mut self) -> bool {
        self.needed = 0;
        if self.wants_refresh {
            self.start_refresh();
        }
        self.wants_refresh
    }

    /// Takes a number of entries that the marking came across, and did not make.
    pub(crate) fn count_needed(&mut self, entries: usize) {
        self.needed += entries;
    }

    /// `is_marked` says whether an owner's object is alive.
    pub(crate) fn end_marking(&mut self, is_marked: impl Fn(Address) -> bool) {
        // The living get theirs back for one more rescan.
        self.unwritten.clear();
        if self.wants_refresh {
            self.end_refresh();
        } else {
            self.wants_refresh = self.retain(|owner| is_marked(owner.address)) / 2 > self.needed;
        }
    }

    /// Comes before a pass over all old objects, which makes again the entries that are needed. They
    /// must go on meanwhile, as a marking can take many pauses.
    pub(crate) fn start_refresh(&mut self) {
        self.refresh = self.refresh.wrapping_add(1);
    }

    /// Removes the entries that the pass did not come across.
    pub(crate) fn end_refresh(&mut self) {
        let refresh = self.refresh;
        self.retain(|owner| owner.seen_in == refresh);
        self.wants_refresh = false;
    }

    /// Returns how many entries are left.
    fn retain(&mut self, keeps: impl Fn(&Owner) -> bool) -> usize {
        let mut left = 0;
        let emptied = self.cards.extract_if(|_, owners| {
            let has_any = owners.retain(&keeps);
            left += usize::from(has_any) + owners.others.len();
            !has_any
        });
        emptied.for_each(|(card, _)| card.remove_entry());
        let mut smaller = CardMap::default();
        if self.cards.len() < self.cards.capacity() / 4 && smaller.try_reserve(self.cards.len()).is_ok() {
            smaller.extend(self.cards.drain());
            self.cards = smaller;
        }
        left
    }

    pub(crate) fn clear(&mut self) {
        mem::take(&mut self.cards).into_keys().for_each(Card::remove_entry);
        self.unwritten.clear();
    }

    /// The owners of `card`, each with the words in which a write is sure to dirty it.
    pub(crate) fn owners(&self, card: Card) -> impl Iterator<Item = (Address, Words)> {
        self.cards.get(&card).into_iter().flat_map(Owners::iter).map(|owner| (owner.address, owner.words))
    }

    /// Removes the entries of `card` that a write at an address ends, or all if there is none, and
    /// passes each owner to `dirty`. If any are left, returns the most bytes of scanning that one spares.
    pub(super) fn note_write(
        &mut self,
        card: Card,
        address: Option<Address>,
        mut dirty: impl FnMut(Address),
    ) -> Option<usize> {
        match address {
            Some(address) => self.unwritten.remove_at(address),
            None => self.unwritten.remove(card),
        }
        let mut spared_bytes = self.unwritten.cost(card);
        let keeps = |owner: &Owner| {
            // A cheap owner goes for any write, so that the card is disarmed for the next.
            let is_spared = owner.cost > 0 && address.is_some_and(|address| !owner.words.contains(Words::at(address)));
            if is_spared {
                spared_bytes = spared_bytes.max(Some(owner.cost as usize));
            } else {
                self.unwritten.remove_at(owner.address);
                dirty(owner.address);
            }
            is_spared
        };
        if self.cards.get_mut(&card).is_some_and(|owners| !owners.retain(keeps)) {
            self.cards.remove(&card);
            card.remove_entry();
        }
        spared_bytes
    }
}
