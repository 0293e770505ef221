//! What runs on the program's own threads: allocation, roots, tables and formatting.

/// A thread tells its heap about owned memory in steps of this size, as each takes a lock.
pub(crate) const OWNED_REPORT_BYTES: usize = 32 << 10;

/// A thread tells its heap about dirty cards this many at a time. Fewer take the lock more often.
pub(crate) const DIRTY_REPORT_CARDS: usize = 128;

/// The slots in the first page of roots. Every heap pays for them.
pub(crate) const MIN_ROOT_PAGE_SLOTS: usize = 16;

/// A thread tells its heap about the roots that it fills or lends this many at a time. Fewer take the lock more often.
pub(crate) const LISTED_REPORT_ROOTS: usize = 1024;

/// Under `max_pause`, a weak table or a shard that needs more slots than this splits into shards. More makes longer
/// the pause that first scans an array, and fewer has each lookup pass through more shards.
pub(crate) const MAX_UNSHARDED_SLOTS: usize = 32 << 10;

/// How many shards that is. Many more would make their arrays small objects, which a write has rescanned whole.
pub(crate) const WEAK_TABLE_SHARDS: usize = 8;

/// The same two with `stress=incremental`, so that small tests have shards.
pub(crate) const STRESS_SHARDING: (usize, usize) = (8, 2);

/// The slots that a thread first has for such neighbours. They double while they collide.
pub(crate) const MIN_REPEAT_SLOTS: usize = 64;

/// The most slots that it has for them. Each takes two words, until the next collection.
pub(crate) const MAX_REPEAT_SLOTS: usize = 1 << 16;

/// How far ahead of an allocation its block is prefetched. A large nursery is not in the cache.
pub(crate) const ALLOCATE_AHEAD_BYTES: usize = 1024;

/// The profiler's default mean gap between samples. Less gives better estimates for small sites, and takes the lock
/// more often. The docs of `Sampling` state it.
#[cfg(feature = "profile")]
pub(crate) const SAMPLE_INTERVAL_BYTES: usize = 8 << 10;

/// By default, a thread that holds up a collection for this long is named.
pub(crate) const STALL_WARNING: std::time::Duration = std::time::Duration::from_secs(1);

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
#[cfg(all(feature = "serde", feature = "locks"))]
pub(crate) const SERIALIZE_LOCK_WAIT: std::time::Duration = std::time::Duration::from_secs(5);
