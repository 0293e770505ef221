//! What a heap reports about itself. No decision of the collector's reads any of it.

#![forbid(unsafe_code)]

mod collection;
mod counters;
mod display;
mod pauses;

pub use collection::Collection;
pub(crate) use counters::Counters;

use crate::sizing::{CollectionCause, CollectionKind};
use pauses::Histogram;
use std::time::Duration;

/// What a heap has done since it was made, and how big it is.
///
/// Get it from [`Mutator::stats`](crate::Mutator::stats). `Display` prints a summary.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc([0u8; 1000]));
/// mc.alloc([0u8; 5000]);
/// mc.collect();
/// let stats: Stats = mc.stats();
/// assert!(stats.bytes_allocated >= 6000 && (1000..1100).contains(&stats.live_bytes));
/// println!("{stats}");
/// # });
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Collections of the nursery alone.
    pub minor_collections: u64,
    /// Collections of the whole heap, in one pause or in slices.
    pub major_collections: u64,
    /// Pauses that did a part of a major collection.
    pub slices: u64,
    /// Compactions. Each follows a major collection, in a pause of its own.
    pub compactions: u64,
    /// Pauses of any kind in which another thread took part.
    pub parallel_collections: u64,
    /// The time since the heap was made.
    pub elapsed: Duration,
    /// The time spent in pauses, with their waits and without their destructors.
    pub total_pause: Duration,
    /// The part of `total_pause` spent waiting for the other threads of a shared heap to stop.
    pub total_wait: Duration,
    /// The part of `total_pause` in which work was shared out. In the rest, one thread worked alone.
    pub parallel_time: Duration,
    /// The longest pause, with its wait and without its destructors.
    pub longest_pause: Duration,
    /// The longest that a pause waited for the other threads to stop.
    pub longest_wait: Duration,
    /// The bytes of all objects made, with their headers.
    pub bytes_allocated: u64,
    /// The bytes of objects moved. An object counts each time that it moves.
    pub bytes_copied: u64,
    /// The bytes of objects that became old, by copying or in place.
    pub bytes_promoted: u64,
    /// The bytes of roots and old objects that were scanned for pointers to young objects, because they may have
    /// been written. The elements of their `Vec`s, maps and boxes count too, unless their type holds no pointers.
    /// Each dirty card of small objects adds its own 256 bytes.
    pub bytes_rescanned: u64,
    /// The bytes of free blocks given back to the system.
    pub bytes_returned: u64,
    /// The objects that collections looked into. Each element of a large array counts as one.
    pub objects_scanned: u64,
    /// Each worker's part of `objects_scanned`. The first is the thread that starts a collection.
    pub objects_scanned_by_worker: Vec<u64>,
    /// The dirty cards that collections looked at.
    pub cards_scanned: u64,
    /// The roots that collections looked into.
    pub roots_scanned: u64,
    /// The objects whose destructors collections ran.
    pub objects_dropped: u64,
    /// The bytes of the objects that the last major collection found alive.
    pub live_bytes: usize,
    /// The bytes of the blocks that hold objects now, less the unused pages at their ends that were given back.
    pub used_bytes: usize,
    /// The bytes of all the blocks that the heap has from the system now, used or free.
    pub mapped_bytes: usize,
    /// What objects [own](crate::Trace::owned_bytes) outside the heap, as last measured, with the
    /// changes that cells and the program have reported since.
    pub owned_bytes: usize,
    /// The total of the heap's [`ExternalMemory`](crate::ExternalMemory) guards.
    pub external_bytes: usize,
    /// How much the program may now allocate between collections.
    pub nursery_bytes: usize,
    /// The pause that the heap now aims for, if it has given up [`max_pause`](crate::HeapBuilder::max_pause) to keep
    /// its throughput. It does while values that no pause can split, such as a big `HashMap`, take over half of that.
    pub raised_pause_goal: Option<Duration>,
    /// The nursery, and the objects that have survived it once.
    pub young: SpaceStats,
    /// The small objects that have been promoted.
    pub old: SpaceStats,
    /// The objects of more than 16 KiB, of any age.
    pub large: SpaceStats,
    kinds: [KindStats; CollectionKind::ALL.len()],
}

/// The size of one part of a heap.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc_slice([0u8; 20_000]));
/// mc.collect();
/// let large: SpaceStats = mc.stats().large;
/// assert!(large.live_bytes >= 20_000 && large.mapped_bytes >= large.live_bytes);
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpaceStats {
    /// The bytes of its objects that a collection has found alive, and none has found dead since.
    pub live_bytes: usize,
    /// The bytes of its blocks.
    pub mapped_bytes: usize,
    /// What its objects own outside the heap. That of a large object counts as the young or the old
    /// space's until a major collection has measured it.
    pub owned_bytes: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct KindStats {
    by_cause: [u64; CollectionCause::ALL.len()],
    total_pause: Duration,
    pauses: Histogram,
}

impl Stats {
    /// How many pauses of this kind had this cause.
    ///
    /// ```
    /// use tenure::{CollectionCause, CollectionKind, Heap};
    ///
    /// Heap::new().enter(|mc| {
    ///     mc.collect();
    ///     assert_eq!(mc.stats().count(CollectionKind::Major, CollectionCause::Requested), 1);
    /// });
    /// ```
    pub fn count(&self, kind: CollectionKind, cause: CollectionCause) -> u64 {
        self.kinds[kind as usize].by_cause[cause as usize]
    }

    /// The time within which `percent` of the pauses ended, overstated by at most 1/16. It is zero
    /// before the first pause.
    ///
    /// # Panics
    /// If `percent` is not from 0 to 100.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// mc.collect();
    /// let stats = mc.stats();
    /// println!("99% of the pauses took at most {:?}", stats.pause_percentile(99.0));
    /// assert_eq!(stats.pause_percentile(100.0), stats.longest_pause);
    /// # });
    /// ```
    #[track_caller]
    pub fn pause_percentile(&self, percent: f64) -> Duration {
        assert!((0.0..=100.0).contains(&percent), "a percentile is from 0 to 100, not {percent}");
        Histogram::merged(self.kinds.iter().map(|kind| &kind.pauses)).percentile(percent)
    }

    /// The share of the old space's blocks, from 0 to 1, that is known to be holes.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::builder().ignore_env().build().unwrap().enter(|mc| {
    /// let mut numbers = mc.root(Vec::from_iter((0..10_000u64).map(|number| mc.alloc(number))));
    /// mc.collect();
    /// assert!(mc.stats().fragmentation() < 0.5);
    /// numbers.get_mut(mc).retain(|number| **number % 4 == 0);
    /// mc.collect();
    /// assert!(mc.stats().fragmentation() > 0.5);
    /// # });
    /// ```
    pub fn fragmentation(&self) -> f64 {
        self.old.mapped_bytes.saturating_sub(self.old.live_bytes) as f64 / self.old.mapped_bytes.max(1) as f64
    }
}
