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

use super::{OffHeapEntry, UnwrittenSet, card_chains::CardChains};
use crate::{
    memory::{Card, Words},
    platform::Address,
};

/// One heap's entries.
#[derive(Default)]
pub(crate) struct OffHeapSet {
    chains: CardChains,
    /// It is under the same lock, as dirtying an owner changes it.
    pub(crate) unwritten: UnwrittenSet,
    /// Changes with each refresh. One that is abandoned only lets stale entries outlast the next.
    refresh: bool,
    /// How many entries the running marking would have made, unless it is a refresh.
    needed: usize,
    wants_refresh: bool,
}

impl OffHeapSet {
    /// Passes the owners of those for which there is no memory to `refuse`.
    pub(crate) fn extend(
        &mut self,
        mut entries: Vec<OffHeapEntry>,
        mut refuse: impl FnMut(Address, &mut UnwrittenSet),
    ) {
        entries.iter_mut().for_each(|entry| entry.seen_in = self.refresh);
        self.chains.extend(entries, |entry| refuse(entry.owner, &mut self.unwritten));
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
            self.wants_refresh = self.chains.retain(|entry| is_marked(entry.owner)) / 2 > self.needed;
        }
    }

    /// Comes before a pass over all old objects, which makes again the entries that are needed. They
    /// must go on meanwhile, as a marking can take many pauses.
    pub(crate) fn start_refresh(&mut self) {
        self.refresh = !self.refresh;
    }

    /// Removes the entries that the pass did not come across.
    pub(crate) fn end_refresh(&mut self) {
        self.chains.retain(|entry| entry.seen_in == self.refresh);
        self.wants_refresh = false;
    }

    /// Removes every entry, until the next marking makes them again.
    pub(crate) fn clear(&mut self) {
        self.wants_refresh = true;
        self.chains.retain(|_| false);
        self.unwritten.clear();
    }

    /// The owners of `card`, each with the words in which a write is sure to dirty it.
    pub(crate) fn owners(&self, card: Card) -> impl Iterator<Item = (Address, Words)> {
        self.chains.of_card(card).map(|entry| (entry.owner, entry.words))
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
        self.chains.retain_of_card(card, |entry| {
            // A cheap owner goes for any write, so that the card is disarmed for the next.
            let is_spared =
                entry.cost() > 0 && address.is_some_and(|address| !entry.words.contains(Words::at(address)));
            if is_spared {
                spared_bytes = spared_bytes.max(Some(entry.cost()));
            } else {
                self.unwritten.remove_at(entry.owner);
                dirty(entry.owner);
            }
            is_spared
        });
        spared_bytes
    }
}
