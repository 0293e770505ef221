//! How much free memory a heap gives up.
//!
//! Unless the program asks, only memory that has lain unused for a while goes back, and only a part of
//! it at a time. A program in a steady state uses all its free blocks in each cycle, and so gives none back.

use super::{CollectionCause as Cause, Ending, Goal, PauseKind, Readings};
use crate::config::{Config, tunables::*};
use std::{mem, time::Duration};

pub(super) struct Scavenger {
    suggested_bytes: usize,
    has_pause_goal: bool,
    is_repeatable: bool,
    /// The pauses since it last looked for idle memory, and the fewest free bytes meanwhile.
    pauses: u32,
    least_free: usize,
    /// The fewest free bytes since the last major cycle, until that look.
    least_free_since_major: usize,
    /// What did not fit in the last pause.
    owed: usize,
    /// What the program last had to spare.
    pub(super) idle_time: Duration,
}

/// The free memory to give up after a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unwanted {
    /// So many bytes, to the system.
    Unused(usize),
    /// So many bytes that it may soon want again, to other heaps or else to the system.
    Spare(usize),
    /// Its own, what heaps keep for each other, and the system allocator's.
    Everything,
}

impl Scavenger {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            suggested_bytes: config.suggested_heap.unwrap_or(0),
            has_pause_goal: config.max_pause.is_some(),
            is_repeatable: config.is_repeatable(),
            pauses: 0,
            least_free: 0,
            least_free_since_major: 0,
            owed: 0,
            idle_time: Duration::ZERO,
        }
    }

    /// The heap expects to use `needed` of its free blocks before its next major cycle.
    pub(super) fn unwanted(&mut self, ending: &Ending, readings: &Readings, needed: usize) -> Unwanted {
        let (kind, cause, free) = (ending.request.kind, ending.request.cause, readings.free);
        let slack = ((readings.occupied + free) / SLACK_SHARE).max(MIN_SLACK_BYTES);
        let owed = mem::take(&mut self.owed);
        self.pauses += 1;
        self.least_free = self.least_free.min(ending.least_free);
        let unwanted = match kind {
            PauseKind::Compact(Goal::Smallest) if cause == Cause::Requested => return Unwanted::Everything,
            PauseKind::Compact(Goal::Smallest) => return Unwanted::Unused(free),
            PauseKind::Full(_) | PauseKind::Compact(_) if cause == Cause::Requested => {
                return Unwanted::Spare(self.above_suggestion(readings));
            }
            // It ran because the holes were more than the heap needs, so there is nothing to wait for.
            PauseKind::Compact(_) => free.saturating_sub(needed),
            // A program that has time to spare can afford to take the memory again.
            _ if ending.has_ended_cycle && cause == Cause::Idle => {
                free.saturating_sub(needed).saturating_sub(readings.occupied / SLACK_SHARE + MIN_SLACK_BYTES)
            }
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
        let unwanted = unwanted.max(owed).min(self.above_suggestion(readings));
        let most = match kind {
            PauseKind::Minor if cause == Cause::Idle => usize::try_from(self.idle_time.as_micros())
                .map_or(usize::MAX, |time| time.saturating_mul(SCAVENGE_BYTES_PER_MICROSECOND)),
            PauseKind::Minor if self.has_pause_goal => HURRIED_SCAVENGE_BYTES,
            PauseKind::Slice(_) => HURRIED_SCAVENGE_BYTES,
            _ => usize::MAX,
        };
        self.owed = unwanted.saturating_sub(most);
        Unwanted::Unused(unwanted - self.owed)
    }

    pub(super) fn is_behind(&self) -> bool {
        self.owed > 0
    }

    /// The free bytes that other heaps may have while no thread is in this one.
    pub(super) fn spare_while_empty(&self, readings: &Readings) -> usize {
        if self.is_repeatable { 0 } else { self.above_suggestion(readings) }
    }

    /// The free bytes that the suggested size does not call for.
    fn above_suggestion(&self, readings: &Readings) -> usize {
        (readings.occupied + readings.free).saturating_sub(self.suggested_bytes).min(readings.free)
    }

    fn take_idle(&mut self) -> usize {
        self.pauses = 0;
        mem::replace(&mut self.least_free, usize::MAX)
    }
}
