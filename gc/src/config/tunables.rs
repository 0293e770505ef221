//! The collector's fixed settings, each with its trade-off.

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
pub(crate) const HEADROOM_WEIGHT: f64 = 2.0;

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
pub(crate) const MIN_BARE_NURSERY_BYTES: usize = 4 << 10;

/// Minor collections between looks at whether memory lies idle. Fewer would give back what a
/// program needs again a moment later.
pub(crate) const SCAVENGE_INTERVAL: u32 = 16;

/// A heap keeps one part in this many of its size free, even if idle, as no two cycles need quite the same.
pub(crate) const SLACK_SHARE: usize = 8;

/// It keeps at least this much, which is the step that it grows by.
pub(crate) const MIN_SLACK_BYTES: usize = 2 << 20;

/// The unused end of a block or of a large object's blocks can be trimmed if it is more than one part in
/// this many of them. More would save a little memory, for a system call on behalf of many more objects.
pub(crate) const TAIL_SHARE: usize = 6;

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

/// A thread tells its heap about owned memory in steps of this size, as each takes a lock.
pub(crate) const OWNED_REPORT_BYTES: usize = 32 << 10;

/// A thread tells its heap about dirty cards this many at a time. Fewer take the lock more often.
pub(crate) const DIRTY_REPORT_CARDS: usize = 128;

/// A thread passes its new objects with destructors on to its heap this many at a time. Fewer take the lock more often.
pub(crate) const DESTRUCTOR_LOG_LEN: usize = 128;

/// The system allocator merges its free chunks after this many destructors. More lets them leave the cache first.
pub(crate) const COALESCE_OBJECTS: usize = 512;

/// A heap grows only while the system would give this much more. It is what the program has left for
/// reporting the failure, and glibc's `malloc` asks for up to 1 MiB at a time.
pub(crate) const SYSTEM_HEADROOM_BYTES: usize = 4 << 20;

/// The room that a heap keeps in its work lists, for when there is no memory. Every heap pays for it twice.
pub(crate) const MIN_WORK_LIST_LEN: usize = 256;

/// A work list stops growing at this many entries. What does not fit is found again by one thread.
pub(crate) const MAX_WORK_LIST_LEN: usize = 1 << 22;

/// Smaller holes in old blocks are left alone. Filling them would save space, and scatter objects
/// that belong together.
pub(crate) const MIN_HOLE_BYTES: usize = 64;

/// An object of this size looks for a hole apart from the small ones, as it passes over many.
pub(crate) const MEDIUM_OBJECT_BYTES: usize = 128;

/// How many blocks a small object tries before it takes an empty one. More wastes less space, and
/// makes promotion into a heap of full blocks slower.
pub(crate) const SMALL_SEARCH_BLOCKS: usize = 8;

/// The same for a medium object.
pub(crate) const MEDIUM_SEARCH_BLOCKS: usize = 4;

/// The most holes that a thread passes over and keeps for later. More finds room for more of the big
/// objects, and scatters the small ones further.
pub(crate) const MAX_BINNED_HOLES: usize = 4096;

/// The slots in the first page of roots. Every heap pays for them.
pub(crate) const MIN_ROOT_PAGE_SLOTS: usize = 16;

/// The slots in the biggest page of roots. One root keeps its whole page.
pub(crate) const MAX_ROOT_PAGE_SLOTS: usize = 1024;

/// A thread tells its heap about the roots that it fills or lends this many at a time. Fewer take the lock more often.
pub(crate) const LISTED_REPORT_ROOTS: usize = 1024;

/// Under `max_pause`, a weak table or a shard that needs more slots than this splits into shards. More makes longer
/// the pause that first scans an array, and fewer has each lookup pass through more shards.
pub(crate) const MAX_UNSHARDED_SLOTS: usize = 32 << 10;

/// How many shards that is. Many more would make their arrays small objects, which a write has rescanned whole.
pub(crate) const WEAK_TABLE_SHARDS: usize = 8;

/// The same two with `stress=incremental`, so that small tests have shards.
pub(crate) const STRESS_SHARDING: (usize, usize) = (8, 2);

/// The most workers that a heap uses unless it is told. Beyond a few, memory is the bottleneck.
pub(crate) const MAX_DEFAULT_WORKERS: usize = 8;

/// The most workers that a heap can be told to use.
pub(crate) const MAX_WORKERS: usize = 256;

/// The objects that a collection scans alone before it calls for more workers. Waking a thread takes about
/// as long as this does, so calling sooner would slow small collections down.
pub(crate) const SERIAL_OBJECTS: usize = 8192;

/// A nursery this small is in the collecting core's cache. Another worker would fetch it from there, and the
/// program fetch it back, which costs more than sharing the work saves.
pub(crate) const SMALL_NURSERY_BYTES: usize = 1 << 20;

/// As `SERIAL_OBJECTS`, for such a nursery. It holds no more, so more work comes from roots and cards.
pub(crate) const SMALL_NURSERY_SERIAL_OBJECTS: usize = 65_536;

/// The objects that a worker scans between looks at whether it should share. Fewer balance better.
pub(crate) const BATCH_OBJECTS: usize = 256;

