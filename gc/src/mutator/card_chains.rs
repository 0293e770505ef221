//! The off-heap entries, filed by card.
//!
//! A heap can have one for each of its objects, so filing one must cost little beside marking that.
//! They lie in one array, in which those of a card form a chain. The chains' heads are in pages that
//! each cover a run of cards, so buffers that are neighbours have their heads side by side.
//!
//! A card is armed for exactly as long as it has a chain.

use crate::{
    memory::{CARD_BYTES, Card, CardMap, Words},
    platform::{
        Address,
        fallible::{Refused, TryPush, try_repeat},
    },
};
use std::{iter, mem};

const PAGE_CARDS: usize = 256;

/// One more than an entry's index, or [`END`].
type Link = u32;
const END: Link = 0;
/// In a head while the chains are rebuilt: the card is armed, and has no entry so far.
const UNLINKED: Link = Link::MAX;

/// A card outside the heap, and an address in the old object that owns cells on it.
#[derive(Clone, Copy)]
pub(crate) struct OffHeapEntry {
    pub(crate) card: Card,
    pub(crate) owner: Address,
    /// Where on the card the cells lie. A free entry has none.
    pub(crate) words: Words,
    next: Link,
    /// What the owner took to scan if it is known to be costly, and otherwise zero.
    cost_kib: u16,
    /// The parity of the refresh during or after which it was last seen.
    pub(super) seen_in: bool,
}

impl OffHeapEntry {
    pub(crate) fn new(card: Card, owner: Address, words: Words) -> Self {
        Self { card, owner, words, next: END, cost_kib: 0, seen_in: false }
    }

    pub(crate) fn set_cost(&mut self, bytes: usize) {
        self.cost_kib = bytes.div_ceil(1024).try_into().unwrap_or(u16::MAX);
    }

    pub(super) fn cost(&self) -> usize {
        usize::from(self.cost_kib) * 1024
    }
}

#[derive(Default)]
pub(super) struct CardChains {
    entries: Vec<OffHeapEntry>,
    /// The chain of the free entries.
    free: Link,
    /// Under the first card of each page.
    pages: CardMap<Vec<Link>>,
}

fn locate(card: Card) -> (Card, usize) {
    (card.first_of_run(PAGE_CARDS), card.start().0 / CARD_BYTES % PAGE_CARDS)
}

#[inline(never)]
fn head_or_new(pages: &mut CardMap<Vec<Link>>, card: Card) -> Result<&mut Link, Refused> {
    let (page, index) = locate(card);
    if !pages.contains_key(&page) {
        pages.try_reserve(1)?;
        pages.insert(page, try_repeat(PAGE_CARDS, || END)?);
    }
    Ok(&mut pages.get_mut(&page).expect("the page was just added")[index])
}

/// Puts the entry at `index` first in its card's chain.
fn link(head: &mut Link, entry: &mut OffHeapEntry, index: usize) {
    entry.next = mem::replace(head, index as Link + 1);
    match entry.next {
        END => entry.card.add_entry(),
        UNLINKED => entry.next = END,
        _ => {}
    }
}

impl CardChains {
    fn head(&self, card: Card) -> Link {
        let (page, index) = locate(card);
        self.pages.get(&page).map_or(END, |heads| heads[index])
    }

    fn indices_from(&self, head: Link) -> impl Iterator<Item = usize> {
        let index = |link: Link| (link as usize).checked_sub(1);
        iter::successors(index(head), move |&at| index(self.entries[at].next))
    }

    pub(super) fn of_card(&self, card: Card) -> impl Iterator<Item = &OffHeapEntry> {
        self.indices_from(self.head(card)).map(|index| &self.entries[index])
    }

