//! The pass that looks for *strays*: pointers to another heap's objects. It changes nothing.
//!
//! A stray can only be where the program has written, so the pass goes where a minor collection would. It follows weak
//! references too, as the program could. A stray may be stale, so the pass asks who owns a block before it reads
//! anything there. It marks the objects that it follows, which no marking does meanwhile, and clears those marks again.

use super::{
    Findings,
    cards::SortedCards,
    scan::Scanner,
    work::{Grey, RemarkBlocks, RescanBlocks, WorkList},
};
use crate::{
    memory::{Bitmap, Block, HeapId},
    mutator::{RootRef, UnwrittenSet, World},
    object::{Object, Visitor},
    platform::{Address, WORD},
};
use std::{iter, ops::Range};

pub(crate) struct StraySearch<'a> {
    heap: HeapId,
    /// Whether it also follows [unlisted](crate::collect::pretenure#unlisted-objects) objects.
    has_unlisted: bool,
    work: &'a mut WorkList,
    overflow: RescanBlocks,
    /// The blocks in which it has marked something.
    marked: RemarkBlocks,
    /// Only the holder is written, and nothing reads it.
    findings: Findings,
    outcome: SearchOutcome,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SearchOutcome {
    pub(crate) has_found: bool,
    /// The cards, roots, objects and words that it looked at.
    pub(crate) steps: usize,
}

impl<'a> StraySearch<'a> {
    /// It will scan all the listed objects of `old_blocks`.
    ///
    /// # Safety
    /// If the heap `has_unlisted` objects, no marking is under way.
    pub(crate) unsafe fn new(
        _: &'a World<'_>,
        heap: HeapId,
        has_unlisted: bool,
        work: &'a mut WorkList,
        old_blocks: RescanBlocks,
    ) -> Self {
        let (marked, findings, outcome) = Default::default();
        Self { heap, has_unlisted, work, overflow: old_blocks, marked, findings, outcome }
    }

    pub(crate) fn add_cards(&mut self, cards: &SortedCards, unwritten: &UnwrittenSet) {
        self.outcome.steps += cards.len();
        cards.add_to(self.heap, self.work, &mut self.overflow, &|card| unwritten.words(card));
    }

    pub(crate) fn add_root(&mut self, root: &RootRef) {
        self.outcome.steps += 1;
        self.scan_root(root);
    }

    pub(crate) fn add_pinned(&mut self, object: Object) {
        self.visit(object);
    }

    pub(crate) fn finish(mut self) -> SearchOutcome {
        self.drain();
        while let Some(block) = self.overflow.pop() {
            let is_old = block.kind().is_old();
            if is_old {
                self.rescan(block, Bitmap::of_live(block));
            }
            if !is_old || self.has_unlisted {
                self.rescan(block, Bitmap::Marks);
            }
        }
        iter::from_fn(|| self.marked.pop()).for_each(|block| Bitmap::Marks.clear(block));
        self.work.reset();
        self.outcome
    }

    #[inline(never)]
    fn rescan(&mut self, block: Block, bitmap: Bitmap) {
        for object in bitmap.objects(block) {
            self.scan(object);
            self.drain();
        }
    }

    #[inline(never)]
    fn drain(&mut self) {
        loop {
            if let Some(grey) = self.work.objects.pop() {
                self.scan(grey.object());
            } else if let Some(piece) = self.work.pop_piece() {
                // SAFETY: the world is stopped, and this pass has one worker.
                unsafe { self.scan_slice(piece) };
            } else if !self.work.unpack_card(&mut self.overflow) {
                return;
            }
        }
    }

    #[inline(never)]
    fn scan(&mut self, object: Object) {
        self.outcome.steps += 1;
        // SAFETY: the world is stopped, this pass has one worker, and it lists only this heap's whole objects.
        unsafe { self.scan_out_of_line(object, object.info(), false) }
    }
}

// SAFETY: it returns each target as it is.
unsafe impl Visitor for StraySearch<'_> {
    #[inline(never)]
    fn visit(&mut self, target: Object) -> Object {
        let Some(block) = Block::find(target.address(), self.heap) else {
            self.outcome.has_found = true;
            return target;
        };
        let is_followed = !block.kind().is_old() || (self.has_unlisted && !Bitmap::Starts.contains(target));
        if is_followed && Bitmap::Marks.insert::<false>(target) {
            if !RemarkBlocks::has(block) {
                self.marked.add(block);
            }
            if self.work.objects.push(Grey::young(target)).is_err() {
                self.overflow.add(block);
            }
        }
        target
    }

    fn visit_outside_cell(&mut self, _: Range<Address>) {}
}

impl Scanner for StraySearch<'_> {
    fn work(&mut self) -> &mut WorkList {
        self.work
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.findings
    }

    fn count(&mut self, bytes: usize) {
        self.outcome.steps += bytes / WORD;
    }
}
