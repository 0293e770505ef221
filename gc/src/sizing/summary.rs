//! What the collector tells the sizer.

use super::Request;
use std::{ops::AddAssign, time::Duration};

/// The state of the heap's other parts at one moment. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Readings {
    /// The blocks that hold objects which have not been found dead.
    pub(crate) occupied: usize,
    /// The part of that whose objects have survived one collection.
    pub(crate) aged: usize,
    /// The part of that which holds small old objects.
    pub(crate) old_blocks: usize,
    /// The old large objects, without the slack in their blocks.
    pub(crate) large_objects: usize,
    /// The blocks whose objects are dead, and wait for their destructors.
    pub(crate) vacated: usize,
    /// The blocks that are kept for reuse.
    pub(crate) free: usize,
    /// The part of `occupied` that trimming the blocks' unused ends would give back.
    pub(crate) trimmable: usize,
    /// The total of the program's `ExternalMemory` guards.
    pub(crate) external: usize,
    pub(crate) cycle: Progress,
    /// The batches that are left in the collection set.
    pub(crate) batches: usize,
}

impl Readings {
    /// The room in the old blocks that is not taken by `objects` bytes of old objects, small and large.
    pub(super) fn holes_around(&self, objects: usize) -> usize {
        (self.old_blocks + self.large_objects).saturating_sub(objects)
    }
}

/// How far the major cycle has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Progress {
    #[default]
    Idle,
    Marking {
        marked_bytes: usize,
    },
    Dropping,
    Sweeping,
    Evacuating,
}

/// The bytes of the young objects that a minor collection reached.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survived {
    /// Copied, and still young.
    pub(crate) aged: usize,
    /// Copied to the old generation.
    pub(crate) promoted: usize,
    /// Made old without copying.
    pub(crate) in_place: usize,
    /// The part of all that which is the slots of weak tables.
    pub(crate) weak_slots: usize,
}

impl Survived {
    pub(crate) fn made_old(self) -> usize {
        self.promoted + self.in_place
    }

    pub(crate) fn total(self) -> usize {
        self.aged + self.made_old()
    }

    /// What a bigger nursery might have given time to die. A weak table's slots would only grow with it.
    pub(crate) fn avoidable(self) -> usize {
        self.total() - self.weak_slots
    }
}

impl AddAssign for Survived {
    fn add_assign(&mut self, other: Self) {
        self.aged += other.aged;
        self.promoted += other.promoted;
        self.in_place += other.in_place;
        self.weak_slots += other.weak_slots;
    }
}

/// What a minor collection did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MinorSummary {
    pub(crate) survived: Survived,
    /// The bytes of the young blocks that it collected, less what the TLABs left unused.
    pub(crate) young_bytes: usize,
    /// The bytes of the blocks that became old where they were.
    pub(crate) blocks_in_place: usize,
    /// The bytes of the empty blocks that it took for copies.
    pub(crate) blocks_for_copies: usize,
    /// What the survivors that are still young own outside the heap.
    pub(crate) owned_by_aged: usize,
    pub(crate) owned_by_promoted: usize,
    /// How many dead objects have destructors.
    pub(crate) dead: usize,
    pub(crate) cards: usize,
    pub(crate) roots: usize,
    /// The bytes that it traced in roots and in objects that were old already, with their containers' elements.
    pub(crate) rescanned_bytes: usize,
    /// The part of that in single values of more than `UNSPLIT_BYTES`, which no pause can scan in part.
    pub(crate) unsplit_bytes: usize,
    pub(crate) time: Duration,
}

/// What a marking traced. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marked {
    pub(crate) objects: usize,
    pub(crate) bytes: usize,
    pub(crate) owned: usize,
    /// The part of that which large objects own.
    pub(crate) owned_by_large: usize,
}

impl AddAssign for Marked {
    fn add_assign(&mut self, other: Self) {
        self.objects += other.objects;
        self.bytes += other.bytes;
        self.owned = self.owned.saturating_add(other.owned);
        self.owned_by_large = self.owned_by_large.saturating_add(other.owned_by_large);
    }
}

/// What the major cycle did in one pause.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CycleSummary {
    pub(crate) has_started: bool,
    /// The bytes that it marked, if it went on marking until its time was up.
    pub(crate) marked_in_whole_slice: Option<usize>,
    /// All that the marking found, if it is now complete.
    pub(crate) marked: Option<Marked>,
    pub(crate) has_freed_by_evacuating: bool,
    pub(crate) has_ended: bool,
    pub(crate) bytes_moved: usize,
    pub(crate) roots: usize,
}

/// What is known of a pause once its destructors have run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ending {
    pub(crate) request: Request,
    pub(crate) has_ended_cycle: bool,
    /// What the pause took beyond its minor collection.
    pub(crate) time_for_old: Duration,
    /// The age of the heap, unless it is not to go by the clock.
    pub(crate) now: Option<Duration>,
    pub(crate) dropped: usize,
    pub(crate) time_to_drop: Duration,
    /// The fewest free bytes since the last pause ended.
    pub(crate) least_free: usize,
}
