//! Scaling samples up to the objects that they stand for.

use super::{Graph, Node, Tally};
use crate::collect::capture::RawSample;
use rustc_hash::FxHashMap;
use std::hash::Hash;

impl Graph {
    /// Estimates the objects of each group. `group_of` is given each sampled object with the index of its site.
    pub(super) fn estimate<'g, K: Hash + Ord>(
        &'g self,
        mut group_of: impl FnMut(Node<'g>, u32) -> Option<K>,
    ) -> Vec<(K, Tally)> {
        // Rounding each sample would count a weight of 1.4 as one, every time.
        let mut sums = FxHashMap::<K, [f64; 4]>::default();
        for sample in &self.raw.samples {
            let node = self.node(sample.node);
            let Some(group) = group_of(node, sample.site) else { continue };
            let Tally { count, bytes, owned_bytes, pinned_bytes } = Tally::of(node);
            for (sum, own) in sums.entry(group).or_default().iter_mut().zip([count, bytes, owned_bytes, pinned_bytes]) {
                *sum += own as f64 * f64::from(sample.weight);
            }
        }
        let mut estimates = Vec::from_iter(sums.into_iter().map(|(group, sums)| {
            let [count, bytes, owned_bytes, pinned_bytes] = sums.map(|sum| sum.round() as i64);
            (group, Tally { count, bytes, owned_bytes, pinned_bytes })
        }));
        estimates.sort_unstable_by(|first, second| first.0.cmp(&second.0));
        estimates
    }
}

impl<'g> Node<'g> {
    /// The name of the [`Site`](super::Site) that made the object, if it was sampled.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// let early = mc.alloc(1u8);
    /// mc.start_sampling(Sampling::every_object());
    /// let unnamed = mc.alloc(2u8);
    /// mc.set_site(mc.site("main.js:3"));
    /// let _kept = mc.root((early, unnamed, mc.alloc(3u8)));
    /// assert!(Graph::capture(mc).objects().map(Node::site).eq([None, Some("(no site)"), Some("main.js:3")]));
    /// # });
    /// ```
    pub fn site(self) -> Option<&'g str> {
        self.sample().map(|sample| &*self.graph.raw.sites[sample.site as usize].name)
    }

    /// How many objects this one stands for in the estimates by site: at least one if it was sampled, and otherwise
    /// zero.
    ///
    /// ```
    /// # use tenure::{profile::*, *};
    /// # Heap::new().enter(|mc| {
    /// mc.start_sampling(Sampling::every_bytes(1000));
    /// let _kept = mc.root(Vec::from_iter((0..1000).map(|_| mc.alloc([0u8; 500]))));
    /// let estimate: f64 = Graph::capture(mc).objects().map(Node::sample_weight).sum();
    /// assert!((800.0..1200.0).contains(&estimate));
    /// # });
    /// ```
    pub fn sample_weight(self) -> f64 {
        self.sample().map_or(0.0, |sample| sample.weight.into())
    }

    pub(super) fn sample(self) -> Option<&'g RawSample> {
        let samples = &self.graph.raw.samples;
        samples.binary_search_by_key(&self.index, |sample| sample.node).ok().map(|at| &samples[at])
    }
}
