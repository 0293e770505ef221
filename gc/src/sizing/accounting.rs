//! The bytes that a heap's objects take and own, by generation.

use super::{Growth, Marked, MinorSummary, growth::gain, nepotism::Interval};
use crate::platform::WORD;
use std::{mem, ops::Add};

/// Some objects' bytes in the heap, and what they own outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) objects: usize,
    pub(crate) owned: usize,
}

impl Size {
    pub(super) fn total(self) -> usize {
        self.objects.saturating_add(self.owned)
    }

    fn grown_by(self, change: isize) -> Self {
        Self { owned: self.owned.saturating_add_signed(change), ..self }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { objects: self.objects + other.objects, owned: self.owned.saturating_add(other.owned) }
    }
}

#[derive(Default)]
pub(crate) struct Accounting {
    /// Blocks and outside memory taken since the last collection.
    allocated: usize,
    /// The cards that writes have dirtied since then.
    pub(super) dirty: usize,
    /// What has been allocated since the last marking ended, up to the last collection.
    allocated_since_marking: u64,
    /// The objects that have survived once, and what all young ones own.
    young: Size,
    /// What the last marking traced.
    traced: Marked,
    /// What was promoted while that went on. It counts as alive, though much of it may be dead.
    untraced: Size,
    /// What has been promoted since, and growth that was reported.
    gained: Size,
    /// The part of that since a new marking started.
    gained_while_marking: Size,
    /// What old cells have given up since the last marking ended, up to the last collection.
    shrunk: usize,
    /// What cells have gained or given up since the last collection.
    in_cells: Growth,
    /// What that adds to `allocated`, which is read far more often than it changes.
    gained_in_cells: usize,
    /// What brings a major cycle forward, and is no object's size: the growth of off-heap cells, and the rest of
    /// the blocks that have been promoted in place, or nearly empty ones could pile up unnoticed.
    slack: usize,
    /// The external memory that outlived the last collection.
    external: usize,
    /// All that has ever been added to the old generation's total. It wraps.
    ever_gained: usize,
}

impl Accounting {
    /// Counts memory that a minor collection may free.
    pub(super) fn charge(&mut self, bytes: usize) {
        self.allocated = self.allocated.saturating_add(bytes);
    }

    /// Counts memory that new objects own.
    pub(super) fn charge_owned(&mut self, bytes: usize) {
        self.charge(bytes);
        self.young.owned = self.young.owned.saturating_add(bytes);
    }

    /// Counts memory that objects of any age have come to own, until a marking measures them.
    pub(super) fn charge_growth(&mut self, bytes: usize) {
        self.charge(bytes);
        self.gain(Size { objects: 0, owned: bytes });
    }

    /// Counts what cells have gained or given up, until their owners are measured.
    pub(super) fn charge_cells(&mut self, growth: Growth) {
        self.in_cells = self.in_cells + growth;
        self.gained_in_cells = self.in_cells.gained();
    }

    fn gain(&mut self, size: Size) {
        self.gained = self.gained + size;
        self.gained_while_marking = self.gained_while_marking + size;
        self.ever_gained = self.ever_gained.wrapping_add(size.total());
    }

    /// Returns what had been allocated for it.
    pub(super) fn note_minor(&mut self, minor: &MinorSummary) -> usize {
        self.dirty = 0;
        let allocated = self.allocated();
        // The young cells' owners have just been measured, or have died.
        let Growth { old, off_heap, .. } = mem::take(&mut self.in_cells);
        match usize::try_from(old) {
            Ok(owned) => self.gain(Size { objects: 0, owned }),
            Err(_) => self.shrunk += old.unsigned_abs().min(self.old().owned),
        }
        self.young = Size { objects: minor.survived.aged, owned: minor.owned_by_aged };
        self.gain(Size { objects: minor.survived.made_old(), owned: minor.owned_by_promoted });
        let slack = minor.blocks_in_place.saturating_sub(minor.survived.in_place).saturating_add(gain(off_heap));
        self.slack = self.slack.saturating_add(slack);
        self.ever_gained = self.ever_gained.wrapping_add(slack);
        self.allocated_since_marking = self.allocated_since_marking.saturating_add(allocated as u64);
        (self.allocated, self.gained_in_cells) = (0, 0);
        allocated
    }

