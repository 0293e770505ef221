//! When a heap with `max_pause` promotes eden where it is, instead of copying it.
//!
//! Copying packs the survivors, fills the old generation's holes, and gives objects a second chance to
//! die young. While a program only builds, none of that gains anything.

use super::MinorSummary;
use crate::config::{Config, tunables::*};

pub(super) struct InPlacePolicy {
    has_pause_goal: bool,
    /// Whether nearly all survived the last minor collection that was big enough to tell.
    is_eden_dense: bool,
    /// Whether the last marking found little dead. Minor collections that age nothing cannot see how soon objects die.
    is_old_growing: bool,
}

impl InPlacePolicy {
    pub(super) fn new(config: &Config) -> Self {
        Self { has_pause_goal: config.max_pause.is_some(), is_eden_dense: false, is_old_growing: true }
    }

    pub(super) fn note_minor(&mut self, minor: &MinorSummary) {
        if minor.young_bytes >= MIN_SURVIVAL_SAMPLE_BYTES {
            let dead = minor.young_bytes.saturating_sub(minor.survived.total());
            self.is_eden_dense = dead <= minor.young_bytes / IN_PLACE_YOUNG_DEATHS;
        }
    }

    /// A marking has found `dead` bytes, and `promoted` ones have become old since the one before.
    pub(super) fn note_marked(&mut self, dead: usize, promoted: usize) {
        self.is_old_growing = dead <= promoted / IN_PLACE_OLD_DEATHS;
    }

    /// The old generation has `old_blocks` bytes of blocks, with `holes` in them that only copies can fill.
    pub(super) fn is_wanted(&self, holes: usize, old_blocks: usize) -> bool {
        self.has_pause_goal && self.is_eden_dense && self.is_old_growing && holes <= old_blocks / IN_PLACE_HOLE_SHARE
    }
}
