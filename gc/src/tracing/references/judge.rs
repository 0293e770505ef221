//! Carrying out a decision: clearing cells, and firing finalizers.

use super::{Reachability, References, Stage, is_key_reached};
use crate::object::{Object, WeakRef, WeakTable};

impl References {
    /// Takes the stage on by about `fuel` cells, unless it is `Tracing`.
    pub(super) fn judge<W: Reachability>(&mut self, leader: &mut W, fuel: usize) {
        let is_done = match self.stage {
            Stage::Tracing => return,
            Stage::Finalizing => (0..fuel).any(|_| !self.finalize_one(leader)),
            Stage::Clearing => (0..fuel).any(|_| !self.clear_one(leader)),
        };
        if is_done {
            self.stage = Stage::Tracing;
        }
    }

    /// Returns false if there was no cell left.
    #[inline]
    fn finalize_one<W: Reachability>(&mut self, leader: &mut W) -> bool {
        // All are judged before any is revived, so objects that die together are queued together.
        if let Some(cell) = self.weak.pop() {
            keep_or_clear(leader, cell);
        } else if let Some(cell) = self.finalizers.pop() {
            self.judge_finalizer(leader, cell);
        } else if let Some(cell) = self.fired.pop() {
            leader.keep(cell);
        } else {
            return false;
        }
        true
    }

    /// Returns false if there was no cell left.
    #[inline]
    fn clear_one<W: Reachability>(&mut self, leader: &mut W) -> bool {
        let cell = self.weak.pop().or_else(|| self.unflagged.pop()).or_else(|| self.withheld.pop());
        cell.or_else(|| self.unreached.pop()).map(|cell| keep_or_clear(leader, cell)).is_some()
    }

    #[inline]
    fn judge_finalizer<W: Reachability>(&mut self, leader: &mut W, cell: WeakRef<'_>) {
        if cell.key().is_none() || is_key_reached::<W>(cell) {
            return leader.keep(cell);
        }
        self.fired.push(cell);
        if let Some(table) = table_of::<W>(cell).filter(|_| !cell.is_strong()) {
            // SAFETY: the leader runs alone in the stopped world, and nothing else has the table open.
            let queue = &mut unsafe { WeakTable::open(table) }.queue;
            if !queue.holds_back(W::IS_MAJOR) {
                if self.queues.try_reserve(1).is_err() {
                    return;
                }
                self.queues.push(table);
            }
            // Without memory, the object is only kept, and a later collection queues it.
            cell.set_strong(queue.hold_back(W::IS_MAJOR, cell.hash).is_ok());
        }
    }

    /// Lets the program pop what the pass has fired.
    pub(super) fn release_queues<W: Reachability>(&mut self, _leader: &mut W) {
        // SAFETY: the leader runs alone in the stopped world, and a table that a pass has reached stays in place.
        self.queues.drain(..).for_each(|table| unsafe { WeakTable::open(table) }.queue.release(W::IS_MAJOR));
    }
}

#[inline(always)]
fn keep_or_clear<W: Reachability>(leader: &mut W, cell: WeakRef<'_>) {
    // Without a key, the program has removed it since it was listed.
    let Some(key) = cell.key() else { return };
    if W::reached(key).is_some() && !cell.is_condemned() {
        return leader.keep(cell);
    }
    let Some(table) = table_of::<W>(cell) else { return cell.clear() };
    // SAFETY: the leader runs alone in the stopped world, and nothing else has the table open.
    let shard = unsafe { WeakTable::open(table) }.remove(&cell);
    leader.discard(cell.holder(), shard);
}

/// An entry that has not been copied still has its table's old address.
#[inline]
fn table_of<W: Reachability>(cell: WeakRef<'_>) -> Option<Object> {
    cell.table().map(|table| W::reached(table).expect("a listed cell's table is reached"))
}
