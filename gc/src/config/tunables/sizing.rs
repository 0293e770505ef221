//! When to collect, and how much memory to keep.

/// The nursery's first size. Every heap pays for it, and a smaller one collects more often.
pub(crate) const INITIAL_NURSERY_BYTES: usize = 256 << 10;

/// The size that allocation alone earns the nursery. A smaller one stays in cache; a bigger one gives objects time to die.
pub(crate) const USUAL_NURSERY_BYTES: usize = 4 << 20;

/// A heap has earned a nursery once it has allocated this many times as much.
pub(crate) const NURSERY_PRICE: usize = 16;

/// The nursery grows to this multiple of what each minor collection rescans. More trades memory for fewer scans.
pub(crate) const RESCAN_MULTIPLE: usize = 4;

/// The size that the nursery grows to while much survives. It bounds both memory and minor pauses.
pub(crate) const MAX_NURSERY_BYTES: usize = 32 << 20;

/// The nursery doubles when more than one byte in this many survives.
pub(crate) const HIGH_SURVIVAL: usize = 10;

/// The nursery halves when less than one byte in this many survives.
pub(crate) const LOW_SURVIVAL: usize = 100;

/// Blocks allocated past this multiple of the nursery's size are promoted in place. Copying them
/// would pack them better, and could double the memory of a program that rarely reaches a safepoint.
pub(crate) const NURSERY_OVERRUN: usize = 2;

/// The old generation grows by at least this much between major collections. Less would spend time
/// on small heaps to save little.
pub(crate) const MIN_OLD_GROWTH_BYTES: usize = 8 << 20;

/// The old generation is collected when it is this many times its last live size, at the latest.
pub(crate) const GROWTH_FACTOR: f64 = 2.0;

/// The headroom's share of the live size is this many times the root of the share that the program
/// adds in the time of one major cycle. More trades memory for time.
pub(crate) const HEADROOM_WEIGHT: f64 = 3.0;

/// The least such share. Less would save little, and mark a growing heap many more times.
pub(crate) const MIN_HEADROOM_SHARE: f64 = 0.5;

/// Pretenuring starts when minor collections copy more than one byte in this many, with what the objects own.
pub(crate) const PRETENURING_START_SHARE: usize = 2;

/// So many in a row must have done so. Fewer would take one burst for the program's habit.
pub(crate) const PRETENURING_STREAK: u32 = 3;

/// Together they must have copied one part in this many of the old generation's headroom.
pub(crate) const PRETENURING_STREAK_SHARE: usize = 4;

/// It stops when no more than one in this many of the latest objects is alive.
pub(crate) const PRETENURING_STOP_SHARE: usize = 3;

/// Those are one object from each of so many blocks, which is about what the biggest nursery holds.
pub(crate) const PRETENURING_SAMPLES: usize = 1024;

/// With fewer than this, it goes by the growth of the heap instead.
pub(crate) const MIN_PRETENURING_SAMPLES: usize = 16;

/// Each time that it has to stop at once, up to this often, it waits twice as many major cycles before it starts again.
pub(crate) const MAX_PRETENURING_MISTAKES: u32 = 6;

/// An old generation is collected anyway once the program has allocated this many times its size.
/// Less would return dropped data sooner, and mark more often for nothing.
pub(crate) const STALE_OLD_MULTIPLE: u64 = 128;

/// That holds for objects of this size. With bigger ones it comes sooner, as there are fewer to mark.
pub(crate) const STALE_OBJECT_BYTES: usize = 32;

/// It comes at most this many times sooner, as a big object may be an array of pointers.
pub(crate) const MAX_STALE_DISCOUNT: usize = 4;

/// It is also collected once that takes one part in this many of the time since the last.
pub(crate) const CHEAP_MAJOR_SHARE: u32 = 50;

/// That rule waits at least this long, as each major collection promotes some objects early.
pub(crate) const MIN_STALE_TIME: std::time::Duration = std::time::Duration::from_millis(250);

/// An offer of idle time counts for at most this, as a longer one only means that the program has no deadline.
pub(crate) const MAX_IDLE_OFFER: std::time::Duration = std::time::Duration::from_secs(1);

/// Without `max_pause`, a batch of the collection set takes at most this long, so that shorter offers can empty it too.
pub(crate) const MAX_BATCH_TIME: std::time::Duration = std::time::Duration::from_millis(8);

/// A cycle that leaves less than this says nothing about the speed of marking.
pub(crate) const MIN_MARKING_SAMPLE_BYTES: usize = 1 << 20;

/// It is a sign of nepotism if more than one byte in this many is promoted, and dies.
pub(crate) const NEPOTISM_SHARE: u64 = 4;

/// Each time its remedy fails, up to this often, the signs must last four times as long before the next try.
pub(crate) const MAX_NEPOTISM_FAILURES: u32 = 3;

/// The most free memory that the process keeps for heaps to share. More saves page faults, and is never used.
pub(crate) const WARM_POOL_BYTES: usize = 8 << 20;

/// A heap gives back this much in each microsecond of idle time. Linux takes about four times as much.
pub(crate) const SCAVENGE_BYTES_PER_MICROSECOND: usize = 2 << 10;

/// The nursery may grow to one part in this many of a suggested heap size. The old generation gets the rest.
pub(crate) const SUGGESTED_NURSERY_SHARE: usize = 4;

/// Collections keep one part in this many of `max_heap` free. Until it is old, an object can take twice
/// its size in blocks, so the headroom that programs are promised is half of that.
pub(crate) const RESERVE_SHARE: usize = 16;

