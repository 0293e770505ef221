//! The way into reference processing. Only making a weak cell names its code, so a program that makes none links none.

use super::References;
use crate::{
    mutator::World,
    platform::on_demand::OnDemand,
    tracing::{Workers, evacuate::Evacuator, mark::Marker, workers::Team},
};

type ForTeam<W, R> = fn(&mut References, &World<'_>, &mut Workers, &mut Team<W>) -> R;

/// The methods of [`References`], and the marker's for weak tables.
pub(in crate::tracing) struct Processing {
    pub(in crate::tracing) finish_minor: fn(&World<'_>, &mut Workers, &mut Team<Evacuator<'_, '_>>, bool),
    pub(in crate::tracing) finish_major: ForTeam<Marker, ()>,
    pub(in crate::tracing) decide_in_slices: ForTeam<Marker, bool>,
    pub(in crate::tracing) step: fn(&mut References, &mut Marker, usize),
    pub(in crate::tracing) abandon: fn(&mut References, &mut Marker),
    pub(in crate::tracing) shrink_weak_tables: unsafe fn(&mut Marker, usize) -> bool,
}

static PROCESSING: Processing = Processing {
    finish_minor: |world, workers, team, finalizes| {
        References { keeps_finalizable: !finalizes, ..References::default() }.finish(world, workers, team);
    },
    finish_major: References::finish,
    decide_in_slices: References::decide_in_slices,
    step: References::step,
    abandon: References::abandon,
    shrink_weak_tables: Marker::shrink_weak_tables,
};

static ENABLED: OnDemand<Processing> = OnDemand::new();

/// Comes before a weak cell is made, in the [copy](crate::platform::copies) of the crate that collects its heap.
#[inline]
pub(crate) fn enable_weak_cells() {
    ENABLED.enable(&PROCESSING);
}

/// `None` means that no heap has a weak cell, so there is nothing to do.
pub(in crate::tracing) fn processing() -> Option<&'static Processing> {
    ENABLED.get()
}
