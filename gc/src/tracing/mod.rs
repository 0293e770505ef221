//! The passes that follow pointers, and what they share. This is the collector's unsafe core.
//!
//! | Pass | For | Does |
//! |---|---|---|
//! | [`MinorPass`] | Every pause | Copies or keeps the young objects that it reaches. |
//! | [`MarkPass`] | A major cycle | Marks the old objects that it reaches. |
//! | [`relocate`] | Compaction | Moves old objects, and updates the pointers to them. |
//! | [`StraySearch`] | A heap that was entered inside another | Looks for pointers to other heaps. |
//!
//! Each [scans](scan) the objects in its [work lists](work), on one or more [`Workers`], and notes
//! its [`Findings`]. The first two then [process the weak references](references) that they found.
//!
//! # Who may touch an object
//!
//! Scanning an object borrows it mutably. That is sound because the world is stopped, and because
//! an object is in one work list at most: a worker adds it only after it has won the object, by
//! copying it or by setting its bit. Everything else that scans, such as a root's scan or the
//! [rescan](work#overflow) of a block, runs on the leader while no other worker does.

#[cfg(feature = "profile")]
pub(crate) mod blame;
pub(crate) mod cards;
mod components;
mod evacuate;
mod findings;
mod mark;
mod prefetch_queue;
mod references;
pub(crate) mod relocate;
mod scan;
mod strays;
mod work;
mod workers;

pub(crate) use evacuate::{MinorPass, MinorRules, survivor};
pub(crate) use findings::Findings;
pub(crate) use mark::{MarkPass, outlives_marking};
pub(crate) use references::{Verdict, enable_weak_cells};
pub(crate) use strays::{SearchOutcome, StraySearch};
pub(crate) use work::{RescanBlocks, WorkList};
pub(crate) use workers::Workers;
