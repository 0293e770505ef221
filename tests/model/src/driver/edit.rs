//! Making objects, and writing their slots.

use super::{Driver, Twin};
use crate::{
    Event,
    graph::{Id, Node},
    mode::AnyMutator,
    objects::{self, DynObject, Pair, Seed, Value, Write},
    program::{Edit, Place, Recipe, Shape, Source},
};
use tenure::{Gc, unsize};

/// The book promises that a bigger object never moves.
const MAX_MOVABLE_BYTES: usize = 16 << 10;

impl Driver {
    pub(super) fn edit(&mut self, mc: AnyMutator<'_>, edit: Edit) {
        match edit {
            Edit::Store { place, recipe } => {
                let new = self.obtain(mc, Source::New(recipe));
                self.store_at(mc, place, new);
            }
            Edit::Insert { place, recipe } => {
                let (owner, slot) = self.locate(mc, place);
                let old = self.load(mc, owner, slot);
                let new = self.allocate(mc, recipe, old);
                self.store(mc, owner, slot, Some(new), place.method);
            }
            Edit::Copy { from, to } => {
                let found = self.follow(mc, from);
                self.store_at(mc, to, found);
            }
            Edit::Move { from, to } => {
                let (owner, slot) = self.locate(mc, to);
                if let Some(moved) = self.take(mc, from) {
                    self.store(mc, owner, slot, Some(moved), to.method);
                }
            }
            Edit::Root(edit) => self.edit_roots(mc, edit),
            Edit::Weak(edit) => self.edit_weak(mc, edit),
        }
    }

    pub(super) fn obtain<'gc>(&mut self, mc: AnyMutator<'gc>, source: Source) -> Twin<'gc> {
        match source {
            Source::New(recipe) => {
                let filler = recipe.filler.map(|path| self.follow(mc, path));
                self.allocate(mc, recipe, filler)
            }
            Source::Found(path) => self.follow(mc, path),
        }
    }

    pub(super) fn allocate<'gc>(
        &mut self,
        mc: AnyMutator<'gc>,
        recipe: Recipe,
        filler: Option<Twin<'gc>>,
    ) -> Twin<'gc> {
        let (filler_id, filler) = filler.map(|filler| self.pair_for(mc, filler)).unzip();
        let (id, elements) = (self.graph.next_id(), recipe.elements());
        let seed = Seed { mc, id, elements, filler, ledger: &self.ledger, trackers: 0.into() };
        let (value, is_pinned) = objects::make(recipe.shape, recipe.is_pinned(), &seed);
        self.graph.add(Node {
            slots: value.with_slots(mc, |slots| slots.count()),
            filler: filler_id,
            bytes: value.bytes(),
            fixed_address: value.address().filter(|_| is_pinned || value.bytes() > MAX_MOVABLE_BYTES),
            trackers: seed.trackers.get(),
            ..Node::default()
        });
        self.tally[Event::Allocation] += 1;
        Twin { id, value }
    }

    /// The object if it is a pair, and else a new pair that points to it.
    pub(super) fn pair_for<'gc>(&mut self, mc: AnyMutator<'gc>, twin: Twin<'gc>) -> (Id, Gc<'gc, Pair<'gc>>) {
        if let Value::Pair(pair) = twin.value {
            return (twin.id, pair);
        }
        let pair = self.allocate(mc, Recipe::of(Shape::Pair, 0), None);
        self.store(mc, pair, Pair::WIDE_SLOT, Some(twin), 0);
        self.pair_for(mc, pair)
    }

    /// The object if it can be a trait object, and else a new pair that points to it.
    pub(super) fn object_for<'gc>(&mut self, mc: AnyMutator<'gc>, twin: Twin<'gc>) -> (Id, Gc<'gc, DynObject<'gc>>) {
        if let Value::Object(object) = twin.value {
            return (twin.id, object);
        }
        let (id, pair) = self.pair_for(mc, twin);
        (id, unsize!(pair => DynObject<'gc>))
    }

    pub(super) fn locate<'gc>(&mut self, mc: AnyMutator<'gc>, place: Place) -> (Twin<'gc>, usize) {
        let owner = self.walk(mc, place.path).into_iter().rfind(|twin| self.graph[twin.id].slots > 0);
        let owner = owner.unwrap_or_else(|| self.read_root(mc, 0));
        let slots = self.graph[owner.id].slots;
        // The ends of a large array are where its cards and pieces are cut short.
        let slot = match usize::from(place.slot) {
            choice @ ..0x1000 => choice % slots.min(4),
            choice @ ..0x2000 => slots - 1 - choice % slots.min(4),
            choice => choice % slots,
        };
        (owner, slot)
    }

    /// Clears a slot, and returns what it held.
    pub(super) fn take<'gc>(&mut self, mc: AnyMutator<'gc>, place: Place) -> Option<Twin<'gc>> {
        let (owner, _) = self.locate(mc, place);
        let slot = self.graph[owner.id].used_slot(place.slot.into())?;
        let taken = self.load(mc, owner, slot);
        self.store(mc, owner, slot, None, place.method);
        taken
    }

    pub(super) fn store_at<'gc>(&mut self, mc: AnyMutator<'gc>, place: Place, target: Twin<'gc>) {
        let (owner, slot) = self.locate(mc, place);
        self.store(mc, owner, slot, Some(target), place.method);
    }

    pub(super) fn store<'gc>(
        &mut self,
        mc: AnyMutator<'gc>,
        owner: Twin<'gc>,
        slot: usize,
        target: Option<Twin<'gc>>,
        method: u8,
    ) {
        owner.value.with_slots(mc, |slots| {
            let target = match target {
                Some(target) if slots.is_thin(slot) => {
                    let (id, pair) = self.pair_for(mc, target);
                    Some(Twin { id, value: Value::Pair(pair) })
                }
                _ => target,
            };
            if slots.store(slot, Write { mc, edge: target.map(|target| target.value), method }) {
                self.graph[owner.id].written.insert(slot, target.map(|target| target.id));
                self.tally[Event::Write] += 1;
            }
        });
    }
}
