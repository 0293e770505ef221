//! Turning the sampling of allocations on and off.

use crate::{
    collect::Collector,
    config::tunables::SAMPLE_INTERVAL_BYTES,
    heap::{Mode, Mutator},
};

/// How often a heap notes a new object's [`Site`](super::Site). The default is once in 8 KiB, on average.
///
/// The gaps are random, so an object's chance depends only on its size in the heap, and not on what it owns outside.
/// Reports count each sample as the number of objects that it stands for. An object many times the size of the
/// interval is sure to be sampled, and stands for itself alone.
///
/// ```
/// use tenure::{Heap, profile::{Graph, Sampling}};
///
/// Heap::new().enter(|mc| {
///     mc.start_sampling(Sampling::default());
///     mc.set_site(mc.site("rows"));
///     let _rows = mc.root(Vec::from_iter((0..10_000).map(|_| mc.alloc([0u8; 500]))));
///     let estimate = Graph::capture(mc).census().by_site().of("rows");
///     assert!((8_000..12_000).contains(&estimate.count));
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    interval: usize,
    seed: u64,
}

impl Sampling {
    /// Once in so many allocated bytes, on average. Zero is [every object](Self::every_object).
    ///
    /// The estimate for a site that has `n` times this many live bytes is typically off by one part in √n.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// Heap::new().enter(|mc| mc.start_sampling(Sampling::every_bytes(512 << 10)));
    /// ```
    pub const fn every_bytes(bytes: usize) -> Self {
        Self { interval: bytes, seed: 0 }
    }

    /// Every object, which makes the figures exact. Each allocation then takes a lock, and 16 bytes outside the heap.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// let _kept = mc.root((mc.alloc(1u8), mc.alloc_str("two")));
    /// let census = Graph::capture(mc).census();
    /// assert_eq!(census.by_site().total(), census.total());
    /// # });
    /// ```
    pub const fn every_object() -> Self {
        Self::every_bytes(0)
    }

    /// Seeds the random gaps. The default seed is fixed, so a run that repeats exactly has the same samples.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// Heap::new().enter(|mc| mc.start_sampling(Sampling::default().seed(7)));
    /// ```
    #[must_use]
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self::every_bytes(SAMPLE_INTERVAL_BYTES)
    }
}

impl<M: Mode> Mutator<M> {
    /// Samples the heap's new objects from now on, or changes how often. Earlier samples keep their weights.
    ///
    /// It holds for every thread and every later `enter`. Another mutator that is in the heap already may first fill
    /// the rest of its block, which is at most 32 KiB.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let _before = mc.root(mc.alloc(1u8));
    /// mc.start_sampling(Sampling::every_object());
    /// let _after = mc.root(mc.alloc(2u8));
    /// assert_eq!(Graph::capture(mc).census().by_site().total().count, 1);
    /// # });
    /// ```
    pub fn start_sampling(&self, sampling: Sampling) {
        self.with_collector(|collector| collector.start_sampling(sampling.interval, sampling.seed));
    }

    /// Samples no more objects. The samples so far last as long as their objects.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_object());
    /// let _during = mc.root(mc.alloc(1u8));
    /// mc.stop_sampling();
    /// let _after = mc.root(mc.alloc(2u8));
    /// assert_eq!(Graph::capture(mc).census().by_site().total().count, 1);
    /// # });
    /// ```
    pub fn stop_sampling(&self) {
        self.with_collector(Collector::stop_sampling);
    }
}
