//! Compaction in slices.
//!
//! Updating the whole heap's pointers would not fit in a pause. So sparse blocks are chosen before
//! marking, in batches that each can be emptied in one slice. Marking, and every minor collection
//! until the batch's turn, notes the cards that point into it, and only those are updated.
//!
//! A batch for whose notes there is no memory stays where it is.

use super::{Deadline, compact};
use crate::{
    collect::Parts,
    config::tunables::BATCH_ROOTS_PER_MICROSECOND,
    memory::Block,
    mutator::World,
    object::Object,
    platform::{fallible::TryPush, sort},
    sizing::{CollectionSetPlan, Goal, Sizer},
    tracing::relocate::{Referrers, measure},
};
use std::ops::Range;

#[derive(Default)]
pub(super) struct CollectionSet {
    /// The blocks of each batch in turn. Each block knows the index of its batch.
    blocks: Vec<Block>,
    batches: Vec<Batch>,
    goal: Option<Goal>,
}

struct Batch {
    blocks: Range<usize>,
    /// Where its objects are in the list of destructors, so that following them takes no search of all.
    destructors: Option<Vec<usize>>,
}

impl CollectionSet {
    /// The number of batches.
    pub(super) fn len(&self) -> usize {
        self.batches.len()
    }

    /// Closes the sparsest blocks, judging by how many objects the sweep found in each.
    pub(super) fn choose(&mut self, Parts { spaces, remembered, .. }: &mut Parts, plan: CollectionSetPlan) {
        let CollectionSetPlan { goal, object_bytes, batch_bytes } = plan;
        assert!(self.batches.is_empty());
        self.blocks.clear();
        let live_bytes = |block: Block| block.objects_at_sweep() * object_bytes;
        if goal == Goal::MoveAll {
            // Otherwise a block that is full, or that a worker is filling, would never move. A tiny
            // batch is one block, so in a heap of more than `Block::BATCHES` the fullest still stay.
            // SAFETY: the cycle has handed out all its dead, and no pass fills a hole before the next pause.
            unsafe { spaces.old.open_all() };
        }
        spaces.old.close_if(|block| goal.takes(live_bytes(block)) && self.blocks.try_push(block).is_ok());
        sort::by_key(&mut self.blocks, |&block| (block.objects_at_sweep().max(1).ilog2(), block));

        let mut chosen = 0;
        while self.len() < Block::BATCHES && chosen < self.blocks.len() && self.batches.try_reserve(1).is_ok() {
            let (start, mut bytes) = (chosen, 0);
            while let Some(&block) = self.blocks.get(chosen).filter(|_| bytes == 0 || bytes < batch_bytes) {
                bytes += live_bytes(block).max(1);
                chosen += 1;
            }
            self.batches.push(Batch { blocks: start..chosen, destructors: Some(Vec::new()) });
        }
        if remembered.track_referrers(self.len()).is_err() {
            (self.batches, chosen) = (Vec::new(), 0);
        }
        for (index, batch) in self.batches.iter().enumerate() {
            self.blocks[batch.blocks.clone()].iter().for_each(|block| block.set_batch(Some(index)));
        }
        // SAFETY: they were open a moment ago.
        self.blocks.drain(chosen..).for_each(|block| unsafe { spaces.old.open(block) });
        self.goal = Some(goal);
    }

    /// Notes live objects that stand from `first` on in the list of destructors.
    pub(super) fn note_destructors(&mut self, first: usize, objects: &[Object]) {
        for (index, &object) in (first..).zip(if self.batches.is_empty() { &[] } else { objects }) {
            if let Some(batch) = Block::of(object).batch() {
                self.batches[batch].destructors.take_if(|indices| indices.try_push(index).is_err());
            }
        }
    }

    /// Leaves the blocks as plain old ones, which the next sweep opens.
    pub(super) fn give_up(&mut self, parts: &mut Parts) {
        while self.pop(parts).is_some() {
            parts.remembered.pop_referrers();
        }
        *self = Self::default();
    }

    /// Takes the last batch out of the set. Its blocks that are still in use are left from the
    /// returned index on.
    fn pop(&mut self, parts: &Parts) -> Option<(usize, Option<Vec<usize>>)> {
        let Batch { blocks, destructors } = self.batches.pop()?;
        let (heap, index) = (parts.spaces.store.heap(), self.len());
        self.blocks.truncate(blocks.end);
        // The sweep has taken the number off each block that it freed, which may be another heap's by now.
        let is_freed = |block: &mut Block| Block::find(block.start(), heap).is_none() || block.batch() != Some(index);
        self.blocks.extract_if(blocks.start.., is_freed).for_each(drop);
        self.blocks[blocks.start..].iter().for_each(|block| block.set_batch(None));
        Some((blocks.start, destructors))
    }

    /// Empties as much of the last batch as there is time for.
    ///
    /// # Safety
    /// The cycle that followed [`CollectionSet::choose`] has swept, its dead are dropped, and no object is young.
    pub(super) unsafe fn evacuate_batch(
        &mut self,
        world: &World<'_>,
        parts: &mut Parts,
        deadline: &Deadline,
        ceiling: usize,
    ) -> compact::Round {
        let (first, destructors) = self.pop(parts).expect("the set has a batch");
        let slice = deadline.slice().unwrap_or_default();
        let roots_fit =
            slice.is_zero() || world.root_slots() as u128 <= slice.as_micros() * BATCH_ROOTS_PER_MICROSECOND;
        let cards =
            parts.remembered.pop_referrers().filter(|cards| roots_fit && cards.len() <= Sizer::max_referrers(slice));
        let (Some(cards), Some(destructors), Some(goal)) = (cards, destructors, self.goal) else {
            // SAFETY: they are swept, and their dead are dropped.
            self.blocks[first..].iter().for_each(|&block| unsafe { parts.spaces.old.open(block) });
            return compact::Round::default();
        };
        let mut has_started = false;
        let moves = &mut |block| {
            let (live_bytes, is_held) = measure(block);
            let moves = goal.takes(live_bytes) && !is_held && !(has_started && deadline.has_passed_for_moving());
            has_started |= moves;
            moves
        };
        let referrers = Referrers::On(&cards);
        // SAFETY: the blocks have been closed since they were chosen, and from then on the marking and
        // each minor collection have noted every card that points into them.
        unsafe { compact::evacuate(world, parts, ceiling, &self.blocks[first..], moves, referrers, Some(&destructors)) }
    }
}
