//! Setting up a heap.

use super::{Heap, Local, Mode, Sendable, Shared, log};
use crate::{
    collect::enable_verifier,
    config::{Compaction, Config, ConfigError, Setting, Stress},
};
use std::{fmt, marker::PhantomData, time::Duration};

/// Sets up a [`Heap`].
///
/// The environment variable `TENURE_OPTIONS` fills in what the program leaves unset, unless the `options` feature is
/// off. If the program sets an option twice, the later one counts.
///
/// ```
/// let heap = tenure::Heap::builder().nursery_size(1 << 20).workers(2).verify(true).build()?;
/// heap.enter(|mc| assert_eq!(mc.stats().nursery_bytes, 1 << 20));
/// # Ok::<(), tenure::ConfigError>(())
/// ```
#[must_use]
pub struct HeapBuilder<M: Mode = Local> {
    settings: Vec<Setting>,
    reads_environment: bool,
    mode: PhantomData<fn() -> M>,
}

impl<M: Mode> HeapBuilder<M> {
    /// Makes it a [`Sendable`] heap.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::builder().sendable().build()?;
    /// let worker = std::thread::spawn(move || heap.enter(|mc| *mc.alloc(7u8)));
    /// assert_eq!(worker.join().unwrap(), 7);
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn sendable(self) -> HeapBuilder<Sendable> {
        self.in_mode()
    }

    /// Makes it a [`Shared`] heap.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::builder().shared().build()?;
    /// let same = heap.clone();
    /// let worker = std::thread::spawn(move || same.enter(|mc| mc.handle(mc.alloc_str("from afar"))));
    /// let text = worker.join().unwrap();
    /// heap.enter(|mc| assert_eq!(&*text.get(mc), "from afar"));
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn shared(self) -> HeapBuilder<Shared> {
        self.in_mode()
    }

