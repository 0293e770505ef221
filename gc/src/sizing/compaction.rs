//! When holes are worth closing, and with how much time and spare memory.

use super::{CollectionCause, Readings, limit::Limit};
use crate::config::{Compaction, Config, tunables::*};
use std::time::Duration;

/// Which blocks a compaction empties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Those that give back much for little copying.
    Sparse,
    /// All that are not nearly full.
    Dense,
    /// As `Dense`, and then all free memory goes back to the system.
    Smallest,
    /// Every one, to find stale pointers.
    MoveAll,
}

impl Goal {
    pub(crate) fn takes(self, live_bytes: usize) -> bool {
        match self {
            Self::Sparse => live_bytes <= SPARSE_BLOCK_BYTES,
            Self::Dense | Self::Smallest => live_bytes <= DENSE_BLOCK_BYTES,
            Self::MoveAll => true,
        }
    }
}

/// What a compaction in one pause may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CompactionPlan {
    pub(crate) goal: Goal,
    /// The most bytes of blocks that the heap may have meanwhile.
    pub(crate) ceiling: usize,
    /// The live bytes that the first round may move.
    pub(crate) first_round_bytes: usize,
}

/// How to choose the blocks that the slices of the next cycle will empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CollectionSetPlan {
    pub(crate) goal: Goal,
    /// What an object counts as, since the sweep counts objects and not bytes.
    pub(crate) object_bytes: usize,
    /// The live bytes that one slice can move.
    pub(crate) batch_bytes: usize,
}

pub(super) struct CompactionPolicy {
    option: Compaction,
    /// The slice that the collection set's batches were sized for.
    batch_time: Duration,
    /// Whether the collection set that was last chosen has freed nothing so far.
    is_fruitless: bool,
    /// Whether it is worth a cycle that nothing else calls for.
    is_urgent: bool,
}

impl CompactionPolicy {
    pub(super) fn new(config: &Config) -> Self {
        Self { option: config.compaction, batch_time: Duration::ZERO, is_fruitless: false, is_urgent: false }
    }

    /// The most that the options allow, for when memory has run out.
    pub(super) fn goal_to_make_room(&self) -> Option<Goal> {
        (self.option != Compaction::Never).then_some(Goal::Dense)
    }

    /// The compaction that the options ask for, once the old generation is swept. Promotion is about
    /// to fill `useful` bytes of the `holes`.
    pub(super) fn goal_due(
        &self,
        holes: usize,
        useful: usize,
        limit: &Limit,
        usage: usize,
    ) -> Option<(Goal, CollectionCause)> {
        match self.option {
            Compaction::Never => None,
            Compaction::Always => Some((Goal::Dense, CollectionCause::Fragmentation)),
            Compaction::Auto if limit.is_near(usage) => {
                let worthwhile = (limit.room(usage) / 2).max(limit.max() / HOLES_WORTH_A_LIMIT);
                (holes > worthwhile).then_some((Goal::Dense, CollectionCause::Limit))
            }
            Compaction::Auto => {
                (holes > useful.saturating_add(useful / 2)).then_some((Goal::Sparse, CollectionCause::Fragmentation))
            }
        }
    }

    /// `ceiling` is the usual one, which the heap's usage passes by `excess`.
    pub(super) fn plan(
        goal: Goal,
        readings: &Readings,
        limit: &Limit,
        ceiling: usize,
        excess: usize,
    ) -> CompactionPlan {
        let used = readings.occupied + readings.vacated;
        // A heap at its limit needs compaction most, so it may pass the limit a little meanwhile.
        let ceiling = ceiling.saturating_add(limit.max() / RESERVE_SHARE / 2 + excess.min(used));
        let borrowed = (readings.old_blocks / COMPACTION_SHARE).max(MIN_COMPACTION_BYTES);
        CompactionPlan {
            goal,
            ceiling,
            first_round_bytes: borrowed.max(readings.free).min(ceiling.saturating_sub(used)),
        }
    }

    pub(super) fn plan_collection_set(
        &mut self,
        goal: Goal,
        object_bytes: usize,
        slice: Duration,
    ) -> CollectionSetPlan {
        (self.batch_time, self.is_urgent) = (slice, goal == Goal::Sparse && !self.is_fruitless);
        self.is_fruitless = true;
        CollectionSetPlan {
            goal,
            object_bytes,
            batch_bytes: microseconds(slice).saturating_mul(BATCH_BYTES_PER_MICROSECOND),
        }
    }

    pub(super) fn forget_collection_set(&mut self) {
        (self.is_fruitless, self.is_urgent) = (false, false);
    }

    pub(super) fn note_evacuated(&mut self, has_freed: bool) {
        self.is_fruitless &= !has_freed;
    }

    pub(super) fn wants_cycle(&self, readings: &Readings) -> bool {
        self.is_urgent && readings.batches > 0
    }

    pub(super) fn batch_fits(&self, time: Duration) -> bool {
        time >= self.batch_time / 2
    }
}

/// A batch that more cards than this point into is left alone by a slice of this length.
pub(super) fn max_referrers(slice: Duration) -> usize {
    if slice.is_zero() { usize::MAX } else { microseconds(slice).saturating_mul(BATCH_CARDS_PER_MICROSECOND) }
}

fn microseconds(time: Duration) -> usize {
    time.as_micros().try_into().unwrap_or(usize::MAX)
}