    /// Files `entries`, and passes those for which there is no memory to `refuse`.
    pub(super) fn extend(&mut self, entries: Vec<OffHeapEntry>, mut refuse: impl FnMut(&OffHeapEntry)) {
        if !self.entries.is_empty() || entries.len() >= UNLINKED as usize - 1 {
            return entries.iter().filter(|&&entry| self.insert(entry).is_err()).for_each(refuse);
        }
        // There is nothing to merge them with, so they stay where they are.
        self.entries = entries;
        for (index, entry) in self.entries.iter_mut().enumerate() {
            match head_or_new(&mut self.pages, entry.card) {
                Ok(head) => link(head, entry, index),
                Err(Refused) => {
                    refuse(entry);
                    entry.words = Words::default();
                }
            }
        }
    }

    fn insert(&mut self, new: OffHeapEntry) -> Result<(), Refused> {
        // One scan can come to a card more than once. So words are never taken away, and entries that were filed
        // without merging can have twins, each of which must learn the cost.
        let (mut next, mut is_known) = (self.head(new.card), false);
        while next != END {
            let entry = &mut self.entries[next as usize - 1];
            if entry.owner == new.owner {
                entry.cost_kib = entry.cost_kib.max(new.cost_kib);
                if !mem::replace(&mut is_known, true) {
                    (entry.words, entry.seen_in) = (entry.words.with(new.words), new.seen_in);
                }
            }
            next = entry.next;
        }
        if is_known {
            return Ok(());
        }
        let head = head_or_new(&mut self.pages, new.card)?;
        let index = match (self.free as usize).checked_sub(1) {
            Some(index) => {
                self.free = mem::replace(&mut self.entries[index], new).next;
                index
            }
            None if self.entries.len() >= UNLINKED as usize - 1 => return Err(Refused),
            None => self.entries.try_push(new).map(|()| self.entries.len() - 1)?,
        };
        link(head, &mut self.entries[index], index);
        Ok(())
    }

    /// Asks `keeps` once about each entry of `card`.
    pub(super) fn retain_of_card(&mut self, card: Card, mut keeps: impl FnMut(&OffHeapEntry) -> bool) {
        let (page, index) = locate(card);
        let Some(head) = self.pages.get_mut(&page).map(|heads| &mut heads[index]).filter(|head| **head != END) else {
            return;
        };
        let mut next = mem::replace(head, END);
        while next != END {
            let entry = &mut self.entries[next as usize - 1];
            let is_kept = keeps(entry);
            if !is_kept {
                entry.words = Words::default();
            }
            let chain = if is_kept { &mut *head } else { &mut self.free };
            next = mem::replace(&mut entry.next, mem::replace(chain, next));
        }
        if *head == END {
            card.remove_entry();
        }
    }

    /// Returns how many entries are left. It needs no memory.
    pub(super) fn retain(&mut self, keeps: impl Fn(&OffHeapEntry) -> bool) -> usize {
        let before = self.entries.len();
        self.entries.retain(|entry| !entry.words.is_empty() && keeps(entry));
        if self.entries.len() < before {
            self.relink();
        }
        self.entries.len()
    }

    fn relink(&mut self) {
        self.free = END;
        self.pages.values_mut().flatten().filter(|head| **head != END).for_each(|head| *head = UNLINKED);
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let (page, at) = locate(entry.card);
            link(&mut self.pages.get_mut(&page).expect("an entry that is in use has a head")[at], entry, index);
        }
        self.pages.retain(|page, heads| {
            for (index, head) in heads.iter_mut().enumerate().filter(|(_, head)| **head == UNLINKED) {
                *head = END;
                Card::find(page.start() + index * CARD_BYTES).inspect(|card| card.remove_entry());
            }
            heads.iter().any(|&head| head != END)
        });
        if self.entries.len() < self.entries.capacity() / 4 {
            self.entries.try_shrink(0);
        }
        let mut smaller = CardMap::default();
        if self.pages.len() < self.pages.capacity() / 4 && smaller.try_reserve(self.pages.len()).is_ok() {
            for (page, heads) in mem::replace(&mut self.pages, smaller) {
                self.pages.insert(page, heads);
            }
        }
    }
}