    /// All that was young has become old, alive or not. Returns what had been allocated.
    pub(super) fn note_pretenured(&mut self) -> usize {
        let owned_by_promoted = self.young().owned;
        let counted_elsewhere = owned_by_promoted.saturating_add(self.gained_by_old_cells());
        let blocks_in_place = self.allocated().saturating_add(self.young.objects).saturating_sub(counted_elsewhere);
        self.note_minor(&MinorSummary { blocks_in_place, owned_by_promoted, ..MinorSummary::default() })
    }

    pub(super) fn note_marking_started(&mut self) {
        self.gained_while_marking = Size::default();
    }

    /// Returns what has happened since the marking before.
    pub(super) fn note_marked(&mut self, marked: Marked) -> Interval {
        let growth = marked.bytes.saturating_sub(self.found_alive().objects);
        let interval = Interval { allocated: self.allocated_since_marking, promoted: self.gained.objects, growth };
        (self.traced, self.untraced) = (marked, self.gained_while_marking);
        (self.gained, self.shrunk, self.slack, self.allocated_since_marking) = Default::default();
        interval
    }

    /// Notes the external memory that outlived a collection.
    pub(super) fn note_external(&mut self, bytes: usize) {
        self.ever_gained = self.ever_gained.wrapping_add(bytes.saturating_sub(self.external));
        self.external = bytes;
    }

    pub(super) fn allocated(&self) -> usize {
        self.allocated.saturating_add(self.gained_in_cells)
    }

    /// The part of what has been allocated that is old already.
    pub(super) fn gained_by_old_cells(&self) -> usize {
        gain(self.in_cells.old)
    }

    pub(super) fn allocated_since_marking(&self) -> u64 {
        self.allocated_since_marking
    }

    pub(super) fn ever_gained(&self) -> usize {
        self.ever_gained
    }

    pub(crate) fn young(&self) -> Size {
        self.young.grown_by(self.in_cells.young)
    }

    /// What the last marking traced, with the external memory that is left.
    pub(super) fn traced_total(&self) -> usize {
        self.traced().total().saturating_add(self.external)
    }

    fn traced(&self) -> Size {
        Size { objects: self.traced.bytes, owned: self.traced.owned }
    }

    pub(super) fn untraced(&self) -> Size {
        self.untraced
    }

    /// What the last marking left.
    pub(crate) fn found_alive(&self) -> Size {
        self.traced() + self.untraced
    }

    /// The old objects that no marking has found dead.
    pub(crate) fn old(&self) -> Size {
        let Size { objects, owned } = self.found_alive() + self.gained;
        Size { objects, owned: owned.saturating_sub(self.shrunk) }.grown_by(self.in_cells.old)
    }

    /// All that only a major cycle can free, apart from external memory.
    pub(super) fn old_total(&self) -> usize {
        self.old().total().saturating_add(self.slack).saturating_add(gain(self.in_cells.off_heap))
    }

    pub(super) fn external(&self) -> usize {
        self.external
    }

    /// The most bytes that the marking under way can have to trace.
    pub(super) fn bytes_to_trace(&self) -> usize {
        self.old().objects - self.gained_while_marking.objects
    }

    pub(crate) fn owned(&self) -> usize {
        self.young().owned.saturating_add(self.old().owned)
    }

    /// What the large objects owned at the last marking.
    pub(crate) fn owned_by_large(&self) -> usize {
        self.traced.owned_by_large
    }

    /// The mean size of the small objects that the last marking traced.
    pub(super) fn mean_object_bytes(&self, large_objects: usize) -> usize {
        (self.traced.bytes.saturating_sub(large_objects) / self.traced.objects.max(1)).max(2 * WORD)
    }
}
