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

/// A heap's statistics: what it has done since it was made, and how big it is.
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
///
/// # Terms
/// [`Heap`](crate::Heap#generations) explains the generations and the kinds of collection. The fields also use these:
///
/// | Term | Meaning |
/// |---|---|
/// | Block | The unit in which a heap takes memory, 32 KiB. Small objects share blocks. |
/// | Large object | An object of more than 16 KiB, which has blocks of its own. |
/// | Card | The unit in which a heap records writes to old objects, 256 bytes. |
/// | Header | The word that the heap adds to each object, to record its type. |
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of minor collections, apart from those within `slices`.
    pub minor_collections: u64,
    /// The number of major collections, whether each took one pause or many slices.
    pub major_collections: u64,
    /// The number of pauses that did a part of an incremental major collection.
    pub slices: u64,
    /// The number of compactions. Each follows a major collection, in a pause of its own.
    pub compactions: u64,
    /// The number of pauses, of any kind, in which more than one thread worked.
    pub parallel_collections: u64,
    /// The time since the heap was made.
    pub elapsed: Duration,
    /// The time spent in pauses. This includes `total_wait`, but not the destructors that ran after the pauses.
    pub total_pause: Duration,
    /// The part of `total_pause` spent waiting for the other threads of a shared heap to stop.
    pub total_wait: Duration,
    /// The part of `total_pause` in which several threads shared the work. In the rest, one thread worked alone.
    pub parallel_time: Duration,
    /// The longest pause, measured as for `total_pause`.
    pub longest_pause: Duration,
    /// The longest that a pause waited for the other threads to stop.
    pub longest_wait: Duration,
    /// The bytes of all objects ever allocated, including their headers.
    pub bytes_allocated: u64,
    /// The bytes of objects moved. An object counts each time that it moves.
    pub bytes_copied: u64,
    /// The bytes of objects that were promoted to the old generation, whether or not that moved them.
    pub bytes_promoted: u64,
    /// The bytes of roots and old objects that were scanned for pointers to young objects, because the program may have
    /// written to them.
    ///
    /// The elements of their `Vec`s, maps and boxes count too, unless the element type holds no pointers. Among small
    /// objects, each card that was written to adds a further 256 bytes.
    pub bytes_rescanned: u64,
    /// The bytes of free blocks given back to the system.
    pub bytes_returned: u64,
    /// The number of objects that collections scanned for pointers. Each element of a large array counts as one.
    pub objects_scanned: u64,
    /// Each worker thread's part of `objects_scanned`. The first worker is the thread that starts a collection.
    pub objects_scanned_by_worker: Vec<u64>,
    /// The number of cards that collections scanned because the program had written to them.
    pub cards_scanned: u64,
    /// The number of roots that collections scanned for pointers.
    pub roots_scanned: u64,
    /// The number of objects whose destructors collections have run.
    pub objects_dropped: u64,
    /// The bytes of the objects that the last major collection found alive.
    pub live_bytes: usize,
    /// The bytes of the blocks that hold objects now. Unused pages at the end of a block do not count once they have
    /// been given back to the system.
    pub used_bytes: usize,
    /// The bytes of all the blocks that the heap has from the system now, used or free.
    pub mapped_bytes: usize,
    /// The bytes that objects [own](crate::Trace::owned_bytes) outside the heap: the last measurement, plus the changes
    /// that cells and the program have reported since.
    pub owned_bytes: usize,
    /// The total bytes of the heap's [`ExternalMemory`](crate::ExternalMemory) guards.
    pub external_bytes: usize,
    /// The current size of the nursery: how much the program may allocate between collections.
    pub nursery_bytes: usize,
    /// The longer pause that the heap now aims for, if it cannot meet [`max_pause`](crate::HeapBuilder::max_pause).
    ///
    /// The heap raises its goal, to keep its throughput, while work that cannot be split takes over half of
    /// `max_pause`. Scanning a big `HashMap` in every pause is such work.
    pub raised_pause_goal: Option<Duration>,
    /// The young small objects: those in the nursery, and those that have survived one minor collection.
    pub young: SpaceStats,
    /// The small objects in the old generation.
    pub old: SpaceStats,
    /// The objects of more than 16 KiB, of any age.
    pub large: SpaceStats,
    kinds: [KindStats; CollectionKind::ALL.len()],
}

/// The size of one part of a heap: its [young](Stats::young), [old](Stats::old) or [large](Stats::large) objects.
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
    /// The bytes of the objects in this part that were alive when a collection last examined them.
    pub live_bytes: usize,
    /// The bytes of this part's blocks.
    pub mapped_bytes: usize,
    /// The bytes that this part's objects own outside the heap. What a large object owns is counted under `young` or
    /// `old` until a major collection has measured it.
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

    /// The pause time that `percent` of the pauses did not exceed. The result can be too high by up to 1/16, and is
    /// zero before the first pause.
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

    /// The fraction of the [`old`](Self::old) blocks, from 0 to 1, that is known to be free space between objects.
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
