//! The objects that the collector keeps lists of, and that those lists must follow when they move or die.

mod by_age;
mod destructors;
#[cfg(feature = "profile")]
mod ids;
mod pins;
#[cfg(feature = "profile")]
mod sampler;
#[cfg(feature = "profile")]
mod samples;
mod serials;

pub(crate) use destructors::Dead;
#[cfg(feature = "profile")]
pub(crate) use ids::RawRoot;
#[cfg(feature = "profile")]
pub(super) use {
    sampler::Sampler,
    samples::{Sample, Samples},
};

use crate::{
    mutator::World,
    tracing::{relocate::relocated, survivor},
};

#[derive(Default)]
pub(super) struct Tracked {
    pub(super) destructors: destructors::Destructors,
    pub(super) pins: pins::Pins,
    pub(super) serials: serials::Serials,
    #[cfg(feature = "profile")]
    pub(super) ids: ids::Ids,
    #[cfg(feature = "profile")]
    pub(super) samples: Samples,
    /// `None` unless new objects are being sampled.
    #[cfg(feature = "profile")]
    pub(super) sampler: Option<Sampler>,
}

impl Tracked {
    /// Follows the young objects through a minor collection's pass. Returns what the survivors with
    /// destructors own: those that are still young, and those that were promoted.
    // Inlined in the whole collection, its loop is short of registers.
    #[inline(never)]
    pub(super) fn follow_young(&mut self, world: &World<'_>) -> (usize, usize) {
        self.pins.objects.follow_young(|_| true);
        #[cfg(feature = "profile")]
        self.ids.objects.follow_young(|(object, _)| survivor(*object).map(|now| *object = now).is_some());
        #[cfg(feature = "profile")]
        self.samples.objects.follow_young(|(object, _)| survivor(*object).map(|now| *object = now).is_some());
        self.destructors.follow_young(world, survivor)
    }

    /// Takes every object for old, where it is. The pins are left, as a marking hears of a new one from a minor collection.
    pub(super) fn promote_all(&mut self, world: &World<'_>) {
        #[cfg(feature = "profile")]
        self.ids.objects.promote_all();
        #[cfg(feature = "profile")]
        self.samples.objects.promote_all();
        self.destructors.promote_all(world);
    }

    /// Follows the old objects through a marking that is complete.
    pub(super) fn follow_marking(&mut self) {
        #[cfg(feature = "profile")]
        self.ids.objects.retain(|(object, _)| crate::tracing::outlives_marking(*object));
        #[cfg(feature = "profile")]
        self.samples.follow_marking();
        self.serials.follow_marking();
        self.destructors.start_judging();
    }

    /// Follows the old objects through a round of compaction. `destructors` says where in that list
    /// the ones that moved are, if that is known.
    pub(super) fn follow_compaction(&mut self, destructors: Option<&[usize]>) {
        #[cfg(feature = "profile")]
        self.ids.objects.iter_mut().for_each(|(object, _)| *object = relocated(*object));
        #[cfg(feature = "profile")]
        self.samples.objects.iter_mut().for_each(|(object, _)| *object = relocated(*object));
        self.serials.follow_compaction();
        self.destructors.follow_old(destructors, relocated);
    }
}
