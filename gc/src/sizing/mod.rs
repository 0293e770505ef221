//! When to collect, how much, and what to give back.
//!
//! This layer is pure. It touches no object and reads no clock: charges, [`Readings`] and the
//! summaries of pauses go in, and [`Request`]s and plans come out. So its tests replay made-up histories.
//!
//! | Part | Decides |
//! |---|---|
//! | [`accounting`] | Nothing. It has the only counts of the bytes that objects take and own. |
//! | [`growth`] | Nothing. It sorts what cells gain or give up by generation. |
//! | [`nursery`] | How much the program may allocate between pauses. |
//! | [`pretenuring`] | When new objects are old at once, with no nursery. |
//! | [`trigger`] | When the old generation has grown enough for a major cycle. |
//! | [`staleness`] | When a major cycle is cheap enough to run without that. |
//! | [`nepotism`] | When a major collection should leave the survivors young. |
//! | [`limit`] | How much room `max_heap` leaves. |
//! | [`backstop`] | When the process's memory, limit or open files call for a collection. |
//! | [`pacer`] | How much work fits in a pause, and how often slices must come. |
//! | [`in_place`] | When a short pause promotes eden without copying it. |
//! | [`compaction`] | When holes are worth closing, and with how much spare memory. |
//! | [`scavenger`] | How much free memory goes back to the system. |
//! | [`trimming`] | How much of the unused ends of old blocks does. |
//!
//! The [`Sizer`] asks each of them, and weighs their answers.

#![forbid(unsafe_code)]

mod accounting;
mod backstop;
mod compaction;
mod growth;
mod in_place;
mod limit;
mod nepotism;
mod nursery;
mod out_of_memory;
mod pacer;
mod postponed;
mod pretenuring;
mod request;
mod scavenger;
mod sizer;
mod staleness;
mod summary;
#[cfg(test)]
mod tests;
mod trigger;
mod trimming;

use accounting::Accounting;
pub(crate) use backstop::{PauseOutcome, ProcessReading};
pub(crate) use compaction::{CollectionSetPlan, CompactionPlan, Goal};
pub(crate) use growth::Growth;
pub use out_of_memory::OutOfMemory;
pub(crate) use pretenuring::Sample;
pub use request::{CollectionCause, CollectionKind};
pub(crate) use request::{PauseKind, Request};
pub(crate) use scavenger::Unwanted;
pub(crate) use sizer::{MinorPlan, Sizer};
pub(crate) use summary::{CycleSummary, Ending, Marked, MinorSummary, Progress, Readings, Survived};
