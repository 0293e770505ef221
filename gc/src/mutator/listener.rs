//! How a cell's slow paths reach the heap, which lies in a layer above them.

use crate::sizing::Growth;

/// A heap, as its contexts see it. None of these runs the program's code, collects or waits: each returns
/// false if the heap is busy, and is then told later.
pub(crate) trait Listener: Send + Sync {
    /// Counts what cells have gained or given up.
    fn add_growth(&self, growth: Growth) -> bool;

    /// Counts [events](super::events).
    fn add_events(&self, events: usize) -> bool;

    /// Counts cards that have become dirty.
    fn add_dirty_cards(&self, cards: usize) -> bool;
}
