//! Objects that have blocks of their own, and never move. What an old one leaves of its last block
//! is a tail, which the store can trim.

use super::{poison, vacated::Vacated};
use crate::{
    memory::{Allowance, BLOCK_BYTES, Bitmap, Block, BlockKind, BlockStore, Card, Extent, list::BlockList},
    object::{Object, Scan, Shape},
    platform::Address,
};

/// Each list has the first block of each object.
#[derive(Default)]
pub(crate) struct LargeSpace {
    young: BlockList,
    old: BlockList,
    /// Taken from `old` by a marking, until they are swept.
    dead: BlockList,
    /// The bytes of the old objects, without the slack in their blocks.
    old_object_bytes: usize,
    allocated_bytes: u64,
}

fn object_in(first: Block) -> Object {
    first.large_object().expect("the list has the blocks of large objects")
}

fn object_bytes(object: Object) -> usize {
    object.bytes(object.header())
}

/// Makes every card of an object clean or dirty. A write to one without pointers is of no interest,
/// so its cards are never clean.
#[inline(never)]
fn reset_cards(first: Block, clean: bool) {
    if object_in(first).info().scan != Scan::Never {
        Extent::starting_with(first).blocks().for_each(|block| Card::reset_all(block, clean));
    }
}

#[inline(never)]
fn vacate(first: Block, vacated: &mut Vacated) {
    let extent = Extent::starting_with(first);
    extent.blocks().for_each(Block::clear_large_object);
    vacated.add(extent);
}

impl LargeSpace {
    /// The bytes of the blocks that a large object takes.
    pub(crate) fn bytes_for(shape: Shape) -> usize {
        shape.padded_bytes().next_multiple_of(BLOCK_BYTES)
    }

    pub(crate) fn old_object_bytes(&self) -> usize {
        self.old_object_bytes
    }

    /// The bytes of all the objects ever made here.
    pub(crate) fn allocated_bytes(&self) -> u64 {
        self.allocated_bytes
    }

    pub(crate) fn old_objects(&self) -> impl Iterator<Item = Object> {
        self.old.iter().map(object_in)
    }

    /// Each of its lists, with the kind of the blocks in it.
    pub(crate) fn lists(&self) -> [(&BlockList, BlockKind); 3] {
        [(&self.young, BlockKind::InPlace), (&self.old, BlockKind::Old), (&self.dead, BlockKind::Old)]
    }

    /// Makes every old object's cards clean or dirty.
    pub(super) fn reset_cards(&self, clean: bool) {
        self.old.iter().for_each(|first| reset_cards(first, clean));
    }

    /// Returns the payload address of a new object.
    ///
    /// # Safety
    /// The caller writes the object's header before the next collection.
    pub(crate) unsafe fn allocate(
        &mut self,
        shape: Shape,
        store: &mut BlockStore,
        allowance: &mut Allowance,
    ) -> Option<Address> {
        let extent = store.take_extent(Self::bytes_for(shape), BlockKind::InPlace, allowance)?;
        let payload = shape.place(extent.start());
        poison::lift(payload, shape);
        // SAFETY: only collections read it, by when it is an object, and `vacate` clears it.
        extent.blocks().for_each(|block| unsafe { block.set_large_object(payload) });
        self.young.push(extent.first());
        self.allocated_bytes += shape.bytes() as u64;
        Some(payload)
    }

    /// Promotes every young object as an [unlisted](crate::collect::pretenure#unlisted-objects) one.
    pub(super) fn promote_unlisted(&mut self, store: &mut BlockStore) {
        while let Some(first) = self.young.pop() {
            self.promote(first, store);
        }
    }

    /// Promotes the young objects that a minor collection reached, and returns the bytes of their blocks.
    pub(super) fn retire_young(&mut self, store: &mut BlockStore, vacated: &mut Vacated) -> usize {
        let mut promoted_bytes = 0;
        while let Some(first) = self.young.pop() {
            if Bitmap::Starts.contains(object_in(first)) {
                promoted_bytes += self.promote(first, store);
            } else {
                vacate(first, vacated);
            }
        }
        promoted_bytes
    }

    /// Returns the bytes of the object's blocks.
    fn promote(&mut self, first: Block, store: &mut BlockStore) -> usize {
        let extent = Extent::starting_with(first);
        extent.blocks().for_each(|block| block.set_kind(BlockKind::Old));
        reset_cards(first, true);
        // SAFETY: the extent holds this one object, which cannot grow.
        unsafe { store.add_tail(extent, object_in(first).end()) };
        self.old.push(first);
        self.old_object_bytes += object_bytes(object_in(first));
        extent.bytes()
    }

    pub(super) fn start_sweeping(&mut self) {
        let is_dead = |first| !Bitmap::Marks.contains(object_in(first));
        self.old.extract(is_dead, |first| {
            Bitmap::Starts.remove(object_in(first));
            self.old_object_bytes -= object_bytes(object_in(first));
            self.dead.push(first);
        });
        self.old_objects().for_each(|object| _ = Bitmap::Starts.insert::<false>(object));
        self.clear_marks();
    }

    /// Returns false if there was nothing to sweep.
    pub(super) fn sweep_one(&mut self, vacated: &mut Vacated) -> bool {
        let Some(first) = self.dead.pop() else { return false };
        reset_cards(first, false);
        vacate(first, vacated);
        true
    }

    pub(super) fn clear_marks(&self) {
        self.old_objects().for_each(|object| Bitmap::Marks.remove(object));
    }
}