/// A slice counts a look at a weak cell as so many objects, as it misses the cache several times. More reads the
/// clock more often.
pub(crate) const WEAK_CELL_OBJECTS: usize = 4;

/// As `SERIAL_OBJECTS`, for work that goes block by block.
pub(crate) const SERIAL_BLOCKS: usize = 32;

/// The blocks that a worker takes at a time. More keeps neighbours together, and balances worse.
pub(crate) const BATCH_BLOCKS: usize = 8;

/// A worker sets aside up to this many blocks for its copies. More keeps more of them adjacent, and leaves more unused.
pub(crate) const MAX_RUN_BLOCKS: usize = 32;

/// It sets aside at most one block for this many that it has filled, so a small pass takes no more memory than it needs.
pub(crate) const RUN_SHARE: usize = 4;

/// A large array is scanned in slices of this size, which other workers can take.
pub(crate) const SLICE_BYTES: usize = 2 << 10;

/// An old value that takes more scanning than this is no longer rescanned for a write to its neighbour on a
/// card. Less rescans less, and sends more of the neighbours' writes down the barrier's slow path.
pub(crate) const COSTLY_RESCAN_BYTES: usize = 4 << 10;

/// The slots that a thread first has for such neighbours. They double while they collide.
pub(crate) const MIN_REPEAT_SLOTS: usize = 64;

/// The most slots that it has for them. Each takes two words, until the next collection.
pub(crate) const MAX_REPEAT_SLOTS: usize = 1 << 16;

/// A value that takes more scanning than this counts as a fixed cost of the pauses that rescan it. Less
/// would excuse pauses that a smaller nursery could shorten.
pub(crate) const UNSPLIT_BYTES: usize = 64 << 10;

/// How often a worker without work tries to steal before it sleeps. Waking it costs far more than a try.
pub(crate) const STEAL_ATTEMPTS: usize = 400;

/// A worker's stack, which a long chain of `Box` needs. Only the part in use takes memory.
pub(crate) const WORKER_STACK_BYTES: usize = 8 << 20;

/// A worker thread ends after this long without work. Starting one costs about as much as a small collection.
pub(crate) const WORKER_IDLE_TIME: std::time::Duration = std::time::Duration::from_secs(2);

/// How many things a pass has asked the cache for before it reads the first of them. More than the
/// processor can fetch at once gains nothing.
pub(crate) const PREFETCH_DISTANCE: usize = 16;

/// The same for dirty cards, each of which is several lines.
pub(crate) const PREFETCH_CARDS: usize = 4;

/// The chains in a list of weak cells, and so the cells that are being fetched at once. Each takes a word in every list.
pub(crate) const DISCOVERED_CHAINS: usize = 8;

/// The slots that a call to `trace` gathers before it hands them to the pass. Fewer make more dynamic calls, and
/// more take more stack.
pub(crate) const GATHERED_SLOTS: usize = 32;

/// How much of an object is searched for the addresses of its buffers, to prefetch them. More finds those of bigger
/// objects, and fetches more that no pass reads.
pub(crate) const BUFFER_SEARCH_BYTES: usize = 128;

/// The edges that a minor collection lists from cards, arrays and other objects before it follows them. Fewer
/// leave more gaps in the prefetching, and with more the slots have left the cache by their turn.
pub(crate) const BATCH_EDGES: usize = 256;

/// Up to this many edges of one object are sorted by address. More keeps the order of wider nodes whose children
/// were made out of turn, and takes longer.
pub(crate) const SORTED_EDGES: usize = 8;

/// Children that lie within this much before their parent are copied youngest first. More keeps bigger items beside
/// their links in a list, and mirrors bigger parts of a tree.
pub(crate) const NEAR_BYTES: usize = 256;

/// Beyond this many edges, a container's elements are copied as they are found, apart from what they lead to.
/// More keeps the order of bigger containers, for three words each.
pub(crate) const MAX_CONTAINER_EDGES: usize = 1 << 14;

/// What is prefetched around the target of an edge from a card or an array. What it leads to was usually
/// allocated just before or after it.
pub(crate) const FAR_OBJECT_OFFSETS: [isize; 4] = [0, 64, -64, 128];

/// What is prefetched around each object that is copied. More is behind it, as children are
/// usually made before their parent.
pub(crate) const COPY_SOURCE_OFFSETS: [isize; 2] = [256, -512];

/// How far ahead of the last copy its block is prefetched.
pub(crate) const COPY_AHEAD_BYTES: usize = 512;

/// How far ahead of an allocation its block is prefetched. A large nursery is not in the cache.
pub(crate) const ALLOCATE_AHEAD_BYTES: usize = 1024;

/// By default, a thread that holds up a collection for this long is named.
pub(crate) const STALL_WARNING: std::time::Duration = std::time::Duration::from_secs(1);

/// The least `max_pause`. Below it, the fixed cost of a pause would be most of it.
pub(crate) const MIN_PAUSE: std::time::Duration = std::time::Duration::from_micros(50);

