//! The remembered set: the old objects that may point to young ones, or into the collection set.

use crate::{
    memory::{Bitmap, Block, Card, HeapId},
    mutator::{OffHeapSet, UnwrittenSet, World},
    platform::{
        Address,
        fallible::{Refused, TryPush, try_repeat},
        hash::AddressSet,
        sync::Mutex,
    },
    space::Spaces,
    tracing::{Findings, RescanBlocks, cards::SortedCards},
};
use std::{mem, sync::Arc};

#[derive(Default)]
pub(super) struct RememberedSet {
    /// The cards that the last collection left dirty. The contexts have the ones written since.
    cards: Vec<Card>,
    /// Whether there was no memory to note some. The next minor collection then scans every old object.
    has_overflowed: bool,
    /// While the barrier is [off](RememberedSet::suspend), what the last marking has found.
    suspended: Option<Findings>,
    off_heap: Arc<Mutex<OffHeapSet>>,
    /// For each batch of the collection set, the cards that point into it, unless some were lost.
    referrers: Vec<Option<Vec<Card>>>,
    /// What all minor collections have rescanned.
    #[cfg(feature = "profile")]
    pub(super) blame: crate::tracing::blame::Blame,
}

/// What a minor collection must scan.
pub(super) struct ToRescan {
    pub(super) cards: SortedCards,
    pub(super) blocks: RescanBlocks,
}

impl RememberedSet {
    pub(super) fn off_heap(&self) -> &Arc<Mutex<OffHeapSet>> {
        &self.off_heap
    }

    /// Empties the set for a minor collection.
    pub(super) fn take(&mut self, world: &World<'_>, spaces: &Spaces) -> ToRescan {
        assert!(self.suspended.is_none(), "a minor collection needs the barrier");
        let mut taken = self.lend(world, spaces, false);
        if mem::take(&mut self.has_overflowed) {
            taken.cards = SortedCards::new(Vec::new());
            spaces.reset_cards(true);
        }
        taken
    }

    /// What may have changed since the last pause, which is every old block if `is_all` or if some cards were lost.
    /// A pass that leaves the cards dirty [puts them back](Self::put_back).
    pub(super) fn lend(&mut self, world: &World<'_>, spaces: &Spaces, is_all: bool) -> ToRescan {
        self.drain_logs(world);
        let mut blocks = RescanBlocks::default();
        if is_all || self.has_overflowed {
            spaces.blocks_with_old_starts().for_each(|block| blocks.add(block));
        }
        ToRescan { cards: SortedCards::new(mem::take(&mut self.cards)), blocks }
    }

    pub(super) fn put_back(&mut self, cards: SortedCards) {
        self.cards = cards.into_vec();
    }

    /// Takes the threads' cards. They then forget which writes they had found needless, as they must before entries change.
    #[inline(never)]
    pub(super) fn drain_logs(&mut self, world: &World<'_>) {
        world.card_logs().for_each(|log| self.has_overflowed |= log.drain_into(&mut self.cards).is_err());
    }

    /// Turns the barrier off, and forgets all that it knows. The next marking is a refresh.
    pub(super) fn suspend(&mut self, world: &World<'_>, spaces: &Spaces) {
        self.drain_logs(world);
        (self.cards, self.has_overflowed, self.suspended) = (Vec::new(), false, Some(Findings::default()));
        self.off_heap.lock().clear();
        spaces.reset_cards(false);
    }

    /// Turns the barrier on if it is off. No object is young, and a marking has just ended or is about to start.
    pub(super) fn resume(&mut self, spaces: &Spaces) {
        if let Some(findings) = self.suspended.take() {
            spaces.reset_cards(true);
            self.record(findings);
        }
    }

    /// Lets the next minor collection find the marked objects that it must scan, though they were
    /// [unlisted](super::pretenure#unlisted-objects). The logs are drained.
    pub(super) fn list_marked(&self, spaces: &Spaces) {
        if self.has_overflowed {
            return spaces.blocks_with_old_starts().for_each(Bitmap::list_marked);
        }
        let blocks = self.cards.iter().filter_map(|card| Block::find(card.start(), spaces.store.heap()));
        blocks.map(|block| block.large_object().map_or(block, Block::of)).for_each(Bitmap::list_marked);
    }

    /// Arms the barrier for what a pass found. The blocks that it promoted are old by now.
    pub(super) fn record(&mut self, findings: Findings) {
        if let Some(held) = &mut self.suspended {
            // Filing the entries is wasted if the barrier stays off.
            return *held = findings;
        }
        self.has_overflowed |= findings.has_lost_dirty;
        #[cfg(feature = "profile")]
        self.blame.take_from(&mut { findings.blame });
        let off_heap = Arc::clone(&self.off_heap);
        let mut off_heap = off_heap.lock();
        off_heap.count_needed(findings.off_heap_needed);
        findings.costly.into_iter().for_each(|(payload, bytes)| off_heap.unwritten.insert(payload, bytes));
        findings.dirty.into_iter().for_each(|holder| self.dirty(holder, &mut off_heap.unwritten));
        // Without its entry, nothing would notice a write to a cell, so its owner is always scanned.
        off_heap.extend(findings.off_heap, |owner, unwritten| self.dirty(owner, unwritten));
        if findings.has_lost_referrers {
            self.referrers.fill_with(|| None);
        }
        for (batch, holder) in findings.referrers {
            let list = &mut self.referrers[usize::from(batch)];
            if list.as_mut().zip(Card::find(holder)).is_some_and(|(cards, card)| cards.try_push(card).is_err()) {
                *list = None;
            }
        }
    }

    /// Drops the entries of the objects that a marking, which is complete, did not reach.
    pub(super) fn follow_marking(&mut self, heap: HeapId) {
        // An owner is the start of a small object, or any address in a large one.
        self.off_heap.lock().end_marking(|owner| {
            Block::find(owner, heap).is_some_and(|block| match block.large_object() {
                Some(large) => Bitmap::Marks.contains(large),
                None => Bitmap::Marks.has_object_at(block, owner),
            })
        });
    }

    fn dirty(&mut self, holder: Address, unwritten: &mut UnwrittenSet) {
        unwritten.remove_at(holder);
        if let Some(card) = Card::find(holder).filter(|card| card.make_dirty()) {
            self.has_overflowed = self.has_overflowed || self.cards.try_push(card).is_err();
        }
    }

    /// Starts to note the cards that point into each of so many batches.
    pub(super) fn track_referrers(&mut self, batches: usize) -> Result<(), Refused> {
        self.referrers.clear();
        self.referrers = try_repeat(batches, || Some(Vec::new()))?;
        Ok(())
    }

    /// Stops that for the last batch. Returns its cards, if it has them all.
    pub(super) fn pop_referrers(&mut self) -> Option<SortedCards> {
        self.referrers.pop().flatten().map(SortedCards::new)
    }

    /// For `verify`: the starts of all the logged cards, or `None` if the next minor collection scans every old object.
    pub(super) fn logged(&self, world: &World<'_>) -> Option<AddressSet<Address>> {
        let mut logged = AddressSet::default();
        let mut add = |cards: &[Card]| cards.iter().for_each(|card| _ = logged.insert(card.start()));
        add(&self.cards);
        (world.card_logs().all(|log| log.read(&mut add)) && !self.has_overflowed).then_some(logged)
    }
}
