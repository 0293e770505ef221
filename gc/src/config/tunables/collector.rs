//! The spaces, the passes and their workers.

/// The unused end of a block or of a large object's blocks can be trimmed if it is more than one part in
/// this many of them. More would save a little memory, for a system call on behalf of many more objects.
pub(crate) const TAIL_SHARE: usize = 6;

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

/// The slots in the biggest page of roots. One root keeps its whole page.
pub(crate) const MAX_ROOT_PAGE_SLOTS: usize = 1024;

/// The most workers that a heap uses unless it is told. Beyond a few, memory is the bottleneck.
pub(crate) const MAX_DEFAULT_WORKERS: usize = 8;

/// The most workers that a heap can be told to use.
pub(crate) const MAX_WORKERS: usize = 256;

/// The objects that a collection scans alone before it calls for more workers. Waking a thread takes about
/// as long as this does, so calling sooner would slow small collections down.
pub(crate) const SERIAL_OBJECTS: usize = 8192;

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

/// The stack that tracing or measuring a value uses before it queues what lies deeper. More queues less
/// often, and needs a bigger stack: a deep value takes twice this much.
pub(crate) const RECURSION_BYTES: usize = 4 << 10;

/// The parts of a deep value that can wait without the global allocator. Each takes three words of stack.
pub(crate) const INLINE_BACKLOG: usize = 32;
