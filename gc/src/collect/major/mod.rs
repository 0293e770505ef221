//! Collecting the old generation.
//!
//! [`cycle`] marks and sweeps it, in one pause or in slices that each end at a [`Deadline`].
//! [`compact`] moves its objects: in a pause of its own, or a batch of the [collection set](collection_set) in each slice.

mod collection_set;
pub(super) mod compact;
mod cycle;
mod deadline;

pub(super) use cycle::MajorCycle;
pub(super) use deadline::Deadline;
