//! Counts of what a run exercised, by which a test shows that it was not empty.

use enum_map::{Enum, EnumMap};
use tenure::{CollectionCause, CollectionKind, Stats};

pub type Tally = EnumMap<Event, u64>;

#[derive(Clone, Copy, Debug, Enum)]
pub enum Event {
    Allocation,
    Write,
    ObjectCompared,
    DestructorRun,
    WeakCleared,
    EphemeronCleared,
    EphemeronWithheld,
    Finalization,
    Revival,
    HashCompared,
    PinCompared,
    ChangeOfThread,
    SecondStay,
    StayInsideAnother,
    WriteFromInsideAnother,
    StrayFound,
    FullHeap,
    Refusal,
    MinorCollection,
    MajorCollection,
    Compaction,
    Slice,
    IdleSlice,
    IncrementalCycle,
    ParallelCollection,
    KibibytePromoted,
    CardScanned,
}

pub(crate) fn add_stats(tally: &mut Tally, stats: &Stats) {
    use CollectionCause::*;
    let causes = [OldGrowth, Outrun, Limit, OutOfMemory, Requested, Stress, Nesting];
    let in_one_pause: u64 = causes.into_iter().map(|cause| stats.count(CollectionKind::Major, cause)).sum();
    tally[Event::MinorCollection] += stats.minor_collections;
    tally[Event::MajorCollection] += in_one_pause;
    tally[Event::Compaction] += stats.compactions;
    tally[Event::Slice] += stats.slices;
    tally[Event::IdleSlice] += stats.count(CollectionKind::Slice, Idle);
    // A pause that finishes an outrun cycle may find its marking done.
    tally[Event::IncrementalCycle] += stats.major_collections.saturating_sub(in_one_pause);
    tally[Event::ParallelCollection] += stats.parallel_collections;
    tally[Event::KibibytePromoted] += stats.bytes_promoted >> 10;
    tally[Event::CardScanned] += stats.cards_scanned;
}
