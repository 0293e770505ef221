//! How long the major cycle may work in one pause.

use crate::{
    config::tunables::{SLICE_PERCENT, UNTIMED_STEP},
    platform::clock::{HAS_CLOCK, Stopwatch},
};
use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

pub(in crate::collect) struct Deadline(Option<Slice>);

struct Slice {
    since_start: Stopwatch,
    /// Zero is for testing: a few objects' worth.
    whole: Duration,
    time_to_drop_one: Duration,
    /// Without a clock, each look at it counts as [`UNTIMED_STEP`].
    looks: AtomicU32,
}

impl Deadline {
    pub(in crate::collect) fn none() -> Self {
        Self(None)
    }

    /// For a slice of `whole`, which includes the destructors that follow it.
    pub(in crate::collect) fn new(since_start: Stopwatch, whole: Duration, time_to_drop_one: Duration) -> Self {
        Self(Some(Slice { since_start, whole, time_to_drop_one, looks: AtomicU32::new(0) }))
    }

    /// The length of the slice, if this is one.
    pub(super) fn slice(&self) -> Option<Duration> {
        self.0.as_ref().map(|slice| slice.whole)
    }

    /// How much to do between looks at the clock.
    pub(super) fn step(&self, usual: usize) -> usize {
        match self.slice() {
            None => usize::MAX,
            Some(Duration::ZERO) => usual.div_ceil(32),
            Some(_) => usual,
        }
    }

    /// Whether it is time to stop, given that so many `dead` are to be dropped after the pause.
    pub(super) fn has_passed(&self, dead: usize) -> bool {
        let dead = dead.try_into().unwrap_or(u32::MAX);
        self.0.as_ref().is_some_and(|slice| slice.is_spent(slice.time_to_drop_one.saturating_mul(dead)))
    }

    /// Whether it is time to stop moving objects. Updating the pointers takes about as long again.
    pub(super) fn has_passed_for_moving(&self) -> bool {
        self.0.as_ref().is_some_and(|slice| slice.is_spent(slice.whole / 4))
    }
}

impl Slice {
    fn is_spent(&self, owed: Duration) -> bool {
        let spent =
            if HAS_CLOCK { self.since_start.elapsed() } else { UNTIMED_STEP * (self.looks.fetch_add(1, Relaxed) + 1) };
        spent.saturating_add(owed) >= self.whole / 100 * SLICE_PERCENT
    }
}
