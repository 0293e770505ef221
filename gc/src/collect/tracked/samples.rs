//! The sampled objects, and the names of the sites that made them. The list keeps nothing alive.

use super::by_age::ByAge;
use crate::{object::Object, platform::fallible::TryPush, tracing::outlives_marking};
use std::{collections::HashMap, num::NonZeroU32, sync::Arc};

/// What reports call the site of an object that was made while none was set.
const NO_SITE: &str = "(no site)";

#[derive(Clone, Copy)]
pub(in crate::collect) struct Sample {
    pub(in crate::collect) site: Option<NonZeroU32>,
    /// How many objects it stands for.
    pub(in crate::collect) weight: f32,
}

#[derive(Default)]
pub(in crate::collect) struct Samples {
    pub(in crate::collect) objects: ByAge<(Object, Sample)>,
    /// By the site's number, less one.
    names: Vec<Arc<str>>,
    /// Scripts choose these names, so it needs std's keyed hash.
    numbers: Option<HashMap<Arc<str>, NonZeroU32>>,
}

impl Samples {
    pub(in crate::collect) fn intern(&mut self, name: &str) -> NonZeroU32 {
        let numbers = self.numbers.get_or_insert_default();
        numbers.get(name).copied().unwrap_or_else(|| {
            // A snapshot writes twice the number plus two, in 32 bits.
            assert!(self.names.len() < (1 << 30), "a heap has at most 2^30 sites");
            let (name, number) = (Arc::from(name), NonZeroU32::MIN.saturating_add(self.names.len() as u32));
            self.names.push(Arc::clone(&name));
            numbers.insert(name, number);
            number
        })
    }

    pub(in crate::collect) fn name(&self, site: Option<NonZeroU32>) -> Arc<str> {
        site.map_or_else(|| NO_SITE.into(), |number| Arc::clone(&self.names[number.get() as usize - 1]))
    }

    /// Without memory the sample is lost, which is better than failing the program's allocation.
    pub(in crate::collect) fn add(&mut self, object: Object, sample: Sample) {
        _ = self.objects.storage().try_push((object, sample));
    }

    pub(super) fn follow_marking(&mut self) {
        let peak = self.objects.len();
        self.objects.retain(|(object, _)| outlives_marking(*object));
        if self.objects.storage().capacity() > 4 * peak {
            self.objects.storage().try_shrink(2 * peak);
        }
    }
}
