//! Attempts to break the library from safe code that compile, and must do no harm.

#![forbid(unsafe_code)]

mod barriers;
mod imitations;
mod iterators;
mod leaks;
mod other_heaps;
mod panics;
mod prefetching;
mod reentry;
mod sizes;

use tenure_tests::through_every_collection;
