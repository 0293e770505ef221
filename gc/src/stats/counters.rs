//! Adding up the pauses, and reading the sizes off the collector.

use super::{Collection, CollectionKind, SpaceStats, Stats};
use crate::{
    collect::{Collector, PauseSummary},
    memory::BLOCK_BYTES,
    platform::clock::Stopwatch,
};
use std::time::Duration;

pub(crate) struct Counters {
    /// The totals. The sizes in it are filled in when it is asked for.
    totals: Stats,
    pauses: u64,
    age: Stopwatch,
}

impl Counters {
    pub(crate) fn new() -> Self {
        Self { totals: Stats::default(), pauses: 0, age: Stopwatch::start() }
    }

    #[cfg(feature = "profile")]
    pub(crate) fn pauses(&self) -> u64 {
        self.pauses
    }

    /// Counts a pause that has just ended, and that began with a `wait` for other threads.
    pub(crate) fn add(&mut self, summary: &PauseSummary, wait: Duration, collector: &Collector) -> Collection {
        let PauseSummary { request, minor, cycle, .. } = summary;
        self.pauses += 1;
        let collection = Collection {
            number: self.pauses,
            kind: request.kind.into(),
            cause: request.cause,
            pause: wait + summary.time,
            wait,
            was_parallel: summary.parallel_time.is_some(),
            bytes_copied: minor.survived.aged + minor.survived.promoted + cycle.bytes_moved,
            bytes_promoted: minor.survived.made_old(),
            bytes_rescanned: minor.rescanned_bytes,
            objects_dropped: summary.dead,
            live_bytes: cycle.marked.map(|_| collector.sizer().accounting().found_alive().objects),
            used_bytes: collector.spaces().occupied_bytes(),
            mapped_bytes: collector.spaces().store.mapped_bytes(),
        };
        self.add_collection(&collection);
        self.totals.parallel_time += summary.parallel_time.unwrap_or_default();
        self.totals.cards_scanned += minor.cards as u64;
        self.totals.roots_scanned += (minor.roots + cycle.roots) as u64;
        collection
    }

    fn add_collection(&mut self, collection: &Collection) {
        let totals = &mut self.totals;
        match collection.kind {
            CollectionKind::Minor => totals.minor_collections += 1,
            CollectionKind::Major => {}
            CollectionKind::Slice => totals.slices += 1,
            CollectionKind::Compaction => totals.compactions += 1,
        }
        totals.major_collections += u64::from(collection.live_bytes.is_some());
        totals.parallel_collections += u64::from(collection.was_parallel);
        totals.total_pause += collection.pause;
        totals.longest_pause = totals.longest_pause.max(collection.pause);
        totals.total_wait += collection.wait;
        totals.longest_wait = totals.longest_wait.max(collection.wait);
        totals.bytes_copied += collection.bytes_copied as u64;
        totals.bytes_promoted += collection.bytes_promoted as u64;
        totals.bytes_rescanned += collection.bytes_rescanned as u64;
        totals.objects_dropped += collection.objects_dropped as u64;
        let kind = &mut totals.kinds[collection.kind as usize];
        kind.by_cause[collection.cause as usize] += 1;
        kind.total_pause += collection.pause;
        kind.pauses.add(collection.pause);
    }

    /// `unused_bytes` is what the calling thread's TLAB has left.
    pub(crate) fn stats(&self, collector: &mut Collector, unused_bytes: isize) -> Stats {
        let mut stats = self.totals.clone();
        if self.pauses > 0 {
            stats.objects_scanned_by_worker = collector.scanned_by_worker();
        }
        stats.objects_scanned = stats.objects_scanned_by_worker.iter().sum();

        let (spaces, accounting, readings) = (collector.spaces(), collector.sizer().accounting(), collector.readings());
        let (young, old) = (accounting.young(), accounting.old());
        let young_mapped = spaces.nursery.eden().len() * BLOCK_BYTES + readings.aged;
        stats.young = SpaceStats { live_bytes: young.objects, mapped_bytes: young_mapped, owned_bytes: young.owned };
        stats.large = SpaceStats {
            live_bytes: readings.large_objects,
            mapped_bytes: readings.occupied - young_mapped - readings.old_blocks,
            owned_bytes: accounting.owned_by_large(),
        };
        stats.old = SpaceStats {
            live_bytes: old.objects.saturating_sub(stats.large.live_bytes),
            mapped_bytes: readings.old_blocks,
            owned_bytes: old.owned.saturating_sub(stats.large.owned_bytes),
        };
        stats.elapsed = self.age.elapsed();
        stats.live_bytes = accounting.found_alive().objects;
        stats.used_bytes = readings.occupied;
        stats.mapped_bytes = spaces.store.mapped_bytes();
        stats.owned_bytes = accounting.owned();
        stats.external_bytes = readings.external;
        let small_bytes = spaces.nursery.allocated_bytes().wrapping_sub_signed(unused_bytes as i64);
        stats.bytes_allocated = small_bytes + spaces.large.allocated_bytes();
        stats.bytes_returned = spaces.store.returned_bytes();
        stats.nursery_bytes = collector.sizer().budget();
        stats.raised_pause_goal = collector.sizer().raised_pause_goal();
        stats
    }
}
