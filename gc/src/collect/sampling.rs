//! What the mutators ask of the collector while the profiler samples their allocations.

use super::{
    Collector,
    tracked::{Sample, Sampler},
};
use crate::{mutator::Chance, object::Object};
use std::num::NonZeroU32;

impl Collector {
    /// The number of the site with this name.
    pub(crate) fn intern_site(&mut self, name: &str) -> NonZeroU32 {
        self.parts.tracked.samples.intern(name)
    }

    pub(crate) fn start_sampling(&mut self, interval: usize, seed: u64) {
        self.parts.tracked.sampler = Some(Sampler::new(interval, seed));
    }

    pub(crate) fn stop_sampling(&mut self) {
        self.parts.tracked.sampler = None;
    }

    /// Perhaps samples a new object of `bytes`. Returns how much its thread may now allocate without asking, unless
    /// sampling is off or the collector must see each object.
    pub(crate) fn offer_sample(
        &mut self,
        object: Object,
        bytes: usize,
        chance: Chance,
        site: Option<NonZeroU32>,
    ) -> Option<usize> {
        let tracked = &mut self.parts.tracked;
        let sampler = tracked.sampler.as_mut()?;
        let is_sampled = match chance {
            Chance::Hit => true,
            Chance::Undecided(rest) => sampler.gap() < rest,
        };
        if is_sampled {
            tracked.samples.add(object, Sample { site, weight: sampler.weight(bytes) });
        }
        let gap = sampler.gap();
        (!self.must_see_each_object()).then_some(gap)
    }
}