/// The most events between two readings of the clock. More is cheaper, and is slower to notice that
/// objects have become big. It is prime, so that heaps that take turns on a thread each get readings.
pub(crate) const MAX_CLOCK_STRIDE: usize = 31;

/// Events count as fast while the clock is read more often than this.
pub(crate) const CLOCK_STRIDE_TIME: std::time::Duration = std::time::Duration::from_micros(40);

/// The least time between two looks at the open descriptors. A program can open about a hundred meanwhile.
pub(crate) const DESCRIPTOR_PROBE_INTERVAL: std::time::Duration = std::time::Duration::from_micros(100);

/// The same for the process's memory. A program can fill a few megabytes meanwhile.
pub(crate) const MEMORY_PROBE_INTERVAL: std::time::Duration = std::time::Duration::from_millis(1);

/// Where those looks are slow they come less often, so as to take one part in this many of the time.
pub(crate) const PROBE_COST_SHARE: u32 = 300;

/// Growth of the process that the heap cannot account for brings a minor collection at this size, and a
/// major one at twice this. Less saves memory, and collects more often for the rest of the program's growth.
pub(crate) const UNSEEN_STEP_BYTES: usize = 16 << 20;

/// A collection is cheap if it takes one part in this many of the time since the last.
pub(crate) const CHEAP_COLLECTION_SHARE: u32 = 50;

/// How many cheap collections a pace that was learned from such growth lasts for at first. Two dear ones
/// use it up. More wastes more when the growth was not garbage.
pub(crate) const PACE_CREDIT: usize = 64;

/// It lasts this many times longer whenever it proves to be needed. Each proof costs a step of memory.
pub(crate) const PACE_CREDIT_GROWTH: usize = 16;

/// Growth that takes this many times the events of an earlier pace has another source.
pub(crate) const MAX_PACE_DRIFT: usize = 16;

/// A pace leaves the program at least this multiple of a collection's time before the next one.
pub(crate) const PACED_REST_MULTIPLE: u32 = 4;

/// However high the limit, a process counts as having room for this many more descriptors, or twice its own.
pub(crate) const DESCRIPTOR_ROOM: usize = 1024;

/// At the process's memory limit, a heap may still grow by one part in this many between major
/// collections. Less would fit a tighter limit, and spend nearly all the time collecting.
pub(crate) const SOFT_ROOM_SHARE: usize = 16;

/// It may grow by at least this much.
pub(crate) const MIN_SOFT_ROOM_BYTES: usize = 4 << 20;

/// The least `max_heap`. Below it, a few partly filled blocks would be most of the heap.
pub(crate) const MIN_MAX_HEAP_BYTES: usize = 1 << 20;

/// The least `nursery` that text may give without a unit. More catches more slips, and refuses more byte counts.
#[cfg(feature = "options")]
pub(crate) const MIN_BARE_NURSERY_BYTES: usize = 4 << 10;

/// Minor collections between looks at whether memory lies idle. Fewer would give back what a
/// program needs again a moment later.
pub(crate) const SCAVENGE_INTERVAL: u32 = 16;

/// A heap keeps one part in this many of its size free, even if idle, as no two cycles need quite the same.
pub(crate) const SLACK_SHARE: usize = 8;

/// It keeps at least this much, which is the step that it grows by.
pub(crate) const MIN_SLACK_BYTES: usize = 2 << 20;

/// Such ends are trimmed once they are more than one part in this many of the heap, or of `max_heap`.
/// More would break up the huge pages of heaps that have few big objects.
pub(crate) const UNTRIMMED_SHARE: usize = 32;

/// Without a limit, this much of them is left anyway. Less would trim the short-lived buffers that
/// were in use at a minor collection, and that the next major one frees.
pub(crate) const MIN_UNTRIMMED_BYTES: usize = 4 << 20;

/// A compaction for the sake of fragmentation empties blocks with at most this much alive.
pub(crate) const SPARSE_BLOCK_BYTES: usize = 20 << 10;

/// A thorough compaction empties blocks with at most this much alive. Fuller ones free little.
pub(crate) const DENSE_BLOCK_BYTES: usize = 30 << 10;

/// Near its limit, a heap compacts only if its holes are more than one part in this many of the limit.
pub(crate) const HOLES_WORTH_A_LIMIT: usize = 64;

/// A compaction borrows one part in this many of the old generation's size. Less means more
/// rounds, each of which updates the whole heap.
pub(crate) const COMPACTION_SHARE: usize = 8;

/// It borrows at least this much, so that a small heap takes one round.
pub(crate) const MIN_COMPACTION_BYTES: usize = 2 << 20;

/// A nursery this small is in the collecting core's cache. Another worker would fetch it from there, and the
/// program fetch it back, which costs more than sharing the work saves.
pub(crate) const SMALL_NURSERY_BYTES: usize = 1 << 20;

/// A value that takes more scanning than this counts as a fixed cost of the pauses that rescan it. Less
/// would excuse pauses that a smaller nursery could shorten.
pub(crate) const UNSPLIT_BYTES: usize = 64 << 10;

/// A minor collection is due once the searches for other heaps' pointers have cost this many times the last one. Fewer
/// collects in vain more often if the cost is in a big root, and more searches the same young objects for longer.
pub(crate) const SEARCHES_PER_PAUSE: usize = 4;

/// They must also have looked at this many roots, objects and words, which takes about as long as the shortest pause.
pub(crate) const SEARCH_STEPS_PER_PAUSE: usize = 1024;