/// The part of `max_pause` that the nursery is sized for. More collects less often, and leaves less for marking.
pub(crate) const MINOR_PERCENT: u32 = 35;

/// `max_pause` is given up when the values that cannot be split take this percentage of it. Beyond
/// that, so little would fit beside them that the program would do nothing but rescan them.
pub(crate) const UNSPLIT_PERCENT: u32 = 50;

/// The part of its time after which a slice stops. The rest is for its last step, and for noise.
pub(crate) const SLICE_PERCENT: u32 = 70;

/// What a step of a slice, such as marking `BATCH_OBJECTS`, counts as where there is no clock. Less
/// makes fewer slices, which overrun on a slow machine.
pub(crate) const UNTIMED_STEP: std::time::Duration = std::time::Duration::from_micros(20);

/// Marking in slices starts when the old generation has had this much of its growth. Sooner would
/// save memory, and mark more often.
pub(crate) const START_PERCENT: usize = 100;

/// Pauses come often enough for it to have started by this much.
pub(crate) const LATEST_START_PERCENT: usize = 120;

/// Idle time is free, so marking starts in it after this much.
pub(crate) const IDLE_START_PERCENT: usize = 40;

/// Slices come often enough to end marking by this much of the growth.
pub(crate) const FINISH_PERCENT: usize = 140;

/// If they have not by this much, the rest is done in one pause.
pub(crate) const OUTRUN_PERCENT: usize = 180;

/// The live bytes in a batch of blocks that one slice empties, for each microsecond of the slice.
pub(crate) const BATCH_BYTES_PER_MICROSECOND: usize = 40;

/// A batch that more cards than this point into, for each microsecond of the slice, is left alone.
pub(crate) const BATCH_CARDS_PER_MICROSECOND: usize = 2;

/// Emptying a batch scans every root. It is left alone if they take more slots than this, for each microsecond of the slice.
pub(crate) const BATCH_ROOTS_PER_MICROSECOND: u128 = 100;

/// Under `max_pause`, eden is promoted in place while at most one young byte in this many dies. Less copies
/// less, and leaves more holes.
pub(crate) const IN_PLACE_YOUNG_DEATHS: usize = 10;

/// The last marking must also have found at most one byte dead for this many that were promoted. Less would
/// go on promoting objects that a second minor collection would have found dead.
pub(crate) const IN_PLACE_OLD_DEATHS: usize = 4;

/// The holes must also be at most one part in this many of the old blocks. It bounds the memory that not copying costs.
pub(crate) const IN_PLACE_HOLE_SHARE: usize = 32;

/// A smaller nursery says nothing about survival, as so much of it is what the program was just working on.
pub(crate) const MIN_SURVIVAL_SAMPLE_BYTES: usize = 128 << 10;

/// As `SERIAL_OBJECTS`, for such a promotion. Workers would set bits in the same words, with a locked instruction each.
pub(crate) const IN_PLACE_SERIAL_OBJECTS: usize = 1 << 18;

/// Under `max_pause`, a heap keeps this multiple of the blocks that recent pauses took for copies faulted in. More
/// covers a sharper rise in survival, and keeps more memory idle.
pub(crate) const COPY_RESERVE_MULTIPLE: usize = 2;

/// The most blocks that a thread faults in for that each time it takes one. It must replace the one that it took, and
/// add one for the copies. More catches up sooner, and holds up an allocation for longer.
pub(crate) const PREFAULT_STEP_BLOCKS: usize = 3;

/// The most that goes back to the system in a pause that must be short.
pub(crate) const HURRIED_SCAVENGE_BYTES: usize = 2 << 20;

/// The stack that tracing or measuring a value uses before it queues what lies deeper. More queues less
/// often, and needs a bigger stack: a deep value takes twice this much.
pub(crate) const RECURSION_BYTES: usize = 4 << 10;

/// The parts of a deep value that can wait without the global allocator. Each takes three words of stack.
pub(crate) const INLINE_BACKLOG: usize = 32;

/// The stack that formatting or serializing uses before it asks how much there is. More spares more
/// threads the question, and overflows a stack that is nearly full.
pub(crate) const UNCHECKED_WALK_BYTES: usize = 8 << 10;

/// The stack that they use if its size is unknown. More writes deeper data, and needs a bigger stack.
/// The docs of `Gc`'s `Debug` and `Serialize` state this and the next three.
pub(crate) const UNKNOWN_STACK_WALK_BYTES: usize = 32 << 10;

/// The most pointers that `{:#?}` follows in a row. std's indenting takes time cubic in the depth.
pub(crate) const MAX_PRETTY_DEPTH: usize = 256;

/// Plain data up to this size is printed again where other objects show as repeated. More keeps
/// longer names readable, and lets the output grow by that much for each pointer.
pub(crate) const REPEATABLE_LEAF_BYTES: usize = 256;

/// How long serializing waits for a lock behind a pointer or another lock. Less reports a deadlock
/// sooner, and mistakes a busy lock for one more often.
#[cfg(feature = "serde")]
pub(crate) const SERIALIZE_LOCK_WAIT: std::time::Duration = std::time::Duration::from_secs(5);
