//! Collecting before the process runs out of file descriptors.
//!
//! A collection is due when half of the room that the last one left is taken. So descriptors that
//! stay open cause only a few collections on their way to the limit.

use super::{Effort, Need};
use crate::{
    config::tunables::{CHEAP_COLLECTION_SHARE, DESCRIPTOR_ROOM},
    platform::process::Quota,
};
use std::time::Duration;

#[derive(Default)]
pub(super) struct Descriptors {
    state: Option<State>,
    /// The old floor does not sink before this, or bursts of connections would each cause a major cycle.
    old_floor_holds_until: Duration,
}

struct State {
    open: Quota,
    /// How many were open after the last pause, or the fewest since.
    young_floor: usize,
    /// The same for the last major cycle.
    old_floor: usize,
}

impl State {
    /// Whether so many quarters of the room above `floor` are taken.
    fn has_taken(&self, quarters: usize, floor: usize) -> bool {
        // A limit in the millions is no reason to hoard: ports and the system's own tables end sooner.
        let room = self.open.limit.saturating_sub(floor).min(floor.saturating_mul(2).max(DESCRIPTOR_ROOM));
        self.open.used > floor && self.open.used - floor >= room / 4 * quarters
    }
}

impl Descriptors {
    pub(super) fn note(&mut self, open: Quota, now: Duration) {
        let state = self.state.get_or_insert(State { open, young_floor: open.used, old_floor: open.used });
        (state.open, state.young_floor) = (open, state.young_floor.min(open.used));
        if now >= self.old_floor_holds_until {
            state.old_floor = state.old_floor.min(open.used);
        }
    }

    pub(super) fn note_pause(&mut self, cycle: Option<Effort>, now: Duration) {
        let Some(state) = &mut self.state else { return };
        state.young_floor = state.open.used;
        if let Some(cycle) = cycle {
            state.old_floor = state.open.used;
            self.old_floor_holds_until = now + cycle.time * CHEAP_COLLECTION_SHARE;
        }
    }

    pub(super) fn wants_minor(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.has_taken(2, state.young_floor))
    }

    pub(super) fn need(&self) -> Need {
        match &self.state {
            Some(state) if state.has_taken(3, state.old_floor) => Need::Now,
            Some(state) if state.has_taken(2, state.old_floor) => Need::Soon,
            _ => Need::None,
        }
    }
}
