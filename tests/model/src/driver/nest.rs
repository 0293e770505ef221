//! The steps that enter a heap from inside one.

use super::{Driver, collect::ROOM_FOR_AN_EDIT, edits_from, other_heap};
use crate::{
    Event,
    graph::Thoroughness,
    mode::{AnyMutator, HeapMode, any_mode},
    objects::{self, Seed, Write},
    program::{Nest, Path, Place, Recipe, Shape},
    settings::ModeName,
};
use std::time::Duration;
use tenure::{Heap, Mutator};

impl Driver {
    pub(super) fn nest<M: HeapMode>(&mut self, heap: &Heap<M>, mc: &mut Mutator<M>, nest: Nest) {
        self.make_room(mc);
        match nest {
            Nest::Again { seed, edits, asks_for_all } => {
                heap.enter(|again| self.edit_through_both([mc, again], seed, edits % 32, asks_for_all));
                self.assert_no_pause();
            }
            Nest::Cover { from, to } => self.copy_while_covered(mc, from, to),
            Nest::Stray(_) if matches!(self.settings.mode, ModeName::Shared) => {
                mc.outside(|| other_heap().enter(|_| assert!(heap.try_enter(|_| ()).is_err())));
            }
            Nest::Stray(place) => mc.outside(|| {
                other_heap().enter(|outer| heap.enter(|mc| self.store_stray(heap, mc, outer, place)));
            }),
        }
    }

    fn assert_no_pause(&self) {
        assert!(!self.ledger.take_news().has_paused, "a heap collected while another stay held it");
    }

    fn edit_through_both<M: HeapMode>(&mut self, both: [&mut Mutator<M>; 2], seed: u16, edits: u8, asks_for_all: bool) {
        self.tally[Event::SecondStay] += 1;
        for (number, edit) in (0..usize::from(edits)).zip(edits_from(seed)) {
            let mc = &mut *both[usize::from(seed) >> (number % 16) & 1];
            if self.settings.has_limit() && mc.reserve(ROOM_FOR_AN_EDIT).is_err() {
                return;
            }
            self.edit(M::any(mc), edit);
            mc.safepoint();
            assert!(!mc.wants_safepoint() && !mc.collect_for(Duration::from_secs(1)));
        }
        if asks_for_all && !self.settings.skips_full_collections { both[0].compact() } else { both[1].collect_minor() }
    }

    fn copy_while_covered<M: HeapMode>(&mut self, mc: &mut Mutator<M>, from: Path, to: Place) {
        let outer = M::any(mc);
        let (target, (owner, slot)) = (self.follow(outer, from), self.locate(outer, to));
        other_heap().enter(|inner| {
            let kept = inner.root(inner.alloc(slot));
            self.store(outer, owner, slot, Some(target), to.method);
            inner.compact();
            assert_eq!(*kept.get(inner), slot);
        });
        self.tally[Event::WriteFromInsideAnother] += 1;
        other_heap().enter(|_| mc.safepoint());
        self.assert_no_pause();
    }

    /// `heap` has been entered inside that of `outer`.
    fn store_stray<M: HeapMode>(&mut self, heap: &Heap<M>, mc: &mut Mutator<M>, outer: &Mutator, place: Place) {
        self.note_pauses(Thoroughness::Partial);
        self.make_room(mc);
        let inner = M::any(mc);
        let ((owner, slot), own) = (self.locate(inner, place), self.allocate(inner, Recipe::of(Shape::Pair, 0), None));
        // A slot that takes one pointer only is full after this.
        self.store(inner, owner, slot, Some(own), place.method);
        let (ledger, trackers) = (&self.ledger, 0.into());
        let seed = Seed { mc: AnyMutator::Local(outer), id: 0, elements: 0, filler: None, ledger, trackers };
        let stray = Write { mc: inner, edge: Some(objects::make(Shape::Pair, false, &seed).0), method: place.method };
        if !owner.value.with_slots(inner, |slots| slots.store(slot, stray)) {
            return;
        }
        let (owner_id, kept) = (owner.id, any_mode!(inner => inner.root((owner.value, own.value))));

        let entered = mc.outside(|| other_heap().enter(|_| heap.try_enter(|_| ())));
        assert!(entered.is_err(), "a pointer of another heap in slot {slot} of object {owner_id} was not found");
        self.tally[Event::StrayFound] += 1;

        let inner = M::any(mc);
        let (owner, own) = any_mode!(inner => kept.into_inner(inner));
        assert!(owner.with_slots(inner, |slots| slots.store(slot, Write { mc: inner, edge: Some(own), method: 0 })));
    }
}