    /// Fixes how many bytes the program allocates between minor collections.
    ///
    /// By default the nursery grows while many objects survive, and shrinks again.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().nursery_size(256 << 10).build()?.enter(|mc| {
    ///     mc.alloc_slice(vec![0u8; 300 << 10]);
    ///     assert!(mc.wants_safepoint());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn nursery_size(self, bytes: usize) -> Self {
        self.with(Setting::NurserySize(Some(bytes)))
    }

    /// Limits the heap to `bytes`, at least 1 MiB: its blocks in use, plus owned and external memory.
    ///
    /// Past it, [`alloc`](crate::Mutator::alloc) panics and [`try_alloc`](crate::Mutator::try_alloc)
    /// returns an error. Garbage causes no failure if the program allocates at most 1/32 of the limit
    /// between safepoints, and a full collection leaves at most 3/4 of the limit in use. For more at
    /// once, call [`reserve`](crate::Mutator::reserve).
    ///
    /// What is in use is counted in blocks of 32 KiB, less the unused pages at their ends that
    /// collections have given back. So an old object takes at most 140% of its size where pages have
    /// 4 KiB. With bigger pages, in WebAssembly, or while it is young, one of 8 to 96 KiB can take up to
    /// twice its size. A pinned object keeps its block, as any does with [`Compaction::Never`].
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!(mc.try_alloc_slice(vec![0u8; 2 << 20]).is_err());
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn max_heap(self, bytes: usize) -> Self {
        self.with(Setting::MaxHeap(Some(bytes)))
    }

    /// Trades memory for speed: below `bytes`, the heap collects less often and gives nothing back.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().ignore_env().suggested_heap(256 << 20).build()?.enter(|mc| {
    ///     let mut pages = Vec::new();
    ///     for _ in 0..32 {
    ///         pages.push(mc.root(mc.alloc(vec![0u8; 1 << 20])));
    ///         mc.safepoint();
    ///     }
    ///     assert_eq!(mc.stats().major_collections, 0);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn suggested_heap(self, bytes: usize) -> Self {
        self.with(Setting::SuggestedHeap(Some(bytes)))
    }

    /// Makes a major collection due when the old generation is `factor` times its last live size.
    ///
    /// It must be above 1. Less saves memory, and marks more often. By default it is 2, or as little as 1.5
    /// while marking takes a small part of the program's time.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().ignore_env().growth_factor(1.5).build()?.enter(|mc| {
    ///     let _live = mc.root(mc.alloc(vec![0u8; 20 << 20]));
    ///     mc.collect();
    ///     mc.report_growth(12 << 20); // 1.6 times the live size in all
    ///     mc.safepoint();
    ///     assert_eq!(mc.stats().count(CollectionKind::Major, CollectionCause::OldGrowth), 1);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn growth_factor(self, factor: f64) -> Self {
        self.with(Setting::GrowthFactor(Some(factor)))
    }

    /// Sets when the old generation is compacted.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().compaction(Compaction::Always).build()?.enter(|mc| {
    ///     let before = mc.stats().compactions;
    ///     mc.collect();
    ///     assert_eq!(mc.stats().compactions, before + 1);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn compaction(self, compaction: Compaction) -> Self {
        self.with(Setting::Compaction(compaction))
    }

    /// Aims to keep each pause, with its destructors, within `time`, which is at least 50 µs.
    ///
    /// The nursery shrinks to fit, and the old generation is collected in slices. It is a goal, not a
    /// guarantee: one big `Vec` or one slow destructor cannot be split, and a program that outruns the
    /// slices or nears its limit gets one long pause, which [`Stats::count`](crate::Stats::count) shows.
    /// The wait for new memory from the system falls on allocations, and not on pauses.
    ///
    /// `wasm32-unknown-unknown` has no clock. There a pause does a fixed amount of work for each
    /// millisecond of `time`, whatever the machine's speed, as does [`collect_for`](crate::Mutator::collect_for).
    /// Every time in [`Stats`](crate::Stats) and [`Collection`](crate::Collection) is then zero.
    ///
    /// ```
    /// # use tenure::*;
    /// let pause = std::time::Duration::from_millis(2);
    /// Heap::builder().ignore_env().max_pause(pause).build()?.enter(|mc| {
    ///     let mut pages = Vec::new();
    ///     for _ in 0..32 {
    ///         pages.push(mc.root(mc.alloc(vec![0u8; 1 << 20])));
    ///         mc.safepoint();
    ///     }
    ///     assert!(mc.stats().slices > 0);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn max_pause(self, time: Duration) -> Self {
        self.with(Setting::MaxPause(Some(time)))
    }

    /// Sets how many threads a collection may use, from 1 to 256, counting the one that starts it.
    ///
    /// The default is the number of cores, up to 8. With 1, without the `workers` feature, or on WebAssembly, no thread
    /// is started.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().workers(3).build()?.enter(|mc| {
    ///     mc.collect();
    ///     assert_eq!(mc.stats().objects_scanned_by_worker.len(), 3);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn workers(self, count: usize) -> Self {
        self.with(Setting::Workers(Some(count)))
    }

    /// Names, on standard error, any thread that has kept a shared heap's collection waiting for `time`.
    ///
    /// The default is one second. The [option](Self::options) `stall-warning=off` turns the warning off.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::builder().shared().stall_warning(std::time::Duration::from_millis(100)).build()?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| sender.send(heap.enter(|mc| mc.collect())));
    ///     // Without `outside`, this thread could hold up the collection, and would be named.
    ///     heap.enter(|mc| assert!(mc.outside(|| receiver.recv()).is_ok()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn stall_warning(self, time: Duration) -> Self {
        self.with(Setting::StallWarning(Some(time)))
    }

    /// Checks the whole heap before and after each collection, and aborts the process if it is corrupt. It is slow, and
    /// meant for testing a hand-written `Trace` or other unsafe code.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().verify(true).build()?.enter(|mc| {
    ///     let kept = mc.root(mc.alloc(7));
    ///     mc.collect();
    ///     assert_eq!(*kept.get(mc), 7);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn verify(self, is_on: bool) -> Self {
        enable_verifier();
        self.with(Setting::Verify(is_on))
    }

    /// Collects in the given way at every safepoint, to bring out faults that depend on when a collection comes.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().stress(Stress::Compact).build()?.enter(|mc| {
    ///     let before = mc.stats().compactions;
    ///     mc.safepoint();
    ///     assert!(mc.stats().compactions > before);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn stress(self, stress: Stress) -> Self {
        self.with(Setting::Stress(Some(stress)))
    }

    /// Prints one line on standard error for each collection.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().log(true).build()?.enter(|mc| mc.collect()); // tenure: #1 major (explicit) in ..
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn log(self, is_on: bool) -> Self {
        log::enable();
        self.with(Setting::Log(is_on))
    }

    /// Starts no collection because of the time or the state of the process, so that a test collects at the same points in
    /// every run.
    ///
    /// ```
    /// # use tenure::*;
    /// Heap::builder().ignore_env().repeatable(true).build()?.enter(|mc| assert!(!mc.wants_safepoint()));
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn repeatable(self, is_on: bool) -> Self {
        self.with(Setting::Repeatable(is_on))
    }

    /// Sets options from text, written as in `TENURE_OPTIONS`.
    ///
    #[doc = include_str!("../config/options.md")]
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::builder().options("nursery=1M, max-heap=64M").build()?;
    /// assert_eq!(heap.enter(|mc| mc.stats().nursery_bytes), 1 << 20);
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[cfg(feature = "options")]
    pub fn options(self, text: &str) -> Self {
        self.with(Setting::Text(text.into()))
    }

    /// Leaves `TENURE_OPTIONS` unread.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::builder().ignore_env().build()?;
    /// assert_eq!(heap.enter(|mc| mc.stats().nursery_bytes), 256 << 10); // whatever the variable says
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn ignore_env(self) -> Self {
        Self { reads_environment: false, ..self }
    }

    /// Makes the heap.
    ///
    /// # Errors
    /// If an option is unknown or has an impossible value, here or in `TENURE_OPTIONS`, or if the
    /// nursery or the suggested size is bigger than the limit.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// assert!(Heap::builder().workers(1).build().is_ok());
    /// assert!(Heap::builder().workers(0).build().is_err());
    /// assert!(Heap::builder().max_heap(1 << 20).nursery_size(2 << 20).build().is_err());
    /// ```
    pub fn build(self) -> Result<Heap<M>, ConfigError> {
        Config::new(&self.settings, self.reads_environment).map(Heap::with_config)
    }

    fn with(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    fn in_mode<N: Mode>(self) -> HeapBuilder<N> {
        HeapBuilder { settings: self.settings, reads_environment: self.reads_environment, mode: PhantomData }
    }
}

impl<M: Mode> Default for HeapBuilder<M> {
    fn default() -> Self {
        Self { settings: Vec::new(), reads_environment: true, mode: PhantomData }
    }
}

impl<M: Mode> Clone for HeapBuilder<M> {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), ..*self }
    }
}

impl<M: Mode> fmt::Debug for HeapBuilder<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeapBuilder")
            .field("mode", &format_args!("{}", M::NAME))
            .field("settings", &self.settings)
            .field("reads_environment", &self.reads_environment)
            .finish()
    }
}
