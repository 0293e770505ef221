//! How much free memory goes back to the system.
//!
//! Only memory that has lain unused for a while goes back, and only a part of it at a time. A
//! program in a steady state uses all its free blocks in each cycle, and so gives none back.

use super::{Ending, Goal, PauseKind, Readings};
use crate::config::{Config, tunables::*};
use std::mem;

pub(super) struct Scavenger {
    suggested_bytes: usize,
    has_pause_goal: bool,
    /// The pauses since it last looked for idle memory, and the fewest free bytes meanwhile.
    pauses: u32,
    least_free: usize,
    /// The fewest free bytes since the last major cycle, until that look.
    least_free_since_major: usize,
    /// What did not fit in the last pause.
    owed: usize,
}

impl Scavenger {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            suggested_bytes: config.suggested_heap.unwrap_or(0),
            has_pause_goal: config.max_pause.is_some(),
            pauses: 0,
            least_free: 0,
            least_free_since_major: 0,
            owed: 0,
        }
    }

    /// The bytes to give back after a pause. The heap expects to use `needed` of its free blocks
    /// before its next major cycle.
    pub(super) fn bytes_to_return(&mut self, ending: &Ending, readings: &Readings, needed: usize) -> usize {
        let (kind, free, mapped) = (ending.request.kind, readings.free, readings.occupied + readings.free);
        let slack = (mapped / SLACK_SHARE).max(MIN_SLACK_BYTES);
        self.pauses += 1;
        self.least_free = self.least_free.min(ending.least_free);
        let unwanted = match kind {
            PauseKind::Compact(Goal::Smallest) => return free,
            // It ran because the holes were more than the heap needs, so there is nothing to wait for.
            PauseKind::Compact(_) => free.saturating_sub(needed),
            _ if ending.has_ended_cycle => {
                let idle = self.take_idle().min(mem::replace(&mut self.least_free_since_major, usize::MAX));
                idle.saturating_sub(slack) / 4 * 3
            }
            _ if self.pauses < SCAVENGE_INTERVAL => 0,
            _ => {
                let idle = self.take_idle();
                let unwanted = idle.min(free.saturating_sub(needed).saturating_sub(slack)) / 2;
                self.least_free_since_major = self.least_free_since_major.min(idle - unwanted);
                unwanted
            }
        };
        let unwanted = unwanted.max(self.owed).min(mapped.saturating_sub(self.suggested_bytes)).min(free);
        let is_hurried = matches!(kind, PauseKind::Slice(_)) || (kind == PauseKind::Minor && self.has_pause_goal);
        let now = if is_hurried { unwanted.min(HURRIED_SCAVENGE_BYTES) } else { unwanted };
        self.owed = unwanted - now;
        now
    }

    fn take_idle(&mut self) -> usize {
        self.pauses = 0;
        mem::replace(&mut self.least_free, usize::MAX)
    }
}
