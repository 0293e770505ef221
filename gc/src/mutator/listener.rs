//! How a cell's slow paths reach the heap, which lies in a layer above them.

use crate::sizing::Growth;

/// A heap, as its contexts see it. None of these runs the program's code, or collects.
pub(crate) trait Listener: Send + Sync {
    /// Counts what cells have gained or given up. It may wait for the collector's lock.
    fn add_growth(&self, growth: Growth);

    /// Counts [events](super::events). Returns false if it would have to wait.
    fn add_events(&self, events: usize) -> bool;

    /// Counts cards that have become dirty. Returns false if it would have to wait.
    fn add_dirty_cards(&self, cards: usize) -> bool;
}
