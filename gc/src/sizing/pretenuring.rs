//! When new objects should be old at once.
//!
//! A nursery pays for each survivor twice, by copying it and by marking it later, and needs room for
//! the copy. Without one, the heap pays for one marking each time that it fills its headroom. That is
//! cheaper once about a third survives.
//!
//! Starting by mistake costs one early marking. So it takes a *streak* of minor collections in which
//! much survives, and whose copying has cost a good part of a marking already.

use super::{CollectionCause as Cause, MinorSummary};
use crate::config::{Config, tunables::*};

/// What a marking found of some of the latest pretenured objects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) objects: usize,
    pub(crate) alive: usize,
}

#[derive(Default)]
pub(super) struct Pretenuring {
    /// A fixed nursery and a pause goal both call for minor collections.
    is_allowed: bool,
    streak: Streak,
    /// Whether the last marking's sample spoke for going on, and nothing has spoken against it since.
    is_confirmed: bool,
    /// Whether the last marking found the heap grown by much of what was allocated just before.
    has_grown: bool,
    /// How many starts in a row were mistakes, and how many cycles it waits for that.
    mistakes: u32,
    cycles_to_wait: u32,
}

#[derive(Default)]
struct Streak {
    collections: u32,
    survived: usize,
}

impl Pretenuring {
    pub(super) fn new(config: &Config) -> Self {
        Self { is_allowed: config.nursery_size.is_none() && config.max_pause.is_none(), ..Self::default() }
    }

    /// The old generation may grow by `headroom` in all between two major cycles.
    pub(super) fn is_wanted(&self, headroom: usize) -> bool {
        let Streak { collections, survived } = self.streak;
        let enough = (headroom / PRETENURING_STREAK_SHARE).max(MIN_OLD_GROWTH_BYTES);
        let is_habit = collections >= PRETENURING_STREAK && survived >= enough && self.cycles_to_wait == 0;
        self.is_allowed && (self.is_confirmed || is_habit)
    }

    /// A minor collection has followed a whole nursery of `allocated` bytes, of which old objects had gained `by_old`.
    pub(super) fn note_minor(&mut self, allocated: usize, by_old: usize, minor: &MinorSummary) {
        let owned = minor.owned_by_aged.saturating_add(minor.owned_by_promoted).saturating_add(by_old);
        let survived = minor.survived.avoidable().saturating_add(owned);
        self.is_confirmed = false;
        if survived > allocated / PRETENURING_START_SHARE {
            self.streak.collections = self.streak.collections.saturating_add(1);
            self.streak.survived = self.streak.survived.saturating_add(survived);
        } else {
            self.streak = Streak::default();
        }
    }

    /// The program has collected or offered idle time: it has ended a phase, or wants short pauses. Or it enters the
    /// heap inside another, which ends pretenuring at the cost of a marking.
    pub(super) fn note_request(&mut self) {
        (self.streak, self.is_confirmed) = Default::default();
    }

    /// A marking has found `growth` more bytes than the one before. Its pause came after `allocated` bytes.
    pub(super) fn note_marked(&mut self, growth: usize, allocated: usize) {
        self.has_grown = growth > allocated / PRETENURING_STOP_SHARE;
    }

    /// A pause has ended. It has a `sample` if it ended a marking of pretenured objects.
    pub(super) fn note_pause(&mut self, cause: Cause, has_ended_cycle: bool, sample: Option<Sample>) {
        if has_ended_cycle {
            self.cycles_to_wait = self.cycles_to_wait.saturating_sub(1);
        }
        if matches!(cause, Cause::Requested | Cause::Idle | Cause::Nesting) {
            return self.note_request();
        }
        let Some(Sample { objects, alive }) = sample else { return };
        // A program that mostly grows its objects' buffers takes few blocks.
        let agrees =
            if objects < MIN_PRETENURING_SAMPLES { self.has_grown } else { alive > objects / PRETENURING_STOP_SHARE };
        if agrees {
            self.mistakes = 0;
        } else if !self.is_confirmed {
            // Nepotism looks like survival, and its remedy needs some cycles with a nursery.
            self.mistakes = (self.mistakes + 1).min(MAX_PRETENURING_MISTAKES);
            self.cycles_to_wait = 1 << self.mistakes;
        }
        (self.streak, self.is_confirmed) = (Streak::default(), agrees);
    }
}
