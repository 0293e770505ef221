//! What a pause is to do, and why.

use super::Goal;
use std::{fmt, time::Duration};

/// The work of one pause. Each starts with a minor collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PauseKind {
    Minor,
    /// As much of the major cycle as fits in about this time.
    Slice(Duration),
    /// All that is left of the major cycle.
    Finish,
    /// A whole major cycle, in place of any that is under way, so that it leaves no garbage. With a
    /// goal, a compaction follows whatever the options say.
    Full(Option<Goal>),
    /// A whole major cycle whose minor collection ages even what old objects point to, and which keeps
    /// all that the survivors point to. It is the remedy for [nepotism](super::nepotism).
    OldOnly,
    /// It is a pause of its own, as the destructors of the dead must run before their room is filled.
    Compact(Goal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub(crate) kind: PauseKind,
    pub(crate) cause: CollectionCause,
}

impl PauseKind {
    pub(crate) fn because(self, cause: CollectionCause) -> Request {
        Request { kind: self, cause }
    }
}

impl From<PauseKind> for CollectionKind {
    fn from(kind: PauseKind) -> Self {
        match kind {
            PauseKind::Minor => Self::Minor,
            PauseKind::Slice(_) => Self::Slice,
            PauseKind::Finish | PauseKind::Full(_) | PauseKind::OldOnly => Self::Major,
            PauseKind::Compact(_) => Self::Compaction,
        }
    }
}

/// What the collector did in a [pause](crate::Heap#generations).
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// mc.compact(); // two pauses
/// let count = |kind| mc.stats().count(kind, CollectionCause::Requested);
/// assert_eq!([CollectionKind::Minor, CollectionKind::Major, CollectionKind::Compaction].map(count), [0, 1, 1]);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CollectionKind {
    /// A minor collection, of the young objects.
    Minor,
    /// A major collection, of the whole heap.
    Major,
    /// A compaction, which packed the old objects together.
    Compaction,
    /// A minor collection, together with one step of an incremental major collection.
    Slice,
}

/// Why a pause happened.
///
/// ```
/// # use tenure::*;
/// # Heap::builder().ignore_env().build().unwrap().enter(|mc| {
/// while !mc.wants_safepoint() {
///     mc.alloc([0u8; 1024]);
/// }
/// mc.safepoint();
/// assert_eq!(mc.stats().count(CollectionKind::Minor, CollectionCause::Allocation), 1);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CollectionCause {
    /// The program had filled the nursery, the space for new objects.
    Allocation,
    /// The old generation had grown to about `growth-factor` times its last live size. Or it had gone uncollected for
    /// so long that a major collection was cheap by comparison.
    OldGrowth,
    /// The old generation had much free space between its objects, or compaction is set to `always`.
    Fragmentation,
    /// An incremental collection fell behind the growth of the old generation, and so was finished in one pause.
    Outrun,
    /// The heap was near its limit.
    Limit,
    /// An allocation or [`Mutator::reserve`](crate::Mutator::reserve) had found no room.
    OutOfMemory,
    /// The program asked for it, as with [`Mutator::collect`](crate::Mutator::collect).
    Requested,
    /// The program offered idle time, with [`Mutator::collect_for`](crate::Mutator::collect_for).
    Idle,
    /// The `stress` option collects at every safepoint.
    Stress,
    /// The program had written to so many old objects that scanning them would soon take too long.
    Writes,
    /// The process had grown by more than the heap could account for, so dead objects may have been holding memory that
    /// the heap does not measure.
    Footprint,
    /// The process was running out of file descriptors, which dead objects may have been holding.
    Descriptors,
    /// The process was near the memory limit of its cgroup, or of `ulimit -v`.
    ProcessLimit,
    /// The heap was entered inside another heap. Such a heap is searched for pointers into the outer one, and the
    /// collection makes those searches cheap.
    Nesting,
}

impl CollectionKind {
    pub(crate) const ALL: [Self; 4] = [Self::Minor, Self::Major, Self::Compaction, Self::Slice];
}

impl CollectionCause {
    pub(crate) const ALL: [Self; 14] = {
        use CollectionCause::*;
        [
            Allocation,
            OldGrowth,
            Fragmentation,
            Outrun,
            Limit,
            OutOfMemory,
            Requested,
            Idle,
            Stress,
            Writes,
            Footprint,
            Descriptors,
            ProcessLimit,
            Nesting,
        ]
    };
}

impl fmt::Display for CollectionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Minor => "minor",
            Self::Major => "major",
            Self::Compaction => "compaction",
            Self::Slice => "slice",
        })
    }
}

impl fmt::Display for CollectionCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Allocation => "allocation",
            Self::OldGrowth => "old growth",
            Self::Fragmentation => "fragmentation",
            Self::Outrun => "outrun",
            Self::Idle => "idle",
            Self::Limit => "limit",
            Self::OutOfMemory => "out of memory",
            Self::Requested => "requested",
            Self::Stress => "stress",
            Self::Writes => "writes",
            Self::Footprint => "footprint",
            Self::Descriptors => "descriptors",
            Self::ProcessLimit => "process limit",
            Self::Nesting => "nesting",
        })
    }
}
