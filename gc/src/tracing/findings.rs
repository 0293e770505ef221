//! What a pass notes on its way, for when it has run out of work.

use crate::{
    memory::{Block, CARD_BYTES, Card},
    mutator::OffHeapEntry,
    object::{DiscoveredList, Flags, Header, Object},
    platform::{Address, fallible::TryPush},
};
use std::{mem, ops::Range};

/// Notes for the remembered set.
#[derive(Default)]
pub(crate) struct Findings {
    /// Where the part of an object that is being scanned starts.
    pub(super) holder: Address,
    /// Holders that the next minor collection must scan again.
    pub(crate) dirty: Vec<Address>,
    pub(crate) off_heap: Vec<OffHeapEntry>,
    /// How many such entries were only counted.
    pub(crate) off_heap_needed: usize,
    /// The holder and the card number of the last of those.
    last_counted: (Address, usize),
    /// The payloads of small objects that were costly to rescan, with the bytes that each took. Any may be left out.
    pub(crate) costly: Vec<(Range<Address>, usize)>,
    #[cfg(feature = "profile")]
    pub(crate) blame: super::blame::Blame,
    /// Holders that point into the collection set, each with the index of the batch.
    pub(crate) referrers: Vec<(u8, Address)>,
    /// Whether there was no memory for some of `dirty`. Every old object must then be scanned again.
    pub(crate) has_lost_dirty: bool,
    /// Whether there was none for some of `referrers`. The collection set must then stay where it is.
    pub(crate) has_lost_referrers: bool,
    /// Whether a cell could get no entry. The system is then not asked again for every other cell.
    was_refused_entry: bool,
}

/// Moves all of `other` to `all`, and says whether there was no memory for that.
fn merge<T>(all: &mut Vec<T>, other: &mut Vec<T>) -> bool {
    if all.len() < other.len() {
        mem::swap(all, other);
    }
    !other.is_empty() && all.try_append(other).is_err()
}

impl Findings {
    /// Moves a worker's notes here.
    #[inline(never)]
    pub(super) fn take_from(&mut self, other: &mut Self) {
        let other = &mut mem::take(other);
        self.has_lost_dirty |= other.has_lost_dirty | merge(&mut self.dirty, &mut other.dirty);
        // Scanning every old object again makes the missing entries too.
        self.has_lost_dirty |= merge(&mut self.off_heap, &mut other.off_heap);
        self.off_heap_needed += other.off_heap_needed;
        merge(&mut self.costly, &mut other.costly);
        #[cfg(feature = "profile")]
        self.blame.take_from(&mut other.blame);
        self.has_lost_referrers |= other.has_lost_referrers | merge(&mut self.referrers, &mut other.referrers);
    }

    #[inline(always)]
    pub(super) fn note_if_in_collection_set(&mut self, target: Block) {
        if let Some(batch) = target.batch() {
            self.note_referrer(batch as u8);
        }
    }

    #[inline(never)]
    fn note_referrer(&mut self, batch: u8) {
        let entry = (batch, self.holder.align_down(CARD_BYTES));
        if self.referrers.last() != Some(&entry) && !self.has_lost_referrers {
            self.has_lost_referrers = self.referrers.try_push(entry).is_err();
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn keep_holder_dirty(&mut self) {
        if self.dirty.last() != Some(&self.holder) && !self.has_lost_dirty {
            self.has_lost_dirty = self.dirty.try_push(self.holder).is_err();
        }
    }

    #[inline]
    pub(super) fn note_off_heap(&mut self, cell: Range<Address>) {
        // Most cells follow another in the same buffer.
        match self.off_heap.last_mut().filter(|last| last.owner == self.holder) {
            Some(last) if last.card.start() <= cell.start && cell.end <= last.card.range().end => {
                last.words = last.words.with(last.card.words_in(cell));
            }
            _ => self.add_off_heap(cell),
        }
    }

    #[inline(never)]
    fn add_off_heap(&mut self, cell: Range<Address>) {
        let owner = self.holder;
        for start in (cell.start.align_down(CARD_BYTES).0..cell.end.0).step_by(CARD_BYTES) {
            let card = if self.was_refused_entry { None } else { Card::find_or_create(Address(start)) };
            let entry = card.map(|card| OffHeapEntry::new(card, owner, card.words_in(cell.clone())));
            if let Some((entry, last)) = entry.zip(self.off_heap.last_mut())
                && (last.card, last.owner) == (entry.card, owner)
            {
                last.words = last.words.with(entry.words);
            } else if entry.is_none_or(|entry| self.off_heap.try_push(entry).is_err()) {
                // Nothing would notice a write to this cell, so its owner is always scanned.
                self.was_refused_entry = true;
                return self.keep_holder_dirty();
            }
        }
    }

    /// Counts the entries that [`Findings::note_off_heap`] would make.
    #[inline]
    pub(super) fn count_off_heap(&mut self, cell: Range<Address>) {
        let (first, last) = (cell.start.0 / CARD_BYTES, (cell.end.0 - 1) / CARD_BYTES);
        let is_new = mem::replace(&mut self.last_counted, (self.holder, last)) != (self.holder, first);
        self.off_heap_needed += usize::from(is_new) + (last - first);
    }

    /// Notes that the holder, which was just scanned, took `bytes`, so that only its own cells' writes dirty it.
    pub(super) fn note_costly_owner(&mut self, bytes: usize) {
        let its_own = self.off_heap.iter_mut().rev().take_while(|entry| entry.owner == self.holder);
        its_own.for_each(|entry| entry.set_cost(bytes));
    }
}

/// One worker's notes for [reference processing](super::references).
#[derive(Default)]
pub(super) struct Discovered {
    pub(super) cells: DiscoveredList,
    /// Objects with [`Flags::AWAITED`] that were reached, at their old addresses.
    pub(super) awaited: Vec<Object>,
    /// Whether there was no memory for some of those. Every awaited key must then be looked at.
    pub(super) has_lost_awaited: bool,
}

impl Discovered {
    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.awaited.is_empty() && !self.has_lost_awaited
    }

    #[inline(always)]
    pub(super) fn note_if_awaited(&mut self, object: Object, header: Header) {
        if header.has(Flags::AWAITED) {
            self.has_lost_awaited |= self.awaited.try_push(object).is_err();
        }
    }
}
