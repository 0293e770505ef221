//! Turning the sampling of allocations on and off.

use crate::{
    collect::Collector,
    config::tunables::SAMPLE_INTERVAL_BYTES,
    heap::{Mode, Mutator},
};

/// How often a heap samples a new object, to record its [`Site`](super::Site). The default is once for every 8 KiB
/// allocated, on average.
///
/// The gaps between samples are random, so an object's chance of being sampled depends only on its size in the heap.
/// Memory that it owns outside the heap plays no part. Reports scale each sample up to the number of objects that it
/// stands for. An object that is many times the size of the interval is sure to be sampled, and stands only for itself.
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
    /// Samples once for every `bytes` allocated, on average. Zero samples [every object](Self::every_object).
    ///
    /// If a site has `n * bytes` of live objects, its estimate is typically off by one part in √n.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// Heap::new().enter(|mc| mc.start_sampling(Sampling::every_bytes(512 << 10)));
    /// ```
    pub const fn every_bytes(bytes: usize) -> Self {
        Self { interval: bytes, seed: 0 }
    }

    /// Samples every object, which makes the figures exact. Each allocation then takes a lock, and uses 16 bytes
    /// outside the heap.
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

    /// Seeds the random gaps between samples. The default seed is fixed, so identical runs sample the same objects.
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
    /// Starts to sample the heap's new objects, or changes the rate. Earlier samples keep their weights.
    ///
    /// The setting applies to every thread and every later `enter`. Another mutator that is in the heap already may
    /// allocate up to 32 KiB before it takes effect there.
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

    /// Stops sampling new objects. The samples taken so far last as long as their objects.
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
