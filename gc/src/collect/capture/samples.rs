//! The samples of the objects that a capture has reached.

use super::{NodeIndex, builder::Builder};
use crate::collect::tracked::Samples;
use rustc_hash::FxHashMap;
use std::{num::NonZeroU32, sync::Arc};

pub(crate) struct RawSite {
    pub(crate) name: Arc<str>,
    /// It is the same in every capture of the heap.
    pub(crate) number: u32,
}

pub(crate) struct RawSample {
    pub(crate) node: NodeIndex,
    /// An index into [`Capture::sites`](super::Capture::sites).
    pub(crate) site: u32,
    /// How many objects it stands for.
    pub(crate) weight: f32,
}

impl Builder {
    pub(super) fn add_samples(&mut self, samples: &Samples) {
        let mut indices = FxHashMap::default();
        for &(object, sample) in samples.objects.iter() {
            let Some(node) = self.index_of(object) else { continue };
            let sites = &mut self.capture.sites;
            let site = *indices.entry(sample.site).or_insert_with(|| {
                sites.push(RawSite { name: samples.name(sample.site), number: sample.site.map_or(0, NonZeroU32::get) });
                sites.len() as u32 - 1
            });
            self.capture.samples.push(RawSample { node, site, weight: sample.weight });
        }
        self.capture.samples.sort_unstable_by_key(|sample| sample.node);
    }
}
